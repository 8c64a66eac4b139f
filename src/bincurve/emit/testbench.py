"""The folder's own testbench, with answers from the affine reference."""

from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from bincurve.algebra.affine import Point
from bincurve.algebra.curve import Curve
from bincurve.emit import verilog
from bincurve.emit.spec import Spec
from bincurve.formats.manifest import default_max_cycles
from bincurve.interface import registers as regmap
from bincurve.interface.buses import BUSES


@dataclass(frozen=True)
class Vector:
    title: str
    k: int
    point: Point
    status: int
    result: Point


def testbench(spec: Spec) -> str:
    vectors = [list(_vectors(curve)) for curve in spec.port_curves]
    return verilog.render(
        "bus_testbench.sv" if spec.bus else "core_testbench.sv",
        spec=spec,
        name=spec.name,
        regmap=regmap,
        bus=BUSES[spec.bus] if spec.bus else None,
        vectors=vectors,
        limit=default_max_cycles(spec.m),
    )


def _vectors(curve: Curve) -> Iterator[Vector]:
    group, base = curve._group, curve._base_point
    k = Random(curve.m).getrandbits(curve.m) | 1 << curve.m - 1
    requests = [
        ("a full-width scalar", k, base),
        ("k = 0", 0, base),
        ("k = n - 1", (curve.n - 1) % (1 << curve.m), base),
        ("the point of order 2", 3, group.small_order_points()[2]),
    ]
    off_curve = next(p for bit in range(2) if (p := (base[0], base[1] ^ 1 << bit)) not in group)
    yield Vector("a point off the curve", k, off_curve, 2, (0, 0))
    for title, scalar, point in requests:
        result = group.multiply(scalar, point)
        yield Vector(title, scalar, point, int(result is None), result or (0, 0))
