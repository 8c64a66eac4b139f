"""Numbers and users' text as SystemVerilog or Markdown, and the templates for prose and benches."""

import re
from functools import cache
from typing import TYPE_CHECKING

from bincurve.hdl.module import vector

if TYPE_CHECKING:
    from jinja2 import Environment

_DIGITS_PER_LINE = 64


def bits(options: int) -> int:
    """The width of a code for this many options."""
    return max(1, (options - 1).bit_length())


def literal(value: int, width: int, indent: int = 4) -> str:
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
    from jinja2 import Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=PackageLoader(package),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    helpers = (vector, literal, bits)
    environment.globals |= {helper.__name__: helper for helper in helpers}
    environment.filters |= {"plain": plain_label, "text": markdown_text}
    return environment


def render(package: str | None, template: str, /, **values: object) -> str:
    """A template from the package's folder `templates`."""
    return _templates(package).get_template(f"{template}.j2").render(**values)
