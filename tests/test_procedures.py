"""The protocols as procedures: on their evaluator, on tiny's RTL, and under the compiler."""

import json
from dataclasses import replace
from functools import cache
from itertools import product
from random import Random

import pytest
from support import assert_lint_clean, assert_verifies, cli_json, prime_order_curve, slow

import bincurve
from bincurve.algebra import catalogue
from bincurve.algebra.domain import Domain
from bincurve.algebra.protocols import Protocols
from bincurve.algorithms.context import Context
from bincurve.algorithms.multiplication import multiply
from bincurve.backends.programmed.checker import Checker
from bincurve.backends.programmed.code import Opcode, Probe, Question
from bincurve.backends.word.program import ProgramStore, WordSettings
from bincurve.formats import cavp, curves, manifest
from bincurve.interface.answers import Operands
from bincurve.interface.keys import DSTU_SIGN, ECDH, ECDSA_SIGN
from bincurve.interface.operations import (
    DSTU_VERIFY,
    ECDSA_VERIFY,
    MULTIPLY,
)
from bincurve.ir.evaluate_procedure import run
from bincurve.ir.graph import Op
from bincurve.ir.procedure import LeaksSecret, Type
from bincurve.machine.interpreter import ProgramError
from bincurve.procedures.builder import Builder
from bincurve.procedures.lookup import procedure_for
from bincurve.simulation.core import Simulation
from bincurve.simulation.requests import Request

COFACTOR_2, COFACTOR_4 = prime_order_curve((7, 1, 0), 1, 9), prime_order_curve((7, 1, 0), 0, 1)
COFACTOR_8 = prime_order_curve((5, 2, 0), 0, 9)
SETTINGS = WordSettings(16, "auto", check_result=True, wipe=True, randomize=True)


PROTOCOLS = (ECDSA_VERIFY, DSTU_VERIFY, ECDSA_SIGN, DSTU_SIGN, ECDH)
REFUSED = "refused"


@cache
def on_evaluator(curve, operation):
    domain = Domain.of(curve)
    procedure = procedure_for(operation, Context(domain, check_result=True, randomize=True))
    return lambda ports: run(procedure, domain, {"entropy_i": 0x1234 % curve.n, **ports})


def at_ports(curve, operation, numbers):
    """A key comes first, and is split into two shares as the vault would split it."""
    if not operation.is_on_a_key:
        return dict(zip(operation.inputs, numbers, strict=True))
    (d, *others), random = numbers, Random(1)
    share, mask = random.getrandbits(curve.m), random.randrange(curve.n)
    return dict(zip(operation.inputs, (*others, share, mask, d ^ share), strict=True))


def from_protocols_json(path):
    """The curve, the operation, its operands and what it must give, for each case."""
    for case in json.loads(path.read_text()):
        name, given, wanted = case["op"].replace("_", "-"), case["in"], case["out"]
        operation = next((each for each in PROTOCOLS if each.name == name), None)
        if operation is None or not given["digest"]:
            continue
        base = {axis: given[axis] for axis in ("gx", "gy") if axis in given}
        curve = curves.from_row(catalogue.to_row(bincurve.curve(case["curve"])) | base)
        reference = Protocols(Domain.of(curve))
        cut = reference.ecdsa_number if name.startswith("ecdsa") else reference.dstu_number
        digest = cut(bytes.fromhex(given["digest"]))
        if "valid" in wanted:
            numbers = [digest, *(int(given[key], 16) for key in ("qx", "qy", "r", "s"))]
            result = (0, 0) if wanted["valid"] else REFUSED
        else:
            numbers = [int(given["d"], 16), digest, int(given["nonce"], 16)]
            # The vault refuses a key that is out of range, and makes no such nonce.
            if not all(0 < secret < curve.n for secret in numbers[::2]):
                continue
            result = (
                REFUSED if "refused" in wanted else (int(wanted["r"], 16), int(wanted["s"], 16))
            )
        yield curve, operation, numbers, result


def from_nist(path):
    for vector in cavp.read(path):
        if not (curve := catalogue.find(vector.curve_name)):
            continue
        if isinstance(vector, cavp.Agreement):
            yield curve, ECDH, [vector.private, *vector.peer], (vector.secret, 0)
            continue
        e = Protocols(Domain.of(curve)).ecdsa_number(vector.digest)
        if isinstance(vector, cavp.Signing):
            yield curve, ECDSA_SIGN, [vector.private, e, vector.nonce], vector.signature
        else:
            numbers = [e, *vector.public, *vector.signature]
            yield curve, ECDSA_VERIFY, numbers, (0, 0) if vector.valid else REFUSED


