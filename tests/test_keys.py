"""Key slots, on `tiny` and on `stream`, tried as software that owns the bus would try them."""

import re
import shutil
from pathlib import Path
from random import Random

import pytest
from driving import SANITIZERS, STRICT, device_of
from support import (
    assert_lint_clean,
    assert_verifies,
    cli,
    cli_json,
    edit,
    in_ci,
    prime_order_curve,
    run_testbench,
    slow,
)

import bincurve
from benchmarks import experiments, faults, injection, key_faults
from benchmarks.jobs import KOBLITZ_23, curve_for
from bincurve.algebra import derivation
from bincurve.formats import manifest
from bincurve.interface import keys
from bincurve.interface import registers as regmap
from bincurve.interface.calls import Returned
from bincurve.interface.keys import SIMULATED_SECRET, Use
from bincurve.leakage.stored_key import assess_key
from bincurve.proofs import key_paths
from bincurve.proofs.prove import prove
from bincurve.proofs.subject import Subject
from bincurve.simulation import key_ports, packer, streams
from bincurve.simulation.slot_checks import SlotChecks
from bincurve.simulation.slot_driver_checks import SlotDriverChecks, over_a_bus, through_packets
from bincurve.simulation.slot_model import KeyRequest
from bincurve.simulation.verify import verify

CURVE = curve_for(KOBLITZ_23)
HALF_REFUSED = prime_order_curve(
    (7, 1, 0), 1, 1
)  # n is 71, so half of all candidates are too large
SMALLEST = prime_order_curve((5, 2, 0), 1, 1)
OPTIONS = {"tiny": {}, "stream": {"operations": "dstu-sign"}}


@pytest.fixture(scope="module")
def cores(tmp_path_factory):
    paths = {preset: tmp_path_factory.mktemp(preset) / "core" for preset in OPTIONS}
    for preset, path in paths.items():
        bincurve.Design(CURVE, preset, keys=3, **OPTIONS[preset]).write(path)
    return paths


@pytest.fixture
def edited(cores, tmp_path):
    def copy(preset, module, old, new):
        path = shutil.copytree(cores[preset], tmp_path / "edited")
        edit(path / f"rtl/bincurve_{module}.sv", old, new)
        return manifest.load(path)

    return copy


def run_slot_checks(folder):
    with key_ports.connected(folder) as port:
        checks = SlotChecks(folder, port, folder.curves[-1], Random(1))
        for _, check in checks.all():
            checks.prepare()
            check()


@pytest.mark.parametrize("preset", OPTIONS)
def test_every_job_and_every_refusal(preset, cores):
    assert_lint_clean(cores[preset])
    run_slot_checks(manifest.load(cores[preset]))


def test_the_calls_under_the_sanitizers(cores):
    with device_of(cores["tiny"]) as call:
        caller = over_a_bus(call.running)
        SlotDriverChecks(call.folder, call.folder.curves[0], caller, Random(1)).run()
    folder = manifest.load(cores["stream"])
    with packer.running(folder, (*STRICT, *SANITIZERS)) as driver, streams.connected(folder) as top:
        SlotDriverChecks(folder, folder.curves[0], through_packets(driver, top), Random(1)).run()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("curves", "preset", "options"),
    [
        ([HALF_REFUSED, CURVE, curve_for(41)], "tiny", {"keys": 16, "width": 8, "bus": "wishbone"}),
        (curve_for(41), "tiny", {"keys": 1, "width": 32, "max_m": 283, "operations": "all"}),
        (curve_for(41), "stream", {"keys": 16, "operations": "all", "engines": 2}),
        (HALF_REFUSED, "stream", {"keys": 1, "operations": "all"}),
        ("dstu257pb", "tiny", {"keys": 4}),
        ("dstu257pb", "stream", {"keys": 4, "operations": "dstu-sign,ecdh"}),
    ],
)
def test_verify_on_other_cores(curves, preset, options, generate):
    path = generate(curves, preset, **options)
    assert_lint_clean(path)
    assert_verifies(path, random_cases=0)


def test_a_signature_is_the_drivers_own_for_the_same_entropy(cores):
    with device_of(cores["tiny"]) as call:
        d, digest = (12345).to_bytes(3), bytes(range(32))
        assert call.running.call("slot_import", d, number=Use.DSTU + Use.ECDSA << 8)[0] == 0
        for entropy in (bytes, lambda size: b"\xff" * size):
            call.running.entropy = entropy
            for scheme in ("ecdsa", "dstu"):
                assert call(f"slot_{scheme}_sign", digest) == call(f"{scheme}_sign", d, digest)
        call.running.entropy = lambda size: None
        assert call("slot_dstu_sign", digest) == Returned.NO_ENTROPY
        assert call("slot_erase") == b""


