"""Small pieces of SystemVerilog text, and the package's plain RTL sources."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from bincurve.interface.buses import Signal
from bincurve.interface.ports import Port

if TYPE_CHECKING:
    from jinja2 import Environment

_PREFIX = "bincurve_"
_DIGITS_PER_LINE = 64
_MARKUP = re.compile(r"[!#$&*:<>@[\\\]`{|}~]|(?<![^\W_])_|_(?![^\W_])")


def bits(options: int) -> int:
    """The width of a code for this many options."""
    return max(1, (options - 1).bit_length())


def vector(width: int) -> str:
    return f"logic [{width - 1}:0]" if width > 1 else "logic"


def net(width: int) -> str:
    """For an input: with no kind named, `default_nettype none would refuse it."""
    return f"wire [{width - 1}:0]" if width > 1 else "wire"


def declaration(port: Port | Signal) -> str:
    is_input = port.direction == "input"
    return f"input  {net(port.width)}" if is_input else f"output {vector(port.width)}"


def literal(value: int, width: int, indent: int = 8) -> str:
    """Hex, in several pieces if it is too long for a line."""
    piece = 4 * _DIGITS_PER_LINE
    if value.bit_length() <= piece:
        return f"{width}'h{value:x}"
    pieces = [
        f"{min(piece, width - low)}'h{value >> low & (1 << piece) - 1:x}"
        for low in reversed(range(0, width, piece))
    ]
    gap = "\n" + " " * indent
    return "{" + gap + f",{gap}".join(pieces) + "}"


def overrides(parameters: Mapping[str, int | str]) -> str:
    return ", ".join(
        f".{key}(1'b{value:d})" if isinstance(value, bool) else f".{key}({value})"
        for key, value in parameters.items()
    )


def plain_label(text: str) -> str:
    """Users' text as one word that no tool reads as code, markup or a pragma."""
    return re.sub(r"[^A-Za-z0-9_.+-]", "_", text)


def markdown_text(text: str) -> str:
    """Users' text as Markdown that shows it as it is, on one line."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return re.sub(
        r"""[!"#$%&'()*/:<=>@[\\\]^`{|}~]""", lambda mark: f"&#{ord(mark[0])};", printable
    )


@cache
def _templates(package: str) -> "Environment":
    # Imported here: commands that render nothing start sooner without it.
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("bincurve.hdl")]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    helpers = (vector, net, declaration, literal, bits, overrides)
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.filters |= {"plain": plain_label, "text": markdown_text}
    return environment


def render(package: str | None, template: str, /, **values: object) -> str:
    """A template from the package's folder `templates`."""
    return _templates(package).get_template(f"{template}.j2").render(**values)


def macros(package: str | None, template: str) -> Any:
    return _templates(package).get_template(f"{template}.j2").module


def library(users: Iterable[str], name: str, *, keep_hierarchy: bool) -> dict[str, str]:
    """The package's modules that these texts need, renamed, each after those that it uses.

    Without `keep_hierarchy`, only those stay kept that must for their function: the shadows.
    """
    folders = (files("bincurve") / "rtl").iterdir()
    sources = {file.name: file for folder in folders for file in folder.iterdir()}
    found: dict[str, str] = {}

    def visit(text: str, prefix: str) -> None:
        for module in re.findall(rf"^\s+{prefix}(\w+) (?:#|u_)", text, re.MULTILINE):
            if module not in found and f"{module}.sv" in sources:
                body = sources[f"{module}.sv"].read_text()
                visit(body, _PREFIX)
                if not keep_hierarchy:
                    body = re.sub(r"\(\* keep_hierarchy.*\n", "", body)
                found[module] = body.replace(_PREFIX, f"{name}_")

    for text in users:
        visit(text, f"{name}_")
    return found
