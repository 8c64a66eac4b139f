"""Faults while a core signs with a stored key."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks import faults, injection
from benchmarks.faults import FLAGGED, HUNG, OUTCOMES, RIGHT, WRONG, Campaign, Tally
from benchmarks.injection import KINDS, Fault, Victim
from bincurve.formats.manifest import Folder
from bincurve.interface import keys
from bincurve.interface.calls import Output, Returned
from bincurve.interface.keys import Use
from bincurve.interface.operations import Operation
from bincurve.simulation import driver, packer, streams
from bincurve.simulation.bus import Mismatch
from bincurve.simulation.slot_driver_checks import (
    Caller,
    SlotCall,
    SlotDriverChecks,
    over_a_bus,
    through_packets,
)

_MOST_POLLS = 2000  # the simulation lets many cycles pass between two


class Target(NamedTuple):
    call: Caller
    reset: Callable[[], None]
    order: Callable[[Fault], None]
    victims: list[Victim]


@contextmanager
def _on_a_bus(folder: Folder) -> Iterator[Target]:
    program = driver.compiled(folder)
    with (
        faults.faulty_bus(folder) as (top, victims),
        driver.running([program], faults.PatientBus(top)) as device,
    ):
        device.init(folder.curves[0])
        device.control("set_timeout", _MOST_POLLS)
        yield Target(over_a_bus(device), top.reset, lambda f: faults.order(top, f), victims)


@contextmanager
def _on_streams(folder: Folder) -> Iterator[Target]:
    with tempfile.TemporaryDirectory() as scratch, packer.running(folder) as packing:
        faulty, victims = injection.faulty_streams(folder, Path(scratch))
        with streams.connected(faulty, more_inputs=injection.STREAM_ORDER_PORTS) as top:
            call = through_packets(packing, top)
            yield Target(call, top.reset, lambda f: faults.order_on_streams(top, f), victims)


def campaign(
    folder: Folder,
    runs: int,
    job: Operation = keys.DSTU_SIGN,
    is_hit: Callable[[Victim], bool] = lambda _: True,
) -> Campaign:
    """A fault in the vault may harm the key for later, so a second signature then follows."""
    on, random, tallies = folder.curves[0], Random(1), {kind: Tally() for kind in KINDS}
    size = Output.SCALAR.size(on.curve)
    with (_on_streams if folder.interface.has_streams else _on_a_bus)(folder) as target:
        victims = list(filter(is_hit, target.victims))
        reference = SlotDriverChecks(folder, on, target.call, random)

        def outcome(asked: SlotCall) -> str:
            wanted = reference.expected(asked)
            try:
                returned, output = target.call(asked)
            except Mismatch:
                return HUNG
            if returned == Returned.OK:
                return RIGHT if output == wanted else WRONG
            return HUNG if returned == Returned.TIMEOUT else FLAGGED

        for kind, tally in tallies.items():
            for _ in range(runs):
                fault = injection.draw(kind, victims, on.key_latencies[job], random)
                target.reset()
                d = random.randrange(1, on.curve.n).to_bytes(size)
                assert outcome(reference.call(keys.IMPORT, 0, sum(Use), d)) == RIGHT
                target.order(fault)
                signatures = 2 if "u_vault." in fault.victim.name else 1
                asked = [reference.call(job, 0, 0, random.randbytes(32)) for _ in range(signatures)]
                tally.add(fault, max(map(outcome, asked), key=OUTCOMES.index))
    return tallies
