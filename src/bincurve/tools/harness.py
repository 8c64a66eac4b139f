"""Wraps a module's ports into two vectors of 32-bit words, so that one bench serves every core."""

from collections.abc import Mapping, Sequence
from math import ceil

from bincurve.interface.keys import SECRET_PORT, SIMULATED_SECRET
from bincurve.interface.ports import TEST_ENABLE

_FEWEST_WORDS = 3  # Verilator holds anything narrower in an integer, not an array


class Vector:
    """Each port begins a word."""

    def __init__(self, widths: Mapping[str, int]) -> None:
        self.widths = dict(widths)
        self.first_word = {}
        words = 0
        for name, width in widths.items():
            self.first_word[name] = words
            words += ceil(width / 32)
        self.words = max(words, _FEWEST_WORDS)

    def pack(self, values: Mapping[str, int]) -> str:
        whole = sum(
            values.get(name, 0) % (1 << width) << 32 * self.first_word[name]
            for name, width in self.widths.items()
        )
        return " ".join(f"{whole >> 32 * word & 0xFFFFFFFF:x}" for word in range(self.words))

    def unpack(self, words: Sequence[str]) -> dict[str, int]:
        whole = sum(int(word, 16) << 32 * index for index, word in enumerate(words))
        return {
            name: whole >> 32 * self.first_word[name] & (1 << width) - 1
            for name, width in self.widths.items()
        }

    def part(self, name: str) -> str:
        return f"[{32 * self.first_word[name]}+:{self.widths[name]}]"


class Harness:
    def __init__(self, module: str, inputs: Mapping[str, int], outputs: Mapping[str, int]) -> None:
        self.module = module
        self._tied = {"clk_i": "clock"}
        if SECRET_PORT.name in inputs:
            self._tied[SECRET_PORT.name] = f"{SECRET_PORT.width}'h{SIMULATED_SECRET:x}"
        if TEST_ENABLE.name in inputs:
            self._tied[TEST_ENABLE.name] = "1'b0"
        self.request = Vector({name: w for name, w in inputs.items() if name not in self._tied})
        self.response = Vector(outputs)

    def layout(self) -> list[str]:
        """The arguments by which a bench finds each port."""
        return [
            str(item)
            for vector in (self.request, self.response)
            for name, width in vector.widths.items()
            for item in (name, vector.first_word[name], ceil(width / 32))
        ]

    def source(self) -> str:
        request, response = self.request, self.response
        connections = [
            *(f".{name}({value})" for name, value in self._tied.items()),
            *(f".{name}(request{request.part(name)})" for name in request.widths),
            *(f".{name}({name})" for name in response.widths),
        ]
        return "\n".join(
            [
                "module harness (",
                "    input logic clock,",
                f"    input logic [{32 * request.words - 1}:0] request,",
                f"    output logic [{32 * response.words - 1}:0] response);",
                *(f"  logic [{width - 1}:0] {name};" for name, width in response.widths.items()),
                f"  {self.module} core ({', '.join(connections)});",
                "  always_comb begin",
                "    response = '0;",
                *(f"    response{response.part(name)} = {name};" for name in response.widths),
                "  end",
                "endmodule\n",
            ]
        )
