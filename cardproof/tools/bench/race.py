"""Timing our engine on each workload, alone or beside someone else's."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import median
from time import perf_counter, process_time

from cardproof.core.game import Game
from cardproof.core.lister import Lister, NoAnswer, WrongMove
from cardproof.core.parts import M, R, S
from cardproof.tools.bench.timer import Timeless, clocked, duration, sampled
from cardproof.tools.bench.workloads import Speed, digest, workloads

OURS, THEIRS = "cardproof", "yours"
ROUNDS = "random rounds"
_COUNTED_ROUNDS = 2000


@dataclass(frozen=True)
class Measured:
    game: str
    work: str
    engine: str
    positions: int  # none for random rounds
    digest: str
    moves: float  # in a list, or in a round
    runs: list[float]  # the seconds for one list, or one round
    has_pipe: bool = False

    @property
    def median(self) -> float:
        return median(self.runs)

    @property
    def with_spread(self) -> str:
        return f"{duration(self.median)} ±{(max(self.runs) - min(self.runs)) / self.median / 2:.0%}"


@dataclass(frozen=True)
class Refusal:
    """Why an engine gets no time."""

    work: str
    position: str | None
    wrong: Sequence[WrongMove]


@dataclass
class Race:
    measured: list[Measured] = field(default_factory=list)
    left_out: dict[str, int] = field(default_factory=dict)  # positions that the other engine cannot be asked
    refusal: Refusal | None = None
    sentences: list[str] = field(default_factory=list)  # on all but the lists
    fields: dict[str, object] = field(default_factory=dict)  # for --json
    remark: str | None = None  # why compiled code fell back


Benchmark = Callable[[R, bool, Callable[[str], None]], Race]  # from the rules, whether to compile, and `tell`


def alone(game: Game[R, S, M], speed: Speed[R, S], rules: R, tell: Callable[[str], None]) -> Race:
    """By processor time, which a busy machine disturbs least."""
    race = Race()
    for work, states in workloads(game, speed, rules).items():
        tell(f"Timing {game.name}: {work}")
        listing = speed.bulk.lister(states)
        [runs] = sampled([clocked(listing, process_time)])
        race.measured.append(_of_lists(game, work, OURS, states, listing(1), runs))
    start = game.spec.start(game.deal(rules, 0), rules)
    playing = speed.bulk.player(start)
    [runs] = sampled([clocked(playing, process_time)])
    steps = playing(_COUNTED_ROUNDS) / _COUNTED_ROUNDS
    race.measured.append(rounds := Measured(game.name, ROUNDS, OURS, 0, digest(game, [start]), steps, runs))
    race.sentences.append(f"One of the {ROUNDS}, of {steps:.0f} {speed.step}s, takes {rounds.with_spread}.")
    if speed.headline and rules == game.rules():
        race.fields, sentence = speed.headline()
        race.sentences.append(sentence)
    return race


def beside(
    game: Game[R, S, M], speed: Speed[R, S], rules: R, lister: Lister[S], tell: Callable[[str], None]
) -> Race:
    """All of its lists are checked before any is timed. Both then go by the wall clock."""
    race, checked = Race(), dict[str, tuple[list[S], int]]()
    for work, states in workloads(game, speed, rules).items():
        tell(f"Checking its answers: {work}")
        if isinstance(found := _check(game, lister, work, states), Refusal):
            return Race(refusal=found)
        checked[work] = found
        if missing := len(states) - len(found[0]):
            race.left_out[work] = missing
    for work, (states, entries) in checked.items():
        tell(f"Timing both: {work}")
        try:
            race.measured += _time_both(game, speed, lister, work, states, entries) if states else []
        except NoAnswer as silence:
            return Race(refusal=Refusal(work, None, [silence.wrong]))
        except Timeless as fault:
            return Race(refusal=Refusal(work, None, [WrongMove("engine.malformed", str(fault))]))
    return race


def _check(
    game: Game[R, S, M], lister: Lister[S], work: str, states: Sequence[S]
) -> tuple[list[S], int] | Refusal:
    """The positions that it answers, and all the entries of its lists."""
    answered, entries = [], 0
    for state in states:
        try:
            checked = lister.check(state, game.spec.to_act(state) or 0)
        except NoAnswer as silence:
            return Refusal(work, game.spec.write_state(state), [silence.wrong])
        if checked and checked.wrong:
            return Refusal(work, game.spec.write_state(state), checked.wrong)
        if checked:
            answered.append(state)
            entries += checked.entries
    return answered, entries


def _time_both(
    game: Game[R, S, M], speed: Speed[R, S], lister: Lister[S], work: str, states: Sequence[S], entries: int
) -> list[Measured]:
    listing, their_listing = speed.bulk.lister(states), lister.timer(states)

    def theirs(repeat: int) -> float:
        seconds, moves = their_listing(repeat)
        if moves != entries:
            raise Timeless(f"it counts {moves:,} moves when timed, and had {entries:,} when checked")
        return seconds

    our_runs, their_runs = sampled([clocked(listing, perf_counter), theirs])
    return [
        _of_lists(game, work, OURS, states, listing(1), our_runs),
        _of_lists(game, work, THEIRS, states, entries, their_runs, not lister.times_itself),
    ]


def _of_lists(
    game: Game[R, S, M],
    work: str,
    engine: str,
    states: Sequence[S],
    moves: int,
    passes: list[float],
    has_pipe: bool = False,
) -> Measured:
    size = len(states)
    runs = [seconds / size for seconds in passes]
    return Measured(game.name, work, engine, size, digest(game, states), moves / size, runs, has_pipe)
