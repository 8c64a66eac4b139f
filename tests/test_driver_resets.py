"""A reset or an abort may come at any moment. The answer is then right, or it is a fault."""

from random import Random

import pytest
from driving import device_of
from support import in_ci, slow

import bincurve
from benchmarks.jobs import curve_for
from bincurve.interface import registers as regmap
from bincurve.interface.calls import CALLS, Returned

DIGEST = bytes(range(1, 21))


def one_of_each_call(call):
    random = Random(1)
    d, k, r = (random.randrange(1, call.curve.n) for _ in range(3))
    key, own, issuer = (call("public_key", each) for each in (d, k, r))
    dstu_key = call("public_key_dstu", d)
    requests = [("multiply", k, key), ("multiply", k, None), ("add", key, own)]
    requests += [("public_key", d), ("public_key_dstu", d), ("validate_public_key", key)]
    requests += [("ecdh", d, own), ("ecdh_cofactor", d, own), ("mqv", d, k, own, key, issuer)]
    requests += [("decompress", call("compress", key)), ("compress", call("compress", key))]
    requests += [("dstu_decompress", call("dstu_compress", key)), ("dstu_compress", key)]
    requests += [("ecqv_public_key", DIGEST, own, issuer)]
    requests += [("ecqv_private_key", DIGEST, k, r, own, issuer)]
    for scheme, public in (("ecdsa", key), ("dstu", dstu_key)):
        signature = call(f"{scheme}_sign", d, DIGEST)
        requests += [(f"{scheme}_sign", d, DIGEST), (f"{scheme}_sign_with_nonce", d, DIGEST, k)]
        requests += [(f"{scheme}_verify", public, DIGEST, signature)]
    return requests


class Interrupter:
    """Counts the driver's accesses, and strikes before one of them."""

    def __init__(self, top, monkeypatch):
        self._top, self._write = top, top.write
        self.accesses, self._victim, self._strike = 0, None, None
        for name in ("read", "write"):
            monkeypatch.setattr(top, name, self._counted(getattr(top, name)))

    def _counted(self, access):
        def counted(*arguments):
            if self.accesses == self._victim:
                self._strike()
            self.accesses += 1
            return access(*arguments)

        return counted

    def reset(self):
        self._top.reset()

    def abort(self):
        self._write(regmap.COMMAND.offset, regmap.COMMAND_ABORT.value)

    def arm(self, victim=None, strike=None):
        self.accesses, self._victim, self._strike = 0, victim, strike


def outcomes(interrupter, run):
    """What `run` gives undisturbed, and all that it gives with a strike before some access."""
    interrupter.arm()
    right, accesses, found = run(), interrupter.accesses, set()
    for victim in range(accesses):
        for strike in (interrupter.reset, interrupter.abort):
            interrupter.arm(victim, strike)
            found.add(run())
    return right, found


@pytest.mark.parametrize(
    ("curve", "preset", "options"),
    [
        in_ci(curve_for(41), "fast", {"operations": "all", "table": 8}),
        (curve_for(9), "tiny", {"operations": "decompress", "calls": ("public_key", "decompress")}),
        slow(curve_for(9), "tiny", {"operations": "all"}),
        slow(bincurve.curve("sect113r1"), "balanced", {"operations": "base"}),
        slow([curve_for(41), curve_for(9)], "word-serial", {}),
    ],
    ids=["fast", "tiny, a sample", "tiny", "balanced", "two curves"],
)
def test_before_every_access_of_every_call(curve, preset, options, generate, monkeypatch):
    options = dict(options)
    wanted = options.pop("calls", CALLS)
    with device_of(generate(curve, preset, bus="apb", **options)) as call:
        call.use(call.folder.curves[-1].curve)
        call.running.entropy = bytes  # so that a signature is the same each time
        requests = [request for request in one_of_each_call(call) if request[0] in wanted]
        interrupter = Interrupter(call.running.bus, monkeypatch)
        for request in requests:
            right, found = outcomes(interrupter, lambda request=request: call(*request))
            assert isinstance(right, bytes)
            assert found <= {right, Returned.FAULT}, request[0]

        def in_two_halves():
            if (started := call("multiply_start", 0x1A3, None)) != b"":
                return started
            while (product := call("multiply_finish")) == Returned.BUSY:
                pass
            return product

        # After a reset between the halves, nothing is left to tell that there was a start.
        right, found = outcomes(interrupter, in_two_halves)
        assert found == {right, Returned.FAULT, Returned.BAD_ARGUMENT}


@pytest.mark.parametrize("preset", ["small", "tiny"])
@pytest.mark.parametrize("has_finished", [False, True])
def test_a_started_multiplication_is_its_devices_alone(preset, has_finished, generate):
    curve = curve_for(41)
    with device_of(generate(curve, preset, bus="apb", operations="decompress")) as call:
        top, cycles = call.running.bus, call.folder.cycles
        key = call("public_key", 5)
        compressed = call("compress", key)
        call.running.control("use_device", 1)
        call.use(curve)

        def on_device(number, *request):
            call.running.control("use_device", number)
            return call(*request)

        def first_device_starts():
            assert on_device(0, "multiply_start", 5, None) == b""
            top.idle(cycles + 10 if has_finished else 0)

        first_device_starts()
        assert on_device(1, "multiply_start", 6, None) == Returned.BUSY
        assert on_device(1, "multiply_finish") == Returned.BAD_ARGUMENT
        assert on_device(0, "public_key", 6) == Returned.BUSY
        assert on_device(0, "decompress", compressed) == key
        top.idle(cycles)
        assert on_device(0, "multiply_finish") == key

        # `init` drops the work, and the other's result must then not pass for it.
        first_device_starts()
        call.running.control("use_device", 1)
        call.use(curve)
        assert on_device(1, "multiply_start", 6, None) == b""
        top.idle(cycles + 10)
        assert on_device(0, "multiply_finish") == Returned.BAD_ARGUMENT
        assert on_device(1, "multiply_finish") == call("public_key", 6)
