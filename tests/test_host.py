"""From a PC: `sim/`, the serial line, the commands that sign, and bitstreams."""

import hashlib
import os
import re
import select
import stat
import threading
import tty
from contextlib import contextmanager
from dataclasses import replace
from importlib import util
from pathlib import Path

import pytest
from asn1crypto import pem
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
from bincurve.algebra import derivation
from bincurve.errors import BadInput, CheckFailed
from bincurve.formats import key_file, manifest, signing_files
from bincurve.host import board_build, secret_file
from bincurve.host.boards import BOARDS
from bincurve.interface.keys import Use
from bincurve.simulation import build, serial_line
from bincurve.simulation.verify import verify
from bincurve.tools import process
from bincurve.tools.harness import Harness
from examples.dstu.bouncy_castle import bouncy_castle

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
def board(path, simulated=serial_line.simulated):
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    with simulated(manifest.load(path)) as line:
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


@pytest.mark.slow
@pytest.mark.ci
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
@pytest.mark.ci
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
def test_files_that_bouncy_castle_reads(generate, tmp_path):
    path, public = generate("dstu163pb", "balanced", bus="apb"), tmp_path / "public"
    with bouncy_castle() as ask, bincurve.connect(path) as core:
        digest = bytes.fromhex(ask("gost_hash", b"a message"))
        public.write_bytes(core.public_key(12345))
        signature, key = core.sign(digest, 12345), pem.unarmor(public.read_bytes())[2]
        assert ask("verify_by_key", key, b"a message", signature) == "true"
        assert ask("verify_by_key", key, b"another", signature) == "false"
        assert core.check_signature(digest, signature, public)
        assert not core.check_signature(digest[::-1], signature, public)
    signing = ("sign", path, public, "--label", "x", "-o", tmp_path / "signature")
    assert "not built in" in cli(*signing, status=2).stderr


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
    path, file = generate("K-283", "tiny", keys=1, bus="uart", fabric="lut4"), tmp_path / "token"
    built = cli_json("bitstream", path, "--board", name, "-o", file)
    assert built["fmax_mhz"] >= built["clock_mhz"] and built["load"].startswith("openFPGALoader")
    assert file.stat().st_size > 20_000 and stat.S_IMODE(file.stat().st_mode) == 0o600
    saved = (tmp_path / "token.secret").read_text()
    again = cli("bitstream", path, "--board", name, "-o", file, "--timeout", "0.01", status=1)
    assert "the secret is in" in again.stderr and (tmp_path / "token.secret").read_text() == saved


def netlist_in(bitstream, work):
    """Recovered from the bitstream alone, by IceStorm."""
    tool("iceunpack", bitstream, work / "back.asc")
    (work / "pins.pcf").write_text("set_io clk_i 35\nset_io uart_rx_i 6\nset_io uart_tx_o 9\n")
    pins = ("-s", "-d", "sg48", "-p", work / "pins.pcf")
    netlist = tool("/usr/bin/python3", "/usr/bin/icebox_vlog", *pins, work / "back.asc").stdout
    # It declares each port again, which is allowed only after an old-style header.
    ports = re.search(r"module chip \((.*)\);", netlist)[1]
    header = f"module chip ({re.sub('(in|out)put ', '', ports)}); {ports.replace(',', ';')};"
    cells = (Path(util.find_spec("pyosys").origin).parent / "share/ice40/cells_sim.v").read_text()
    return {
        "cells.sv": f"`define NO_ICE40_DEFAULT_ASSIGNMENTS\n{cells}".encode(),
        "chip.sv": re.sub(r"module chip .*", header, netlist).encode(),
    }


@pytest.mark.slow
def test_a_routed_bitstream_derives_its_key_from_its_own_secret(generate, tmp_path):
    curve, file = curve_for("K-23"), tmp_path / "token.bin"
    path = generate(curve, "tiny", keys=1, bus="uart", fabric="lut4")
    cli("bitstream", path, "--board", "icebreaker", "-o", file)
    harness = Harness("chip", {"clk_i": 1, "uart_rx_i": 1}, {"uart_tx_o": 1})
    command = build.simulator(netlist_in(file, tmp_path), harness, "uart_bench.cpp")

    @contextmanager
    def configured(_):
        with process.dialogue(command, "the netlist") as bench:
            line = serial_line.SimulatedLine(bench)
            line.pause(40_000)
            yield line

    with board(path, configured) as (port, _), bincurve.connect(path, port) as core:
        (tmp_path / "public").write_bytes(core.public_key(label="door"))
    secret, uses = secret_file.read(tmp_path / "token.bin.secret"), Use.ECDSA | Use.ECDH
    d = derivation.slot_key(curve, secret, uses, derivation.label_digest(curve, b"door"))
    public = key_file.read(tmp_path / "public").point(curve)
    assert public == curve._group.multiply(d, curve._base_point)


@pytest.mark.slow
def test_a_design_that_misses_the_boards_clock(generate, tmp_path):
    folder = manifest.load(generate(TOY, "bit-serial", bus="uart", fabric="lut4"))
    too_quick = replace(BOARDS["icebreaker"], megahertz=200)
    with pytest.raises(CheckFailed, match="the board's clock has 200"):
        board_build.build(folder, too_quick, "", 0, tmp_path, 600)
    assert not (tmp_path / "bitstream").exists()
