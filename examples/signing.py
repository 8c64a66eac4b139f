"""Signs a file with a key that a simulated core derives, and has OpenSSL verify it.

Usage: python examples/signing.py DIR
"""

import sys
from pathlib import Path

from ecdh import run


def main(folder: Path) -> None:
    core, public, signature = folder / "token", folder / "token.pub", folder / "message.sig"
    options = ("--preset", "tiny", "--set", "keys=1", "--bus", "uart")
    run("bincurve", "generate", "--curve", "K-163", *options, "-o", core, "--force")
    message = folder / "message.txt"
    message.write_text("This file was signed with a key that no software has seen.\n")

    run("bincurve", "public-key", core, "--label", "demo", "-o", public)
    run("bincurve", "sign", core, message, "--label", "demo", "-o", signature)
    verdict = run("openssl", "dgst", "-sha256", "-verify", public, "-signature", signature, message)
    print(f"\nOpenSSL says: {verdict.decode().strip()}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
