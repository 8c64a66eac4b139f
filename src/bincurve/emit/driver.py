"""The C driver. Its logic is the same for every core; the headers carry what differs."""

from collections.abc import Iterator
from importlib.resources import files
from math import ceil

from bincurve.algebra.basis import POLYNOMIAL, in_basis
from bincurve.algebra.linear import LinearMap
from bincurve.algebra.polynomial import PolynomialField
from bincurve.emit.spec import Spec
from bincurve.formats.manifest import default_max_cycles
from bincurve.hdl import verilog
from bincurve.interface import registers as regmap
from bincurve.interface.operations import MULTIPLY


def driver(spec: Spec) -> dict[str, str]:
    name, words = spec.name, ceil(spec.m / 32)
    matrices: dict[tuple[int, ...], str] = {}

    def matrix(linear: LinearMap | None) -> str:
        return matrices.setdefault(linear.columns, f"matrix{len(matrices)}") if linear else "NULL"

    def element(value: int) -> str:
        return "{" + ", ".join(f"0x{value >> 32 * i & 0xFFFFFFFF:08x}u" for i in range(words)) + "}"

    def curves() -> Iterator[dict[str, object]]:
        for curve, ports, cycles in zip(
            spec.curves, spec.request.conversions, spec.core.latencies[MULTIPLY], strict=True
        ):
            software, moved = in_basis(curve, POLYNOMIAL)
            field = software._group.field
            assert isinstance(field, PolynomialField)
            order = 0 if curve.n >> curve.m else curve.n
            numbers = {"gx": curve.gx, "gy": curve.gy, "n": order, "h": curve.h}
            numbers |= {"taps": field.modulus ^ 1 << field.m, "a": software.a, "b": software.b}
            numbers |= {"root_b": field.sqrt(software.b), "trace_one": field.element_of_trace_one}
            yield {
                "m": f"{curve.m}u",
                # A poll takes at least one cycle of the core's clock.
                "timeout": f"{2 * (cycles or default_max_cycles(curve.m)) + 1000}u",
                **{key: element(value) for key, value in numbers.items()},
                "to_ports": matrix(ports.to_ports if ports else None),
                "from_ports": matrix(ports.from_ports if ports else None),
                "to_software": matrix(moved.to_ports if moved else None),
                "from_software": matrix(moved.from_ports if moved else None),
            }

    values = {"spec": spec, "name": name, "NAME": name.upper(), "regmap": regmap}
    tables = list(curves())
    texts = {
        f"{name}_registers.h": verilog.render(__package__, "registers.h", **values),
        f"{name}_curves.h": verilog.render(
            __package__, "curves.h", curves=tables, matrices=matrices, element=element, **values
        ),
    }
    for part in (".h", "_field.h", ".c"):
        text = (files("bincurve") / "driver" / f"bincurve{part}").read_text()
        # The prefix goes first, so that a name which contains it is not replaced again.
        texts[name + part] = (
            text.replace("bincurve", "\0").replace("BINCURVE", name.upper()).replace("\0", name)
        )
    return {f"driver/{path}": spec.banner + text for path, text in texts.items()}
