"""The parts of `make bench` that pass a verdict."""

import json
import re

import pytest
from support import TOY, slow

from benchmarks import circuit, headline, page, store
from benchmarks.equivalence import is_proved_equivalent
from benchmarks.jobs import Job, with_the_median_clock
from benchmarks.suites import SUITES
from bincurve.formats import manifest
from bincurve.proofs.subject import Subject


@pytest.mark.parametrize(
    ("cell", "port", "bit", "is_harmless"),
    [
        slow("u_x", "data_i", 31, True),  # above m
        slow("u_x", "data_i", 0, False),
        slow("u_core", "x_o", 0, False),  # it shows only after a whole kP, so the proof times out
    ],
)
def test_only_a_harmless_mutant_is_proved_equivalent(cell, port, bit, is_harmless, generate):
    folder = manifest.load(generate(TOY, "hpecc", bus="apb"))
    where = f"-module bincurve_registers -cell {cell} -port {port} -portbit {bit}"
    mutant = Subject(folder, changes=[f"mutate -mode const0 {where}"])
    assert is_proved_equivalent(mutant) == is_harmless


def test_a_figure_is_measured_again_only_if_its_circuit_has_changed(tmp_path, monkeypatch):
    job = Job("hpecc", 7)
    monkeypatch.setattr(store, "PATH", tmp_path / "figures.json")
    old = {"commit": "first", "circuit": "another", "figures": {"luts": 1}}
    store.PATH.write_text(json.dumps({str(job): old}))
    readings = iter([{"luts": 2}, {"luts": 3}])
    measurement = store.Measurement(job, lambda: next(readings))

    def row():
        figures = page.Figures()
        return figures.row(["core", *figures.get(job, "luts")], job)

    assert row() == "| core | 1 | first † |"
    store.refresh(measurement, "second")
    store.refresh(measurement, "third")
    assert row() == "| core | 2 | second |"
    store.refresh(measurement, "fourth", again=True)
    assert row() == "| core | 3 | fourth |"


RTL = "module a (input b, c, output q); always @(posedge b) q <= c && 4'hf; endmodule"


@pytest.mark.parametrize(
    ("old", "new", "is_the_same"),
    [
        ("; ", ";  // a comment\n /* and\n another */ ", True),
        ("q", "result_o", True),
        ("posedge", "negedge", False),
        ("(posedge b)", "(posedge c)", False),
        ("&&", "& &", False),
        ("'hf", "'he", False),
    ],
)
def test_what_makes_another_circuit(old, new, is_the_same):
    assert (circuit.digest([RTL]) == circuit.digest([RTL.replace(old, new)])) == is_the_same


def test_the_figures_are_those_of_the_median_seed():
    runs = [{"fmax_mhz": mhz, "area_time": 1000 // mhz} for mhz in (125, 50, 100)]
    expected = {"fmax_mhz": 100, "area_time": 10, "fmax_by_seed": [125, 50, 100]}
    assert with_the_median_clock(runs) == expected


def test_every_stored_figure_belongs_to_a_suite_and_names_its_commit():
    titles = {each.title for suite in SUITES.values() for each in suite.measurements()}
    assert store.load().keys() <= titles
    assert all(re.fullmatch("[0-9a-f]{7,}", each["commit"]) for each in store.load().values())


def test_the_results_page_is_short_and_has_the_stored_figures():
    results = (page.ROOT / "docs/results.md").read_text()
    assert results == page.text_of("docs/results.md", SUITES["headline"])
    assert len(results.split()) <= 1500


def test_the_readme_repeats_the_stored_figures():
    readme, figures = (page.ROOT / "README.md").read_text(), page.Figures()
    for job, _ in headline.FOR_A_SYSTEM:
        (line,) = re.findall(rf"^\| `{job.preset}` .*", readme, re.M)
        assert "{luts:,} LUTs | {cycles:,} cycles".format(**figures.of(job)) in line
    assert "{results_per_second:,} a second".format(**figures.of(headline.STREAM)) in readme
    assert "{gate_equivalents:,} gates".format(**figures.of(headline.TAG)) in readme
