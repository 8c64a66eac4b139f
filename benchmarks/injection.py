"""A folder's RTL with a way to corrupt any register or RAM word, once, at a chosen cycle."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from bincurve.formats.manifest import Folder
from bincurve.proofs.subject import Subject
from bincurve.tools import yosys

KINDS = ("flip", "zero")

WHOLE = 0xFFFF  # in place of a bit's number
# A top takes its orders from writes to these addresses, which the register map does not use.
_WHERE_ADDRESS, _WHEN_ADDRESS = 0x0F0, 0x0F4
_ORDER_PORTS = {"fault_where_i": 32, "fault_when_i": 32}
STREAM_ORDER_PORTS = {**_ORDER_PORTS, "fault_order_i": 1}


class Victim(NamedTuple):
    number: int
    name: str
    width: int


@dataclass(frozen=True)
class Fault:
    victim: Victim
    bit: int
    cycle: int

    @property
    def _where(self) -> int:
        return self.victim.number << 16 | self.bit

    def port_values(self) -> dict[str, int]:
        return dict(zip(_ORDER_PORTS, (self._where, self.cycle), strict=True))

    def bus_writes(self) -> list[tuple[int, int]]:
        """The cycles count from the last of them."""
        return [(_WHERE_ADDRESS, self._where), (_WHEN_ADDRESS, self.cycle)]


def draw(kind: str, victims: list[Victim], cycles: int, random: Random) -> Fault:
    """A flip hits every bit alike, and a zeroing every register or word."""
    widths = [victim.width for victim in victims]
    (victim,) = random.choices(victims, widths if kind == "flip" else None)
    bit = random.randrange(victim.width) if kind == "flip" else WHOLE
    return Fault(victim, bit, random.randint(1, cycles))


def _flattened(folder: Folder, module: str) -> str:
    subject = Subject(folder)
    # A program store must become a memory: as one `case`, it is wider than Verilator takes.
    script = [yosys.read(folder.rtl()), f"hierarchy -check -top {module}", "proc"]
    script += yosys.FLATTEN_ALL
    script += ["setattr -set keep 1 w:access w:write w:address w:write_data", "opt_clean -purge"]
    script += ["rename -top flat", "write_verilog -noattr flat.v"]
    return (subject.run(script, ["flat.v"]) / "flat.v").read_text()


def _victims(text: str) -> list[Victim]:
    declared = r"^  reg (?:signed )?(?:\[(\d+):0\] )?(\S+) ?(?: \[(\d+):(\d+)\])?;"
    clocked = "".join(re.findall(r"^  always @\(posedge.*\n(?:    .*\n)+", text, re.MULTILINE))
    targets = set(re.findall(r"(\\\S+|\w+) ?(?:\[.*\])? <=", clocked))
    found = []
    for top, name, *ends in re.findall(declared, text, re.MULTILINE):
        if name in targets:
            words = [f"[{n}]" for n in range(max(map(int, ends)) + 1)] if any(ends) else [""]
            found += [(f"{name} {word}", int(top or 0) + 1) for word in words]
    return [Victim(number, *each) for number, each in enumerate(found)]


def _injecting(victims: list[Victim]) -> str:
    """It acts just after a clock edge, so the register is wrong for all of that cycle."""
    arms = "".join(
        f"      {number}: {name} <= fault_where[15:0] == {WHOLE} ? '0"
        f" : {name} ^ {width}'d1 << fault_where[15:0];\n"
        for number, name, width in victims
    )
    return f"""
  reg [31:0] fault_where, fault_left;
  reg fault_now;
  always @(posedge clk_i) begin
    fault_now <= !rst_i && fault_left == 1;
    if (rst_i) fault_left <= 0;
    else if (orders_when) fault_left <= when;
    else if (fault_left != 0) fault_left <= fault_left - 1;
    if (orders_where) fault_where <= where;
  end
  always @(posedge fault_now)
    case (fault_where[31:16])
{arms}    endcase
endmodule
"""


def _requester(folder: Folder) -> str:
    """It takes the request at once and holds it for the core, whatever a fault does to the
    handshake. It shows only a result that is offered, and its words only with status 0."""
    ports = {"y_o": folder.m, **folder.ports, **_ORDER_PORTS}
    header = ", ".join(
        f"{'input' if p.endswith('_i') else 'output'} [{w - 1}:0] {p}" for p, w in ports.items()
    )
    handshake = ("clk_i", "rst_i", "in_valid_i", "out_ready_i", "test_enable_i")
    operands = [p for p in folder.ports if p.endswith("_i") and p not in handshake]
    held = "".join(
        f"  logic [{ports[port] - 1}:0] held_{port};\n"
        f"  always @(posedge clk_i) if (in_valid_i) held_{port} <= {port};\n"
        for port in operands
    )
    passed = ", ".join(f".{port}(offers ? held_{port} : ~held_{port})" for port in operands)
    passed += ", .y_o(y)" if "y_o" in folder.ports else ""
    passed += ", .test_enable_i" if folder.interface.holds_inputs else ""
    return f"""
