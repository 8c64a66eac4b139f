"""The driver as users' compilers build it: no key, nonce or random byte changes its path."""

import shutil
from dataclasses import replace
from random import Random

import pytest
from driving import STRICT
from emulator import CPUS, Microcontroller, build
from support import edit, slow, tool

import bincurve
from bincurve.formats import manifest
from bincurve.simulation import bus

CURVE = bincurve.curve("sect113r1")
DIGEST = bytes(range(1, 13))
NOT_GNU = "-U__GNUC__"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("core")
    design = bincurve.Design(CURVE, "word-serial", digit=16, bus="apb", operations="scalar-divide")
    design.write(path)
    return manifest.load(path)


def times_base(k):
    return CURVE._group.multiply(k, CURVE._base_point)


def secret_calls(d, k):
    """Their public inputs are the same for every d and k."""
    peer, certified, issuer = times_base(77), times_base(5), times_base(6)
    yield from (("multiply", d, peer), ("public_key", d), ("public_key_dstu", d))
    yield from (("ecdh", d, peer), ("ecdh_cofactor", d, peer), ("generate_key",))
    for scheme in ("ecdsa", "dstu"):
        yield from ((f"{scheme}_sign", d, DIGEST), (f"{scheme}_sign_with_nonce", d, DIGEST, k))
    yield "mqv", d, k, peer, peer, peer
    r = (int.from_bytes(DIGEST) * (5 - k) + 6) % CURVE.n
    yield "ecqv_private_key", DIGEST, k, r, certified, issuer


def calls_that_branch(folder, cpu, compiler, flags, work):
    program, random = build(folder, CPUS[cpu], compiler, flags, work), Random(1)
    # Small, large and usual ones, which take every carry and correction both ways.
    secrets = [
        (1, CURVE.n - 1),
        (CURVE.n - 1, 2),
        (random.getrandbits(112), random.getrandbits(112)),
    ]
    paths = {}
    with bus.connected(folder) as top, top.prompt():
        board = Microcontroller(CPUS[cpu], program, folder, top)
        for in_software in (0, 1):
            board.divide_in_software(in_software)
            for name, *inputs in (call for pair in secrets for call in secret_calls(*pair)):
                if not in_software or name == "ecdsa_sign":
                    path = board.path_of(name, inputs, random.randbytes(64))
                    assert len(path) > 100
                    paths.setdefault((name, in_software), set()).add(tuple(path))
    return {name for (name, _), found in paths.items() if len(found) > 1}


BUILDS = [
    (cpu, compiler, flags) if flags in ("-Os", "-O2") else slow(cpu, compiler, flags)
    for cpu in CPUS
    for compiler in ("gcc", "clang")
    for flags in ("-Os", "-O2", "-O0", "-O1", "-O3", f"-O2 {NOT_GNU}")
]


@pytest.mark.parametrize(
    ("cpu", "compiler", "flags"), [*BUILDS, ("cortex-m0", "clang", f"-Os {NOT_GNU}")]
)
def test_the_path_is_the_same_for_all_secrets(cpu, compiler, flags, folder, tmp_path):
    assert calls_that_branch(folder, cpu, compiler, flags.split(), tmp_path) == set()


def test_a_planted_branch_on_a_carry_is_found(folder, tmp_path):
    copy = replace(folder, path=shutil.copytree(folder.path, tmp_path / "core"))
    masked = "add_words(out, out, curve->n, mask_of(too_large), UINT32_MAX);"
    branching = "if (too_large) add_words(out, out, curve->n, UINT32_MAX, UINT32_MAX);"
    edit(copy.path / "driver/bincurve_points.h", masked, branching)
    assert "ecdh" in calls_that_branch(copy, "cortex-m0", "clang", ["-Os"], tmp_path)


def test_it_builds_for_a_cpu_whose_int_has_16_bits(folder, tmp_path):
    target = ("--target=avr", "-mmcu=atmega1284p", "-nostdlib", "-ffreestanding")
    sources = sorted(folder.path.glob("driver/*.c"))
    tool("clang", *target, "-std=c99", "-Os", *STRICT, "-c", *sources, cwd=tmp_path)
    assert len(list(tmp_path.glob("*.o"))) == len(sources)
