"""Playing a game on the spec while comparing it with an engine, checking the laws, or both."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Generic

from cardproof.base.values import fields_of
from cardproof.core import laws
from cardproof.core.engine import Engine, LoadEngine
from cardproof.core.game import Game
from cardproof.core.parts import LISTING, M, R, S
from cardproof.core.violations import Fault, History, Violation
from cardproof_spec.errors import Ambiguous, IllegalMove

Refusal = IllegalMove | Ambiguous


@dataclass
class Hits:
    """How many positions were checked, and how often each rule was exercised."""

    positions: int = 0
    rules: Counter[str] = field(default_factory=Counter)

    def note(self, rules: Iterable[str]) -> None:
        self.rules.update(rules)

    def __add__(self, other: "Hits") -> "Hits":
        return Hits(self.positions + other.positions, self.rules + other.rules)


@dataclass(frozen=True)
class Subject(Generic[R, S, M]):
    """The game to check, with its engine and the choice of laws."""

    game: Game[R, S, M]
    engine: LoadEngine[S, M] | None
    step_laws: bool = True
    position_laws: bool = True  # these cost several milliseconds a position


class Lockstep(Generic[R, S, M]):
    """Each method raises a Violation if a check fails."""

    def __init__(
        self,
        subject: Subject[R, S, M],
        start: S,
        hits: Hits | None = None,
        on_failure: Callable[[Violation[S, M]], None] = lambda failure: None,
    ) -> None:
        self.subject = subject
        self.spec = subject.game.spec
        self.coverage = subject.game.coverage
        self.hits, self.on_failure = hits, on_failure
        self.start = self.state = start
        self.moves: list[M] = []
        self._since_shuffle = 0
        self._legal: dict[int, list[M]] | None = None
        with self.on_record():
            self.engine = subject.engine(start) if subject.engine else None
            if self.engine and self.engine.state() != start:
                raise Fault("start", None, "the engine changed the position while loading it")
        if hits:
            hits.positions += 1
            hits.note(self.coverage.rules_shown(start))

    @property
    def legal(self) -> dict[int, list[M]]:
        """Each seat's moves, by the spec."""
        if self._legal is None:
            spec, state = self.spec, self.state
            with self.on_record():
                self._legal = {seat: spec.legal_moves(state, seat) for seat in spec.seats(state)}
        return self._legal

    @property
    def every_move(self) -> list[M]:
        return [move for moves in self.legal.values() for move in moves]

    @property
    def moves_out_of_turn(self) -> list[M]:
        on_turn = self.spec.to_act(self.state)
        return [move for seat, moves in self.legal.items() if seat != on_turn for move in moves]

    def compare_moves(self) -> None:
        legal = self.legal
        if self.engine:
            with self.on_record():
                for seat, moves in legal.items():
                    self._compare_lists(self.engine, seat, moves)
                if self.engine.to_act() != self.spec.to_act(self.state):
                    raise Fault("to-act", None, f"the engine waits for seat {self.engine.to_act()}")

    def check_laws(self) -> None:
        if self.subject.position_laws:
            legal = self.legal
            with self.on_record():
                self.subject.game.laws.position(self.state, legal)

    def inspect(self) -> None:
        """Check the position as it stands."""
        self.compare_moves()
        self.check_laws()

    def offer(self, move: M) -> S | Refusal:
        """Judge a move without making it. Returns the next state, or the refusal."""
        return self._judge(move, self.engine.copy() if self.engine else None)

    def make(self, move: M) -> Refusal | None:
        """Make a move, unless it is refused."""
        after = self._judge(move, self.engine)
        if isinstance(after, Refusal):
            return after
        self._since_shuffle = 0 if self.spec.to_shuffle(self.state) else self._since_shuffle + 1
        self.state, self._legal = after, None
        self.moves.append(move)
        if self.hits:
            self.hits.positions += 1
        with self.on_record():
            laws.rounds_end(self.spec, self._since_shuffle)
        return None

    def make_legal(self, move: M, source: str) -> None:
        """Make a move that `source` claims is legal."""
        if refusal := self.make(move):
            with self.on_record(move):
                text = f"{source} has '{self.spec.write_move(move)}', but {_say('the spec', refusal)}"
                raise Fault("listing", getattr(refusal, "rule", None), text)

    def _judge(self, move: M, engine: Engine[S, M] | None) -> S | Refusal:
        with self.on_record(move):
            after = self._spec_verdict(move)
            if engine:
                self._compare_verdicts(engine, move, after)
            if self.subject.step_laws and not isinstance(after, Refusal):
                self.subject.game.laws.step(self.state, move, after)
        if self.hits and isinstance(after, IllegalMove):
            self.hits.note([after.rule])
        elif self.hits and not isinstance(after, Refusal):
            self.hits.note(self.coverage.rules_at_work(self.state, move, after).keys())
        return after

    def _spec_verdict(self, move: M) -> S | Refusal:
        try:
            return self.spec.apply(self.state, move)
        except (IllegalMove, Ambiguous) as refusal:
            return refusal

    def _compare_verdicts(self, engine: Engine[S, M], move: M, after: S | Refusal) -> None:
        refusal = _push(engine, move)
        expected = after if isinstance(after, Refusal) else None
        if _gist(refusal) != _gist(expected):
            rule = getattr(expected, "rule", None) or getattr(refusal, "rule", None)
            rule = rule or self._blame_readings(move, expected, refusal)
            verdicts = f"{_say('the engine', refusal)}, but {_say('the spec', expected)}"
            raise Fault("verdict", rule, f"on '{self.spec.write_move(move)}' {verdicts}")
        found = engine.state()
        if expected and found != self.state:
            raise Fault(
                "refusal", None, f"the engine refused '{self.spec.write_move(move)}' but changed its state"
            )
        if not isinstance(after, Refusal) and found != after:
            wrong = {name for name, value in fields_of(after).items() if value != getattr(found, name)}
            engines, specs = (self.spec.write_state(state).splitlines() for state in (found, after))
            if engines == specs:  # a user's position is written as the moves that lead to it
                engines, specs = (self.subject.game.rulings.draw(s, ()).splitlines() for s in (found, after))
            text = (
                f"after '{self.spec.write_move(move)}' the engine has {_lines_missing_from(specs, engines)}, "
                f"but the spec has {_lines_missing_from(engines, specs)}"
            )
            raise Fault("step", self._blame(move, after, wrong), text)

    def _compare_lists(self, engine: Engine[S, M], seat: int, expected: Sequence[M]) -> None:
        try:
            listed = engine.legal_moves(seat)
        except IllegalMove as refusal:
            raise Fault(
                "move-list", refusal.rule, f"the engine contradicts itself: {refusal.reason}"
            ) from None
        if len(listed) == len(expected) and set(listed) == set(expected):
            return
        extra, missing = Counter(listed) - Counter(expected), Counter(expected) - Counter(listed)
        move = min(extra or missing, key=lambda move: (len(text := self.spec.write_move(move)), text))
        after, text = self._spec_verdict(move), self.spec.write_move(move)
        if isinstance(after, Refusal):
            rule = getattr(after, "rule", None)
            raise Fault("move-list", rule, f"the engine lists '{text}', but {_say('the spec', after)}")
        rule = getattr(_push(engine.copy(), move), "rule", None) or self._blame(move, after, {LISTING})
        raise Fault("move-list", rule, f"the engine {'repeats' if extra else 'does not list'} '{text}'")

    def _blame_readings(self, move: M, *verdicts: Refusal | None) -> str | None:
        """The rule to blame when only one side accepts an interpretation of some cards."""
        one, other = (set(getattr(verdict, "readings", ())) for verdict in verdicts)
        reading = self.spec.read_move(min(one ^ other), self.state, self.spec.seat_of(move))
        after = self._spec_verdict(reading)
        return (
            getattr(after, "rule", None)
            if isinstance(after, Refusal)
            else self._blame(reading, after, {LISTING})
        )

    def _blame(self, move: M, after: S, wrong_fields: set[str]) -> str | None:
        at_work = self.coverage.rules_at_work(self.state, move, after)
        deciding = [rule for rule, decided in at_work.items() if wrong_fields.intersection(decided)]
        return next(iter(deciding or at_work), None)

    def on_record(self, offer: M | None = None) -> "_OnRecord[R, S, M]":
        return _OnRecord(self, offer)


