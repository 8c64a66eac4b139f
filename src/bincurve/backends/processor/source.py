"""Finds the program that a user means: a built-in one, an assembly file or a hex file."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from bincurve.backends.processor import image
from bincurve.backends.processor.assembler import assemble
from bincurve.backends.processor.expand import Target
from bincurve.errors import BadInput, excerpt
from bincurve.formats import text

BUILT_IN = ("ladder", "affine", "projective")


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    built_in: bool

    def image(self, target: Target | None) -> image.Image:
        if image.is_hex_file(self.text):
            return image.parse_hex_file(self.text, self.name)
        return assemble(self.text, self.name, target)


def load(name: str) -> Source:
    if (lower := name.strip().lower()) in BUILT_IN:
        return Source(lower, (files(__package__) / "programs" / f"{lower}.s").read_text(), True)
    if not text.is_file(name):
        raise BadInput(
            f"the program {excerpt(name, 200)} is neither a file nor one of {', '.join(BUILT_IN)}"
        )
    return Source(name, text.decode(text.read_bytes(Path(name))), False)
