"""What the seats play for, and whether one's gain is the other's loss."""

from collections.abc import Callable, Collection, Mapping
from statistics import fmean
from typing import NamedTuple

from cardproof.core.scores import winning
from cardproof.search.equilibrium.extensive_form import GameEnd
from cardproof_spec.errors import BadInput

SCORE, LEAD, WINS = PAYOFFS = ("score", "lead", "wins")
_ROUNDING = 1e-9  # of the largest score


class Payoff(NamedTuple):
    name: str
    of: Callable[[GameEnd], float]  # seat 0's
    sign: int = 1  # -1 if seat 0 wants it low
    is_guessed: bool = False  # the scores do not always agree with the winners about the sign


def payoff_of(name: str | None, endings: Mapping[GameEnd, str]) -> Payoff:
    """By default the score, if there is one. Each ending comes with a line of play that has it."""
    has_scores = all(ending.scores for ending in endings)
    name = name or (SCORE if has_scores else WINS)
    if name == WINS:
        _require_rivals(endings)
        return Payoff(WINS, _result)
    if not has_scores:
        raise BadInput(f"the payoff `{name}` needs a function scores(state), with a number for each seat")
    if name == SCORE:
        _require_constant_sum(endings)
    return Payoff(name, _score if name == SCORE else _lead, *_direction(endings))


def _result(ending: GameEnd) -> float:
    return (0 in ending.winners) - (1 in ending.winners)


def _score(ending: GameEnd, seat: int = 0) -> float:
    assert ending.scores
    return ending.scores[seat]


def _lead(ending: GameEnd) -> float:
    return _score(ending) - _score(ending, 1)


def _require_rivals(endings: Mapping[GameEnd, str]) -> None:
    """Either a shared win or no winner may stand for a draw. Given both, the seats have a common aim."""
    lines = {ending.winners: line for ending, line in endings.items() if not _result(ending)}
    if len(lines) > 1:
        ways = (f"{winning(winners).lower()} in one game ({line})" for winners, line in lines.items())
        raise BadInput(f"the game is not zero-sum: {', and '.join(ways)}")


def _require_constant_sum(endings: Mapping[GameEnd, str]) -> None:
    sums = {ending: _score(ending) + _score(ending, 1) for ending in endings}
    low, high = min(sums, key=sums.__getitem__), max(sums, key=sums.__getitem__)
    if sums[high] - sums[low] > _ROUNDING * max(abs(_score(each, seat)) for each in sums for seat in (0, 1)):
        raise BadInput(
            f"the game is not zero-sum: the scores add up to {sums[low]:.12g} in one game ({endings[low]}), "
            f"and to {sums[high]:.12g} in another ({endings[high]}). If the seats are rivals, they can play "
            f"for the payoff `{LEAD}` or `{WINS}` instead"
        )


def _direction(endings: Collection[GameEnd]) -> tuple[int, bool]:
    """A file does not say whether its scores are points or penalties, but its winners show it."""
    won, lost = ([_lead(each) for each in endings if _result(each) == result] for result in (1, -1))
    if not (won or lost):
        return 1, True
    # If one seat never wins, the other's leads can only be compared with a tie.
    won, lost = won or [0.0], lost or [0.0]
    is_high, is_low = min(won) >= max(lost), max(won) <= min(lost)
    return (-1 if fmean(won) < fmean(lost) else 1), is_high == is_low
