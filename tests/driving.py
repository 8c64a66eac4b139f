"""A folder's C driver on its RTL, under the sanitizers."""

from contextlib import contextmanager

from bincurve.formats import manifest, sec1
from bincurve.interface.calls import Returned
from bincurve.simulation import bus, driver

STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Werror")
SANITIZERS = ("-fsanitize=address,undefined", "-fno-sanitize-recover")


def octets(value, curve):
    return value.to_bytes((max(curve.m, value.bit_length()) + 7) // 8)


def encoded(point, curve):
    return sec1.encode_point(point, curve.m)


class Device:
    """Takes numbers and points as they are, and gives a call's output, or else its error."""

    def __init__(self, folder, running):
        self.folder, self.running = folder, running
        self.use(folder.curves[0].curve)

    def use(self, curve):
        self.curve = curve
        assert self.running.init(self.folder.choose(curve)) == Returned.OK

    def __call__(self, name, *inputs):
        returned, output = self.running.call(name, *map(self._octets, inputs))
        assert returned == Returned.OK or not any(output)
        return output if returned == Returned.OK else Returned(returned)

    def _octets(self, given):
        if isinstance(given, int):
            return octets(given, self.curve)
        return encoded(given, self.curve) if isinstance(given, tuple) else given


@contextmanager
def device_of(path):
    folder = manifest.load(path)
    program = driver.compiled(folder, (*STRICT, *SANITIZERS))
    with bus.connected(folder) as top, top.prompt(), driver.running([program], top) as running:
        yield Device(folder, running)
