"""The real C driver against the real RTL, under the sanitizers."""

import pytest
from driving import STRICT, device_of, encoded
from support import TOY, assert_verifies, openssl_key, openssl_secret, slow, small_curve, tool

import bincurve
from bincurve.formats import manifest, operands
from bincurve.interface.calls import Returned
from bincurve.interface.operations import MULTIPLY
from bincurve.interface.registers import COMMAND, X
from bincurve.simulation import bus, driver

ZIGBEE = [bincurve.curve("K-163"), bincurve.curve("K-283")]


@pytest.fixture
def zigbee_core(generate):
    return generate(ZIGBEE, "word-serial", digit=24, randomize=True, bus="wishbone", name="ecc")


def test_it_is_freestanding_and_usable_from_cpp(generate, tmp_path):
    source = generate(["K-163", "dstu173onb"], bus="apb") / "driver/bincurve.c"
    for level in ("-O0", "-Os", "-O3"):
        tool(
            "gcc",
            "-std=c99",
            "-ffreestanding",
            level,
            *STRICT,
            "-c",
            source,
            "-o",
            tmp_path / "c.o",
        )
        assert tool("nm", "-u", tmp_path / "c.o").stdout == ""
    (tmp_path / "user.cpp").write_text(
        '#include "bincurve.h"\nint main() { bincurve_device d; return bincurve_init(&d, 0, 9); }'
    )
    tool("g++", *STRICT, f"-I{source.parent}", "user.cpp", "c.o", "-o", "user", cwd=tmp_path)
    assert tool(tmp_path / "user", check=False).returncode == Returned.BAD_ARGUMENT


def test_with_openssl_and_bad_input(zigbee_core, tmp_path):
    with device_of(zigbee_core) as call:
        for curve in ZIGBEE:
            call.use(curve)
            ours, our_public = openssl_key(tmp_path, curve.name, "ours")
            theirs, their_public = openssl_key(tmp_path, curve.name, "theirs")
            d, peer = operands.scalar(str(ours), curve), operands.point(str(their_public), curve)
            assert call("public_key", d) == encoded(operands.point(str(our_public), curve), curve)
            assert call("ecdh", d, peer) == openssl_secret(theirs, our_public)
            cofactor = openssl_secret(theirs, our_public, "-pkeyopt", "ecdh_cofactor_mode:1")
            assert call("ecdh_cofactor", d, peer) == cofactor

            small = curve._group.small_order_points()[2]
            outside, wide = curve._group.add(peer, small), (curve.gx | 1 << curve.m, curve.gy)
            cut_short = encoded(peer, curve)[:-1]
            for bad in (small, outside, wide, (peer[0], peer[1] ^ 1), b"\0", cut_short, None):
                assert call("ecdh", d, bad) == Returned.INVALID_POINT
                assert call("validate_public_key", bad) == Returned.INVALID_POINT
            for bad in (0, curve.n, 1 << curve.m):
                assert call("public_key", bad) == Returned.BAD_ARGUMENT
        assert call.running.control("load_program", 0, b"\0\0") == Returned.BAD_ARGUMENT


@pytest.mark.slow
def test_nist_vectors(zigbee_core, nist_files):
    summary = assert_verifies(zigbee_core, nist_files, random_cases=0)
    assert summary.skipped == 13 * (10 + 12 + 25)


@pytest.mark.parametrize(
    ("curve", "preset", "options"),
    [
        (
            small_curve((8, 4, 3, 1, 0), 3, 7),
            "pdpa",
            {"affine": False, "check_result": False, "randomize": False},
        ),
        slow(bincurve.curve("dstu173onb"), "microcoded", {"ways": 8}),
        slow(bincurve.curve("dstu173onb"), "word-serial", {}),
    ],
)
def test_other_bases_and_forms(curve, preset, options, generate):
    assert assert_verifies(generate(curve, preset, bus="apb", **options)).passed > 70


def test_loading_a_program(generate):
    with device_of(generate(TOY, "microcoded", loadable=True, bus="apb")) as call:
        negate = bytes.fromhex("1101 d001")
        assert call.running.control("load_program", 0, negate) == Returned.OK
        assert call("multiply", 9, None) == encoded((TOY.gx, TOY.gx ^ TOY.gy), TOY)


def test_init_refuses_a_core_for_another_curve_of_the_same_field(generate):
    ours, other = (
        manifest.load(generate(curve, "hpecc", bus="apb"))
        for curve in (TOY, small_curve(TOY.poly, 0, 0x35))
    )
    with bus.connected(other) as top, driver.running([driver.compiled(ours)], top) as running:
        assert running.init(ours.curves[0]) == Returned.WRONG_DEVICE


def test_a_lost_command_is_a_fault_that_leaves_no_operand(generate, monkeypatch):
    with device_of(generate(TOY, "hpecc", bus="apb")) as call:
        top = call.running.bus
        write, lost = top.write, (COMMAND.offset, MULTIPLY.command)
        monkeypatch.setattr(top, "write", lambda *access: access == lost or write(*access))
        assert call("multiply", 5, None) == Returned.FAULT
        assert top.read(X.offset).data == 0


def test_the_barrier_can_be_replaced(generate, tmp_path):
    source = generate(TOY, bus="apb") / "driver/bincurve.c"
    hook = ("-DBINCURVE_BARRIER()=my_fence()", "-Wno-implicit-function-declaration")
    tool("gcc", "-std=c99", *hook, "-c", source, "-o", tmp_path / "c.o")
    assert "my_fence" in tool("nm", "-u", tmp_path / "c.o").stdout
