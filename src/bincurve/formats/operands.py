"""The scalar and the point of a request, as typed or from key files."""

from pathlib import Path

from bincurve.algebra.affine import Point
from bincurve.algebra.curve import Curve
from bincurve.errors import BadInput, excerpt
from bincurve.formats import key_file, text
from bincurve.formats.sec1 import decode_point


def scalar(argument: str, curve: Curve) -> int:
    if not _names_file(argument):
        if text.hex_digits(argument) is None:
            # A mistyped key is still a secret, so it is not repeated.
            raise BadInput("the scalar is neither a hex number nor a file that exists")
        return text.parse_hex(argument, "the scalar")
    return key_file.read(Path(argument)).scalar(curve)


def point(argument: str, curve: Curve) -> Point:
    if _names_file(argument):
        return key_file.read(Path(argument)).point(curve)
    if argument.count(",") == 1:
        x, y = argument.strip().removeprefix("(").removesuffix(")").split(",")
        return text.parse_hex(x, "the point's x"), text.parse_hex(y, "the point's y")
    digits = text.hex_digits(argument)
    if digits is None or len(digits) % 2:
        raise BadInput(
            f"the point {excerpt(argument)} is not X,Y in hex, a SEC 1 encoding or a file that "
            "exists"
        )
    return decode_point(bytes.fromhex(digits), curve._group)


def checked(curve: Curve, k: int, given: Point | None) -> Point:
    """The point, or else the base point, once all operands are known to fit the ports."""
    chosen = curve._base_point if given is None else given
    if not isinstance(chosen, tuple | list) or len(chosen) != 2:
        raise BadInput("the point must be a pair of integers, (x, y)")
    for what, value in zip(("the scalar", "x", "y"), (k, *chosen), strict=True):
        if not isinstance(value, int) or value < 0:
            raise BadInput(f"{what} must be an integer, and not negative")
        if value.bit_length() > curve.m:
            raise BadInput(
                f"{what} has {value.bit_length()} bits, but {curve} takes at most {curve.m}"
            )
    return chosen


def _names_file(argument: str) -> bool:
    # Hex wins, so that a stray file named `1` cannot change a result; `./1` names the file.
    return text.hex_digits(argument) is None and text.is_file(argument)
