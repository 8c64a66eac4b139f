"""check-result under single faults, in short campaigns. `make bench` runs the long ones.

Where no fault may pass, m is 41: in a tiny field, damaged points land on the curve by chance.
"""

import pytest
from support import slow

from benchmarks import faults
from benchmarks.injection import WHOLE, Fault
from benchmarks.jobs import KOBLITZ_41, Job
from bincurve.simulation import cases

RUNS = 400


def escapes(campaign):
    return [tally.outcomes["wrong"] + tally.outcomes["hung"] for tally in campaign.values()]


def assert_all_caught(campaign):
    assert escapes(campaign) == [0, 0], campaign
    assert all(tally.outcomes["flagged"] and tally.outcomes["right"] for tally in campaign.values())


def test_the_bound_agrees_with_the_tables_of_poissons_distribution():
    bounds = [10_000 * faults.upper_bound(count, 10_000) for count in (0, 1, 2, 10)]
    assert bounds == pytest.approx([3.00, 4.74, 6.30, 16.96], abs=0.01)


@pytest.mark.parametrize(
    "job",
    [
        Job("fast", 41),
        slow(Job("fast", 41, "stages=3 operations=all")),
        slow(Job("fast", KOBLITZ_41, "method=tau")),
        *(slow(Job(name, 41, "operations=all")) for name in ("tiny", "small", "fastest")),
    ],
    ids=str,
)
def test_no_fault_in_a_core_passes(job):
    with job.generated() as folder:
        for operation in folder.operations:
            assert_all_caught(faults.on_operation(folder, RUNS, operation))


@pytest.mark.parametrize("campaign", [faults.on_wrapper, slow(faults.on_signature)])
def test_no_fault_passes_the_driver(campaign):
    with Job("fast", 41, "bus=apb").generated() as folder:
        assert_all_caught(campaign(folder, RUNS))


def test_without_the_option_many_pass():
    with Job("fast", 9, "bus=apb check-result=false").generated() as folder:
        assert min(escapes(faults.on_operation(folder, RUNS))) > 10


@pytest.mark.slow
def test_without_the_option_some_pass_the_wrapper():
    """Few do, since the driver still reads each word twice and a damaged point is refused."""
    with Job("fast", 41, "bus=apb check-result=false").generated() as folder:
        assert min(escapes(faults.on_wrapper(folder, 5 * RUNS))) > 2


def wrong_results(job, k, point, faults_for):
    """The registers whose fault gives a wrong result, of those that `faults_for` aims at."""
    with job.generated() as folder, faults.faulty_ports(folder) as (make_runs, victims):
        (on,) = folder.curves
        case = cases.by_reference("", on, k % on.curve.n, point or on.domain.base)
        case = case.changed(more={"entropy_i": 0x1234_5678_9A})
        tally = make_runs([(case, fault) for fault in faults_for(victims, on.cycles)])
    assert tally.outcomes["flagged"] > 10
    return dict(tally.causes)


@pytest.mark.parametrize(
    ("job", "from_the_end"),
    [
        (Job("fast", 41), range(45, 70)),
        slow(Job("microcoded", 41, "ways=41 bus=apb"), range(60, 140)),
    ],
    ids=str,
)
def test_a_fault_in_the_last_round_of_minus_p_does_not_give_p(job, from_the_end):
    def last_round(victims, cycles):
        words = [victim for victim in victims if "u_registers.words" in victim.name]
        return [Fault(word, 7, cycles - before) for word in words for before in from_the_end]

    assert wrong_results(job, -1, None, last_round) == {}


@pytest.mark.parametrize(
    "job",
    [
        Job("fast", KOBLITZ_41, "randomize=false"),
        slow(Job("fast", KOBLITZ_41, "method=tau")),
        slow(Job("fastest", KOBLITZ_41, "method=tau randomize=false")),
    ],
    ids=str,
)
def test_no_flip_turns_a_stored_one_into_a_zero(job):
    """On this curve the point (1, 0) has order 4, so nearly every value is a 0 or a 1."""

    def lowest_bits(victims, cycles):
        elements = [victim for victim in victims if victim.width == 41]
        moments = [*range(1, 40), *range(cycles - 40, cycles)]
        return [Fault(victim, 0, cycle) for victim in elements for cycle in moments]

    assert wrong_results(job, 3, (1, 0), lowest_bits) == {}


@pytest.mark.slow
@pytest.mark.ci
def test_no_jump_of_the_step_counter_passes():
    def jumps(victims, cycles):
        counters = [victim for victim in victims if "u_sequencer" in victim.name]
        bits = [(victim, bit) for victim in counters for bit in range(victim.width)]
        return [Fault(victim, bit, cycle) for victim, bit in bits for cycle in range(1, cycles, 3)]

    assert wrong_results(Job("fast", KOBLITZ_41, "method=tau"), 3, (1, 0), jumps) == {}


def test_a_result_whose_checksum_is_zero_cannot_be_lost():
    def in_the_shell(victims, cycles):
        registers = [victim for victim in victims if "u_shell" in victim.name]
        moments = range(cycles - 4, cycles + 2)
        return [Fault(r, bit, at) for r in registers for bit in (0, WHOLE) for at in moments]

    assert wrong_results(Job("fast", KOBLITZ_41), 1, (1, 1), in_the_shell) == {}
