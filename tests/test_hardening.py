"""wipe and randomize, seen from inside the RTL."""

import re
from pathlib import Path

import pytest
from support import TOY, WITH_PORTS, slow, small_curve

import bincurve
from bincurve.catalogue.options import PROTECTIONS
from bincurve.formats import manifest
from bincurve.interface.fault_checks import FaultCheck
from bincurve.proofs.subject import Subject
from bincurve.simulation.core import Simulation
from bincurve.simulation.requests import Request
from bincurve.tools import yosys

CURVE = small_curve((11, 2, 0), 1, 0x2B)
# On so small a field, only a narrow digit gives `small` the datapath that it has on a real one.
AS_AT_FULL_SIZE = {"small": {"digit": 1}}
ONE_OF_EACH_KIND = ("fast", "small", "fastest", "microcoded")


def run_and_watch(path, tmp_path, k, **request):
    """Every signal's last value once the core is idle again, and all values that passed."""
    folder = manifest.load(path)
    (on,) = folder.curves
    # The second request is only there to let the idle cycles pass.
    requests = [Request(on, k, on.curve._base_point, **request), Request(on, 0, (0, 0), reset_at=1)]
    reply, _ = Simulation(folder, tmp_path / "w.vcd")._run(requests)
    changes = (tmp_path / "w.vcd").read_text().partition("$enddefinitions")[2]
    before_reset = "".join(re.split(r"^#\d+$", changes, flags=re.M)[:-2])
    pairs = re.findall(r"^(?:b([01]+) |([01]))(\S+)$", before_reset, re.M)
    return reply.result, {name: wide or bit for wide, bit, name in pairs}, set(pairs)


@pytest.mark.parametrize(
    ("preset", "wipe"),
    [*((n, True) if n in ONE_OF_EACH_KIND else slow(n, True) for n in WITH_PORTS), ("fast", False)],
)
def test_the_idle_state_does_not_depend_on_the_key(preset, wipe, generate, tmp_path):
    path = generate(CURVE, preset, wipe=wipe, **AS_AT_FULL_SIZE.get(preset, {}))
    cycles = manifest.load(path).cycles
    for reset_at in (0, cycles // 2, cycles - 2):
        first, second = (
            run_and_watch(path, tmp_path, k, reset_at=reset_at)[1] for k in (0x5A3, 0x2DC)
        )
        assert len(first) > 50
        assert (first == second) == wipe


@pytest.mark.parametrize(
    "preset", ["fast", slow("small"), slow("balanced"), "fastest", "microcoded"]
)
def test_entropy_changes_the_path_but_not_the_result(preset, generate, tmp_path):
    path = generate(CURVE, preset, randomize=True, **AS_AT_FULL_SIZE.get(preset, {}))
    runs = [run_and_watch(path, tmp_path, 0x5A3, more={"entropy_i": e}) for e in (0, 0x7FF, 0x124)]
    assert {result[1:3] for result, _, _ in runs} == {
        CURVE._group.multiply(0x5A3, CURVE._base_point)
    }
    assert len(runs[0][2] - runs[1][2]) > 100


def test_the_defaults(generate):
    def protections(preset, **options):
        chosen = manifest.load(generate(TOY, preset, **options)).options
        return {chosen[option] for option in PROTECTIONS}

    assert protections("small") == protections("tiny") == protections("hpecc", bus="apb") == {True}
    assert protections("hpecc") == protections("pdpa") == {False}
    assert protections("pdpa", bus="apb", randomize=False) == {True, False}


@pytest.mark.parametrize(
    ("preset", "options", "advice"),
    [
        ("pdpa", {}, "set randomize=false"),
        ("pdpa", {"affine": False, "randomize": False}, "set check-result=false"),
        ("microcoded", {"program": "affine"}, "set check-result=false and randomize=false"),
    ],
)
def test_on_a_bus_a_protection_is_dropped_only_by_name(preset, options, advice):
    with pytest.raises(bincurve.BincurveError, match=advice):
        bincurve.Design(TOY, preset, bus="apb", **options)


def flip_flops(path, kept_modules):
    """After a synthesis that flattens all other modules, and then merges equal registers."""
    folder = manifest.load(path)
    subject = Subject(folder)
    script = [*subject.elaborate(folder.top), "setattr -mod -unset keep_hierarchy"]
    script += [f"setattr -mod -set keep_hierarchy 1 {kept_modules}"] if kept_modules else []
    script += ["flatten", "opt", "simplemap t:$*dff*", "opt_merge", *yosys.FLATTEN_ALL]
    log = subject.run([*script, "select -count t:$_*DFF*"], []) / "log"
    return int(re.findall(r"(\d+) objects", log.read_text())[-1])


@pytest.mark.parametrize(("preset", "options"), [("tiny", {}), ("small", {"bus": "apb"})])
def test_each_tool_is_told_to_keep_every_shadow(preset, options, generate):
    """No vendor's tool is at hand, so Yosys stands in for one that heeds only its own attribute."""
    path = generate(TOY, preset, **options)
    assert flip_flops(path, None) + 25 < flip_flops(path, "A:syn_preserve")
    assert flip_flops(path, "A:syn_preserve") == flip_flops(path, "*shadow*")
    text = (path / "rtl/bincurve_shadow_copy.sv").read_text()
    for directive in ("preserve, dont_merge", "set_register_merging", "set_ungroup", "dont_touch"):
        assert directive in text.partition("(*")[2]


@pytest.mark.parametrize(
    ("preset", "options"),
    [("fast", {}), ("small", {"bus": "apb"}), ("tiny", {}), ("microcoded", {"bus": "apb"})],
    ids=str,
)
def test_the_datasheet_lists_the_checks_that_the_core_has(preset, options, generate):
    def listed(path):
        text = (path / "datasheet.md").read_text()
        return {check for check in FaultCheck if f"| `{check.label}` |" in text}

    path = generate(TOY, preset, **options)
    in_rtl = {check for check in FaultCheck if check.module.endswith(".sv")}
    built = {c for c in in_rtl if (path / f"rtl/bincurve_{Path(c.module).name}").exists()}
    if preset == "microcoded":
        built.remove(FaultCheck.MARKED_STORAGE)  # its register file has that turned off
    assert listed(path) & in_rtl == built
    assert FaultCheck.RESULT_ALGEBRA in listed(path)
    assert listed(generate(TOY, preset, check_result=False, **options)) == set()
