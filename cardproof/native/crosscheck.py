"""Python doing some of the compiled work again: steps through the game's functions, and merges of states."""

import struct
from collections.abc import Callable, Hashable, Sequence
from random import Random
from typing import Any, cast

from cardproof.core.node import Order, Shuffle
from cardproof.loaders.file import laws
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import SEALED, Definition
from cardproof.loaders.file.identity import are_alike, key_of
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.tree import FileTree
from cardproof.loaders.file.variants import Rules
from cardproof.native import layout as at
from cardproof.native.decoding import Comparison, Decoder
from cardproof.native.machine import Machine
from cardproof.native.projecting import Projector
from cardproof.native.relevance import Need
from cardproof.native.runtime import chance
from cardproof.native.runtime.sampling import MERGES
from cardproof.native.setbacks import Mismatch, Reason, Setback
from cardproof.native.tree import Call

# After N steps of one kind, the next sample is about N / _THINNING later. So a tiny run is checked whole.
_THINNING, _WIDEST_GAP = 16, 500_000
_LOOKS, _LOOKS_AT_A_BRANCH = 3, 20  # at later states that get a watched entry
_FUNCTIONS = {Call.EXAMINE: "ZONES", Call.IS_SEALED: SEALED}  # where that is not the step's own name
_OF_A_NEW_STATE = (Call.WINNERS, Call.MOVES)
_ADOPTED = (Call.MEASURE, Call.PRIZES, Call.CHOOSE)  # which are given the name of their function


class CrossCheck:
    """Each check raises a Mismatch. `need` is what of a state the machine's table goes by."""

    def __init__(self, definition: Definition, machine: Machine, need: Need) -> None:
        self._definition, self._machine, self._heap, self._need = definition, machine, machine.heap, need
        self.rules: Rules = definition.default_rules  # of the present run
        self._projector = Projector(definition, self._heap.classes.layouts)
        self._rng, self._steps = Random(0), [0] * at.MOST_COUNTDOWNS
        self._tables = 0  # that have been used
        self._watched: dict[int, tuple[object, int]] = {}  # by its place, a state and the looks left

    def forget_entries(self) -> None:
        """Now and then the branches count as new again, so that entries of a later table are watched too."""
        heap, self._tables = self._heap, self._tables + bool(self._heap[at.LAST_ENTRY])
        if heap[at.LAST_ENTRY] and self._rng.randrange(self._tables) < _THINNING:
            for mark in self._machine.unit.marks:
                heap[mark - heap.base] = 0
        heap[at.LAST_STATE] = heap[at.LAST_ENTRY] = 0
        self._watched.clear()
        self._heap.bytes[at.WATCHED : at.WATCHED + 8 * at.MOST_WATCHED] = bytes(8 * at.MOST_WATCHED)

    def forget_unchecked_branches(self) -> None:
        """Those of a step that was given up, so that the next step through them is checked."""
        heap = self._heap
        for mark in self._machine.unit.marks if heap[at.HAS_NEW_BRANCH] else ():
            if heap[mark - heap.base] > heap[at.CHECKS_MADE]:
                heap[mark - heap.base] = 0
        heap[at.HAS_NEW_BRANCH] = 0

    def _count_down_again(self, number: int) -> None:
        if self._heap[countdown := at.COUNTDOWNS + 8 * number] < 0:
            gap = self._rng.randint(0, 2 * min(self._steps[number] // _THINNING, _WIDEST_GAP))
            self._heap[countdown], self._steps[number] = gap, self._steps[number] + gap + 1

    def step(self, report: int) -> None:
        heap, decoder = self._heap, Decoder(self._heap, takes_any_order=True)
        number, arguments, result = heap.items(report)
        step = Call(number >> 1)
        given = cast(Sequence[object], Decoder(heap, takes_any_order=True).read(arguments))
        if not _passes(
            Comparison(decoder).agrees, decoder.read(result), lambda: self._in_python(step, *given)
        ):
            name = str(given[1]) if step in _ADOPTED else _FUNCTIONS.get(step, step.name.lower())
            raise Mismatch(f"`{name}`", self._definition.place(name.partition("[")[0]))
        if (
            heap[at.HAS_NEW_BRANCH]
            and step in _OF_A_NEW_STATE
            and heap.items(arguments) == [heap[at.LAST_STATE]]
        ):
            self._watch(heap[at.LAST_ENTRY], given[0], _LOOKS_AT_A_BRANCH)  # such as the first won game
        heap[at.CHECKS_MADE], heap[at.HAS_NEW_BRANCH] = heap[at.CHECKS_MADE] + 1, 0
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
                return position.ask(more[0])
        return position.ask(step.name.lower(), *more)

    def _rng_before(self) -> Random:
        """The compiled twister is a ring, of which only a part is made anew at a time."""
        heap, rng = self._heap, Random()
        words = struct.unpack_from(f"{chance.WORDS}I", heap.bytes, at.RANDOM_BEFORE + chance.STATE)
        taken, made = heap[at.RANDOM_BEFORE + chance.NEXT], heap[at.RANDOM_BEFORE + chance.MADE]
        rng.setstate((rng.VERSION, (*words[made:], *words[:made], chance.WORDS - (made - taken)), None))
        return rng

    def _watch(self, entry: int, state: object, looks: int) -> None:
        self._heap[at.WATCHED + 8 * _place_of(entry)], self._watched[_place_of(entry)] = entry, (state, looks)

    def merge(self, report: int) -> None:
        heap, (entry, word) = self._heap, self._heap.items(report)
        state, place = Decoder(heap, takes_any_order=True).read(word), _place_of(entry)
        if heap[at.WATCHED + 8 * place] != entry:
            self._watch(entry, state, _LOOKS)
            self._count_down_again(MERGES)
            return
        first, looks = self._watched.pop(place)
        if first != state and not _passes(self._have_one_future, first, lambda: state):
            raise Mismatch("whether two states are the same", self._definition.place("apply"))
        if looks > 1:
            self._watched[place] = first, looks - 1
        else:
            heap[at.WATCHED + 8 * place] = 0

    def _have_one_future(self, one: object, other: object) -> bool:
        ours, theirs = self._future(self._position(one)), self._future(self._position(other))
        return len(ours) == len(theirs) and all(map(are_alike, ours, theirs))

    def _future(self, position: Position) -> list[Hashable]:
        """Its outcome and its moves, and the key of each state that follows."""
        moves = list(position.moves.values())
        steps = [Shuffle(position.to_shuffle)] if position.to_shuffle else moves
        now = position.winners, position.to_shuffle, position.turn, tuple(move.value for move in moves)
        return [key_of(now), *(self._projector.key(position.after(step).state, self._need) for step in steps)]


def _place_of(entry: int) -> int:
    return (entry >> 4) % at.MOST_WATCHED


def _passes(agree: Callable[[object, object], bool], ours: object, theirs: Callable[[], object]) -> bool:
    try:
        return agree(ours, theirs())
    except RecursionError:
        raise Setback(Reason.DEPTH) from None
    except GameFault as fault:
        if fault.is_undecided:
            raise Setback("a call that Python cannot repeat within its limits") from None
        return False  # the compiled code met no fault
