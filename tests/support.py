"""Small curves, and ways to drive the product and its oracles."""

import json
import re
import subprocess
import sys
from functools import cache
from itertools import combinations, cycle, permutations

import pyslang
import pytest

import bincurve
from bincurve.algebra.affine import Group
from bincurve.algebra.polynomial import PolynomialField
from bincurve.catalogue.presets import PRESETS
from bincurve.formats import manifest
from bincurve.interface.answers import Operands
from bincurve.interface.operations import Kind
from bincurve.simulation import cases
from bincurve.simulation.core import Simulation
from bincurve.simulation.verify import verify


def slow(*values):
    """A case that is left to `make test-full`."""
    return pytest.param(*values, marks=pytest.mark.slow)


def in_ci(*values):
    """A slow case that `make test-ci` runs too."""
    return pytest.param(*values, marks=[pytest.mark.slow, pytest.mark.ci])


def points(group):
    lifted = {group.lift(x, bit) for x in range(1 << group.field.m) for bit in (0, 1)}
    return sorted(lifted - {None})


def order(group, point):
    count, total = 1, point
    while total is not None:
        count, total = count + 1, group.add(total, point)
    return count


@cache
def small_curve(poly, a, b):
    """By counting its points; the base point has the largest order among the first few."""
    group = Group(PolynomialField(poly), a, b)
    affine = points(group)
    gx, gy = max(affine[:12], key=lambda point: order(group, point))
    n = order(group, (gx, gy))
    name = f"toy{poly[0]}_{poly[1]}_{a}_{b}"
    return bincurve.Curve(
        name=name, poly=poly, a=a, b=b, gx=gx, gy=gy, n=n, h=(len(affine) + 1) // n
    )


@cache
def irreducible(m):
    shapes = [(m, *middle, 0) for n in (1, 3) for middle in combinations(range(m - 1, 0, -1), n)]
    return [poly for poly in shapes if PolynomialField(poly).is_irreducible()]


WITH_PORTS = [name for name, p in PRESETS.items() if not (p.loads_curves or p.has_streams)]
TOY = small_curve((7, 1, 0), 1, 0x2B)
# Even and odd m; a = 0, 1 and neither; b = 1 and not; middle terms above m/2.
EXHAUSTIVE = [
    small_curve((4, 3, 0), 8, 9),
    small_curve((5, 2, 0), 0, 1),
    small_curve((5, 4, 3, 2, 0), 1, 21),
]


def assert_verifies(path, vector_files=(), random_cases=2):
    summary = verify(manifest.load(path), (), vector_files, random_cases)
    assert summary.failures == []
    assert summary.passed > 25
    return summary


def every_request(operation, domain):
    """All that a small curve has; where that is too many, each pair of operands."""
    size, on_curve = range(1 << domain.m), points(domain.group)
    pairs = [(x, y) for x in size for y in size]
    if operation.inputs.get("x2_i"):
        yield from (Operands(1, p, q) for p in on_curve for q in on_curve)
        yield from (Operands(0, *two) for p in pairs for two in permutations((p, domain.base)))
    elif "x_i" not in operation.inputs:
        yield from (Operands(k, (k, 1)) for k in size)
    elif operation.inputs["x_i"] is Kind.INTEGER:
        yield from (Operands(k, (x, (k + 3 * x) % len(size))) for k, x in pairs)
        yield from (Operands(size[-1], pair) for pair in pairs)
    else:
        yield from (Operands((x + 3 * y) % len(size), (x, y)) for x, y in pairs)
        if operation.inputs.get("k_i") is Kind.INTEGER:
            yield from (Operands(k, point) for point in on_curve for k in size)


def assert_right_everywhere(path):
    folder = manifest.load(path)
    for on in folder.curves:
        planned = [
            cases.case_of("", on, operation, given)
            for operation in folder.operations
            for given in every_request(operation, on.domain)
        ]
        entropies = cycle(range(1 << folder.m | 1))
        planned = [case.changed(more={"entropy_i": next(entropies)}) for case in planned]
        if is_shared := folder.interface.has_streams:
            planned = [case.changed(gap=0) for case in planned]
        replies = Simulation(folder)._run([case.request for case in planned])
        for case, reply in zip(planned, replies, strict=True):
            assert reply.result, (case, reply.problem)
            status, x, y, cycles = reply.result
            assert (status, (x, y)) == (case.status, case.point or (None, None)), case
            if is_shared:
                assert cycles >= case.request.latency
            elif folder.constant_time and status != "invalid-point":
                assert cycles == case.request.latency
            elif on.cycles:
                assert cycles <= case.request.latency


def tool(*command, cwd=None, check=True):
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    assert not check or done.returncode == 0, done.stdout + done.stderr
    return done