@pytest.fixture
def vectors(vector_file):
    found = list(from_protocols_json(vector_file("protocols.json")))
    for name in ("SigGen.txt", "SigVer.rsp", "KAS_ECC_CDH_PrimitiveTest.txt"):
        found += from_nist(vector_file(name))
    return found


def assert_all_pass(cases, runner):
    for curve, operation, numbers, wanted in cases:
        # No port takes a number that is wider than the field.
        if max(numbers) >> curve.m:
            assert wanted == REFUSED
            continue
        status, result = runner(curve, operation)(at_ports(curve, operation, numbers))
        assert status != "fault" or (wanted == REFUSED and operation.is_on_a_key)
        assert (result or REFUSED) == wanted, (curve, operation, numbers)


@pytest.mark.parametrize("every", [slow(1), 9])
def test_the_vectors_on_the_evaluator(every, vectors):
    cases = vectors if every == 1 else [case for case in vectors if case[0].m == 163][::every]
    assert {operation for _, operation, *_ in cases} == set(PROTOCOLS)
    assert_all_pass(cases, on_evaluator)


def test_a_sample_of_the_vectors_on_tinys_rtl(vectors, generate):
    """A core makes its own nonces, so no published signature can be repeated on one."""
    names = "ecdsa-verify,dstu-verify"
    folder = manifest.load(generate(["sect163k1", "dstu163pb"], "tiny", width=32, operations=names))
    simulation = Simulation(folder)

    def on_rtl(curve, operation):
        def answer(ports):
            request = Request(folder.choose(curve), 0, (0, 0), ports, operation=operation)
            (reply,) = simulation._run([request])
            status, x, y, cycles = reply.result
            assert cycles == request.latency
            return status, (x, y) if status == "ok" else None

        return answer

    sample = {
        (operation, wanted == REFUSED): (curve, operation, numbers, wanted)
        for curve, operation, numbers, wanted in vectors
        if curve in (on.curve for on in folder.curves)
        and max(numbers) >> curve.m == 0
        and not operation.is_on_a_key
    }
    assert len(sample) == 4
    assert_all_pass(sample.values(), on_rtl)


@pytest.mark.parametrize("operation", [ECDSA_VERIFY, DSTU_VERIFY], ids=lambda each: each.name)
def test_every_signature_of_a_small_curve(operation):
    """So the two multiples are also equal, opposite, and infinity."""
    curve = prime_order_curve((5, 2, 0), 0, 1)
    domain, verdicts = Domain.of(curve), set()
    key = domain.group.multiply(3, domain.base)
    for digest, r, s in product(range(0, 32, 3), range(curve.n + 2), range(curve.n + 2)):
        given = Operands(digest, key, (r, s))
        verdicts.add(found := on_evaluator(curve, operation)(given.by_port()))
        assert found == operation.answer(domain, given), given
    assert {verdict.status for verdict in verdicts} == {"ok", "bad-signature"}


def test_tiny_verifies_signatures_in_one_command(generate):
    path = generate([COFACTOR_4, COFACTOR_8], "tiny", operations="ecdsa-verify,dstu-verify")
    assert_lint_clean(path)
    assert_verifies(path)
    _, good = next(ECDSA_VERIFY.edge_cases(Domain.of(COFACTOR_4), Random(1)))
    key, signature = ("{:x},{:x}".format(*pair) for pair in (good.point, good.point2))
    asked = ("run", path, "ecdsa-verify", "--curve", COFACTOR_4.name, "--point", key)
    assert cli_json(*asked, "--point2", signature, "--scalar", f"{good.k:x}")["status"] == "ok"
    forged = cli_json(*asked, "--point2", "0,1", "--scalar", "1", status=1)
    assert (forged["status"], forged["x"]) == ("bad-signature", None)


@pytest.mark.slow
def test_tiny_verifies_at_a_real_size_and_under_prove(generate):
    assert_verifies(
        generate("dstu163pb", "tiny", width=32, operations="dstu-verify"), random_cases=0
    )
    proved = cli_json("prove", generate(COFACTOR_2, "tiny", operations="ecdsa-verify"))
    assert {verdict["status"] for verdict in proved["properties"]} == {"proved"}


