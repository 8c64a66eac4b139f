"""Zigbee Smart Energy's key establishment, both sides and both suites, on the example system.

annexes.json has the numbers of the specification's examples.

Usage: python -m examples.zigbee.run DIR
"""

import json
import sys
from pathlib import Path

import bincurve
from examples.soc.system import System, require

HERE = Path(__file__).resolve().parent
FIRMWARE = [HERE / name for name in ("firmware.c", "cbke.c", "aes_mmo.c")]
CURVES = ["K-163", "K-283"]
EXAMPLES = dict(enumerate(json.loads((HERE / "annexes.json").read_text()), 1))  # by suite


def build_system(folder: Path) -> System:
    return System(folder, CURVES, "word-serial", digit=32, operations="decompress,validate")


def inputs_for(suite: int) -> dict[str, bytes]:
    inputs = {name: bytes.fromhex(octets) for name, octets in EXAMPLES[suite]["inputs"].items()}
    # In suite 2's example this key is above n, which the driver would refuse.
    key, n = inputs["responder_ephemeral_d"], bincurve.curve(CURVES[suite - 1]).n
    inputs["responder_ephemeral_d"] = (int.from_bytes(key) % n).to_bytes(len(key))
    return {"suite": bytes([suite]), **inputs}


def main(folder: Path) -> None:
    system = build_system(folder)
    for suite, example in EXAMPLES.items():
        shown = require(system.run(FIRMWARE, inputs_for(suite)))
        for side, link_key in shown.items():
            print(f"suite {suite}, {side}: {link_key.hex()}", flush=True)
        if [link_key.hex() for link_key in shown.values()] != 2 * [example["link_key"]]:
            sys.exit(f"error: {example['source']} has the link key {example['link_key']}")
    print("Both sides reach the link keys of the specification.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
