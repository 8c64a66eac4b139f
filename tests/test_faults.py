"""check-result under single faults, in short campaigns. `make bench` runs the long ones."""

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
    with Job("fast", 9, "bus=apb").generated() as folder:
        assert max(escapes(campaign(folder, RUNS))) <= 1  # so small a field has lucky ones


@pytest.mark.parametrize("campaign", [faults.on_operation, slow(faults.on_wrapper)])
def test_without_the_option_many_pass(campaign):
    with Job("fast", 9, "bus=apb check-result=false").generated() as folder:
        assert min(escapes(campaign(folder, RUNS))) > 10
