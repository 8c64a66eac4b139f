"""The package's hand-written modules: which of them a design needs, under its own prefix."""

import re
from collections.abc import Iterable
from functools import cache
from importlib.resources import files

from bincurve.hdl.module import Instance, Module

_PREFIX = "bincurve_"
_INSTANCE = re.compile(rf"^(?P<indent> +){_PREFIX}(?P<module>\w+) (?:#|u_)[^;]*;", re.MULTILINE)
KEPT = 'keep_hierarchy = "yes"'  # the attribute that makes synthesis map a module on its own


@cache
def _sources() -> dict[str, str]:
    folders = (files("bincurve") / "rtl").iterdir()
    sources = (file for folder in folders for file in folder.iterdir())
    return {file.name.removesuffix(".sv"): file.read_text() for file in sources}


def _is_left_out(parent: str, child: str, top: Instance) -> bool:
    """Whether `child` stands in a generate branch that the parameters of `top` do not take."""
    given = top.parameters
    if parent == "shadow":
        return not given.get("CHECKED", True)
    if parent == "stage":
        return given.get("STAGES") == 0
    match child:
        case "difference" | "shadow_copy":
            return not given.get("CHECKED", True)
        case "clock_gate":
            return not given.get("GATED")
        case "stream_integers":
            return not given.get("INTEGERS")
        case "stream_comb":
            return not given.get("TEETH")
        case "karatsuba" if parent != "mul_deep":
            return not given.get("KARATSUBA")
        case "segmented":
            return bool(given.get("KARATSUBA")) or given.get("SUBWORDS") == 0
        case "replica":
            return not given.get("REPLICAS")
    return False


def needed_by(modules: Iterable[Module], prefix: str, *, for_luts: bool) -> dict[str, str]:
    """The text of each by its name, after those that it uses.

    Unless it is `for_luts`, only the shadow registers stay kept, which they must to do their job.
    """
    found: dict[str, str] = {}

    def visit(name: str, top: Instance) -> None:
        text = _sources()[name]
        for child in dict.fromkeys(match["module"] for match in _INSTANCE.finditer(text)):
            if child in _sources() and not _is_left_out(name, child, top):
                visit(child, top)
        found.setdefault(name, text if for_luts else text.replace(f"(* {KEPT} *)\n", ""))

    def unless_left_out(instance: re.Match[str]) -> str:
        """Some tools want every module that is named, even in a branch that is not taken."""
        if instance["module"] in found or instance["module"] not in _sources():
            return instance[0]
        return (
            f"{instance['indent']}// This core does not take this branch, so its unit is left out."
        )

    for module in modules:
        for item in module.body:
            if isinstance(item, Instance) and item.module in _sources():
                visit(item.module, item)
    return {
        name: _INSTANCE.sub(unless_left_out, text).replace(_PREFIX, f"{prefix}_")
        for name, text in found.items()
    }
