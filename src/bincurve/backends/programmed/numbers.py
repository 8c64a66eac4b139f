"""The code for each step mod n. Most take a bit in each of m rounds."""

from collections.abc import Mapping
from typing import NamedTuple

from bincurve.backends.programmed.code import Code, Constant, Opcode, Place, Probe
from bincurve.backends.programmed.machine import InstructionMachine
from bincurve.ir.procedure import NumberOp


class _Mask(NamedTuple):
    """Sums start from a random number, so that no word of them shows an operand's leading bits."""

    start: Place  # from 1 to n - 1
    end: Place  # what m doublings make of it


class NumberCode:
    def __init__(self, machine: InstructionMachine, code: Code) -> None:
        self._machine, self._code = machine, code
        self._n, self._one = machine.layout.constant("n"), machine.layout.constant("one")
        self._mask: _Mask | None = None

    def emit(
        self,
        op: NumberOp,
        given: Mapping[str, Place],
        results: Mapping[str, Place],
        *,
        masked: bool,
    ) -> None:
        code, x = self._code, given["x"]
        code.part = "arithmetic mod n"
        if masked and op in (NumberOp.MULTIPLY_ADD, NumberOp.REDUCE, NumberOp.DIVIDE):
            self._mask = self._draw_mask()
        match op:
            case NumberOp.MULTIPLY_ADD:
                self._multiply_add(results["x"], given["k"], x, given["y"])
            case NumberOp.ADD:
                code.test(Probe.TRUE)
                code.emit(Opcode.PLUS, results["x"], x, given["y"])
                self._reduce(results["x"])
            case NumberOp.KEY_PRODUCT:
                code.part = "product with the key"
                self._key_product(results["x"], results["y"], given)
            case NumberOp.REDUCE:
                self._mod_n(results["x"], x)
            case NumberOp.DIVIDE:
                self._divide(results["x"], results["flag"], x, given["k"])
            case NumberOp.TRUNCATE:
                self._truncate(results["x"], x)
            case NumberOp.IN_RANGE:
                code.emit(Opcode.CLEAR, zero := code.temporary("0"))
                self._test_below_n(x)
                code.emit(Opcode.SELECT, results["flag"], x, zero)
            case NumberOp.DIFFER:
                code.emit(Opcode.ADD, results["flag"], x, given["y"])

    def _mod_n(self, d: Place, x: Place) -> None:
        if domain := self._machine.domain:
            self._remainder(d, x, domain.n)
        else:
            self._horner(d, addend=x)

    def _remainder(self, d: Place, x: Place, modulus: int) -> None:
        """Where m is known, long division takes only as many steps as the quotient has bits."""
        code, domain = self._code, self._machine.domain
        assert domain
        code.copy(d, x)
        for shift in reversed(range(domain.m - modulus.bit_length() + 1)):
            less = code.temporary("less a multiple of the modulus")
            code.test(Probe.TRUE)
            code.emit(Opcode.MINUS, less, d, Constant(modulus << shift))
            code.test(Probe.BORROW)
            code.emit(Opcode.SELECT, d, d, less)

    def _multiply_add(self, total: Place, k: Place, x: Place, y: Place) -> None:
        code = self._code
        self._mod_n(reduced := code.temporary("x mod n"), x)
        if not self._machine.domain:
            self._horner(total, addend=y, factors=(k, reduced))
            return
        self._horner(total, factors=(k, reduced))
        self._mod_n(addend := code.temporary("y mod n"), y)
        code.test(Probe.TRUE)
        code.emit(Opcode.PLUS, total, total, addend)
        self._reduce(total)

    def _test_below_n(self, a: Place) -> None:
        self._code.test(Probe.TRUE)
        self._code.emit(Opcode.MINUS, self._code.scratch, a, self._n)
        self._code.test(Probe.BORROW)

    def _subtract(self, d: Place, a: Place, b: Place) -> None:
        """d = a - b mod n, if the condition holds."""
        self._code.emit(Opcode.MINUS, d, a, b)
        self._code.test(Probe.BORROW)
        self._code.emit(Opcode.PLUS, d, d, self._n)

    def _reduce(self, total: Place) -> None:
        """For a total below 2n."""
        self._code.test(Probe.TRUE)
        self._subtract(total, total, self._n)

    def _double(self, total: Place) -> None:
        self._code.test(Probe.TRUE)
        self._code.emit(Opcode.PLUS, total, total, total)

    def _halve(self, a: Place) -> None:
        """Mod n, for an `a` that is the last result."""
        self._code.test(Probe.ODD)
        self._code.emit(Opcode.PLUS, a, a, self._n)
        self._code.emit(Opcode.HALVE, a, a, a)

    def _negate(self, d: Place, a: Place) -> None:
        """Zero becomes n."""
        self._code.test(Probe.TRUE)
        self._code.emit(Opcode.MINUS, d, self._n, a)

    def _key_product(self, total: Place, minus_mask: Place, given: Mapping[str, Place]) -> None:
        """total = d x + mask, where d is the XOR of two shares, with no step on a bit of d.

        With z = -x/2, a round of Horner's rule adds z for a zero of d, and subtracts it for a one.
        That sign is the product of the two shares' signs. The first share's goes into the term.
        The second's goes into the total, which is negated wherever that share's bit changes. The
        total starts from a random number, so its sign does not show.
        """
        code = self._code
        names = ("the mask", "x/2", "-x/2", "the second share's flips", "the negative", "the term")
        mask, minus_z, z, flips, negative, term = map(code.temporary, names)
        code.copy(mask, given["mask"])
        self._reduce(mask)
        code.copy(minus_z, given["x"])
        self._halve(minus_z)
        self._negate(z, minus_z)
        code.emit(Opcode.HALVE, flips, given["second"], given["second"])
        code.emit(Opcode.ADD, flips, flips, given["second"])

        # The rounds give 2^m times the start, and d x + (2^m - 1) z. So it is (mask + z)/2^m - z.
        self._subtract(total, mask, minus_z)
        with code.m_rounds():
            self._halve(total)
        code.test(Probe.TRUE)
        self._subtract(total, total, z)

        with code.m_rounds():
            self._negate(negative, total)
            code.test(Probe.BIT, flips)
            code.emit(Opcode.SELECT, total, negative, total)
            self._double(total)
            self._reduce(total)
            code.test(Probe.BIT, given["first"])
            code.emit(Opcode.SELECT, term, z, minus_z)
            code.test(Probe.TRUE)
            self._subtract(total, total, term)
        self._negate(negative, total)
        code.copy(code.scratch, given["second"])
        code.test(Probe.ODD)
        code.emit(Opcode.SELECT, total, negative, total)
        self._reduce(total)
        self._negate(minus_mask, mask)
        self._reduce(minus_mask)

    def _draw_mask(self) -> _Mask:
        """The entropy is halved until it is below n, since reducing it would walk over its bits."""
        code = self._code
        start, end, half = map(code.temporary, ("the mask", "the mask times 2^m", "half the mask"))
        self._machine.to_working_form(code, start, self._machine.layout.inputs["entropy_i"])
        with code.m_rounds():
            code.emit(Opcode.HALVE, half, start, start)
            self._test_below_n(start)
            code.emit(Opcode.SELECT, start, start, half)
        code.test(Probe.ZERO)
        code.emit(Opcode.SELECT, start, self._one, start, note="never zero")
        code.copy(end, start)
        with code.m_rounds():
            self._double(end)
            self._reduce(end)
        return _Mask(start, end)

    def _horner(
        self,
        total: Place,
        *,
        addend: Place | None = None,
        factors: tuple[Place, Place] | None = None,
    ) -> None:
        """total = (k x + addend) mod n, for the factors k and x, of which x is below n."""
        code, mask = self._code, self._mask
        if mask:
            code.copy(total, mask.start)
        else:
            code.emit(Opcode.CLEAR, total)
        with code.m_rounds():
            self._double(total)
            if addend is not None:
                code.test(Probe.BIT, addend)
                code.emit(Opcode.PLUS, total, total, self._one)
            self._reduce(total)
            if factors:
                self._add_if_bit(total, *factors)
        if mask:
            code.test(Probe.TRUE)
            self._subtract(total, total, mask.end)

    def _add_if_bit(self, total: Place, k: Place, x: Place) -> None:
        code = self._code
        if not self._mask:
            code.test(Probe.BIT, k)
            code.emit(Opcode.PLUS, total, total, x)
            self._reduce(total)
            return
        # A sum's size would show whether x was added, so the choice is between two reduced numbers.
        with_x = code.temporary("the total plus x")
        code.test(Probe.TRUE)
        code.emit(Opcode.PLUS, with_x, total, x)
        self._reduce(with_x)
        code.test(Probe.BIT, k)
        code.emit(Opcode.SELECT, total, with_x, total)

    def _divide(self, v: Place, has_no_inverse: Place, x: Place, k: Place) -> None:
        """v = x / k mod n, by 2m steps of the binary GCD, in which a x = u k and b x = v k mod n.

        Those steps show their operands, so with a mask both are first multiplied by it.
        """
        code, names = self._code, ("a", "b", "u", "the larger of a and b", "its u or v")
        a, b, u, new_a, new_u = map(code.temporary, names)
        if self._mask:
            self._horner(u, factors=(x, self._mask.start))
            self._horner(a, factors=(k, self._mask.start))
        else:
            self._mod_n(u, x)
            code.copy(a, k)
        code.copy(b, self._n)
        code.emit(Opcode.CLEAR, v)
        with code.m_rounds():
            for _ in range(2):
                # If a is odd and below b, the two change places.
                code.copy(code.scratch, a)
                code.test(Probe.ODD)
                code.emit(Opcode.MINUS, code.scratch, a, b)
                code.test(Probe.BORROW)
                for new, own, other in ((new_u, u, v), (new_a, a, b)):
                    code.emit(Opcode.SELECT, new, other, own)
                    code.emit(Opcode.SELECT, other, own, other)
                code.copy(code.scratch, new_a)
                code.test(Probe.ODD)
                code.emit(Opcode.MINUS, a, new_a, b)
                self._subtract(u, new_u, v)
                code.test(Probe.ODD)
                code.emit(Opcode.PLUS, u, u, self._n)
                code.emit(Opcode.HALVE, u, u, u)
                code.emit(Opcode.HALVE, a, a, a)
        code.emit(Opcode.ADD, has_no_inverse, b, self._one)

    def _truncate(self, total: Place, x: Place) -> None:
        """Takes the bits of x only once the leading one of n has passed."""
        code = self._code
        if domain := self._machine.domain:
            self._remainder(total, x, 1 << domain.n.bit_length() - 1)
            return
        code.emit(Opcode.CLEAR, total)
        with code.m_rounds():
            self._double(total)
            code.test(Probe.BIT, x)
            code.test(Probe.STARTED, also=True)
            code.emit(Opcode.PLUS, total, total, self._one)
            code.test(Probe.BIT, self._n)
