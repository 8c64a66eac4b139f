"""The parts of a DSTU 4145 key file and certificate, in the formats that are issued.

The two files here are samples, and protect nothing.
"""

from pathlib import Path

from asn1crypto import core

import bincurve

HERE = Path(__file__).resolve().parent
CURVE = bincurve.curve("dstu257pb")
CERTIFICATE = (HERE / "certificate.cer").read_bytes()


def _octets_in_bits(bits: core.Asn1Value) -> bytes:
    """A BIT STRING that holds an OCTET STRING. Its first octet counts the unused bits."""
    return bytes(core.load(bits.contents[1:]).native)


def private_key() -> bytes:
    """The file is PKCS #8, with d little-endian and maybe above n. The driver takes neither."""
    d = int.from_bytes(core.load((HERE / "key.der").read_bytes())[2].native, "little")
    return (d % CURVE.n).to_bytes(32)


def signed_part() -> bytes:
    return bytes(core.load(CERTIFICATE)[0].dump())


def certified_key() -> bytes:
    """Compressed, and little-endian."""
    return _octets_in_bits(core.load(CERTIFICATE)[0][6][1])


def certificate_signature() -> bytes:
    return _octets_in_bits(core.load(CERTIFICATE)[2])