@dataclass(slots=True)
class _OnRecord(Generic[R, S, M]):
    """Converts any error into a Violation. It is a class because `contextmanager` is slow."""

    lockstep: Lockstep[R, S, M]
    offer: M | None

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Exception):
            fault = (
                error
                if isinstance(error, Fault)
                else Fault("crash", None, f"{type(error).__name__}: {error}")
            )
            history = History(self.lockstep.start, tuple(self.lockstep.moves), self.offer)
            self.lockstep.on_failure(failure := Violation(fault, history))
            raise failure from error


def _push(engine: Engine[S, M], move: M) -> Refusal | None:
    try:
        engine.push(move)
    except (IllegalMove, Ambiguous) as refusal:
        return refusal
    return None


def _gist(refusal: Refusal | None) -> object:
    return refusal.readings if isinstance(refusal, Ambiguous) else refusal and refusal.rule


def _say(who: str, refusal: Refusal | None) -> str:
    if isinstance(refusal, Ambiguous):
        return f"{who} reads it as " + " or ".join(f"'{reading}'" for reading in refusal.readings)
    return f"{who} refuses it by {refusal.rule}" if refusal else f"{who} allows it"


def _lines_missing_from(these: Sequence[str], lines: Sequence[str]) -> str:
    return ", ".join(f"'{line}'" for line in lines if line not in these) or "no such thing"
