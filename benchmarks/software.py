"""What one CPU core does in software: OpenSSL, and a ladder on the carry-less multiplier."""

import platform
import subprocess
import tempfile
from pathlib import Path
from random import Random

import bincurve
from bincurve.errors import CheckFailed

_CHECKED_PRODUCTS = 20
# `openssl speed` has only NIST's curves, so another is compared with the nearest of those.
_OPENSSL_DEGREES = (163, 233, 283, 409, 571)


def rates(curve: bincurve.Curve) -> dict[str, float]:
    """Products kP a second, by what made them."""
    found = {}
    if platform.machine() == "x86_64":
        found["a ladder in C on PCLMUL, one CPU core"] = pclmul_rate(curve)
    degree = min(_OPENSSL_DEGREES, key=lambda degree: abs(degree - curve.m))
    return found | {f"OpenSSL on B-{degree}, one CPU core": openssl_rate(f"ecdhb{degree}")}


def openssl_rate(algorithm: str) -> float:
    return float(_output("openssl", "speed", "-seconds", "1", algorithm).split()[-1])


def pclmul_rate(curve: bincurve.Curve) -> float:
    """The program's results are first held to affine arithmetic."""
    m, *taps = curve.poly
    if m - taps[0] < 64 or m % 64 == 0:
        raise CheckFailed(f"ladder.c cannot reduce by the polynomial of {curve}")
    count, random = -(-m // 64), Random(1)

    def words(number: int) -> list[str]:
        return [f"{number >> 64 * index & (1 << 64) - 1:#x}" for index in range(count)]

    group = curve._group
    asked = [(random.getrandbits(m), group.random_point(random)) for _ in range(_CHECKED_PRODUCTS)]
    lines = "\n".join(" ".join([*words(k), *words(x), *words(y)]) for k, (x, y) in asked)
    defined = {"M": [m], "TAPS": taps, "CURVE_A": words(curve.a), "CURVE_B": words(curve.b)}
    with tempfile.TemporaryDirectory() as scratch:
        header = (
            f"#define {name} {', '.join(map(str, items))}\n" for name, items in defined.items()
        )
        Path(scratch, "curve.h").write_text("".join(header))
        source, program = Path(__file__).with_name("ladder.c"), Path(scratch, "ladder")
        _output("cc", "-O3", "-march=native", f"-I{scratch}", source, "-o", program)
        *products, rate = _output(program, given=lines).splitlines()
    for (k, point), line in zip(asked, products, strict=True):
        wanted = [word for number in group.multiply(k, point) for word in words(number)]
        if [f"{int(word, 16):#x}" for word in line.split()] != wanted:
            raise CheckFailed(f"ladder.c is wrong for k = {k:#x}")
    return float(rate)


def _output(*command: str | Path, given: str = "") -> str:
    return subprocess.run(command, input=given, check=True, capture_output=True, text=True).stdout