def test_no_address_shows_a_secret_after_an_abort_at_any_stage(cores):
    """Every readable word is as it would be with another key, also after a raw operation."""
    folder = manifest.load(cores["tiny"])
    (on,), operands = folder.curves, {"x_i": 5, "entropy_i": 0}
    latency = on.key_latencies[keys.DSTU_SIGN]

    def all_that_can_be_read(d):
        seen = []
        with key_ports.connected(folder) as port:
            top = port.host.bus
            port.run(KeyRequest(keys.IMPORT, on, 0, Use.DSTU, {"k_i": d, "entropy_i": 0}))
            for cycles in (latency // 4, latency // 2, latency - 400):
                port.send(KeyRequest(keys.DSTU_SIGN, on, 0, 0, operands))
                port.wait(cycles)
                port.host.abort()
                port.host.load_curve(on)
                top.write(regmap.COMMAND.offset, 1)
                top.wait_for_interrupt(on.cycles + 10)
                seen += [
                    top.read(address).data for address in range(0, 1 << 12, 4) if address & 0x7F < 8
                ]
                port.host.abort()
        return seen

    assert all_that_can_be_read(1) == all_that_can_be_read(CURVE.n - 2)


def documented_vectors():
    page = (Path(__file__).parent.parent / "docs/keys.md").read_text()
    rows = re.findall(r"^\| (\S+) \| (\d) \| `(.*)` \| `(\w+)` \| `(\w+)` \|$", page, re.M)
    assert len(rows) >= 3
    return [
        (name, int(uses), label.encode(), int(h, 16), int(d, 16))
        for name, uses, label, h, d in rows
    ]


def test_the_documented_vectors():
    """The derivation is a stored format. These must never change."""
    for name, uses, label, digest, d in documented_vectors():
        curve = bincurve.curve(name)
        assert derivation.label_digest(curve, label) == digest
        assert derivation.slot_key(curve, SIMULATED_SECRET, uses, digest) == d


@pytest.mark.parametrize("preset", ["tiny", slow("stream")])
@pytest.mark.slow
@pytest.mark.ci
def test_the_rtl_derives_the_documented_key(preset, generate):
    name, uses, _, digest, d = documented_vectors()[0]
    folder = manifest.load(generate(name, preset, keys=1))
    (on,) = folder.curves
    with key_ports.connected(folder) as port:
        port.run(KeyRequest(keys.DERIVE, on, 0, uses, {"x_i": digest, "entropy_i": 7}))
        reply = port.run(KeyRequest(keys.PUBLIC_KEY, on, 0, 0, {"entropy_i": 9}))
    assert reply.answer.point == on.domain.group.multiply(d, on.domain.base)


@pytest.mark.parametrize(
    ("curve", "preset", "options", "words"),
    [
        (CURVE, "fast", {"keys": 1}, "no option"),
        (CURVE, "tiny", {"keys": 17}, "0 to 16"),
        (CURVE, "tiny", {"keys": 1, "wipe": False}, "wipe is off"),
        (CURVE, "stream", {"operations": "ecdh"}, "works on a key slot"),
        (CURVE, "fast", {"operations": "dstu-sign"}, "works on a key slot"),
        ("dstu173onb", "tiny", {"keys": 1}, "normal basis"),
        ("Oakley-EC2N-3", "stream", {"keys": 1}, "not an odd prime"),
    ],
)
def test_refusals(curve, preset, options, words):
    with pytest.raises(bincurve.BincurveError, match=words):
        bincurve.Design(curve, preset, **options)


@pytest.mark.parametrize("preset", OPTIONS)
def test_no_slots_change_no_rtl(preset, generate):
    plain, none = (manifest.load(generate(SMALLEST, preset, **o)) for o in ({}, {"keys": 0}))
    assert plain.rtl() == none.rtl()


def test_the_commands_name_what_a_job_needs(cores):
    assert "folder's driver" in cli("run", cores["tiny"], "ecdh", status=2).stderr
    refused = cli("leakage", cores["stream"], "--operation", "ecdh", status=2)
    assert "operations=ecdh" in refused.stderr


@pytest.mark.slow
@pytest.mark.parametrize("preset", OPTIONS)
def test_the_testbench_derives_a_key(preset, generate):
    path = generate(prime_order_curve((9, 1, 0), 1, 2), preset, keys=1)
    shown = run_testbench(path).stdout
    assert "ok: public-key" in shown and "PASS" in shown


@pytest.mark.parametrize(
    ("preset", "module", "old", "new"),
    [
        in_ci("tiny", "vault", "", ""),
        in_ci("tiny", "vault", "mismatch_o = failed_q", "mismatch_o = failed_q ^ first[0]"),
        slow("tiny", "vault", "{!is_permitted,", "{!is_permitted ^ secret[0],"),
        slow("stream", "vault", "", ""),
        slow("stream", "stream_gate", "out_ready_i : takes", "out_ready_i : word_i[0] || takes"),
    ],
)
def test_a_planted_path_from_a_slot_is_found(preset, module, old, new, edited):
    verdict = key_paths.verdict(Subject(edited(preset, module, old, new)))
    assert "a path leads to" in verdict.detail if old else verdict.status == "proved"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("preset", "module", "old", "new", "words"),
    [
        ("tiny", "vault", "", "", None),
        ("stream", "vault", "", "", None),
        ("tiny", "engine", ".FIRST_AT(6'd32)", ".FIRST_AT(6'd6)", "slots that cannot be read"),
        ("tiny", "engine", "is_on_a_key ? built_in_shape : shape_i", "shape_i", "influences when"),
        ("tiny", "vault_sequencer", "CONSTANT_ROWS > 0 ? LOAD : BEGIN", "BEGIN", "built-in curve"),
        ("tiny", "vault_sequencer", "else if (!is_permitted_i) first_pass = WIPE;", "", "refused"),
    ],
)
def test_the_proofs_hold_and_can_fail(preset, module, old, new, words, generate):
    path = generate(SMALLEST, preset, keys=2, **OPTIONS[preset])
    edit(path / f"rtl/bincurve_{module}.sv", old, new)
    failed = [v.property for v in prove(Subject(manifest.load(path))) if v.status == "failed"]
    assert any(words in each for each in failed) if words else failed == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("module", "old", "new", "words"),
    [
        ("vault", "&& slot_uses[1];", "&& slot_uses != '0;", "what a slot may not do"),
        ("vault", "forgets = rst_i || failed_q", "forgets = failed_q", "reset"),
        ("vault", "puts && !is_invalid_o", "puts", "operands that are invalid"),
    ],
)
def test_verify_finds_a_planted_bug(module, old, new, words, edited):
    assert any(words in each for each in verify(edited("tiny", module, old, new)).failures)


