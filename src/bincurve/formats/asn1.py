"""DER as a tree, so that a file is known by its shape before any of it is taken for a number."""

from dataclasses import dataclass
from functools import cached_property

from asn1crypto import core, parser

INTEGER, BITS, OCTETS, OID, SEQUENCE = 0x02, 0x03, 0x04, 0x06, 0x30
FIELD_0, FIELD_1 = 0xA0, 0xA1  # [0] and [1]

_MOST_CHILDREN = 64


class Malformed(ValueError):
    """Not DER, or not of the shape that was expected."""


@dataclass(frozen=True)
class Node:
    tag: int
    contents: bytes

    @cached_property
    def children(self) -> tuple["Node", ...]:
        found: list[Node] = []
        rest = self.contents if self.tag & 0x20 else b""
        while rest:
            node, rest = split_first(rest)
            found.append(node)
            if len(found) > _MOST_CHILDREN:
                raise Malformed
        return tuple(found)

    def has_shape(self, *tags: int, more: bool = False) -> bool:
        """Whether it is a SEQUENCE of these, and with `more` perhaps of others after them."""
        found = tuple(child.tag for child in self.children)
        return self.tag == SEQUENCE and (found[: len(tags)] if more else found) == tags

    def _of(self, tag: int) -> bytes:
        if self.tag != tag:
            raise Malformed
        return self.contents

    @property
    def integer(self) -> int:
        return int.from_bytes(self._of(INTEGER), signed=True)

    @property
    def octets(self) -> bytes:
        return self._of(OCTETS)

    @property
    def bits(self) -> bytes:
        """A BIT STRING of whole octets."""
        if self._of(BITS)[:1] != b"\0":
            raise Malformed
        return self.contents[1:]

    @property
    def oid(self) -> str:
        if not 0 < len(self._of(OID)) <= 64:
            raise Malformed
        dotted: str = core.ObjectIdentifier(contents=self.contents).dotted
        return dotted


def split_first(data: bytes) -> tuple[Node, bytes]:
    """The first structure, and the bytes that follow it."""
    try:
        *_, header, contents, trailer = parser.parse(data)
    except (ValueError, RecursionError) as error:
        raise Malformed from error
    return Node(data[0], contents), data[len(header) + len(contents) + len(trailer) :]


def parse(data: bytes) -> Node:
    node, rest = split_first(data)
    if rest:
        raise Malformed
    return node
