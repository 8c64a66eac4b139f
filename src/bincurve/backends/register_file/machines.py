"""Register-file machines: one multiplier, addressed storage and one write path."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from bincurve.ir import algorithm as points
from bincurve.machine.parts import (
    CHECKSUM,
    Checksum,
    Constant,
    Input,
    Machine,
    Multiplier,
    MultiplierUnit,
    Node,
    ParityTest,
    PointTable,
    Power,
    ReadPort,
    Register,
    Select,
    Sum,
    TableWrite,
    WritePort,
    ZeroTest,
    netlist,
)

_WORDS_WITH_A_TABLE = 28  # so that a wipe still ends within 32 cycles


def _checksums(of_words: str) -> list[Node]:
    """A result that is one of the inputs is checksummed as it comes in."""
    return [
        Checksum(CHECKSUM, (of_words,)),
        *(Checksum(f"{CHECKSUM}_{port}", (port,)) for port in "xy"),
    ]


def pipelined(
    unit: MultiplierUnit,
    words: int,
    *,
    side_paths: bool,
    bypasses_early: bool,
    registers_product: bool,
) -> Machine:
    """For a product every cycle. Every write is (product + word)^(1, 2 or 4).

    Each operand has four sources, which is one six-input LUT a bit. The side paths, two more
    terms for the adder, cost flip-flops only, and let a round skip two writes.

    The longest path runs from a product back to an operand. If the machine `bypasses_early`, that
    path leaves before the second squarer. With `registers_product` a third stage cuts the path; the
    other bypass leaves ahead of that register, so a round takes no longer. The word then has a
    register too, which takes the register file's read out of the write's path.
    """
    bypass = "halfway" if bypasses_early else "result"
    addends: Sequence[Node] = [
        Select("product_term", ("product",), gated=True),
        Select("word_term", ("port_r",), gated=True),
    ]
    if registers_product:
        addends = [
            Register("product_term", ("product",), idle="clear"),
            Select("next_word", ("port_r", "result"), taps=("result",)),
            Register("word_term", ("next_word",), idle="clear"),
        ]
    tested = "word_term" if registers_product else "port_r"
    side: Sequence[Node] = [
        *([Register("kept_product", ("product",))] if registers_product else []),
        Register(
            "last_product", ("kept_product" if registers_product else "product",), idle="clear"
        ),
        Register("kept_a", ("port_a",)),
        Register("late_a", ("kept_a",), idle="clear"),
    ]
    terms = ("product_term", "word_term", *(("last_product", "late_a") if side_paths else ()))
    nodes = [
        Input("x"),
        Input("y"),
        Input("entropy"),
        Constant("constant_a"),
        Constant("constant_b"),
        ReadPort("port_a"),
        ReadPort("port_b"),
        ReadPort("port_r"),
        Select("operand_a", ("port_a", "product", "constant_a", "x"), taps=("product",)),
        Select("operand_b", ("port_b", bypass, "constant_b", "y", "entropy"), taps=(bypass,)),
        Multiplier("product", ("operand_a", "operand_b"), unit=unit),
        *addends,
        *(side if side_paths else ()),
        Sum("total", terms),
        Power("total_squared", ("total",)),
        Select("halfway", ("total", "total_squared")),
        Power("halfway_squared", ("halfway",)),
        Select("result", ("halfway", "halfway_squared")),
        WritePort("write", ("result",)),
        ZeroTest("test", (tested,)),
        ParityTest("parity", (tested,)),
        *_checksums("port_r"),
    ]
    return Machine(
        netlist(nodes),
        outputs={"x": "port_a", "y": "port_b"},
        words=words,
        lut_edges=("constant_a", "operand_a", "operand_b", "total", "halfway", "result"),
    )


def with_spare_operand(machine: Machine) -> Machine:
    """For a pipelined machine that must hide the key: a register that keeps a factor for a cycle.

    The ladder's product of a constant and the chosen Z must not be next to one with either Z in it.
    The only such place in a round comes after the old Z is overwritten. The point comes in through
    this register too, so that each operand still has four sources.
    """
    a, b = machine.nodes["operand_a"], machine.nodes["operand_b"]
    changes = [
        Select("next_spare", ("port_a", "x", "y")),
        Register("spare", ("next_spare",)),
        replace(a, sources=tuple("spare" if source == "x" else source for source in a.sources)),
        replace(b, sources=tuple(source for source in b.sources if source != "y")),
    ]
    return replace(machine, nodes={**machine.nodes, **netlist(changes)})


def staged(unit: MultiplierUnit, words: int, *, ports: int, few_words: bool) -> Machine:
    """For a serial multiplier, which runs in the background. Every write is product + r + s^2.

    Each term comes from a register that is zero when unused, so the adder needs no gates.
    One port serves reads and writes; a second takes the writes, and a third the addends.
    With `few_words`, constants reach the multiplier directly, and two words can be added.
    """
    extras: Sequence[Node] = [
        Constant("constant_a"),
        Select("operand_a", ("port", "constant_a")),
        Select("word_term", ("port",), gated=True),
    ]
    terms = ("addend", "product", "square", "constant", "x_term", "y_term", "entropy_term")
    nodes = [
        Input("x"),
        Input("y"),
        Input("entropy"),
        Constant("constant"),
        ReadPort("port"),
        ReadPort("port_r"),
        *(extras if few_words else ()),
        Multiplier("product", ("operand_a" if few_words else "port", "port"), unit=unit),
        Register("addend", ("port_r" if ports > 2 else "port",), idle="clear"),
        Register("last_result", ("result",), idle="clear"),
        Register("x_term", ("x",), idle="clear"),
        Register("y_term", ("y",), idle="clear"),
        Register("entropy_term", ("entropy",), idle="clear"),
        Power("square", ("last_result",)),
        Sum("result", (*terms, "word_term") if few_words else terms),
        WritePort("write", ("result",), shares_address="port" if ports == 1 else None),
        ZeroTest("test", ("addend",)),
        ParityTest("parity", ("addend",)),
        *_checksums("addend"),
    ]
    return Machine(netlist(nodes), outputs={"x": "addend", "y": "port"}, words=words)


def compact(unit: MultiplierUnit, words: int, preset: int | None) -> Machine:
    """The single-port staged machine, with a write path of one six-input LUT a bit.

    What does not fit there goes through the multiplier, at a product's time each: y, the constant
    that the rounds need (`preset`), and the values that are tested for zero.
    """
    machine = staged(unit, words, ports=1, few_words=False)
    terms = tuple(term for term in machine.nodes["result"].sources if term != "y_term")
    changes = [
        Select("operand_a", ("port", "y"), inside=True),
        *([Constant("preset", number=preset)] if preset else []),
        Select("operand_b", ("port", "preset") if preset else ("port",), inside=True),
        Multiplier("product", ("operand_a", "operand_b"), unit=unit),
        Sum("result", terms),
        ZeroTest("test", ("product",), of_operand=True),
    ]
    return replace(machine, nodes={**machine.nodes, **netlist(changes)})


def with_second_point(machine: Machine) -> Machine:
    """x2 and y2 come in by x's way, through one more multiplexer."""
    nodes = {
        name: replace(node, sources=tuple("request" if s == "x" else s for s in node.sources))
        for name, node in machine.nodes.items()
        if not isinstance(node, Checksum)
    }
    added = [Input("x2"), Input("y2"), Select("request", ("x", "x2", "y2"))]
    return replace(machine, nodes={**machine.nodes, **nodes, **netlist(added)})


