"""List scheduling of the code before and after the loop, on a register-file machine."""

from collections.abc import Iterator
from itertools import count, takewhile

from bincurve.backends.register_file.plan import StoragePlan
from bincurve.backends.register_file.router import Claim, Router
from bincurve.errors import Unschedulable
from bincurve.ir.graph import Op, Value
from bincurve.machine import parts
from bincurve.machine.program import FLAG_TO_CONTROL, FLAG_TO_STATUS

_CYCLES_TO_TRY = 5000
_LONGEST_PATH = 16  # cycles, outside the multiplier


def by_urgency(plan: StoragePlan, roots: list[Value]) -> list[Value]:
    """Longest path to the end first. The roots come in dependency order."""
    height = dict.fromkeys(roots, 0)
    for root in reversed(roots):
        height[root] += plan.unit.latency + 1 if root in plan.multiplies else 1
        for value in plan.reads(root):
            if value in height:
                height[value] = max(height[value], height[root])
    return sorted(roots, key=lambda root: -height[root])


def place_all(plan: StoragePlan, router: Router, roots: list[Value], *, in_order: bool) -> None:
    """Each root goes to its earliest cycle; `in_order` keeps fewer values alive at once."""
    previous = 0
    for root in roots:
        _test_flags(plan, router)
        cycle = _place(plan, router, root, previous if in_order else 0)
        previous = router.written[root] = cycle
        if plan.algorithm.is_checked and root in plan.algorithm.results.values():
            _checksum(router, root)
    if untested := _test_flags(plan, router):
        raise Unschedulable(f"no path of the datapath tests {untested[0]}")


def release(plan: StoragePlan, router: Router) -> int:
    """The first cycle in which the results can stand at the output nodes."""
    results, outputs = plan.algorithm.results, plan.machine.outputs
    tested = max(router.known_from[flag] for flag in plan.algorithm.flags) - FLAG_TO_CONTROL
    earliest = max(tested + FLAG_TO_STATUS, *(router.written[v] for v in results.values()))
    for cycle in range(earliest, earliest + _CYCLES_TO_TRY):
        if router.drive([(value, outputs[port], cycle) for port, value in results.items()]):
            return cycle
    raise Unschedulable("no path of the datapath leads to the result ports")


def _last_cycle_to_try(plan: StoragePlan, router: Router, earliest: int) -> int:
    """Past the last claim the machine is empty, so what fails there fails for good."""
    idle_from = max([earliest, router.floor, *(claim.cycle for claim in router.claims.values())])
    idle_from = max(idle_from, plan.table.ready) if plan.table else idle_from
    return idle_from + plan.unit.latency + plan.unit.interval + _LONGEST_PATH


def _place(plan: StoragePlan, router: Router, root: Value, earliest: int) -> int:
    last = _last_cycle_to_try(plan, router, earliest)
    for cycle in takewhile(lambda cycle: cycle <= last, _cycles(plan, router, root, earliest)):
        for _ in router.store(root, cycle, may_copy=root in plan.copies):
            return cycle
    raise Unschedulable(f"the datapath has no free path for {root.expression()}")


def _cycles(plan: StoragePlan, router: Router, root: Value, earliest: int) -> Iterator[int]:
    ready = max([router.floor, *(router.written[value] for value in plan.reads(root))])
    if plan.unit.interval == 1 or root not in plan.multiplies:
        yield from count(max(ready, earliest))
        return
    # A slow multiplier leaves few cycles worth routing: those just after a free slot.
    tried = -1
    first = max(router.floor + plan.unit.latency, plan.earliest_product(root, router.written))
    for driven in filter(router.multiplier_is_free, count(max(first, earliest))):
        yield from range(max(driven, tried + 1), driven + 3)
        tried = driven + 2


def _checksum(router: Router, result: Value) -> None:
    name, cycle = f"{parts.CHECKSUM}_{result.label}", 0
    if result.op is not Op.INPUT:
        name, (source,) = parts.CHECKSUM, router.machine.nodes[parts.CHECKSUM].sources
        before = len(router.claims)
        cycle = next(
            cycle
            for cycle in count(router.written[result] + 1)
            if (name, cycle) not in router.claims and router.drive([(result, source, cycle)])
        )
        # It passes a read port on its way, and that read is the first that may be made of it.
        router.checksummed[result] = min(
            claim.cycle for claim in list(router.claims.values())[before:]
        )
    router.claims[name, cycle] = Claim(name, cycle, result, 1)


def _test_flags(plan: StoragePlan, router: Router) -> list[Value]:
    """Tests each flag whose value is there, and returns those values that found no way.

    One that would show the key next to the last round's product may find a way after another.
    """
    untested = []
    (zero_test,) = plan.machine.of_kind(parts.ZeroTest)
    (parity_test,) = plan.machine.of_kind(parts.ParityTest)
    for flag, value in plan.algorithm.flags.items():
        tester = parity_test if flag in plan.algorithm.parities else zero_test
        needed = [value] if value in plan.stored else plan.reads(value)
        if flag in router.known_from or not router.floor or set(needed) - router.written.keys():
            continue
        ready = max(router.floor, *(router.written[v] for v in needed))
        by_product = tester is zero_test and zero_test.of_operand
        driven = value.graph.node(Op.MUL, value, value) if by_product else value
        for cycle in range(ready, _last_cycle_to_try(plan, router, ready) + 1):
            slot = router.slot(tester.name, cycle)
            if slot not in router.claims and router.drive([(driven, tester.sources[0], cycle)]):
                router.claims[slot] = Claim(tester.name, cycle, value, flag)
                router.known_from[flag] = cycle + FLAG_TO_CONTROL
                break
        else:
            untested.append(value)
    return untested
