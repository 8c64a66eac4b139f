"""A reader challenges a tag on K-163, and checks its answer with OpenSSL.

The tag is the gate-level netlist of `tag` with `x-only`, and holds a private key. The reader sends
the x of a fresh public key. Only the holder of the tag's key can answer with the shared secret.

Usage: python -m examples.tag.run DIR [LIBERTY]
"""

import secrets
import subprocess
import sys
from pathlib import Path

import bincurve
from bincurve.formats import manifest, operands
from bincurve.interface.answers import x_with_no_point
from bincurve.interface.ports import INVALID
from bincurve.measure.asic import Mapped
from bincurve.simulation.core import request_line
from bincurve.simulation.requests import Request, Result, decode

OSU_018 = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")  # Debian's qflow-tech-osu018
MAPPING_SECONDS = 1200


def openssl(*arguments: str | Path) -> bytes:
    return subprocess.run(["openssl", *arguments], check=True, stdout=subprocess.PIPE).stdout


def new_key_pair(private: Path) -> Path:
    public = private.with_suffix(".pub")
    openssl("ecparam", "-name", "sect163k1", "-genkey", "-noout", "-out", private)
    openssl("pkey", "-in", private, "-pubout", "-out", public)
    return public


def answers_of_the_netlist(core: Path, liberty: Path, key: int, xs: list[int]) -> list[Result]:
    folder = manifest.load(core)
    mapped, results = Mapped(folder, liberty, MAPPING_SECONDS), []
    print(f"The tag has {len(mapped.cells):,} cells, and {mapped.clock_gates} are clock gates.")
    with mapped.gate_level().running("core_bench.cpp") as (bench, harness, _):
        for x in xs:
            entropy = {"entropy_i": secrets.randbits(folder.m)}
            request = Request(folder.curves[0], key, (x, 0), entropy)
            kind, cycles, _, *words = bench.ask(request_line(harness, request)).split()
            if kind != "result":
                sys.exit("The tag gave no answer.")
            result = decode(request, harness.response.unpack(words), int(cycles)).result
            assert result
            results.append(result)
    return results


def main(path: Path, liberty: Path = OSU_018) -> None:
    curve = bincurve.curve("K-163")
    bincurve.Design(curve, "tag", x_only=True, reset="async-low").write(path / "core", force=True)
    tags_key, readers_key = path / "tag.pem", path / "reader.pem"
    tags_public, readers_public = new_key_pair(tags_key), new_key_pair(readers_key)

    challenge, _ = operands.point(str(readers_public), curve)
    on_the_twist = x_with_no_point(manifest.load(path / "core").curves[0].domain)
    assert on_the_twist is not None
    key = operands.scalar(str(tags_key), curve)
    answer, refusal = answers_of_the_netlist(path / "core", liberty, key, [challenge, on_the_twist])

    derived = openssl("pkeyutl", "-derive", "-inkey", readers_key, "-peerkey", tags_public)
    print(f"The reader's challenge:    {challenge:042x}")
    print(f"The tag's answer:          {answer.x or 0:042x}  ({answer.cycles:,} cycles)")
    print(f"What the reader expects:   {derived.hex()}")
    print(f"A challenge on the twist:  {refusal.status}")
    if answer.x != int.from_bytes(derived) or refusal.status != INVALID:
        sys.exit("The tag failed.")
    print("The tag is genuine; OpenSSL agrees.")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