module faulty ({header});
  tri0 [{folder.m - 1}:0] x, y;
  logic offers, ready;
{held}  always @(posedge clk_i) offers <= !rst_i && (in_valid_i || (offers && !ready));
  flat core (
      .clk_i, .rst_i, .in_valid_i(offers), .in_ready_o(ready), {passed},
      .out_valid_o, .out_ready_i, .x_o(x), .status_o,
      .orders_where(in_valid_i), .orders_when(in_valid_i),
      .where(fault_where_i), .when(fault_when_i));
  assign in_ready_o = in_valid_i;
  assign {{x_o, y_o}} = out_valid_o && status_o == 0 ? {{x, y}} : '0;
endmodule
"""


def _with_faults(text: str, victims: list[Victim], orders: str) -> str:
    return text[: text.rindex("endmodule")] + orders + _injecting(victims)


def faulty_core(folder: Folder, scratch: Path) -> tuple[Folder, list[Victim]]:
    """A request gives its fault's `port_values` as further inputs."""
    assert folder.core
    text = _flattened(folder, folder.core)
    victims = _victims(text)
    text = text.replace("module flat(", "module flat(orders_where, orders_when, where, when, ")
    orders = "  input orders_where, orders_when;\n  input [31:0] where, when;\n"
    (scratch / "faulty.sv").write_text(_with_faults(text, victims, orders) + _requester(folder))
    ports = {"y_o": folder.m, **folder.ports, **_ORDER_PORTS}
    changed = replace(folder, path=scratch, sources=("faulty.sv",), core="faulty", ports=ports)
    return replace(changed, interface=replace(folder.interface, holds_inputs=False)), victims


def faulty_top(folder: Folder, scratch: Path) -> tuple[Folder, list[Victim]]:
    text = _flattened(folder, folder.top)
    victims = _victims(text)
    orders = f"""
  wire orders_where = access && write && address == {_WHERE_ADDRESS};
  wire orders_when = access && write && address == {_WHEN_ADDRESS};
  wire [31:0] where = write_data, when = write_data;
"""
    (scratch / "faulty.sv").write_text(_with_faults(text, victims, orders))
    return replace(folder, path=scratch, sources=("faulty.sv",), top="flat"), victims


def faulty_streams(folder: Folder, scratch: Path) -> tuple[Folder, list[Victim]]:
    """The top gains STREAM_ORDER_PORTS. The cycles count from the last in which it is ordered."""
    text = _flattened(folder, folder.top)
    victims = _victims(text)
    text = text.replace("module flat(", f"module flat({', '.join(STREAM_ORDER_PORTS)}, ")
    orders = """
  input fault_order_i;
  input [31:0] fault_where_i, fault_when_i;
  wire orders_where = fault_order_i, orders_when = fault_order_i;
  wire [31:0] where = fault_where_i, when = fault_when_i;
"""
    (scratch / "faulty.sv").write_text(_with_faults(text, victims, orders))
    return replace(folder, path=scratch, sources=("faulty.sv",), top="flat"), victims
