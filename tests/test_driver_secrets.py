"""What the compiled driver does with secrets: no branch, no copy left, no length shown."""

import re
from contextlib import contextmanager
from pathlib import Path
from random import Random

import pytest
from driving import Device, device_of
from support import edit, slow

import bincurve
from benchmarks.jobs import KOBLITZ_41, curve_for
from bincurve.formats import manifest
from bincurve.interface import registers as regmap
from bincurve.interface.calls import Returned
from bincurve.interface.operations import BASE, MULTIPLY, SCALAR_MAC
from bincurve.interface.operations import SCALAR_DIVIDE as DIVIDE
from bincurve.simulation import bus, driver

WATCHER = Path(__file__).parent / "native/watch_secrets.c"
CURVE = bincurve.curve("sect113r1")
DIGEST = bytes(range(1, 21))
E = int.from_bytes(DIGEST) >> 8 * len(DIGEST) - CURVE.n.bit_length()


@pytest.fixture(scope="module")
def cores(tmp_path_factory):
    def core(**options):
        path = tmp_path_factory.mktemp("core")
        bincurve.Design(CURVE, "word-serial", digit=16, bus="apb", **options).write(path)
        return path

    return {"plain": core(), "all": core(operations="all")}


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
    yield from (("mqv", d, k, own, peer, peer), ("generate_key",))
    yield "ecqv_private_key", DIGEST, k, d, own, CURVE._group.multiply(d, CURVE._base_point)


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


def nonce_in(call, signature, d):
    order = "big" if call.startswith("ecdsa") else "little"
    r, s = (int.from_bytes(half, order) for half in (signature[:15], signature[15:]))
    if call.startswith("dstu"):
        return (s - d * r) % CURVE.n
    return (E + r * d) * pow(s, -1, CURVE.n) % CURVE.n


def words_left(path, level, stack_file, monkeypatch):
    """Of the keys, the nonce and each output that is secret, as words and as 30-bit limbs."""
    monkeypatch.setenv("STACK_FILE", str(stack_file))
    d, k = (Random(seed).randrange(CURVE.n) for seed in (1, 2))
    with watched(path, level) as call:
        for name, *inputs in secret_calls(d, k):
            output = call(name, *inputs)
            secrets = [d, k, *([] if "sign" in name or "public" in name else [output[-15:]])]
            if name.endswith("_sign"):
                secrets.append(nonce_in(name, output, d))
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


@pytest.mark.slow
def test_an_imported_key_steers_no_branch_and_leaves_no_copy(generate, tmp_path, monkeypatch):
    path, d = generate(CURVE, "tiny", keys=1), Random(1).randrange(CURVE.n)
    with watched(path, "-O2", "valgrind", "-q", f"--log-file={tmp_path / 'log'}") as call:
        assert call.running.call("slot_import", d.to_bytes(15), number=1 << 8) == (0, b"")
    assert (tmp_path / "log").read_text() == ""
    monkeypatch.setenv("STACK_FILE", str(tmp_path / "stack"))
    with watched(path, "-O2") as call:
        assert call.running.call("slot_import", d.to_bytes(15), number=1 << 8) == (0, b"")
    stack = (tmp_path / "stack").read_bytes()
    assert any(stack)
    assert not any(d.to_bytes(16, "little")[at : at + 4] in stack for at in (0, 4, 8))


def test_those_checks_find_a_branch_and_a_copy(generate, tmp_path, monkeypatch):
    path = generate(CURVE, "word-serial", digit=16, bus="apb")
    edit(
        path / "driver/bincurve_signing.c", "  WIPE(from);\n", "  if (from.d[0] & 1) WIPE(made);\n"
    )
    assert "uninitialised" in valgrinds_complaints(path, "-O2", tmp_path / "log")
    assert list(words_left(path, "-O2", tmp_path / "stack", monkeypatch))


def test_the_core_never_sees_a_short_secret(generate, monkeypatch):
    curve = bincurve.curve("sect131r1")
    with device_of(generate(curve, "word-serial", digit=16, bus="apb")) as call:
        for secret in (1, 1 << 64, curve.n - 1):
            requests = [("public_key", secret), ("ecdh", secret, curve._base_point)]
            requests.append(("ecdsa_sign_with_nonce", 5, DIGEST, secret))
            padded = [k for _, k in scalars_given(call, monkeypatch, *requests) if k != curve.n]
            assert padded == 3 * [max(range(secret, 1 << curve.m, curve.n))]


def readable_numbers(call, monkeypatch, *request):
    """The call's output, and all that a second requester could read in the course of it."""
    top, seen = call.running.bus, set()
    read, write = top.read, top.write
    windows = [r for r in regmap.present(call.folder.ports) if r.is_window]

    def look():
        for window in windows:
            words = [read(address).data for address in window.addresses[:4]]
            seen.add(sum(word << 32 * index for index, word in enumerate(words)) % CURVE.n)

    def spy(address, data):
        # Before a command all operands are in place, and before an abort the result is.
        if address == regmap.COMMAND.offset:
            look()
        return write(address, data)

    with monkeypatch.context() as patch:
        patch.setattr(top, "write", spy)
        return call(*request), seen - {0}


