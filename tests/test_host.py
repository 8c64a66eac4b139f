"""From a PC: `sim/`, the serial line, the commands that sign, and bitstreams."""

import hashlib
import os
import select
import stat
import threading
import tty
from contextlib import contextmanager

import pytest
from support import (
    TOY,
    assert_lint_clean,
    assert_verifies,
    cli,
    cli_json,
    edit,
    openssl_key,
    openssl_secret,
    run_testbench,
    slow,
    tool,
)

import bincurve
from benchmarks.jobs import curve_for
from bincurve.algebra.protocols import Protocols
from bincurve.errors import BadInput
from bincurve.formats import key_file, manifest, signing_files
from bincurve.host import secret_file
from bincurve.host.boards import BOARDS
from bincurve.simulation import serial_line
from bincurve.simulation.verify import verify

SMALL = curve_for(41)
REQUEST_BYTES = 13


class Cable:
    """Between a pseudo-terminal and the simulated line. `damage` may change one request."""

    def __init__(self, line, terminal):
        self.line, self.terminal, self.is_done = line, terminal, False
        self.damage, self.requests_before_damage = None, 0

    def carry(self):
        request = b""
        while not self.is_done:
            if select.select([self.terminal], [], [], 0.05)[0]:
                request += os.read(self.terminal, REQUEST_BYTES - len(request))
            if len(request) == REQUEST_BYTES:
                os.write(self.terminal, self.answer(request))
                request = b""

    def answer(self, request):
        self.requests_before_damage -= 1
        if self.damage and self.requests_before_damage < 0:
            damage, self.damage = self.damage, None
            return damage(self.line, request)
        # A board's clock runs between two requests too.
        self.line.pause(5000)
        return self.line.exchange(request)


@contextmanager
def board(path):
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    with serial_line.simulated(manifest.load(path)) as line:
        cable = Cable(line, ours)
        thread = threading.Thread(target=cable.carry)
        thread.start()
        try:
            yield os.ttyname(theirs), cable
        finally:
            cable.is_done = True
            thread.join()
            os.close(ours)
            os.close(theirs)


@pytest.fixture(scope="module")
def serial_core(tmp_path_factory):
    path = tmp_path_factory.mktemp("serial") / "core"
    bincurve.Design(SMALL, "fast", bus="uart").write(path)
    return path


def test_a_board_over_a_pseudo_terminal(serial_core, generate):
    assert_lint_clean(serial_core)
    x, _ = SMALL._group.multiply(0x1234, SMALL._base_point)
    with board(serial_core) as (port, _):
        shown = cli_json("mul", serial_core, "--scalar", "1234", "--port", port)
        assert (int(shown["x"], 16), shown["cycles"]) == (x, None)
        other = generate(TOY, "fast", bus="uart")
        assert "holds another core" in cli("verify", other, "--port", port, status=1).stderr
    assert (
        "cannot open" in cli("mul", other, "--scalar", "1", "--port", other / "no", status=2).stderr
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        lambda line, request: line.exchange(request[:5] + request[6:]),
        lambda line, request: line.exchange(request)[:-1],
        lambda line, request: bytes(byte ^ 4 for byte in line.exchange(request)),
        lambda line, request: request[1:],
        lambda line, request: b"",
    ],
    ids=["a lost byte", "a short answer", "noise", "an echo", "unplugged"],
)
def test_damage_gives_an_error_and_the_line_recovers(damage, serial_core):
    digest = hashlib.sha256(b"a message").digest()
    with board(serial_core) as (port, cable), bincurve.connect(serial_core, port) as core:
        cable.damage, cable.requests_before_damage = damage, 25
        with pytest.raises(bincurve.BincurveError, match="serial line"):
            core.sign(digest, 77)
        public = SMALL._group.multiply(77, SMALL._base_point)
        assert core.check_signature(digest, core.sign(digest, 77), public)


@pytest.mark.slow
def test_verify_on_a_board(serial_core):
    with board(serial_core) as (port, _):
        assert cli_json("verify", serial_core, "--random", "1", "--port", port)["passed"] > 25


@pytest.mark.slow
@pytest.mark.parametrize(("preset", "options"), [("tiny", {}), ("tag", {"reset": "async-low"})])
def test_verify_covers_the_line(preset, options, generate):
    path = generate(TOY, preset, bus="uart", **options)
    assert_lint_clean(path)
    run_testbench(path)
    assert_verifies(path)
    assert {each["status"] for each in cli_json("prove", path)["properties"]} == {"proved"}
    edit(path / "rtl/bincurve_uart.sv", "crc_q == RESIDUE", "crc_q[0] == RESIDUE[0]")
    assert any("a flip" in each for each in verify(manifest.load(path), random_cases=0).failures)


FIRMWARE = """
#include <stdio.h>
#include "bincurve.h"

static int checks_left = -1;
int bincurve_io_failed(void) { return checks_left == 0 || (checks_left > 0 && !--checks_left); }

int main(void) {
  bincurve_device device;
  const uint8_t k[] = {0x5b};
  uint8_t point[BINCURVE_MAX_POINT_BYTES];
  if (bincurve_init(&device, 0x4000, 0) != BINCURVE_OK) return 1;
  for (int failing = 1; failing <= 3; failing++) {
    checks_left = failing;
    if (bincurve_multiply(&device, k, 1, NULL, 0, point) != BINCURVE_FAULT || point[0]) return 2;
  }
  checks_left = -1;
  if (bincurve_multiply(&device, k, 1, NULL, 0, point) != BINCURVE_OK) return 3;
  printf("%d %d", point[1], point[2]);
}
"""


