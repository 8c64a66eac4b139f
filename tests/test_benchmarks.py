"""The parts of `make bench` that pass a verdict."""

import json

import pytest
from support import TOY, slow

from benchmarks import page, store
from benchmarks.equivalence import is_proved_equivalent
from benchmarks.jobs import Job
from bincurve.formats import manifest
from bincurve.proofs.subject import Subject


@pytest.mark.parametrize(
    ("cell", "port", "bit", "is_harmless"),
    [
        slow("u_x", "data_i", 31, True),  # above m
        ("u_x", "data_i", 0, False),
        slow("u_core", "x_o", 0, False),  # it shows only after a whole kP, so the proof times out
    ],
)
def test_only_a_harmless_mutant_is_proved_equivalent(cell, port, bit, is_harmless, generate):
    folder = manifest.load(generate(TOY, "hpecc", bus="apb"))
    where = f"-module bincurve_registers -cell {cell} -port {port} -portbit {bit}"
    mutant = Subject(folder, changes=[f"mutate -mode const0 {where}"])
    assert is_proved_equivalent(mutant) == is_harmless


def test_a_figure_of_other_rtl_is_marked_and_measured_again(tmp_path, monkeypatch):
    job = Job("hpecc", 7)
    monkeypatch.setattr(store, "PATH", tmp_path / "figures.json")
    store.PATH.write_text(json.dumps({str(job): {"rtl": "other", "figures": {"luts": 1}}}))
    measurement = store.Measurement(str(job), job, lambda: {"luts": 2})

    def row():
        figures = page._Figures([measurement])
        return figures.row(["core", *figures.get(job, "luts")], job)

    assert row() == "| core † | 1 |"
    store.refresh(measurement)
    assert row() == "| core | 2 |"
