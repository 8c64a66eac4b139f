"""DSTU 4145 on dstu257pb, both ways, between Bouncy Castle and the example system.

Usage: python -m examples.dstu.run DIR
"""

import sys
from pathlib import Path

from examples.dstu import files
from examples.dstu.bouncy_castle import bouncy_castle
from examples.soc.system import System, require

MESSAGE = "Платіжне доручення № 1".encode()


def main(folder: Path) -> None:
    system = System(folder, files.CURVE.name, operations="all")
    with bouncy_castle() as ask:
        digest = bytes.fromhex(ask("gost_hash", MESSAGE))
        halves = ask("dstu_sign", files.CURVE.oid, files.private_key(), digest).split()
        inputs = {
            "private_key": files.private_key(),
            "certified_key": files.certified_key(),
            "certificate_digest": bytes.fromhex(ask("gost_hash", files.signed_part())),
            "certificate_signature": files.certificate_signature(),
            "digest": digest,
            "other_signature": b"".join(int(half, 16).to_bytes(32, "little") for half in halves),
        }
        shown = require(system.run([files.HERE / "firmware.c"], inputs))
        if shown["key"] != files.certified_key():
            sys.exit("error: the private key is not the certificate's")
        if ask("verify_by_certificate", files.CERTIFICATE, MESSAGE, shown["signature"]) != "true":
            sys.exit("error: Bouncy Castle refuses the signature")
    print(f"signature  {shown['signature'].hex()}")
    for call in ("decompress", "sign", "verify"):
        print(f"{call:<10} {int.from_bytes(shown[call]):>9,} CPU cycles")
    print("The system accepts Bouncy Castle's signature, and Bouncy Castle the system's.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
