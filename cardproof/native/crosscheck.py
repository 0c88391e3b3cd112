"""The cross-check: Python repeats a sample of the compiled calls into the game, and of the state merges."""

import struct
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Any, cast

from cardproof.core.node import Order
from cardproof.jit import layout as at
from cardproof.jit.backend.executable import Executable
from cardproof.jit.decoder import Comparison, Decoder
from cardproof.jit.errors import Mismatch, Reason, UnsupportedCode
from cardproof.jit.runtime import twister
from cardproof.loaders.file import laws
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import SEALED, Definition
from cardproof.loaders.file.guidance import INTERCHANGEABLE
from cardproof.loaders.file.identity import are_alike, are_same, key_of
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.tree import FileTree
from cardproof.loaders.file.values import show
from cardproof.loaders.file.variants import Rules
from cardproof.native import shared
from cardproof.native.relevance import Need, Projector
from cardproof.native.runtime.sampling import MERGES, watch_slot
from cardproof.native.symmetry import Symmetry
from cardproof.native.tree import Call, NativeRoll
from cardproof_spec.errors import BadInput

# After N steps of one kind, the next sample is about N / _SAMPLE_DIVISOR steps later, so a very short run is
# checked completely.
_SAMPLE_DIVISOR, _MAX_GAP = 16, 500_000
_CHECKS, _CHECKS_AT_A_BRANCH = 3, 20  # how many merges into a watched entry are checked
_FUNCTIONS = {Call.EXAMINE: "ZONES", Call.IS_SEALED: SEALED}  # where it differs from the step's name
_OF_A_NEW_STATE = (Call.WINNERS, Call.TO_ROLL, Call.MOVES)
_ADOPTED = (Call.MEASURE, Call.PRIZES, Call.CHOOSE)  # these steps get the function's name as an argument


