"""Random play under a house rule, held to the laws."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from random import Random

from cardproof.core import laws
from cardproof.core.faults import Fault
from cardproof.core.records import FORMAT, VERSION, Record, RecordedFault
from cardproof.loaders.house.calls import HouseFault
from cardproof.loaders.house.game import HouseGame
from cardproof.tools.conform.cases import hands_of
from cardproof_spec.cards import Card
from cardproof_spec.errors import Ambiguous, BadInput, IllegalMove
from cardproof_spec.text import quote, within

LONGEST_WALK = 200  # moves, in a game that need not end
_DEALT_EVERY = 4  # the other games start in the thick of play
_MOST_TRIED = 255  # parts of a hand, which is all of them up to eight cards
_MOST_APPLIED = 40  # of a seat's listed moves


@dataclass(frozen=True)
class Breach:
    """A fault, and a record that starts at the position in which it shows."""

    check: str
    place: str
    problem: str
    record: Record


@dataclass(frozen=True)
class Departure:
    position: str
    move: str


class Outdated(Exception):
    """The rules forbid a position or move of a record, as they well may once its fault is mended."""


@dataclass
class Inspector:
    """Plays games, and counts what it meets."""

    game: HouseGame
    positions: int = 0
    differing: int = 0
    cut_off: int = 0
    first_difference: Departure | None = None
    # The way to the fault, if there is one.
    _start: str = ""
    _moves: list[str] = field(default_factory=list)

    def play(self, rules: object, seed: int, number: int) -> Breach | None:
        """To the end of the round, or of a game without rounds."""
        try:
            self._play(rules, Random(f"{seed} {number}"), is_dealt=number % _DEALT_EVERY == 0)
        except Fault as fault:
            return self._breach(fault)
        return None

    def replay(self, record: Record) -> Breach | None:
        spec = self.game.spec
        if record.game != self.game.name:
            raise BadInput(f"it is a record of {quote(record.game)}, not of {self.game.name}")
        self._start, self._moves = "\n".join(record.position), []
        try:
            if (state := self.game.twins.read(self._start)) is None:
                with within("position"):
                    self.game.twins.usual.spec.read_state(self._start)
                raise Outdated("the house rule allows no such position now")
            since_shuffle = 0
            for number, text in enumerate(record.moves, start=1):
                self._examine(state)
                with within(f"move {number}"):
                    move = spec.read_move(text, state)
                since_shuffle = 0 if spec.to_shuffle(state) else since_shuffle + 1
                try:
                    state = self._make(state, move, since_shuffle)
                except (IllegalMove, Ambiguous) as refusal:
                    raise Outdated(f"move {number} is not legal now: {refusal}") from None
            self._examine(state)
        except Fault as fault:
            return self._breach(fault)
        return None

    def _play(self, rules: object, rng: Random, is_dealt: bool) -> None:
        game, spec = self.game, self.game.spec
        state, course = None, list[str]()
        while state is None:
            if is_dealt:
                first = spec.write_state(spec.start(game.deal(rules, rng.getrandbits(64)), rules))
            else:
                first = game.twins.late_text(rules, rng)
            self._start, self._moves = first, []
            state = game.twins.read(first)
        while True:
            self._start, self._moves = spec.write_state(state), []
            legal, is_different = self._examine(state)
            cards = spec.to_shuffle(state)
            if spec.outcome(state) or (cards and spec.LONGEST_ROUND):
                return
            if spec.LONGEST_ROUND is None and len(course) == LONGEST_WALK:
                self.cut_off += 1
                return
            if cards:
                move = spec.shuffled(rng.sample(cards, len(cards)))
            else:
                [move] = rng.choices(legal, [game.steering.weight(state, each) for each in legal])
                move = rng.choice(spec.variations(state, move))
            if spec.LONGEST_ROUND and len(course) == spec.LONGEST_ROUND:  # only the whole round shows this
                self._start, self._moves = first, list(course)
            course.append(spec.write_move(move))
            try:
                after = self._make(state, move, len(course))
            except (IllegalMove, Ambiguous) as refusal:
                self._moves.pop()
                raise _refused(course[-1], refusal) from None
            twin = None if is_different else game.twins.twin(state)
            if twin is not None and game.twins.differ_on(state, twin, move):
                self._note_difference(state, course[-1])
            state = after

    def _make(self, state: object, move: object, since_shuffle: int) -> object:
        self._moves.append(self.game.spec.write_move(move))
        after = self.game.spec.apply(state, move)
        self.game.laws.step(state, move, after)
        laws.rounds_end(self.game.spec, since_shuffle)
        return after

    def _examine(self, state: object) -> tuple[list[object], bool]:
        """Every seat's moves, and whether the usual rules have others."""
        spec, twins = self.game.spec, self.game.twins
        self.positions += 1
        legal = {seat: spec.legal_moves(state, seat) for seat in spec.seats(state)}
        self.game.laws.position(state, legal)
        twin = twins.twin(state)
        disputed = [] if twin is None else [m for seat in legal for m in twins.disputed(state, twin, seat)]
        self._lists_are_exact(state, legal, [spec.read_move(text, state) for text in disputed])
        if disputed:
            self._note_difference(state, disputed[0])
        return [move for moves in legal.values() for move in moves], bool(disputed)

    def _lists_are_exact(
        self, state: object, legal: Mapping[int, Sequence[object]], disputed: Sequence[object]
    ) -> None:
        spec, rng = self.game.spec, Random(self.game.spec.write_state(state))  # a replay tries the same
        for seat, moves in legal.items():
            tried = [move for move in disputed if spec.seat_of(move) == seat]
            tried += rng.sample(moves, min(len(moves), _MOST_APPLIED))
            for cards in _parts(sorted(hands_of(state)[seat]), rng):
                tried += self.game.housing.plays_of(state, seat, cards)
            listed = set(moves)
            for move in dict.fromkeys(tried):
                try:
                    after = spec.apply(state, move)
                except (IllegalMove, Ambiguous) as refusal:
                    if move in listed:
                        raise _refused(spec.write_move(move), refusal) from None
                    continue
                if move not in listed:
                    raise Fault("listing", None, f"'{spec.write_move(move)}' is accepted, but not listed")
                self.game.laws.step(state, move, after)

    def _note_difference(self, state: object, move: str) -> None:
        self.differing += 1
        self.first_difference = self.first_difference or Departure(self.game.spec.write_state(state), move)

    def _breach(self, fault: Fault) -> Breach:
        """A broken law is no one line's doing, so it is placed at the first rule."""
        place, problem = next(iter(self.game.functions.values())).place, fault.message
        if isinstance(fault, HouseFault):
            place, problem = fault.place, fault.problem
        failure = RecordedFault(fault.check, fault.rule, fault.message)
        lines = self._start.splitlines()
        record = Record(FORMAT, VERSION, self.game.name, lines, list(self._moves), failure=failure)
        return Breach(fault.check, place, problem, record)


def _refused(move: str, refusal: Exception) -> Fault:
    return Fault("listing", None, f"'{move}' is listed, but refused: {refusal}")


def _parts(hand: Sequence[Card], rng: Random) -> Iterator[tuple[Card, ...]]:
    """Of a large hand, those of eight neighbours, which are the likeliest to combine, and a few more."""
    size = _MOST_TRIED.bit_length()
    first = rng.randint(0, max(0, len(hand) - size))
    some = sorted([*hand[first : first + size - 1], *hand[first + size - 1 :][-1:]])  # wild cards sort last
    yield from (cards for length in range(1, size + 1) for cards in combinations(some, length))
    for length in range(2, len(hand) + 1) if len(hand) > size else ():
        yield tuple(sorted(rng.sample(hand, length)))
