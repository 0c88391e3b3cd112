"""What a replay found."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace

from cardproof.core.game import SomeGame
from cardproof.core.judge import Standing

MOST_LISTED = 100
MOST_KEPT = 12  # games of each sort, for a page to show


def _place(file: str, line: int | None, round: int | None) -> str:
    return file + (f":{line}: round {round}" if line else "")


@dataclass(frozen=True)
class Problem:
    file: str
    round: int | None
    line: int | None
    rule: str | None  # None where the text itself is at fault
    message: str

    @property
    def place(self) -> str:
        return _place(self.file, self.line, self.round)

    @property
    def reason(self) -> str:
        return ": ".join(filter(None, [self.rule, self.message]))

    def __str__(self) -> str:
        return ": ".join(filter(None, [self.place, self.reason]))


@dataclass(frozen=True)
class Note:
    """What a reader should know of a round, though nothing is wrong with it."""

    file: str
    round: int
    line: int  # the round's first
    message: str

    @property
    def place(self) -> str:
        return _place(self.file, self.line, self.round)


@dataclass(frozen=True)
class IncompleteRound(Note):
    checked_to: int | None  # the last line that was checked and found right


@dataclass(frozen=True)
class RefusedMove:
    """The move that a round or a record breaks on."""

    move: str
    cards: tuple[str, ...]


@dataclass(frozen=True)
class Played:
    """A round or a record, as far as it is legal. It is text, since a user's states may not pickle."""

    file: str
    round: int | None
    game: str
    start: str
    moves: tuple[str, ...]
    problem: Problem | None
    refused: RefusedMove | None


@dataclass(frozen=True)
class RecordOutcome:
    file: str
    moves: int
    standing: Standing

    def to_json(self) -> dict[str, object]:
        return {"file": self.file, "moves": self.moves, **self.standing.to_json()}


@dataclass
class ReplayReport:
    rounds: int = 0  # those with a result line
    agreed: int = 0
    engine_only: int = 0  # of those that agree: the rounds that the spec did not see
    incomplete: int = 0
    records: int = 0
    records_agreed: int = 0
    exported: int = 0  # decisions
    problem_count: int = 0
    problems: list[Problem] = field(default_factory=list)
    incomplete_rounds: list[IncompleteRound] = field(default_factory=list)
    note_count: int = 0
    notes: list[Note] = field(default_factory=list)
    skipped_count: int = 0
    skipped: list[str] = field(default_factory=list)  # files that are neither logs nor records
    outcomes: list[RecordOutcome] = field(default_factory=list)  # of the records that agree
    games: Counter[str] = field(default_factory=Counter)  # the number of records of each
    broken: list[Played] = field(default_factory=list, repr=False)
    sound: list[Played] = field(default_factory=list, repr=False)

    def to_json(self) -> dict[str, object]:
        fields = asdict(replace(self, games=Counter(), broken=[], sound=[]))
        fields["outcomes"] = [outcome.to_json() for outcome in self.outcomes]
        return {name: value for name, value in fields.items() if name not in ("games", "broken", "sound")}

    def keep(
        self,
        file: str,
        round: int | None,
        game: SomeGame,
        start: object,
        moves: Iterable[object],
        problem: Problem | None,
        refused: object | None,
    ) -> None:
        kept, spec = self.broken if problem else self.sound, game.spec
        if len(kept) < MOST_KEPT:
            texts = tuple(map(spec.write_move, moves))
            refusal = (
                None
                if refused is None
                else RefusedMove(spec.write_move(refused), tuple(map(str, spec.cards_of(refused))))
            )
            kept.append(Played(file, round, game.name, spec.write_state(start), texts, problem, refusal))

    def add_problem(self, problem: Problem) -> None:
        self.problem_count += 1
        if len(self.problems) < MOST_LISTED:
            self.problems.append(problem)

    def add_incomplete(self, incomplete: IncompleteRound) -> None:
        self.incomplete += 1
        if len(self.incomplete_rounds) < MOST_LISTED:
            self.incomplete_rounds.append(incomplete)

    def add_outcome(self, outcome: RecordOutcome) -> None:
        self.records_agreed += 1
        if len(self.outcomes) < MOST_LISTED:
            self.outcomes.append(outcome)

    def add_note(self, note: Note) -> None:
        self.note_count += 1
        if len(self.notes) < MOST_LISTED:
            self.notes.append(note)

    def merge(self, later: "ReplayReport") -> None:
        for name, value in vars(later).items():
            total = getattr(self, name) + value
            setattr(self, name, total[:MOST_LISTED] if isinstance(total, list) else total)
        del self.broken[MOST_KEPT:], self.sound[MOST_KEPT:]

    def skip(self, file: str) -> None:
        self.skipped_count += 1
        if len(self.skipped) < MOST_LISTED:
            self.skipped.append(file)