@pytest.mark.parametrize(
    ("curve", "preset", "cause"),
    [(COFACTOR_2, "fast", "several kernels"), ("dstu173onb", "tiny", "the curve's own basis")],
)
def test_where_a_protocol_cannot_run(curve, preset, cause):
    with pytest.raises(bincurve.BincurveError, match=cause):
        bincurve.Design(curve, preset, operations="dstu-verify")


def test_a_verification_calls_one_ladder_twice_and_inverts_once():
    procedure = SETTINGS.procedure(DSTU_VERIFY, Domain.of(COFACTOR_2))
    kernels = [call.callee for call in procedure.calls if hasattr(call.callee, "graph")]
    values = [value for kernel in kernels for section in kernel.sections() for value in section]
    assert [value.op for value in values].count(Op.INVERSE) == 1
    assert sum(kernel.loop is not None for kernel in kernels) == 2

    def ladders(operations):
        instructions = ProgramStore(SETTINGS, 7, operations).instructions
        return [each.argument for each in instructions].count(Question(Probe.FLIP))

    # One more for both schemes on every kind of curve, and one to validate for a large cofactor.
    assert ladders([MULTIPLY, ECDSA_VERIFY, DSTU_VERIFY]) == ladders([MULTIPLY]) + 2


def returns_the_key(core, d):
    return [d]


def returns_a_sum_with_it(core, d):
    return [d * core.one + core.one]


def returns_its_multiple(core, d):
    return [core.multiple(d, core.base_point).x.as_number()]


def fails_by_its_value(core, d):
    core.fail_if(core.differ(d, core.one), "invalid")
    return []


def lets_a_kernel_fail_by_it(core, d):
    x, y = core.base_point
    core.call(multiply, k=d, x=x, y=y)
    return []


def forges_a_public_slot(core, d):
    product = d * core.one
    call = core._steps.pop()
    core._steps.append(
        replace(call, results={"x": (slot := replace(product.slot, is_secret=False))})
    )
    return [replace(product, slot=slot)]


@pytest.mark.parametrize(
    "leaky",
    [
        *(returns_the_key, returns_a_sum_with_it, returns_its_multiple),
        *(fails_by_its_value, lets_a_kernel_fail_by_it, forges_a_public_slot),
    ],
)
def test_a_procedure_that_leaks_its_key_is_refused(leaky):
    def compiled(is_secret):
        core = Builder(Context(Domain.of(COFACTOR_2)))
        return core.finish(leaky(core, core.input("k_i", Type.NUMBER, is_secret=is_secret)))

    compiled(is_secret=False)
    with pytest.raises(LeaksSecret, match="publish it"):
        compiled(is_secret=True)


def test_a_secret_cannot_come_through_a_window_that_can_be_read():
    with pytest.raises(bincurve.BincurveError, match="x_i, which can be read"):
        ProgramStore(SETTINGS, 7, [replace(MULTIPLY, secrets=("k_i", "x_i"))])


@pytest.mark.parametrize("operation", [MULTIPLY, ECDSA_VERIFY], ids=lambda each: each.name)
def test_the_checker_sees_any_wrong_slot(operation):
    """Each product and each sum that the operation runs gets another first operand in turn."""
    domain = Domain.of(prime_order_curve((5, 2, 0), 0, 1))
    store = ProgramStore(SETTINGS, domain.m, list(dict.fromkeys([MULTIPLY, operation])))
    procedure = SETTINGS.procedure(operation, domain)
    variants = 1 | 1 << store.compiler.variant_for(operation, procedure)

    def check(program):
        return Checker(store.machine, domain).check(program, operation.command, procedure, variants)

    check(store.instructions)
    parts = ("ladder", "y recovery", "inversion") if operation == MULTIPLY else ("addition",)
    targets = [
        address
        for address, each in enumerate(store.instructions)
        if each.part in parts and each.opcode in (Opcode.MUL, Opcode.ADD)
    ]
    assert len(targets) > 10
    for address in targets:
        program = list(store.instructions)
        wrong = (store.machine.layout.constants["n"], program[address].reads[1])
        program[address] = replace(program[address], reads=wrong)
        with pytest.raises(ProgramError):
            check(program)