def test_no_readable_register_gives_a_key_away(cores, monkeypatch):
    """Neither alone, nor as the sum, difference, product or quotient of two."""
    n, (d, k) = CURVE.n, (Random(seed).randrange(CURVE.n) for seed in (1, 2))
    with device_of(cores["all"]) as call:
        for request in secret_calls(d, k):
            name = request[0]
            output, seen = readable_numbers(call, monkeypatch, *request)
            secrets = {d, k}
            if "sign" in name:
                nonce = nonce_in(name, output, d)
                r = int.from_bytes(output[:15], "big" if "ecdsa" in name else "little")
                secrets |= {nonce, r * d % n, (E + r * d) % n}
            elif name in ("generate_key", "ecqv_private_key"):
                secrets.add(int.from_bytes(output))
            secrets |= {pow(secret, -1, n) for secret in secrets}
            pairs = [(a, b) for a in seen for b in seen]
            made = {c % n for a, b in pairs for c in (a + b, a - b, a * b, a * pow(b, -1, n))}
            assert seen or name == "generate_key"
            assert not secrets & (seen | made), name


def test_the_unit_mod_n_gets_only_blinded_operands(cores, monkeypatch):
    """Even with the same key, digest and nonce they differ, and the firmware can do without it."""
    with device_of(cores["all"]) as call:
        write, last_k, divisors = call.running.bus.write, [0], []

        def spy(address, data):
            if address == regmap.K.offset:
                last_k[0] = data
            if address == regmap.COMMAND.offset and data in (SCALAR_MAC.command, DIVIDE.command):
                divisors.append(last_k[0])
            return write(address, data)

        monkeypatch.setattr(call.running.bus, "write", spy)
        request = ("ecdsa_sign_with_nonce", 5, DIGEST, 7)
        signatures = {call(*request) for _ in range(3)}
        assert len(set(divisors) - {5, 7}) == 3
        divisors.clear()
        call.running.control("set_mod_n_in_software", 1)
        assert {call(*request)} == signatures
        assert call("ecdsa_verify", call("public_key", 5), DIGEST, *signatures) == b""
        assert divisors == []


def test_a_core_that_cannot_check_its_key_is_asked_twice(generate, monkeypatch):
    with device_of(generate(curve_for(41), "microcoded", ways=8, bus="apb")) as call:
        # The driver writes a mask to K first, and then the key.
        write, flips = call.running.bus.write, [4, 0]

        def faulty(address, data):
            is_struck = address == regmap.K.offset and flips
            return write(address, data ^ flips.pop() if is_struck else data)

        assert isinstance(call("dstu_sign", 5, DIGEST), bytes)
        monkeypatch.setattr(call.running.bus, "write", faulty)
        assert call("dstu_sign", 5, DIGEST) == Returned.FAULT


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


def scalars_given(call, monkeypatch, *requests):
    """The command and the scalar of each multiplication."""
    write, words, given = call.running.bus.write, {}, []

    def spy(address, data):
        if address in regmap.K.addresses:
            words[address - regmap.K.offset] = data
        if address == regmap.COMMAND.offset and data in (MULTIPLY.command, BASE.command):
            given.append((data, sum(word << 8 * offset for offset, word in words.items())))
        return write(address, data)

    monkeypatch.setattr(call.running.bus, "write", spy)
    assert all(isinstance(call(*request), bytes) for request in requests)
    return given


def test_the_tau_adic_method_gets_the_same_low_bits_for_every_key(generate, monkeypatch):
    curve, keys = curve_for(KOBLITZ_41), range(0x12340, 0x12348)
    with device_of(generate(curve, "fast", method="tau", bus="apb")) as call:
        given = scalars_given(call, monkeypatch, *(("public_key", d) for d in keys))
    assert [(k % 4, k % curve.n) for _, k in given] == [(1, d) for d in keys]


def test_a_serial_multipliers_comb_gets_no_secret(generate, monkeypatch):
    path = generate(curve_for(41), "balanced", operations="base", table=8, bus="apb")
    with device_of(path) as call:
        key, signature = call("public_key_dstu", 5), call("dstu_sign", 5, DIGEST)
        requests = [("public_key", 5), ("dstu_sign", 5, DIGEST)]
        given = scalars_given(call, monkeypatch, *requests, ("dstu_verify", key, DIGEST, signature))
    commands = [command for command, _ in given]
    assert commands[:2] == 2 * [MULTIPLY.command]
    assert BASE.command in commands[2:]
