"""check-result under single faults, in short campaigns. `make bench` runs the long ones.

Where no fault may pass, m is 41: in a tiny field, damaged points land on the curve by chance.
"""

import pytest
from support import slow

from benchmarks import faults
from benchmarks.jobs import KOBLITZ_41, Job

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
        slow(Job("fast", 41, "stages=3 randomize=true operations=all")),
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
