"""Finds an order of tasks, and a register for each value, that fit a given number of registers.

It is a beam search. Each level does one more task, in every way that loses no value which is still
needed, and keeps the states that hold the fewest values. Its width is fixed, so its result is the
same on every machine.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bincurve.backends.accumulator.isa import INPUTS, Flag, Literal, Step, T
from bincurve.backends.accumulator.tasks import Section, Task, Work
from bincurve.backends.programmed.code import Constant, Instruction, Place

_WIDTH = 150
_MOST_WITH_THE_SAME_TASKS_DONE = 8
_STORE_COST = 0.4  # of a word: a store mostly shares that of the next instruction


class _State(NamedTuple):
    done: int  # a bit for each task
    accumulator: Task | None
    held: tuple[Task | None, ...]  # by register; a value stays there after its last use
    cost: float
    code: tuple[Instruction, ...]


def _before_squarings(value: Task) -> Task:
    return _before_squarings(value.args[0]) if value.work is Work.POWER else value


class Search:
    def __init__(
        self,
        section: Section,
        registers: int,
        *,
        reads_t: bool,
        hides_key: bool,
        trace_is_one_bit: bool,
    ) -> None:
        """If it `reads_t`, T can be a source of the bus, which costs a gate for each bit."""
        self._section, self._reads_t = section, reads_t
        self._trace_is_one_bit = trace_is_one_bit
        self._registers = [*range(registers), T]
        self._bits = {task: 1 << index for index, task in enumerate(section.tasks)}
        self._needs = {task: self._mask([*task.args, *task.after]) for task in section.tasks}
        self._users: dict[Task | None, int] = Counter()
        self._other_users: dict[Task | None, int] = Counter()  # than products
        self._roots: dict[Task, set[Task]] = {}
        self._has_choice_by_key = False
        for task in section.tasks:
            for arg in task.args:
                self._users[arg] |= self._bits[task]
                self._other_users[arg] |= self._bits[task] * (task.work is not Work.MULTIPLY)
            by_key = isinstance(task.detail, Literal) and not isinstance(task.detail.subject, Flag)
            self._has_choice_by_key |= hides_key and by_key
            if by_key or (trace_is_one_bit and task.work is Work.POWER):
                self._roots[task] = {task}.union(*map(self._roots_of, task.args))
        self._places = [task for task in section.tasks if task.work is Work.PLACE]

    def best(self) -> Sequence[Instruction] | None:
        held = tuple(self._section.given.get(register) for register in range(T + 1))
        beam = [_State(0, None, held, 0, ())]
        for _ in self._section.tasks:
            beam = self._narrowed([after for state in beam for after in self._following(state)])
        return min(beam, key=lambda state: state.cost).code if beam else None

    def _mask(self, tasks: Sequence[Task]) -> int:
        return sum({self._bits.get(task, 0) for task in tasks})

    def _is_needed(self, value: Task | None, done: int) -> bool:
        return (
            bool(self._users[value] & ~done)
            and value is not None
            and value.work is not Work.ON_THE_BUS
        )

    def _narrowed(self, states: list[_State]) -> list[_State]:
        def needed(state: _State) -> tuple[Task | None, ...]:
            contents = (state.accumulator, *state.held)
            return tuple(each if self._users[each] & ~state.done else None for each in contents)

        ranked = sorted(
            ((needed(state), state) for state in states),
            key=lambda pair: (len(set(pair[0])), pair[1].cost),
        )
        kept: dict[object, _State] = {}
        counts: Counter[int] = Counter()
        for contents, state in ranked:
            key = state.done, contents
            if key not in kept and counts[state.done] < _MOST_WITH_THE_SAME_TASKS_DONE:
                kept[key] = state
                counts[state.done] += 1
            if len(kept) == _WIDTH:
                break
        return list(kept.values())

    def _following(self, state: _State) -> Iterator[_State]:
        before = {
            each for each in (state.accumulator, *state.held) if self._is_needed(each, state.done)
        }
        starts = [state, *self._saving_the_accumulator(state)]
        for task, bit in self._bits.items():
            if bit & state.done or self._needs[task] & ~state.done:
                continue
            done = state.done | bit
            for after in (after for start in starts for after in self._ways(start, task)):
                if all(self._is_at_hand(value, after, done) for value in before):
                    yield after._replace(done=done)

    def _is_at_hand(self, value: Task | None, state: _State, done: int) -> bool:
        if not self._users[value] & ~done or value is state.accumulator or value in state.held[:T]:
            return True
        return value is state.held[T] and (self._reads_t or not self._other_users[value] & ~done)

    # A register that takes the value which it already holds does not switch. So where the key
    # decides whether two values are equal, one must never follow the other in a register.
    #
    # A value and its square have the same trace. In some fields the trace is a single bit of an
    # element, and that bit would not switch. There, a value's squares count as equal to it.

    def _roots_of(self, value: Task) -> set[Task]:
        """The values that it may be, for some key."""
        return self._roots.get(value, {value})

    def _are_related(self, one: Task, other: Task) -> bool:
        return not self._roots_of(one).isdisjoint(self._roots_of(other))

    def _shows_key(self, old: Task | None, new: Task | None) -> bool:
        if old is None or new is None or not self._has_choice_by_key:
            return False
        is_for_every_key = _before_squarings(old) is _before_squarings(new)
        return self._are_related(old, new) and not is_for_every_key

    def _scrambled(self, state: _State, following: Task, part: str) -> _State:
        """With a value in the accumulator that has nothing in common with the one that follows."""
        old = state.accumulator
        assert old
        state = self._with(state, None, Instruction(Step.SQUARE, part=part))
        if not self._trace_is_one_bit:
            return state
        unrelated = (
            register
            for register, value in enumerate(state.held[:T])
            if value and not (self._are_related(value, old) or self._are_related(value, following))
        )
        addend = next(unrelated, INPUTS["entropy_i"])
        return self._with(state, None, Instruction(Step.ADD, None, (addend,), part=part))

    # Single instructions

    def _with(self, state: _State, result: Task | None, each: Instruction) -> _State:
        replaces_it = each.opcode in (Step.LOAD, Step.CHOOSE)
        if replaces_it and result and self._shows_key(state.accumulator, result):
            state = self._scrambled(state, result, each.part)
        return state._replace(accumulator=result, cost=state.cost + 1, code=(*state.code, each))

    def _source(self, state: _State, value: Task) -> Place | None:
        if value.work is Work.ON_THE_BUS:
            assert isinstance(value.detail, int | Constant)
            return value.detail
        register = state.held.index(value) if value in state.held else None
        return register if register != T or self._reads_t else None

    def _loading(self, state: _State, value: Task, part: str) -> Iterator[_State]:
        if state.accumulator is value:
            yield state
        elif (source := self._source(state, value)) is not None:
            yield self._with(state, value, Instruction(Step.LOAD, None, (source,), part=part))

    def _storing(self, state: _State, register: int) -> Iterator[_State]:
        is_final = any(p.detail == register and self._bits[p] & state.done for p in self._places)
        if not is_final and not self._shows_key(state.held[register], state.accumulator):
            held = (*state.held[:register], state.accumulator, *state.held[register + 1 :])
            code = (*state.code, Instruction(Step.STORE, register))
            yield state._replace(held=held, cost=state.cost + _STORE_COST, code=code)

    def _saving_the_accumulator(self, state: _State) -> Iterator[_State]:
        value = state.accumulator
        if not self._is_needed(value, state.done) or value in state.held[:T]:
            return
        for register in self._registers:
            old = state.held[register]
            if not self._is_needed(old, state.done) or state.held.count(old) > 1:
                yield from self._storing(state, register)

    def _putting(self, state: _State, value: Task, register: int, part: str) -> Iterator[_State]:
        """Into this register, from which what is still needed may first be moved."""
        old = state.held[register]
        if old is value:
            yield state
            return
        starts = [state]
        if old and self._is_needed(old, state.done):
            starts += [
                s for each in self._loading(state, old, part) for s in self._saving_elsewhere(each)
            ]
        for loaded in (each for start in starts for each in self._loading(start, value, part)):
            yield from self._storing(loaded, register)

    def _saving_elsewhere(self, state: _State) -> Iterator[_State]:
        for register in self._registers:
            if not self._is_needed(state.held[register], state.done):
                yield from self._storing(state, register)

    # Whole tasks

    def _ways(self, state: _State, task: Task) -> Iterator[_State]:
        first, part = task.args[0], task.part
        match task.work:
            case Work.MULTIPLY | Work.ADD:
                for one, other in (task.args, task.args[::-1]):
                    yield from self._combining(state, task, one, other)
            case Work.CHOOSE:
                then, otherwise = (self._source(state, arg) for arg in task.args)
                if then is not None and otherwise is not None:
                    choice = Instruction(
                        Step.CHOOSE, None, (then, otherwise), task.detail, part=part
                    )
                    yield self._with(state, task, choice)
            case Work.POWER if isinstance(task.detail, int):
                squarings = (Instruction(Step.SQUARE, part=part),) * task.detail
                for loaded in self._loading(state, first, part):
                    code = (*loaded.code, *squarings)
                    yield loaded._replace(accumulator=task, cost=loaded.cost + 1, code=code)
            case Work.TEST:
                test = Instruction(Step.FLAG, argument=task.detail, part=part)
                for loaded in self._loading(state, first, part):
                    yield loaded._replace(code=(*loaded.code, test))
            case Work.PLACE if isinstance(task.detail, int):
                yield from self._putting(state, first, task.detail, part)

    def _combining(self, state: _State, task: Task, one: Task, on_bus: Task) -> Iterator[_State]:
        if task.work is Work.MULTIPLY:
            step, prepared = Step.MULTIPLY, self._putting(state, one, T, task.part)
        else:
            step, prepared = Step.ADD, self._loading(state, one, task.part)
        for each in prepared:
            if (source := self._source(each, on_bus)) is not None:
                yield self._with(each, task, Instruction(step, None, (source,), part=task.part))
