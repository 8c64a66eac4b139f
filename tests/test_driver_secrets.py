"""What the compiled driver does with secrets: no branch, no copy left, no length shown."""

import re
from contextlib import contextmanager
from pathlib import Path
from random import Random

import pytest
from driving import Device, device_of
from support import edit, slow

import bincurve
from bincurve.formats import manifest
from bincurve.interface import registers as regmap
from bincurve.interface.calls import Returned
from bincurve.simulation import bus, driver

WATCHER = Path(__file__).parent / "native/watch_secrets.c"
CURVE = bincurve.curve("sect113r1")
DIGEST = bytes(range(1, 21))


@pytest.fixture(scope="module")
def cores(tmp_path_factory):
    def core(**options):
        path = tmp_path_factory.mktemp("core")
        bincurve.Design(CURVE, "word-serial", digit=16, bus="apb", **options).write(path)
        return path

    return {"plain": core(randomize=True), "all": core(operations="all")}


@contextmanager
def watched(path, level, *runner):
    calls = ["read32", "write32", *re.findall(r"^WATCH\((\w+)", WATCHER.read_text(), re.M)]
    wraps = [f"-Wl,--wrap=bincurve_{call}" for call in calls]
    sources = ("-I.", "-include", str(WATCHER.with_suffix(".h")), "-x", "c", str(WATCHER))
    folder = manifest.load(path)
    command = [*runner, driver.compiled(folder, (level, "-gdwarf-4", *wraps, *sources))]
    with bus.connected(folder) as top, top.prompt(), driver.running(command, top) as running:
        yield Device(folder, running)


def secret_calls(d, k):
    peer, own = (CURVE._group.multiply(each, CURVE._base_point) for each in (77, k))
    yield from (("multiply", d, peer), ("public_key", d), ("public_key_dstu", d))
    yield from (("ecdh", d, peer), ("ecdh_cofactor", d, peer))
    for scheme in ("ecdsa", "dstu"):
        yield from ((f"{scheme}_sign", d, DIGEST), (f"{scheme}_sign_with_nonce", d, DIGEST, k))
    yield from (("mqv", d, k, own, peer, peer), ("ecqv_private_key", DIGEST, k, d))


def valgrinds_complaints(path, level, log):
    with watched(path, level, "valgrind", "-q", f"--log-file={log}") as call:
        for request in secret_calls(0x1234567, CURVE.n - 5):
            assert isinstance(call(*request), bytes)
    return log.read_text()


@pytest.mark.parametrize(
    ("core", "level"), [("plain", "-O2"), ("plain", "-Os"), slow("all", "-O3")]
)
def test_no_branch_or_address_depends_on_a_secret(core, level, cores, tmp_path):
    assert valgrinds_complaints(cores[core], level, tmp_path / "log") == ""


def words_left(path, level, stack_file, monkeypatch):
    """Of the keys, the nonce and each output that is secret, as words and as 30-bit limbs."""
    monkeypatch.setenv("STACK_FILE", str(stack_file))
    d, k = (Random(seed).randrange(CURVE.n) for seed in (1, 2))
    with watched(path, level) as call:
        for name, *inputs in secret_calls(d, k):
            with call.running.drawing([k.to_bytes(15)]):
                output = call(name, *inputs)
            secrets = [d, k, *([] if "sign" in name or "public" in name else [output[-15:]])]
            numbers = [int.from_bytes(s) if isinstance(s, bytes) else s for s in secrets]
            parts = [(n >> i * w) % (1 << w) for n in numbers for w in (30, 32) for i in range(3)]
            stack = stack_file.read_bytes()
            assert any(stack)
            for part, order in ((part, order) for part in parts for order in ("big", "little")):
                if part.to_bytes(4, order) in stack:
                    yield name, hex(part)


@pytest.mark.parametrize(("core", "level"), [("plain", "-O2"), ("all", "-O3")])
def test_no_secret_is_left_on_the_stack(core, level, cores, tmp_path, monkeypatch):
    assert list(words_left(cores[core], level, tmp_path / "stack", monkeypatch)) == []


def test_those_checks_find_a_branch_and_a_copy(generate, tmp_path, monkeypatch):
    path = generate(CURVE, "word-serial", digit=16, bus="apb", randomize=True)
    edit(path / "driver/bincurve_signing.c", "  WIPE(key);\n", "  if (key[0] & 1) WIPE(made);\n")
    assert "uninitialised" in valgrinds_complaints(path, "-O2", tmp_path / "log")
    assert list(words_left(path, "-O2", tmp_path / "stack", monkeypatch))


def test_the_core_never_sees_a_short_secret(generate, monkeypatch):
    curve = bincurve.curve("sect131r1")
    with device_of(generate(curve, "word-serial", digit=16, bus="apb")) as call:
        write, scalar, seen = call.running.bus.write, {}, []

        def spy(address, data):
            if address in regmap.K.addresses:
                scalar[address - regmap.K.offset] = data
            if (address, data) == (regmap.COMMAND.offset, 1):
                seen.append(sum(word << 8 * offset for offset, word in scalar.items()))
            return write(address, data)

        monkeypatch.setattr(call.running.bus, "write", spy)
        for secret in (1, 1 << 64, curve.n - 1):
            call("public_key", secret)
            call("ecdh", secret, curve._base_point)
            call("ecdsa_sign_with_nonce", 5, DIGEST, secret)
            padded = [k for k in seen if k != curve.n]
            assert padded == 3 * [max(range(secret, 1 << curve.m, curve.n))]
            seen.clear()


@pytest.mark.parametrize("scheme", ["ecdsa", "dstu"])
def test_no_signature_after_a_fault(scheme, cores, monkeypatch):
    """Each command in turn reports a fault, or is cut by a reset, or gives a wrong residue."""
    with device_of(cores["all"]) as call:
        top, request = call.running.bus, (f"{scheme}_sign_with_nonce", 5, DIGEST, 7)
        read, write, commands, right = top.read, top.write, [], call(*request)

        def counting(address, data):
            if address == regmap.COMMAND.offset and data != regmap.COMMAND_ABORT.value:
                commands.append(data)
            return write(address, data)

        def faulty(address):
            response = read(address)
            if len(commands) != victim:
                return response
            if kind == "reset" and address == regmap.RESULT_X.offset:
                top.reset()
            is_done = address == regmap.STATUS.offset and response.data == regmap.STATUS_DONE
            flip = {"status": 0x30 * is_done, "residue": address == regmap.RESULT_X.offset}
            return bus.Response(False, response.data ^ flip.get(kind, 0), False, 0)

        monkeypatch.setattr(top, "write", counting)
        assert call(*request) == right
        monkeypatch.setattr(top, "read", faulty)
        for victim, command in enumerate(list(commands), 1):  # noqa: B007
            for kind in ("status", "reset", *(["residue"] if command > 5 else [])):
                commands.clear()
                assert call(*request) == Returned.FAULT, (command, kind)
