"""What `cardproof bench` prints."""

from collections.abc import Sequence

from cardproof.base.figures import Table
from cardproof.base.text import count
from cardproof.cli.output import say, say_table, say_wrapped
from cardproof.tools.bench import saved_times, timer
from cardproof.tools.bench.race import OURS, THEIRS, Race


def say_race(game: str, race: Race, has_rival: bool) -> None:
    lists = [each for each in race.measured if each.positions]
    if lists:
        say(f"{game}, on one thread: the median of {timer.REPEATS} runs, and half of their range.")
    if has_rival:
        rows = [
            (
                ours.work,
                f"{ours.positions:,}",
                f"{ours.moves:,.1f}",
                ours.with_spread,
                f"{theirs.moves:,.1f}",
                theirs.with_spread,
                f"{(ratio := theirs.median / ours.median):,.{2 if ratio < 100 else 0}f}",
            )
            for ours, theirs in zip(race.measured[::2], race.measured[1::2], strict=True)
        ]
        say_table(Table(("a list in", "positions", "moves", OURS, "moves", THEIRS, "yours / ours"), rows))
    elif lists:
        rows_alone = [
            (each.work, f"{each.positions:,}", f"{each.moves:,.1f}", each.with_spread) for each in lists
        ]
        say_table(Table(("a list in", "positions", "moves", "time"), rows_alone))
    for sentence in race.sentences:
        say_wrapped(sentence)
    for work, positions in race.left_out.items():
        say_wrapped(
            f"Left out of the {work}: {count(positions, 'position')} that the engine does not support."
        )
    if any(each.has_pipe for each in race.measured):
        say_wrapped("Your times include the pipe and the JSON. To leave those out, answer `time_moves`.")
    if lists:
        say()


def say_changes(
    changes: Sequence[saved_times.Change], failed: Sequence[saved_times.Change], is_from_here: bool
) -> None:
    def row(change: saved_times.Change) -> tuple[str, ...]:
        work, now = f"{change.now.game}: {change.now.work}", timer.duration(change.now.median)
        if change.before is None:
            return work, "-", now, "not compared: that run did not have these positions"
        remark = " FAILS" if change in failed else "" if change.is_clear else ", within the spread"
        return work, timer.duration(change.before), now, f"{change.percent:+.0f}%{remark}"

    say_table(Table(("", "before", "now", "time"), list(map(row, changes))))
    if not is_from_here:
        say("The saved times are from another machine.")
