"""Asks BouncyCastle.java, which lists the commands."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import bincurve
from bincurve.algebra import catalogue

JAR = os.environ.get("BOUNCY_CASTLE", "/usr/share/java/bcprov.jar")  # Debian's libbcprov-java


def oid_of(curve: bincurve.Curve) -> str:
    """By which a command names a curve."""
    return next(row["oid"] for row in catalogue.rows() if row["name"] == curve.name)


@contextmanager
def bouncy_castle() -> Iterator[Callable[..., str]]:
    command = ("java", "-cp", JAR, Path(__file__).with_name("BouncyCastle.java"))
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as java:

        def ask(*words: str | bytes) -> str:
            assert java.stdin and java.stdout
            spelled = (word if isinstance(word, str) else word.hex() for word in words)
            print(*spelled, file=java.stdin, flush=True)
            return java.stdout.readline().strip() or sys.exit("error: Bouncy Castle gave no answer")

        yield ask
