"""Points as octet strings (SEC 1, section 2.3.4, and X9.62's hybrid form)."""

from bincurve.algebra.affine import Group, Point
from bincurve.errors import BadInput


def encode_point(point: Point, m: int) -> bytes:
    return b"\4" + b"".join(coordinate.to_bytes((m + 7) // 8) for coordinate in point)


def decode_point(data: bytes, group: Group) -> Point:
    """The coordinates. Whether an uncompressed point is on the curve is the core's to say."""
    m = group.field.m
    size = (m + 7) // 8
    if data == b"\0":
        raise BadInput("the point at infinity has no affine coordinates to give to a core")
    lengths = {2: 1 + size, 3: 1 + size, 4: 1 + 2 * size, 6: 1 + 2 * size, 7: 1 + 2 * size}
    if not data or lengths.get(data[0]) != len(data):
        raise BadInput(
            f"not a SEC 1 point of a {m}-bit field: expected 04 and {2 * size} bytes, "
            f"or 02 or 03 and {size} bytes, but got {len(data)} bytes in all"
        )
    form, x, y = data[0], int.from_bytes(data[1 : 1 + size]), int.from_bytes(data[1 + size :])
    if x not in group.field or y not in group.field:
        raise BadInput(f"a coordinate does not fit the field's {m} bits")
    if form == 4:
        return x, y
    lifted = group.lift(x, form & 1)
    if form in (6, 7):
        if (x, y) in group and lifted != (x, y):
            raise BadInput("the hybrid point's first byte contradicts its y")
        return x, y
    if lifted is None:
        raise BadInput("the compressed point is invalid: no point of the curve has this x")
    return lifted
