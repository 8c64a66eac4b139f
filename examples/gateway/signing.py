"""The gateway signs, with two keys that its core derives. Outside code checks each signature."""

import os
import sys
from pathlib import Path

from bincurve.formats import manifest, sec1
from bincurve.interface.calls import Returned
from bincurve.interface.keys import Use
from bincurve.simulation.packer import Packer
from bincurve.simulation.streams import Streams
from examples.dstu.bouncy_castle import bouncy_castle
from examples.gateway import traffic

SLOTS = {Use.DSTU: 0, Use.ECDSA: 1}


class Signer:
    def __init__(self, folder: manifest.Folder, driver: Packer, core: Streams) -> None:
        self._driver, self._core, self._on = driver, core, folder.curves[0]

    def jobs(self, call: str, use: Use, inputs: list[bytes | None]) -> tuple[list[bytes], int]:
        """The output for each input, and the cycles that all took."""
        packets = []
        for tag, given in enumerate(inputs):
            entropy = os.urandom((self._on.curve.m + 7) // 8)
            packets.append(
                self._driver.pack(call, tag, given, entropy, slot=SLOTS[use], uses=use)[1]
            )
        answers = self._core.exchange(packets, 2 * max(self._on.key_latencies.values()))
        results = [self._driver.unpack(answer.words) for answer in answers if answer]
        if len(results) < len(inputs) or any(each.returned != Returned.OK for each in results):
            sys.exit(f"error: the core failed in {call}")
        cycles = max(answer.cycle for answer in answers) - self._core.offered[0]
        return [each.output for each in results], cycles


def sign_and_check(path: Path, folder: manifest.Folder, signer: Signer, count: int) -> None:
    curve = folder.curves[0].curve
    with bouncy_castle() as ask:
        for use, call, order, judge in (
            (Use.DSTU, "slot_dstu_sign", "little", traffic.Dstu(ask, curve)),
            (Use.ECDSA, "slot_ecdsa_sign", "big", traffic.Ecdsa(path, curve)),
        ):
            signer.jobs("slot_derive", use, [b"gateway"])
            (public,), _ = signer.jobs("slot_public_key", use, [None])
            key, digests = (
                sec1.decode_point(public, curve._group),
                [os.urandom(32) for _ in range(count)],
            )
            signatures, cycles = signer.jobs(call, use, digests)
            for digest, signature in zip(digests, signatures, strict=True):
                half = len(signature) // 2
                r, s = (
                    int.from_bytes(each, order) for each in (signature[:half], signature[half:])
                )
                check = judge.check(traffic.Signed(key, digest, r, s))
                if not check.is_good:
                    sys.exit(f"error: {check.judge} refuses a signature of {call}")
            print(f"{count:5} {call}: {cycles / count:,.0f} cycles each; {check.judge} agrees")
