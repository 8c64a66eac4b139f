"""Each example ends with an error unless outside code agrees with it."""

from pathlib import Path

import pytest

from bincurve.interface.calls import Returned
from examples.dstu import run as dstu
from examples.gateway import run as gateway
from examples.soc import run as soc
from examples.tag import run as tag
from examples.token import run as token
from examples.zigbee import run as zigbee


@pytest.mark.slow
@pytest.mark.ci
def test_the_example_system_and_openssl(tmp_path):
    cycles = soc.exchange(tmp_path, "sect163k1", "word-serial", digit=16)
    assert cycles["decompress"] <= 2_000_000


@pytest.mark.slow
@pytest.mark.parametrize(
    ("operations", "sign", "verify"), [("all", 850_000, 60_000), ("none", 2_000_000, 2_000_000)]
)
def test_the_cycles_of_a_signature(operations, sign, verify, tmp_path):
    """Even with every operation, the CPU hashes the nonce and forms the products of secrets."""
    cycles = soc.exchange(tmp_path, "sect283k1", "balanced", operations=operations)
    assert cycles["sign"] <= sign
    assert cycles["verify"] <= verify


@pytest.mark.slow
@pytest.mark.ci
def test_dstu(tmp_path, capsys):
    dstu.main(tmp_path)
    assert "accepts Bouncy Castle's signature" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("suite", [1, 2])
def test_zigbee_gives_no_link_key_after_a_failed_step(suite, tmp_path):
    system = zigbee.build_system(tmp_path)
    firmware = [
        f"-I{zigbee.HERE}",
        Path(__file__).parent / "native/cbke_refusals.c",
        *zigbee.FIRMWARE[1:],
    ]
    fields = {1: ["subject", "issuer"], 2: ["subject", "issuer", "type", "curve", "hash", "usage"]}
    steps = {"skipped": Returned.OK, "bad point": Returned.INVALID_POINT}
    steps |= dict.fromkeys(fields[suite], Returned.BAD_SIGNATURE)
    expected = {name: bytes([code, Returned.BAD_ARGUMENT]) for name, code in steps.items()}
    assert system.run(firmware, zigbee.inputs_for(suite)) == expected


@pytest.mark.slow
def test_zigbee(tmp_path, capsys):
    zigbee.main(tmp_path)
    assert capsys.readouterr().out.count("86d58aaa998e2faefaf9fef49606543a") == 2


@pytest.mark.slow
def test_the_gateway(tmp_path, capsys):
    gateway.main(tmp_path, 60)
    printed = capsys.readouterr().out
    assert "dstu_verify: BAD_SIGNATURE; Bouncy Castle agrees" in printed
    assert "ecdsa_verify: OK; OpenSSL agrees" in printed
    assert "slot_dstu_sign" in printed and "slot_ecdsa_sign" in printed


@pytest.mark.slow
@pytest.mark.ci
def test_the_tag(tmp_path, capsys):
    tag.main(tmp_path)
    assert "OpenSSL agrees" in capsys.readouterr().out


@pytest.mark.slow
def test_the_token(tmp_path):
    assert token.main(tmp_path) <= 900_000  # the whole C call for a DSTU 4145 signature
    assert (tmp_path / "token.bin").stat().st_size > 100_000
