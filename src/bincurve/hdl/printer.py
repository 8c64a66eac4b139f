"""Writes a module as SystemVerilog, in the subset that every supported tool reads."""

import textwrap
from collections.abc import Iterable, Iterator, Sequence

from bincurve.hdl.module import (
    Case,
    Comment,
    Declaration,
    If,
    Instance,
    Item,
    Module,
    Process,
    Set,
    Statement,
    vector,
)

_LINE_LENGTH = 110


def written(module: Module, prefix: str) -> str:
    header = [*_comment(module.summary), *_attribute(module.attribute)]
    header += [f"module {prefix}_{module.name} (", *_indented(_ports(module), 4), ");"]
    paragraphs = [
        [line for each in declarations for line in _declaration(each)]
        for declarations in (module.constants, module.signals)
    ]
    paragraphs += _body(module.body, prefix)
    body = [line for lines in paragraphs if lines for line in ("", *_indented(lines))]
    return "\n".join([*map(_wrapped, (*header, *body[1:])), "endmodule\n"])


def _ports(module: Module) -> list[str]:
    """An input names its kind, since `default_nettype none would refuse it otherwise."""
    kinds = {"input": "input  wire", "output": "output logic"}
    names = (
        sorted(module.ports, key=module.ports.__getitem__) if module.sorts_ports else module.ports
    )
    return _with_commas([f"{vector(module.widths[n], kinds[module.ports[n]])} {n}" for n in names])


def _declaration(declared: Declaration) -> list[str]:
    value = f" = {declared.value}" if declared.value else ""
    return [
        *_attribute(declared.attribute),
        *f"{declared.keyword} {declared.name}{value};".split("\n"),
    ]


def _body(items: Sequence[Item], prefix: str) -> list[list[str]]:
    """A comment stays with what follows it, and assignments in a row stay together."""
    paragraphs: list[list[str]] = []
    before: Item | None = None
    for item in items:
        if not (isinstance(before, Comment) or (type(before), type(item)) == (Set, Set)):
            paragraphs.append([])
        paragraphs[-1] += _item(item, prefix)
        before = item
    return paragraphs


def _item(item: Item, prefix: str) -> list[str]:
    match item:
        case Comment():
            return _comment(item.text)
        case Set():
            return f"assign {item.target} = {item.value};".split("\n")
        case Process():
            operator = "<=" if "posedge" in item.header else "="
            lines = (line for each in item.statements for line in _statement(each, operator))
            return [f"{item.header} begin", *_indented(lines), "end"]
    return _instance(item, prefix)


def _statement(statement: Statement, operator: str) -> Iterator[str]:
    match statement:
        case Set():
            yield from f"{statement.target} {operator} {statement.value};".split("\n")
        case If():
            yield from _after(f"if ({statement.condition})", statement.then, operator)
            if statement.otherwise:
                yield from _after("else", statement.otherwise, operator)
        case Case():
            yield from _attribute(statement.attribute)
            yield f"case ({statement.subject})"
            for arm in statement.arms:
                lines = [line for each in arm.statements for line in _statement(each, operator)]
                note = f"  // {arm.note}" if arm.note else ""
                yield from _indented(f"// {heading}" for heading in arm.headings)
                if len(lines) == 1:
                    yield f"  {arm.label}: {lines[0]}{note}"
                else:
                    yield from _indented([f"{arm.label}: begin{note}", *_indented(lines), "end"])
            yield "endcase"


def _after(words: str, statement: Statement, operator: str) -> list[str]:
    first, *rest = _statement(statement, operator)
    return [f"{words} {first}", *rest]


def _instance(instance: Instance, prefix: str) -> list[str]:
    parameters = [
        f".{name}(1'b{value:d})" if isinstance(value, bool) else f".{name}({value})"
        for name, value in instance.parameters.items()
    ]
    connections = [
        f".{port}" if port == signal else f".{port}({signal})"
        for port, signal in instance.connections.items()
    ]
    lines = [*_attribute(instance.attribute), f"{prefix}_{instance.module}"]
    if parameters:
        _append_list(lines, " #(", parameters, ")")
    _append_list(lines, f" {instance.name} (", connections, ");")
    return lines


def _append_list(lines: list[str], opening: str, items: Sequence[str], closing: str) -> None:
    """On the last line if it fits there, and else an item to a line."""
    one_line = f"{lines[-1]}{opening}{', '.join(items)}{closing}"
    if len(one_line) < _LINE_LENGTH - 10:
        lines[-1] = one_line
    else:
        lines[-1] += opening
        lines += [*_indented(_with_commas(items), 4), closing]


def _wrapped(line: str) -> str:
    if len(line) <= _LINE_LENGTH or "//" in line or "\n" in line:
        return line
    indent = " " * (len(line) - len(line.lstrip()) + 4)
    return textwrap.fill(
        line, _LINE_LENGTH, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def _comment(text: str) -> list[str]:
    """A line break in the text is kept."""
    return [f"// {line}" for part in text.split("\n") for line in textwrap.wrap(part, 100)]


def _attribute(attribute: str) -> list[str]:
    return [f"(* {attribute} *)"] if attribute else []


def _with_commas(items: Sequence[str]) -> list[str]:
    return [*(f"{item}," for item in items[:-1]), *items[-1:]]


def _indented(lines: Iterable[str], depth: int = 2) -> list[str]:
    return [" " * depth + line for line in lines]