def with_operand_squarers(machine: Machine) -> Machine:
    """Four squarers on the pipelined machine's first read port.

    A factor can be squared, or raised to the 16th power, without a write of its own. They do not
    lead to the write path too, whose own squarers would make that the longest by half.
    """
    chain = ["port_a", *(f"port_a_power{1 << shift}" for shift in range(1, 5))]
    operand = machine.nodes["operand_a"]
    changes = [
        *(Power(name, (source,)) for source, name in pairwise(chain)),
        replace(operand, sources=(*operand.sources, chain[1], chain[4])),
    ]
    return replace(machine, nodes={**machine.nodes, **netlist(changes)}, operand_shifts=(1, 4))


def with_table(machine: Machine, table: points.Table) -> Machine:
    """A pipelined multiplier reads it as an operand. A serial one has time to store each word."""
    name, (write,) = table.recoder.name, machine.of_kind(WritePort)
    added: list[Node] = [PointTable(name, digits=table.recoder.count)]
    is_serial = machine.of_kind(Multiplier)[0].unit.serial
    if table.cells:
        written = write.sources
        if not is_serial:
            # The write path sets the clock, and must not grow by the wires to the table's RAMs.
            added.append(Register(f"{name}_word", written))
            written = (f"{name}_word",)
        added.append(TableWrite(f"{name}_write", written, table=name))
    if is_serial:
        total = machine.nodes["result"]
        added.append(Select(f"{name}_term", (name,), gated=True))
        added.append(replace(total, sources=(*total.sources, f"{name}_term")))
    else:
        operand = machine.nodes["operand_b"]
        added.append(replace(operand, sources=(*operand.sources, name)))
    words = max(machine.words, _WORDS_WITH_A_TABLE)
    return replace(machine, nodes={**machine.nodes, **netlist(added)}, words=words)