@pytest.mark.slow
@pytest.mark.parametrize("preset", OPTIONS)
@pytest.mark.parametrize("part", ["u_slots.", "u_vault.", ""])
def test_no_signature_leaves_after_a_fault(preset, part, cores):
    found = key_faults.campaign(manifest.load(cores[preset]), 150, is_hit=lambda v: part in v.name)
    assert not any(found[kind].causes for kind in injection.KINDS)
    assert found["flip"].outcomes[faults.FLAGGED] > 0


@pytest.mark.slow
@pytest.mark.parametrize("preset", OPTIONS)
def test_the_t_test_passes_only_with_the_refresh(preset, cores, tmp_path):
    """With so many samples, one alone is over 4.5 by chance in every tenth run."""
    folder = manifest.load(shutil.copytree(cores[preset], tmp_path / "copy"))

    def largest_t():
        found = assess_key(folder, folder.curves[0], 400, keys.DSTU_SIGN)
        return max(abs(found.t).max(), *found.by_register.values())

    assert largest_t() < 5.5
    experiments.take_out_the_refresh(folder)
    assert largest_t() > 10


@pytest.mark.slow
def test_leakage_and_report_from_the_command_line(cores, tmp_path):
    asked = ("--operation", "dstu-sign", "--traces", "16", "-o", tmp_path)
    assert cli_json("leakage", cores["tiny"], *asked)["traces"] == 16
    assert (tmp_path / "leakage.png").stat().st_size > 1000
    reported = cli_json("report", cores["stream"], "--target", "xc7")
    assert reported["intervals"]["dstu-sign"] < reported["operations"]["dstu-sign"] / 10


def test_a_manifest_whose_slots_and_jobs_disagree_is_refused(cores, tmp_path):
    copy = shutil.copytree(cores["tiny"], tmp_path / "copy")
    edit(copy / "manifest.json", '"erase"', '"other"')
    assert "`key_slots`" in cli("mul", copy, "--scalar", "1", status=2).stderr
