"""The scalar and the point of a request, as typed or from key files."""

from pathlib import Path

from bincurve.algebra.affine import Point
from bincurve.algebra.curve import Curve
from bincurve.errors import BadInput, excerpt
from bincurve.formats import key_file, text
from bincurve.formats.key_file import KeyFile
from bincurve.formats.sec1 import decode_point
from bincurve.interface.answers import Operands
from bincurve.interface.operations import MULTIPLY_X, Kind, Operation

Argument = str | KeyFile


def opened(argument: Argument) -> Argument:
    """The file that an argument names, or else its text. A pipe can be read only once."""
    # Hex wins, so that a stray file named `1` cannot change a result; `./1` names the file.
    if isinstance(argument, str) and text.hex_digits(argument) is None and text.is_file(argument):
        return key_file.read(Path(argument))
    return argument


def curves_of_files(k: Argument | None, *points: Argument | None) -> dict[Path, Curve]:
    """Of those arguments that are files, and name a curve."""
    found = {each.path: each.point_curve() for each in points if isinstance(each, KeyFile)}
    if isinstance(k, KeyFile):
        found[k.path] = k.scalar_curve()
    return {path: curve for path, curve in found.items() if curve}


def scalar(argument: Argument, curve: Curve) -> int:
    argument = opened(argument)
    if isinstance(argument, KeyFile):
        return argument.scalar(curve)
    if text.hex_digits(argument) is None:
        raise BadInput("the scalar is neither a hex number nor a file that exists")
    return text.parse_hex(argument, "the scalar")


def point(argument: Argument, curve: Curve) -> Point:
    argument = opened(argument)
    if isinstance(argument, KeyFile):
        return argument.point(curve)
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


def for_operation(
    operation: Operation,
    curve: Curve,
    k: Argument | None,
    first: Argument | None,
    second: Argument | None,
) -> tuple[int | None, Point | None, Point | None]:
    """From the texts of --scalar, --point and --point2."""
    number = None if k is None else scalar(k, curve)
    other = None if second is None else point(second, curve)
    if first is None:
        return number, None, other
    typed = first if isinstance(first, str) else ""
    digits = text.hex_digits(typed)
    if operation.inputs.get("k_i") is Kind.BIT:
        # The core is to do the decompressing, and to say if there is no such point.
        is_compressed = digits and len(digits) == 2 + 2 * ((curve.m + 7) // 8)
        if digits and is_compressed and digits[:2] in ("02", "03"):
            bit = int(digits[:2]) & 1
            if number is not None and number & 1 != bit:
                raise BadInput("the compressed point's first byte contradicts bit 0 of the scalar")
            return bit, (int(digits[2:], 16), 0), other
    takes_x_alone = "y_i" not in operation.inputs and digits is not None
    if (
        takes_x_alone
        and operation is MULTIPLY_X
        and digits
        and len(digits) > 2 * ((curve.m + 7) // 8)
    ):
        takes_x_alone = False  # it is as long as a compressed point
    if takes_x_alone and (x := text.parse_hex(typed, "x")).bit_length() <= curve.m + 8:
        return number, (x, 0), other
    if operation.inputs.get("x_i") is Kind.INTEGER and typed.count(",") != 1:
        raise BadInput(f"{operation.name} takes its integers as --point X,Y in hex")
    return number, point(first, curve), other


def complete(
    operation: Operation, curve: Curve, k: int | None, first: Point | None, second: Point | None
) -> Operands:
    """Exactly the operands that the operation takes, where a point defaults to the base point."""
    needs_first = operation.inputs.get("x_i") is Kind.INTEGER
    for what, port, given in (("a scalar", "k_i", k), ("a second point", "x2_i", second)):
        if given is None and port in operation.inputs:
            raise BadInput(f"{operation.name} needs {what}")
    if second is not None and "x2_i" not in operation.inputs:
        raise BadInput(f"{operation.name} takes no second point")
    if first is None and needs_first:
        raise BadInput(f"{operation.name} needs its integers x and y, in place of a point")
    number = 0 if k is None else k
    return Operands(number, checked(curve, number, first), checked(curve, 0, second))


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
