"""A gateway that checks DSTU 4145 and ECDSA signatures on one `stream` core, and makes its own.

The folder's C driver packs each job, the RTL gives the verdict, and Bouncy Castle or OpenSSL
must agree.

Usage: python -m examples.gateway.run DIR [JOBS]
"""

import sys
from collections import Counter
from pathlib import Path

import bincurve
from benchmarks import software
from bincurve.formats import manifest
from bincurve.interface.calls import Returned
from bincurve.simulation import packer, streams
from examples.gateway import signing, traffic

CURVE = "dstu257pb"
JOBS = 1000
SIGNATURES = 16  # of each kind: one for each thread
MEGAHERTZ = 150  # only to turn cycles into seconds; `bincurve report` measures it for a device


def verify_all(folder: manifest.Folder, checks: list[traffic.Check]) -> int:
    """Gives the cycles from the first job to the last answer. A wrong verdict ends the program."""
    with packer.running(folder) as driver, streams.connected(folder) as core:
        packets = []
        for tag, check in enumerate(checks):
            returned, packet = driver.pack(
                check.call, tag, check.key, check.digest, check.signature
            )
            if returned != Returned.OK:
                sys.exit(f"error: the driver cannot pack job {tag}: {Returned(returned).name}")
            packets.append(packet)
        answers = core.exchange(packets, 2 * folder.longest)
        verdicts = Counter()
        for check, answer in zip(checks, answers, strict=True):
            verdict = Returned(driver.unpack(answer.words).returned) if answer else Returned.TIMEOUT
            is_a_verdict = verdict in (Returned.OK, Returned.BAD_SIGNATURE, Returned.INVALID_POINT)
            if not is_a_verdict or (verdict == Returned.OK) != check.is_good:
                sys.exit(f"error: {check.judge} and the core ({verdict.name}) disagree on {check}")
            verdicts[check.call, check.judge, verdict.name] += 1
        cycles = max(answer.cycle for answer in answers) - core.offered[0]
    for (call, judge, verdict), count in sorted(verdicts.items()):
        print(f"{count:5} {call}: {verdict}; {judge} agrees")
    return cycles


def main(path: Path, jobs: int = JOBS) -> None:
    operations = "dstu-verify,ecdsa-verify,dstu-sign,ecdsa-sign"
    design = bincurve.Design(CURVE, "stream", name="ecc", keys=2, operations=operations)
    design.write(path / "core", force=True)
    folder = manifest.load(path / "core")
    print(f"Making {jobs:,} signatures, of which some are then spoiled.", flush=True)
    checks = traffic.mixed(path, bincurve.curve(CURVE), jobs)
    print("Streaming them through the RTL.", flush=True)
    cycles = verify_all(folder, checks)

    print(f"\n{cycles:,} cycles in all, or {cycles / jobs:,.0f} for each verification of this mix.")
    print(f"At {MEGAHERTZ} MHz, one engine makes {MEGAHERTZ * 1e6 * jobs / cycles:,.0f} a second.")

    print("\nSigning with keys that the core derives.", flush=True)
    with packer.running(folder) as driver, streams.connected(folder) as core:
        signing.sign_and_check(path, folder, signing.Signer(folder, driver, core), SIGNATURES)

    multiply = folder.interface.intervals[folder.operation("multiply")]
    print(f"\nkP on {CURVE}, in results a second:")
    rates = {f"one engine, at {MEGAHERTZ} MHz": MEGAHERTZ * 1e6 / multiply}
    for what, rate in (rates | software.rates(bincurve.curve(CURVE))).items():
        print(f"{rate:10,.0f}  {what}")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve(), *map(int, sys.argv[2:]))
