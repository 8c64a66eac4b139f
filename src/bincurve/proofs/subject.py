"""What is being proved, and what a proof reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bincurve.formats.manifest import Folder
from bincurve.tools import cache, gated_clocks, process, yosys

PROVED, FAILED = "proved", "failed"
# For what a core does not claim.
NOT_APPLICABLE, NOT_PROVED, DOES_NOT_HOLD = "not applicable", "not proved", "does not hold"
KEY_DEPENDENT = "depends on the key"


@dataclass(frozen=True)
class Verdict:
    property: str
    status: str
    detail: str = ""


@dataclass(frozen=True)
class Subject:
    folder: Folder
    timeout: float = process.DEFAULT_TIMEOUT
    changes: Sequence[str] = ()  # Yosys commands that alter the elaborated design

    def elaborate(self, top: str) -> list[str]:
        return [
            yosys.read(self.folder.rtl()),
            f"hierarchy -check -top {top}",
            "proc -norom",
            *self.changes,
        ]

    def run(
        self, script: Sequence[str], keep: Sequence[str], extra: cache.Files | None = None
    ) -> Path:
        """A cached folder with the script's log, and those of the named files that it wrote."""

        def make(work: Path, result: Path) -> None:
            (result / "log").write_text(yosys.run(script, "reading the RTL", work, self.timeout))
            for path in (work / name for name in keep if (work / name).exists()):
                path.rename(result / path.name)

        rtl = gated_clocks.as_enables(self.folder.rtl())
        key = "\n".join([yosys.version(), *script])
        return cache.entry("proofs", key, {**rtl, **(extra or {})}, make)
