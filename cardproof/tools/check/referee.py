"""Random play of a user's game under the laws."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from cardproof.loaders.file import examination, laws
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.position import Move, Position, Shuffle, Step
from cardproof.loaders.file.variants import Rules

_SIDE_MOVES = 3  # tried in each position, beside the one played
_MOODY_MOVES = 200  # after which play is uniform, so that a liking for passing cannot keep a game going


@dataclass(frozen=True)
class Hole:
    """A fault in `position`, or if there is a `step`, in making it from there."""

    fault: GameFault
    position: Position
    step: Step | None = None

    @property
    def steps(self) -> list[Step]:
        return self.position.history + ([self.step] if self.step else [])

    @property
    def kind(self) -> tuple[str, str]:
        return self.fault.check, self.fault.place

    @property
    def is_undecided(self) -> bool:
        return self.fault.check in laws.UNDECIDED


class Referee:
    """Plays games, and counts the positions that it examines."""

    def __init__(self, definition: Definition, rules: Rules) -> None:
        self.definition, self.rules = definition, rules
        self.positions = 0

    def begin(self, deal: Iterable[Card]) -> Position | Hole:
        return self._examined(Position(self.definition, self.rules, tuple(deal)))

    def advance(self, position: Position, step: Step) -> Position | Hole:
        try:
            following = position.after(step)
        except GameFault as fault:
            return Hole(fault, position, step)
        return self._examined(following)

    def _examined(self, position: Position) -> Position | Hole:
        self.positions += 1
        try:
            examination.examine(position)
        except GameFault as fault:
            return Hole(fault, position)
        return position

    def follow(self, deal: Sequence[Card], steps: Sequence[Step]) -> Position | Hole:
        """Make each of the steps that is legal when its time comes, by whichever seat is on turn."""
        at = self.begin(deal)
        for step in steps:
            if isinstance(at, Hole):
                break
            if at.to_shuffle:
                fits = isinstance(step, Shuffle) and tuple(sorted(step.cards)) == at.to_shuffle
                at = self.advance(at, step if fits else Shuffle(at.to_shuffle))
            elif not isinstance(step, Shuffle) and step.key in at.moves:
                at = self.advance(at, at.moves[step.key])
        return at

    def play(self, rng: Random, longest: int | None = None) -> Hole | None:
        """One game. In half of them each kind of move has its own weight, which reaches rarer states."""
        deck, is_moody = self.definition.deck(self.rules), rng.random() < 0.5
        moods: dict[str, float] = defaultdict(lambda: 30 ** rng.uniform(-1, 1))
        at = self.begin(rng.sample(deck, len(deck)))
        while isinstance(at, Position) and at.winners is None and not at.is_abandoned and at.depth != longest:
            if at.to_shuffle:
                at = self.advance(at, at.shuffle(rng))
                continue
            moves = list(at.moves.values())
            if hole := next(_side_faults(at, rng.sample(moves, min(_SIDE_MOVES, len(moves)))), None):
                return hole
            is_weighted = is_moody and at.depth < _MOODY_MOVES
            [move] = rng.choices(
                moves, [moods[m.key.partition(" ")[0]] for m in moves] if is_weighted else None
            )
            at = self.advance(at, move)
        return at if isinstance(at, Hole) else None


def _side_faults(position: Position, moves: list[Move]) -> Iterator[Hole]:
    for move in moves:
        try:
            laws.cards_are_conserved(position.after(move))
        except GameFault as fault:
            yield Hole(fault, position, move)


def random_games(referee: Referee, games: int, seed: int) -> Iterator[Hole | None]:
    """What each game shows. The first that passes a limit is the last, since each would take long."""
    for number in range(games):
        yield (hole := referee.play(Random(f"{seed} {number}")))
        if hole and hole.is_undecided:
            return
