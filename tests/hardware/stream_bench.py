"""Drives a top's streams with cocotb's own models, and with packets that it lays out itself."""

import os
import random
from pathlib import Path

import cocotb
from cocotb.clock import Clock
from cocotb.triggers import ClockCycles
from cocotbext.axi import AxiStreamBus, AxiStreamSink, AxiStreamSource

from bincurve.formats import manifest


def now_and_then():
    while True:
        yield random.random() < 0.4


def octets(*words):
    return b"".join(word.to_bytes(4, "little") for word in words)


@cocotb.test(timeout_time=1, timeout_unit="ms")
async def jobs_and_refusals_with_pauses_on_both_sides(top):
    domain = manifest.load(Path(os.environ["FOLDER"])).curves[0].domain
    Clock(top.clk_i, 10, unit="ns").start()
    top.rst_i.value = 1
    source = AxiStreamSource(AxiStreamBus.from_prefix(top, "s_axis"), top.clk_i, top.rst_i)
    sink = AxiStreamSink(AxiStreamBus.from_prefix(top, "m_axis"), top.clk_i, top.rst_i)
    source.set_pause_generator(now_and_then())
    sink.set_pause_generator(now_and_then())
    await ClockCycles(top.clk_i, 2)
    top.rst_i.value = 0

    wanted = []
    for tag in range(0xAB00, 0xAB0C):
        k, header = random.getrandbits(domain.m), tag << 16
        job, product = (
            [header, k, *domain.base, random.getrandbits(32)],
            domain.group.multiply(k, domain.base),
        )
        answer = [header, *product] if product else [header | 1 << 8]
        if tag % 4 == 1:
            job, answer = random.choice([job[:-1], [*job, 0]]), [header | 5 << 8]
        wanted.append(octets(*answer))
        await source.send(octets(*job))
    assert sorted([bytes((await sink.recv()).tdata) for _ in wanted]) == sorted(wanted)