def assert_lint_clean(path):
    assert "%" not in tool("verilator", "--lint-only", "-Wall", "-f", "files.f", cwd=path).stderr
    assert not any("lint_off" in source.read_text() for source in path.glob("rtl/*"))
    tool("iverilog", "-g2012", "-t", "null", "-f", "files.f", cwd=path)
    sources = [(path / name).read_text() for name in (path / "files.f").read_text().split()]
    assert (found := slang_diagnostics(sources)) == "", found
    # In a field of a few bits, a multiplier or a multiplexer is too small to need these.
    unused = {name.partition("_")[2] for name in unused_modules(sources)}
    assert unused <= {"lut_edge", "pick_tree", "mark"}
    for text in sources:
        assert_plain_subset(text)


def unused_modules(sources):
    """Those that no instance of the elaborated design is of."""
    names = {re.search(r"^module (\w+)", text, re.M)[1] for text in sources}

    def visit(symbol):
        if isinstance(symbol, pyslang.ast.GenerateBlockSymbol) and symbol.isUninstantiated:
            return pyslang.ast.VisitAction.Skip
        if isinstance(symbol, pyslang.ast.InstanceSymbol):
            names.discard(symbol.definition.name)
        return None

    compilation = elaborated(sources)
    assert len(compilation.getRoot().topInstances) == 1
    compilation.getRoot().visit(visit)
    return names


def elaborated(sources):
    compilation = pyslang.ast.Compilation()
    text = "".join(["`default_nettype none\n", *sources])
    compilation.addSyntaxTree(pyslang.syntax.SyntaxTree.fromText(text))
    return compilation


def slang_diagnostics(sources):
    compilation = elaborated(sources)
    found = compilation.getAllDiagnostics()
    return pyslang.DiagnosticEngine.reportAll(compilation.sourceManager, found)


def assert_plain_subset(text):
    """What Libero, Quartus Standard and Icarus 11 are reported to need, and known attributes."""
    code = re.sub(r"//.*", "", text)
    (module,) = re.findall(r"^module (\w+)", code, re.M)
    assert len(re.findall(rf"\b{module}\b", code)) == 1, "it instantiates itself"
    assert "(genvar" not in code
    assert not any(f"{name} +=" in code for name in re.findall(r"genvar (\w+)", code))
    assert "begin : g_" not in re.sub(r"\bgenerate\b.*?\bendgenerate\b", "", code, flags=re.S)
    attributes = set(re.findall(r"\(\* (.*) \*\)", code))
    assert attributes <= {
        'keep_hierarchy = "yes"',
        'dont_touch = "yes", keep_hierarchy = "yes", syn_hier = "hard", syn_preserve = 1',
        "preserve, dont_merge, syn_preserve = 1",
        'ram_style = "block"',
        'rom_style = "block"',
        "no_rw_check",
        'ASYNC_REG = "TRUE"',
    }


def run_testbench(path):
    """Under Icarus."""
    (bench,) = path.glob("tb/*.sv")
    tool("iverilog", "-g2012", "-o", path.with_suffix(".vvp"), "-f", "files.f", bench, cwd=path)
    return tool("vvp", path.with_suffix(".vvp"), check=False)


def cli(*arguments, status=0, cwd=None):
    done = tool(sys.executable, "-m", "bincurve", *arguments, cwd=cwd, check=False)
    assert "Traceback" not in done.stderr, done.stderr
    assert done.returncode == status, done.stdout + done.stderr
    return done


def cli_json(*arguments, status=0):
    return json.loads(cli(*arguments, "--json", status=status).stdout)


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new))


def openssl_key(folder, curve_name, name="key"):
    """The private and the public key file."""
    private, public = folder / f"{name}.pem", folder / f"{name}.pub"
    tool("openssl", "ecparam", "-name", curve_name, "-genkey", "-out", private)
    tool("openssl", "pkey", "-in", private, "-pubout", "-out", public)
    return private, public


def openssl_secret(private, peer_public, *options):
    out = private.with_suffix(".secret")
    keys = ("-inkey", private, "-peerkey", peer_public)
    tool("openssl", "pkeyutl", "-derive", *keys, *options, "-out", out)
    return out.read_bytes()


@cache
def prime_order_curve(poly, a, b):
    """As `small_curve`, but G has the largest prime order, as on a curve in real use."""
    group = Group(PolynomialField(poly), a, b)
    size = len(points(group)) + 1
    n = max(p for p in range(2, size + 1) if size % p == 0 and all(p % q for q in range(2, p)))
    gx, gy = next(point for point in points(group) if order(group, point) == n)
    name = f"prime{poly[0]}_{a}_{b}"
    return bincurve.Curve(name=name, poly=poly, a=a, b=b, gx=gx, gy=gy, n=n, h=size // n)
