"""Fault injection: at one random cycle, flip one state bit or zero one register.

The folder's RTL is flattened, RAM words and all, and each register gets a way in.
"""

import re
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path
from random import Random

from bincurve.formats import manifest
from bincurve.interface.ports import INFINITY, OK
from bincurve.proofs.subject import Subject
from bincurve.simulation import cases
from bincurve.simulation.core import Simulation
from bincurve.simulation.requests import Reply
from bincurve.tools import yosys

OUTCOMES = ("right", "flagged", "hung", "wrong")

_PORTS = {"fault_cycle_i": 32, "fault_register_i": 16, "fault_bit_i": 16}
_WHOLE = 0xFFFF  # in place of a bit's number
_DISTINCT_REQUESTS = 50


def _flattened(folder: manifest.Folder) -> tuple[str, list[int]]:
    """The module `flat`, with fault inputs, and the width of each of its registers."""
    subject = Subject(folder)
    script = [*subject.elaborate(folder.core), *yosys.FLATTEN_ALL, "opt_clean -purge"]
    script += ["memory_collect", "memory_map", "opt_clean -purge", "rename -top flat"]
    script += ["rename -hide", "write_verilog -noattr flat.v"]
    text = (subject.run(script, ["flat.v"]) / "flat.v").read_text()
    declared = {n: int(top or 0) + 1 for top, n in re.findall(r"reg (?:\[(\d+):0\] )?(\w+)", text)}
    widths: list[int] = []

    def with_fault(match: re.Match[str]) -> str:
        name, value = match.groups()
        widths.append(declared[name])
        hit = f"bit_number == {_WHOLE} ? '0 : ({value}) ^ ({declared[name]}'d1 << bit_number)"
        return f"    {name} <= now && victim == {len(widths) - 1} ? ({hit}) : ({value});"

    text = re.sub(r"(?<=always @\(posedge clk_i\)\n)    (\w+) <= (.*);", with_fault, text)
    assert len(widths) == text.count("always @(posedge")
    ports = r"module flat(now, victim, bit_number, \1); input now; input [15:0] victim, bit_number;"
    return re.sub(r"module flat\((.*?)\);", ports, text, flags=re.S), widths


def _wrapper(folder: manifest.Folder) -> str:
    """Times the fault. Only the offered result counts, so a glitch while busy is masked."""
    ports = {**folder.ports, **_PORTS}
    header = ", ".join(
        f"{'input' if p.endswith('_i') else 'output'} [{w - 1}:0] {p}" for p, w in ports.items()
    )
    passed = ", ".join(
        f".{port}" for port in folder.ports if port not in ("x_o", "y_o", "in_ready_o")
    )
    return f"""
module faulty ({header});
  logic [{folder.m - 1}:0] x, y;
  logic [31:0] left;
  logic [15:0] victim, bit_number;
  logic was_valid, ready;
  wire now = left == 1;
  always @(posedge clk_i) begin
    was_valid <= in_valid_i;
    if (rst_i) left <= 0;
    else if (in_valid_i && !was_valid) {{left, victim, bit_number}} <= {{{", ".join(_PORTS)}}};
    else if (left != 0) left <= left - 1;
  end
  flat core (.now, .victim, .bit_number, {passed}, .x_o(x), .y_o(y), .in_ready_o(ready));
  assign in_ready_o = ready;
  assign {{x_o, y_o}} = out_valid_o && status_o == 0 ? {{x, y}} : '0;
endmodule
"""


def _outcome(case: cases.Case, reply: Reply) -> str:
    if reply.result is None:
        return "hung" if "no result" in (reply.problem or "") else "wrong"
    status, x, y, _ = reply.result
    if status not in (OK, INFINITY):
        return "flagged"
    return "right" if (status, (x, y)) == (case.status, case.point or (None, None)) else "wrong"


def campaign(path: Path, runs: int) -> dict[str, Counter[str]]:
    folder, random = manifest.load(path), Random(1)
    (on,) = folder.curves
    text, widths = _flattened(folder)
    requests = [cases.random_case("", on, random) for _ in range(_DISTINCT_REQUESTS)]
    tallies = {}
    with tempfile.TemporaryDirectory() as scratch:
        Path(scratch, "faulty.sv").write_text(text + _wrapper(folder))
        changes = {"path": Path(scratch), "sources": ("faulty.sv",), "core": "faulty"}
        simulation = Simulation(replace(folder, **changes, ports={**folder.ports, **_PORTS}))
        for kind in ("flip", "zero"):
            planned, sent = [], []
            for _ in range(runs):
                (victim,) = random.choices(range(len(widths)), widths if kind == "flip" else None)
                bit = random.randrange(widths[victim]) if kind == "flip" else _WHOLE
                fault = (random.randint(1, on.cycles - 1), victim, bit)
                planned.append(
                    random.choice(requests).changed(more=dict(zip(_PORTS, fault, strict=True)))
                )
                # A reset follows each run, so that no fault outlives its own.
                sent += [planned[-1].request, replace(planned[-1].request, gap=0, reset_at=1)]
            replies = list(simulation._run(sent))[::2]
            tallies[kind] = Counter(map(_outcome, planned, replies))
    return tallies
