"""Runs inside the simulator: the register block, through each bus's own model.

The addresses are spelled out, because they are a promise.
"""

import itertools
import os
import random

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotbext.apb import ApbBus, ApbHost
from cocotbext.axi import AxiLiteBus, AxiLiteMaster
from cocotbext.wishbone.driver import WBOp, WishboneMaster

import bincurve

CURVE = bincurve.curve("sect113r1")
COMMAND, STATUS, ERROR, IRQ_ENABLE, IRQ_STATUS, CURVE_SELECT = range(0x10, 0x28, 4)
K, X, Y, ENTROPY, RESULT_X, RESULT_Y, RESULT_Z = range(0x100, 0x800, 0x100)
MULTIPLY, ABORT = 1, 0xFF
BUSY, RANGE, UNMAPPED = 1, 2, 3

test = cocotb.test(timeout_time=1, timeout_unit="ms")


class Axi:
    def __init__(self, dut):
        self.model = AxiLiteMaster(AxiLiteBus.from_prefix(dut, "s_axi"), dut.clk_i, dut.rst_i)
        write, read = self.model.write_if, self.model.read_if
        for channel in (
            write.aw_channel,
            write.w_channel,
            write.b_channel,
            read.ar_channel,
            read.r_channel,
        ):
            channel.set_pause_generator(random.random() < 0.4 for _ in itertools.count())

    async def write(self, address, data, refused):
        assert (await self.model.write(address, data)).resp == 2 * refused

    async def read(self, address, refused):
        reply = await self.model.read(address, 4)
        assert reply.resp == 2 * refused
        return int.from_bytes(reply.data, "little")


def lanes(address, data):
    """The word address, the data with noise in its unused lanes, and the strobes."""
    word = bytearray(random.randbytes(4))
    word[address % 4 : address % 4 + len(data)] = data
    return address & ~3, int.from_bytes(word, "little"), (1 << len(data)) - 1 << address % 4


class Apb:
    def __init__(self, dut):
        self.model, self.clock = ApbHost(ApbBus.from_prefix(dut, "s_apb"), dut.clk_i), dut.clk_i

    async def write(self, address, data, refused):
        await ClockCycles(self.clock, random.randint(1, 3))
        address, word, strobes = lanes(address, data)
        await self.model.write(address, word, strb=strobes, error_expected=refused)

    async def read(self, address, refused):
        return int.from_bytes(await self.model.read(address, error_expected=refused), "little")


class Wishbone:
    def __init__(self, dut):
        names = {name: f"{name}_i" for name in ("cyc", "stb", "we", "adr", "sel")}
        names |= {"datwr": "dat_i", "datrd": "dat_o", "ack": "ack_o", "err": "err_o"}
        self.model = WishboneMaster(dut, "wb", dut.clk_i, signals_dict=names)

    async def _access(self, refused, *operation, **more):
        (reply,) = await self.model.send_cycle(
            [WBOp(*operation, idle=random.randint(0, 3), **more)]
        )
        assert reply.ack == 1 + refused
        return int(reply.datrd)

    async def write(self, address, data, refused):
        address, word, strobes = lanes(address, data)
        await self._access(refused, address, word, sel=strobes)

    async def read(self, address, refused):
        return await self._access(refused, address)


class Host:
    @classmethod
    async def start(cls, dut):
        host = cls()
        host.dut = dut
        dut.rst_i.value = 1
        cocotb.start_soon(Clock(dut.clk_i, 10, "ns").start())
        await ClockCycles(dut.clk_i, 2)
        host.bus = {"axi4-lite": Axi, "apb": Apb, "wishbone": Wishbone}[os.environ["BUS"]](dut)
        await ClockCycles(dut.clk_i, 2)
        dut.rst_i.value = 0
        return host

    async def write(self, address, value, refused=False):
        await self.bus.write(address, value.to_bytes(4, "little"), refused)

    async def read(self, address, refused=False):
        return await self.bus.read(address, refused)

    async def number(self, address):
        return sum([await self.read(address + 4 * word) << 32 * word for word in range(5)])

    async def request(self, k, point=CURVE._base_point):
        """Writes the operands in pieces of random size, and starts."""
        for address, value in zip((K, X, Y), (k, *point), strict=True):
            data, at = value.to_bytes(20, "little"), 0
            while at < len(data):
                size = random.randint(1, 4 - at % 4)
                await self.bus.write(address + at, data[at : at + size], False)
                at += size
        await self.write(COMMAND, MULTIPLY)

    async def result(self):
        while (status := await self.read(STATUS)) == 1:
            await ClockCycles(self.dut.clk_i, 200)
        assert status & 0xF == 2
        return status >> 4, (await self.number(RESULT_X), await self.number(RESULT_Y))

    async def refuses(self, address, value, cause):
        await self.write(address, value, refused=True)
        assert await self.read(ERROR) == cause


@test
async def multiplies_and_keeps_the_scalar_to_itself(dut):
    host = await Host.start(dut)
    assert [await host.read(a) for a in (0, 4, 8, 12)] == [0x42435256, 1, 0x10071, 0x24]
    await host.write(K, 0x1234)
    assert await host.number(K) == 0
    await host.write(IRQ_ENABLE, 1)
    k = random.getrandbits(113)
    await host.request(k)
    assert (await host.number(RESULT_X), dut.irq_o.value) == (0, 0)
    for address in (K, X, Y + 4, COMMAND):
        await host.refuses(address, 1, BUSY)
    assert await host.result() == (0, CURVE._group.multiply(k, CURVE._base_point))
    assert dut.irq_o.value == 1
    await host.write(IRQ_STATUS, 1)
    assert (await host.read(IRQ_STATUS), dut.irq_o.value) == (0, 0)
    await host.write(COMMAND, MULTIPLY)
    assert await host.read(ERROR) == 0
    assert await host.result() == (1, (0, 0)), "the scalar was wiped, so this is 0P"


@test
async def refuses_without_changing_anything(dut):
    host = await Host.start(dut)
    await host.write(X + 12, 0x1FFFF)
    for address, value in (
        (X + 12, 1 << 17),
        (K + 16, 1),
        (Y + 124, 1),
        (COMMAND, 2),
        (IRQ_ENABLE, 2),
    ):
        await host.refuses(address, value, RANGE)
    for address in (0, STATUS, RESULT_X, CURVE_SELECT, RESULT_Z, 0x2C, X + 128, 0xFFC):
        await host.refuses(address, 0, UNMAPPED)
    for address in (RESULT_Z, 0x80, 0x800):
        assert await host.read(address, refused=True) == 0
    assert (await host.number(X), await host.read(STATUS)) == (0x1FFFF << 96, 0)
    await host.write(ERROR, 0)
    assert await host.read(ERROR) == 0


@test
async def aborts_and_survives_a_reset_in_mid_transfer(dut):
    host = await Host.start(dut)
    await host.request(5)
    await host.write(COMMAND, ABORT)
    assert (await host.read(STATUS), await host.number(X)) == (0, 0)
    for delay in range(1, 7):
        await host.request(7)
        transfer = cocotb.start_soon(
            host.bus.model.read(STATUS, 4) if isinstance(host.bus, Axi) else host.read(0)
        )
        await ClockCycles(dut.clk_i, delay)
        dut.rst_i.value = 1
        await ClockCycles(dut.clk_i, 1)
        dut.rst_i.value = 0
        await transfer
        assert (await host.read(STATUS), await host.number(Y)) == (0, 0)
    await host.request(1)
    assert await host.result() == (0, CURVE._base_point)
