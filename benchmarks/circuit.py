"""A digest of RTL that comments, layout and names do not change."""

import hashlib
import re
from collections.abc import Iterable
from functools import cache

from pyslang.parsing import TokenKind
from pyslang.syntax import SyntaxTree

_TOKEN = re.compile(
    r"""
      (?P<comment> //[^\n]* | /\*.*?\*/ )
    | "[^"]*"              # a string
    | '\w+ | \d\w*         # the parts of a number
    | \$\w+                # a system function
    | (?P<word> \w+ )
    | [-+*&|^~!<>=?:]+     # an operator
    | \S
    """,
    re.VERBOSE | re.DOTALL,
)


@cache
def _is_keyword(word: str) -> bool:
    return SyntaxTree.fromText(word).root.getFirstToken().kind != TokenKind.Identifier


def digest(sources: Iterable[str]) -> str:
    """Of the tokens, with each name replaced by a number in the order of first use."""
    numbers: dict[str, int] = {}
    tokens = []
    for token in _TOKEN.finditer("\n".join(sources)):
        if token["word"] and not _is_keyword(token["word"]):
            tokens.append(f"name{numbers.setdefault(token['word'], len(numbers))}")
        elif not token["comment"]:
            tokens.append(token[0])
    return hashlib.sha256(" ".join(tokens).encode()).hexdigest()[:16]