class CrossCheck:
    """A check that fails raises Mismatch.

    `need` is the part of a state that the transposition table uses, and `prizes` are the goals of `--force`.
    """

    def __init__(
        self, definition: Definition, executable: Executable, need: Need, prizes: Sequence[str]
    ) -> None:
        self._definition, self._executable, self._heap, self._need = (
            definition,
            executable,
            executable.heap,
            need,
        )
        self.rules: Rules = definition.default_rules  # of the current run
        self.symmetry, self._prizes = Symmetry((), need, self._heap.classes.layouts), prizes
        self._projector = Projector(definition, self._heap.classes.layouts)
        self._rng, self._steps = Random(0), [0] * shared.MAX_COUNTDOWNS
        self._tables = 0  # how many transposition tables have been used
        self._watched: dict[int, tuple[object, int]] = {}  # by slot: a state, and the checks left

    def forget_entries(self) -> None:
        """Occasionally marks all branches as new again, so that entries of later tables are watched too."""
        heap, self._tables = self._heap, self._tables + bool(self._heap[shared.LAST_ENTRY])
        if heap[shared.LAST_ENTRY] and self._rng.randrange(self._tables) < _SAMPLE_DIVISOR:
            for mark in self._executable.unit.marks:
                heap[mark - heap.base] = 0
        heap[shared.LAST_STATE] = heap[shared.LAST_ENTRY] = 0
        self._watched.clear()
        self._heap.bytes[shared.WATCHED : shared.WATCHED + 8 * shared.MAX_WATCHED] = bytes(
            8 * shared.MAX_WATCHED
        )

    def forget_unchecked_branches(self) -> None:
        """Unmarks the branches of a step that bailed out, so that the next step through them is checked."""
        heap = self._heap
        for mark in self._executable.unit.marks if heap[shared.HAS_NEW_BRANCH] else ():
            if heap[mark - heap.base] > heap[shared.CHECKS_MADE]:
                heap[mark - heap.base] = 0
        heap[shared.HAS_NEW_BRANCH] = 0

    def turn_off(self, report: int) -> None:
        """Replaces `step` in an unchecked program."""
        self._heap[shared.HAS_NEW_BRANCH] = 0
        for number in range(shared.MAX_COUNTDOWNS):
            self._heap[shared.COUNTDOWNS + 8 * number] = at.MAX_INT

    def _count_down_again(self, number: int) -> None:
        if self._heap[countdown := shared.COUNTDOWNS + 8 * number] < 0:
            gap = self._rng.randint(0, 2 * min(self._steps[number] // _SAMPLE_DIVISOR, _MAX_GAP))
            self._heap[countdown], self._steps[number] = gap, self._steps[number] + gap + 1

    def step(self, report: int) -> None:
        heap, decoder = self._heap, Decoder(self._heap, accepts_any_order=True)
        number, arguments, result = heap.items(report)
        step = Call(number >> 1)
        given = cast(Sequence[object], Decoder(heap, accepts_any_order=True).read(arguments))
        if not _passes(
            Comparison(decoder).agrees, decoder.read(result), lambda: self._in_python(step, *given)
        ):
            name = str(given[1]) if step in _ADOPTED else _FUNCTIONS.get(step, step.name.lower())
            raise Mismatch(f"`{name}`", self._definition.place(name))
        if (
            heap[shared.HAS_NEW_BRANCH]
            and step in _OF_A_NEW_STATE
            and heap.items(arguments) == [heap[shared.LAST_STATE]]
        ):
            # For example the first won game.
            self._watch(heap[shared.LAST_ENTRY], given[0], _CHECKS_AT_A_BRANCH)
        heap[shared.CHECKS_MADE], heap[shared.HAS_NEW_BRANCH] = heap[shared.CHECKS_MADE] + 1, 0
        self._count_down_again(step)

    def _position(self, state: object) -> Position:
        position = Position(self._definition, self.rules, (), watched=False)
        position.state = state
        return position

    def _in_python(self, step: Call, state: object, *more: Any) -> object:
        position, plain = self._position(state), FileTree(self._definition, self.rules)
        match step:
            case Call.START:
                return Position(self._definition, self.rules, cast(Order, state), watched=False).state
            case Call.WINNERS:
                return position.winners and tuple(map(int, position.winners))
            case Call.TO_SHUFFLE:
                return position.to_shuffle
            case Call.TO_ROLL:
                return tuple(NativeRoll(roll.value, roll.weight) for roll in position.rolls.values())
            case Call.MOVES:
                return int(plain.turn(position)), tuple(move.value for move in plain.moves(position))
            case Call.IS_SEALED:
                return position.is_sealed
            case Call.EXAMINE:
                laws.cards_are_conserved(position)
                return None
            case Call.PRIZES:
                return plain.queries.prizes(more[0], position, more[1])
            case Call.CHOOSE:
                return plain.queries.choose(more[0], position, plain.moves(position), self._rng_before())
            case Call.MEASURE:
                return position.ask(*more)
        return position.ask(step.name.lower(), *more)

    def _rng_before(self) -> Random:
        """Rebuilds Python's generator from the compiled one, a ring buffer that is regenerated in batches."""
        heap, rng = self._heap, Random()
        words = struct.unpack_from(f"{twister.WORDS}I", heap.bytes, shared.RANDOM_BEFORE + twister.STATE)
        taken, made = heap[shared.RANDOM_BEFORE + twister.NEXT], heap[shared.RANDOM_BEFORE + twister.MADE]
        rng.setstate((rng.VERSION, (*words[made:], *words[:made], twister.WORDS - (made - taken)), None))
        return rng

    def _watch(self, entry: int, state: object, checks: int) -> None:
        slot = watch_slot(entry >> 1)
        self._heap[shared.WATCHED + 8 * slot], self._watched[slot] = entry, (state, checks)

    def merge(self, report: int) -> None:
        heap, (entry, word) = self._heap, self._heap.items(report)
        state, slot = Decoder(heap, accepts_any_order=True).read(word), watch_slot(entry >> 1)
        if heap[shared.WATCHED + 8 * slot] != entry:
            self._watch(entry, state, _CHECKS)
            self._count_down_again(MERGES)
            return
        first, checks = self._watched.pop(slot)
        if not _passes(self._can_merge, first, lambda: state):
            raise Mismatch("whether two states are the same", self._definition.place("apply"))
        if checks > 1:
            self._watched[slot] = first, checks - 1
        else:
            heap[shared.WATCHED + 8 * slot] = 0

    def _can_merge(self, one: object, other: object) -> bool:
        if self.symmetry.groups and not are_alike(
            *(self._projector.key(s, self._need) for s in (one, other))
        ):
            return self._can_interchange(self._position(one), self._position(other))
        return are_same(one, other) or self._have_one_future(one, other)

    def _can_interchange(self, one: Position, other: Position) -> bool:
        """Raises BadInput if the file's declaration is to blame. The moves may have other names."""

        def key(position: Position) -> Hashable:
            return self.symmetry.key(position.state, self._projector)

        if not are_alike(key(one), key(other)):
            return False
        problem = ""
        if (one.winners, one.to_shuffle) != (other.winners, other.to_shuffle):
            problem = "the outcome or the cards to shuffle differ between these states"
        first, second = ({move: key(at.after(move)) for move in at.options} for at in (one, other))
        for which, ours, theirs in (("first", first, second), ("second", second, first)):
            for move, found in ours.items():
                if found not in theirs.values() and not any(
                    are_alike(found, each) for each in theirs.values()
                ):
                    problem = (
                        problem or f"'{move.text}' in the {which} of these states has no match in the other"
                    )
        if problem:
            names = [name for group in self.symmetry.groups for name in group]
            states = (", ".join(f"{n}: {show(getattr(at.state, n))}" for n in names) for at in (one, other))
            place = self._definition.place(INTERCHANGEABLE)
            raise BadInput(
                f"{place}: these piles are not interchangeable: {problem}: {'; and '.join(states)}"
            )
        return True

    def _have_one_future(self, one: object, other: object) -> bool:
        ours, theirs = self._future(self._position(one)), self._future(self._position(other))
        return len(ours) == len(theirs) and all(map(are_alike, ours, theirs))

    def _future(self, position: Position) -> list[Hashable]:
        """The position's outcome, moves or rolls, laws and prizes, and the key of each successor."""
        moves, steps = position.options, position.steps
        now = position.winners, position.to_shuffle, position.turn, tuple(move.value for move in moves)
        verdicts = [position.ask(name) for name in self._definition.laws.values()]
        queries, seats = FileTree(self._definition, self.rules).queries, range(self.rules.players)
        prizes = [queries.prizes(name, position, seat) for name in self._prizes for seat in seats]
        return [
            key_of((now, verdicts, prizes, position.is_sealed)),
            *(self._projector.key(position.after(step).state, self._need) for step in steps),
        ]


def _passes(agree: Callable[[object, object], bool], ours: object, theirs: Callable[[], object]) -> bool:
    try:
        return agree(ours, theirs())
    except RecursionError:
        raise UnsupportedCode(Reason.DEPTH) from None
    except GameFault as fault:
        if fault.is_undecided:
            raise UnsupportedCode("a call that Python cannot repeat within its limits") from None
        return False  # Python found a fault that compiled code missed
