"""What `cardproof bench` prints."""

from collections.abc import Sequence

from cardproof.base.figures import Table
from cardproof.base.text import count
from cardproof.cli.output import say, say_table, say_wrapped
from cardproof.entry import SomeEntry
from cardproof.tools.bench import saved_times, timer
from cardproof.tools.bench.race import OURS, ROUNDS, THEIRS, Measured, Race


def _duration(seconds: float) -> str:
    unit, size = next(
        (pair for pair in (("s", 1), ("ms", 1e-3), ("us", 1e-6)) if seconds >= pair[1]), ("ns", 1e-9)
    )
    return f"{seconds / size:.{max(0, 3 - len(str(int(seconds / size))))}f} {unit}"


def _spread(measured: Measured) -> str:
    return (
        f"{_duration(measured.median)} ±{(max(measured.runs) - min(measured.runs)) / measured.median / 2:.0%}"
    )


def say_race(entry: SomeEntry, race: Race, has_rival: bool) -> None:
    assert entry.speed
    say(f"{entry.game.name}, on one thread: the median of {timer.REPEATS} runs, and half of their range.")
    if has_rival:
        rows = [
            (
                ours.work,
                f"{ours.positions:,}",
                f"{ours.moves:,.1f}",
                _spread(ours),
                f"{theirs.moves:,.1f}",
                _spread(theirs),
                f"{(ratio := theirs.median / ours.median):,.{2 if ratio < 100 else 0}f}",
            )
            for ours, theirs in zip(race.measured[::2], race.measured[1::2], strict=True)
        ]
        say_table(Table(("a list in", "positions", "moves", OURS, "moves", THEIRS, "yours / ours"), rows))
    else:
        *lists, rounds = race.measured
        rows_alone = [
            (each.work, f"{each.positions:,}", f"{each.moves:,.1f}", _spread(each)) for each in lists
        ]
        say_table(Table(("a list in", "positions", "moves", "time"), rows_alone))
        say(f"One of the {ROUNDS}, of {rounds.moves:.0f} {entry.speed().step}s, takes {_spread(rounds)}.")
    for work, positions in race.left_out.items():
        say_wrapped(
            f"Left out of the {work}: {count(positions, 'position')} that the engine cannot be asked."
        )
    if any(each.has_pipe for each in race.measured):
        say_wrapped("Your times include the pipe and the JSON. To leave those out, answer `time_moves`.")
    say()


def say_changes(
    changes: Sequence[saved_times.Change], failed: Sequence[saved_times.Change], is_from_here: bool
) -> None:
    def row(change: saved_times.Change) -> tuple[str, ...]:
        work, now = f"{change.now.game}: {change.now.work}", _duration(change.now.median)
        if change.before is None:
            return work, "-", now, "not compared: that run did not have these positions"
        remark = " FAILS" if change in failed else "" if change.is_clear else ", within the spread"
        return work, _duration(change.before), now, f"{change.percent:+.0f}%{remark}"

    say_table(Table(("", "before", "now", "time"), list(map(row, changes))))
    if not is_from_here:
        say("The saved times are from another machine.")