@pytest.mark.slow
@pytest.mark.parametrize(
    "options", [{"bus": "uart"}, {"bus": "axi4-lite", "reset": "async-low"}], ids=str
)
def test_firmware_runs_on_the_folders_own_simulator(options, generate):
    path = generate(TOY, "fast", **options)
    (path / "main.c").write_text(FIRMWARE)
    tool("make", "-C", "sim", cwd=path)
    documented = (path / "sim/Makefile").read_text().splitlines()[2].lstrip("# ")
    tool("sh", "-c", f"{documented} -DBINCURVE_FALLIBLE_IO", cwd=path)
    printed = tool("./a.out", cwd=path).stdout
    assert tuple(map(int, printed.split())) == TOY._group.multiply(0x5B, TOY._base_point)


def test_files_that_openssl_reads(generate, tmp_path):
    path = generate("sect113r1", "balanced", bus="apb")
    (private, theirs), (_, peer) = (openssl_key(tmp_path, "sect113r1", name) for name in "ab")
    message, public, signature = (tmp_path / name for name in ("message", "public", "signature"))
    message.write_text("a message")
    cli("public-key", path, "--key", private, "-o", public)
    assert public.read_text() == theirs.read_text()

    made = set()
    for _ in range(2):
        cli("sign", path, message, "--key", private, "--hash", "SHA-512", "-o", signature)
        made.add(signature.read_bytes())
    assert len(made) == 2, "the nonce has fresh entropy"
    tool("openssl", "dgst", "-sha512", "-verify", public, "-signature", signature, message)
    tool("openssl", "dgst", "-sha256", "-sign", private, "-out", signature, message)
    check = ("check-signature", path, "--public", public, "--signature", signature)
    cli(*check, message)
    cli(*check, "--digest", "00" * 32, status=1)
    shared = cli("agree", path, "--key", private, "--public", peer).stdout
    assert bytes.fromhex(shared) == openssl_secret(private, peer)

    for arguments, words in (
        ((message, "--key", private, "-o", private), "overwrite the input"),
        ((public, "--key", private, "-o", message), "not a signature"),
        ((message, "--label", "x", "-o", signature), "key slots"),
        ((message, "-o", signature), "either --key"),
    ):
        assert words in cli("sign", path, *arguments, status=2).stderr


@pytest.mark.slow
def test_a_derived_key_signs_on_a_board_and_agrees_with_openssl(generate, tmp_path):
    path = generate("sect113r1", "tiny", keys=1, bus="uart")
    private, peer = openssl_key(tmp_path, "sect113r1")
    public, signature, key = tmp_path / "public", tmp_path / "signature", ("--label", "door")
    assert "protects nothing" in cli("public-key", path, *key, "-o", public).stderr
    with board(path) as (port, _):
        cli("sign", path, peer, *key, "--port", port, "-o", signature)
    tool("openssl", "dgst", "-sha256", "-verify", public, "-signature", signature, peer)
    shared = cli("agree", path, *key, "--public", peer).stdout
    assert bytes.fromhex(shared) == openssl_secret(private, public)


@pytest.mark.slow
def test_dstu_files(generate, tmp_path):
    path, digest = generate("dstu163pb", "balanced", bus="apb"), bytes(range(32))
    (on,) = manifest.load(path).curves
    with bincurve.connect(path) as core:
        (tmp_path / "public").write_bytes(core.public_key(12345))
        signature = core.sign(digest, 12345)
        assert core.check_signature(digest, signature, tmp_path / "public")
        assert not core.check_signature(digest[::-1], signature, tmp_path / "public")
    reference, (x, y) = Protocols(on.domain), on.domain.group.multiply(12345, on.domain.base)
    assert key_file.read(tmp_path / "public").point(on.curve) == (x, x ^ y)
    halves = signing_files.dstu_signature_in(signature)
    pair = tuple(int.from_bytes(half, "little") for half in (halves[:21], halves[21:]))
    assert reference.dstu_verifies((x, x ^ y), reference.dstu_number(digest), pair)


@pytest.mark.parametrize("name", ["sect113r1", "K-163"])
def test_openssl_reads_a_curve_that_is_spelled_out(name, tmp_path):
    curve = bincurve.curve(name)
    numbers = {key: getattr(curve, key) for key in ("poly", "a", "b", "gx", "gy", "n", "h")}
    pem = signing_files.public_key(bincurve.Curve(name="own", **numbers), curve._base_point)
    (tmp_path / "public").write_bytes(pem)
    tool("openssl", "pkey", "-pubin", "-in", tmp_path / "public", "-pubcheck")
    assert key_file.read(tmp_path / "public").curve() == curve


def test_a_secret_is_private_and_is_never_overwritten(tmp_path):
    path = tmp_path / "secret"
    secret = secret_file.create(path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with pytest.raises(FileExistsError):
        secret_file.create(path)
    path.write_text(f"\ufeff{secret:064X}\r\n\r\n")
    assert secret_file.read(path) == secret
    path.write_text("1234\n")
    with pytest.raises(BadInput, match="64 hex digits"):
        secret_file.read(path)


@pytest.mark.parametrize("name", [slow(name) for name in BOARDS])
def test_a_bitstream(name, generate, tmp_path):
    path, file = generate("K-163", "tiny", keys=1, bus="uart", fabric="lut4"), tmp_path / "token"
    built = cli_json("bitstream", path, "--board", name, "-o", file)
    assert built["fmax_mhz"] >= built["clock_mhz"] and built["load"].startswith("openFPGALoader")
    assert file.stat().st_size > 20_000 and stat.S_IMODE(file.stat().st_mode) == 0o600
    saved = (tmp_path / "token.secret").read_text()
    again = cli("bitstream", path, "--board", name, "-o", file, "--timeout", "0.01", status=1)
    assert "the secret is in" in again.stderr and (tmp_path / "token.secret").read_text() == saved
