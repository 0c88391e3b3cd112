"""Converting a logged round into the spec's moves.

A log omits some facts: what the Phoenix stood for, whether a bomb came before or after a take, and for a
while who got the Dragon. Every legal interpretation is followed, and the round is valid if one of them
reaches the logged score.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import combinations
from typing import NamedTuple

from cardproof.games.tichu.brettspielwelt.games import RoundLines
from cardproof.games.tichu.brettspielwelt.lines import Event, What
from cardproof.games.tichu.brettspielwelt.rounds import (
    HAND_LINES,
    Breach,
    check_opening,
    deal_of,
    in_order,
    split_hands,
)
from cardproof_spec import tichu as spec
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu import Rule, Rules
from cardproof_spec.tichu.cards import DRAGON
from cardproof_spec.tichu.combinations import readings
from cardproof_spec.tichu.scoring import is_double_win
from cardproof_spec.tichu.state import (
    SEATS,
    Exchange,
    Grand,
    Move,
    Pass,
    Phase,
    Play,
    State,
    Take,
    Tichu,
    team,
)
from cardproof_spec.tichu.trick import dragon_on_top

_OPEN_ENDED = (What.UNREADABLE, What.EIGHT, What.FOURTEEN, What.GIFTS, What.PLAY)  # more may have followed


class Gift(NamedTuple):
    """The gift of the Dragon's trick that is implied by the lead on this line."""

    line: int
    seat: int


@dataclass(frozen=True)
class Interpretation:
    """One way to understand the log so far."""

    state: State
    before: "Interpretation | None" = None
    line: int = 0
    move: Move | None = None
    late_bomb: int | None = None  # the line of a bomb that was moved ahead of a take
    unlogged: Gift | None = None

    def then(self, line: int, move: Move) -> "Interpretation":
        return Interpretation(spec.apply(self.state, move), self, line, move, self.late_bomb, self.unlogged)

    def moves(self) -> list[tuple[int, Move]]:
        found, reading = [], self
        while reading.before and reading.move:
            found.append((reading.line, reading.move))
            reading = reading.before
        return found[::-1]


@dataclass
class Resolved:
    start: State | None = None
    moves: list[tuple[int, Move]] = field(default_factory=list)  # each with its line
    breach: Breach | None = None
    cut_line: int | None = None  # a last line with no line ending, which may just be truncated
    checked_to: int | None = None  # the last line that was found right
    played_out: bool = False
    late_bomb: int | None = None


def resolve(logged: RoundLines) -> Resolved:
    resolved = _resolve(logged, Rules())
    if (
        resolved.breach
        and resolved.late_bomb
        and not _resolve(logged, Rules(bomb_on_empty_table=True)).breach
    ):
        message = "the round fits only if this bomb went on an empty table, out of turn"
        resolved.breach = Breach(resolved.late_bomb, Rule.BOMB_ANY_TIME, message)
    return resolved


def _resolve(logged: RoundLines, rules: Rules) -> Resolved:
    if logged.headless:
        return Resolved()
    resolved = _follow(logged.first_line, logged.events, rules)
    if not resolved.breach:
        return resolved
    last = logged.events[-1]
    is_open = last.may_be_cut and last.what in _OPEN_ENDED and resolved.breach.line == last.line
    if is_open or resolved.cut_line:
        resolved = _follow(logged.first_line, logged.events[:-1], rules)
        resolved.cut_line = last.line
    return resolved


def _follow(first_line: int, events: Sequence[Event], rules: Rules) -> Resolved:
    resolved = Resolved()
    try:
        check_opening(events)
        hands, others = split_hands(events)
        if len(hands) < HAND_LINES:
            events = hands  # calls cannot be judged without a deal
        else:
            resolved = _play(spec.start(deal_of(hands), rules), first_line, others)
    except Breach as breach:
        resolved.breach = breach
    lines = (event.line for event in events if not resolved.breach or event.line < resolved.breach.line)
    resolved.checked_to = max(lines, default=None)
    return resolved


def _play(start: State, first_line: int, events: Sequence[Event]) -> Resolved:
    resolved, reading = Resolved(start), Interpretation(start)
    callers, steps = in_order(events)
    for seat in SEATS:
        reading = reading.then(callers.get(seat, first_line), Grand(seat, called=seat in callers))
    frontier = [reading]
    for event in steps:
        try:
            frontier = _advance(frontier, event)
        except _Stuck as stuck:
            frontier, resolved.breach = [stuck.reading], stuck.breach
            resolved.cut_line = event.line if _is_cut_result(event, stuck.reading.state) else None
            break
    resolved.moves, resolved.late_bomb = frontier[0].moves(), frontier[0].late_bomb
    resolved.played_out = frontier[0].state.phase in (Phase.SCORED, Phase.OVER)
    return resolved


class _Stuck(Exception):
    def __init__(self, reading: Interpretation, breach: Breach) -> None:
        self.reading, self.breach = reading, breach


def _advance(frontier: Sequence[Interpretation], event: Event) -> list[Interpretation]:
    reached: dict[tuple[State, Gift | None], Interpretation] = {}
    stuck: list[_Stuck] = []
    for reading in frontier:
        try:
            meanings = list(_meanings(reading, event))
        except Breach as breach:
            stuck.append(_Stuck(reading, breach))
            continue
        for base, move in meanings:
            try:
                after = base.then(event.line, move) if move else base
                reached.setdefault((after.state, after.unlogged), after)
            except IllegalMove as refusal:
                line = event.numbers[1] if refusal.rule is Rule.WISH_MAKE else event.line
                stuck.append(_Stuck(base, Breach(line, refusal.rule, refusal.reason, move)))
    if not reached:
        raise stuck[0]
    return list(reached.values())


def _meanings(reading: Interpretation, event: Event) -> Iterator[tuple[Interpretation, Move | None]]:
    """The moves that an event may mean, most literal first, each with the interpretation it extends."""
    state, seat = reading.state, event.seat
    ended = state.phase in (Phase.SCORED, Phase.OVER)
    match event.what:
        case What.PLAY:
            yield from _plays(reading, event)
        case What.PASS if ended or state.phase is Phase.LAST_GIFT:
            yield reading, None
        case What.PASS if seat == state.turn == state.played_by:
            _require_gift_logged(reading)
            yield reading, None if dragon_on_top(state) else Take(seat)  # a line of its own gives the trick
        case What.PASS:
            yield reading, Pass(seat)
        case What.DRAGON if reading.unlogged:
            if seat != reading.unlogged.seat:
                raise Breach(event.line, Rule.DRAGON_GIFT, "the Dragon's trick must go to an opponent")
            yield replace(reading, unlogged=None), None
        case What.DRAGON if (
            is_double_win(state) and isinstance(reading.move, Play) and DRAGON in reading.move.cards
        ):
            yield reading, None
        case What.DRAGON:
            yield reading, Take(state.turn if state.played_by is None else state.played_by, seat)
        case What.GIFTS:
            for cards in combinations(event.cards, 3):  # more than three if a name looks like a gift
                yield reading, Exchange(seat, cards)
        case What.TICHU:
            yield reading, Tichu(seat)
        case What.GRAND:
            yield reading, Grand(seat, called=True)
        case What.WISH:
            raise Breach(event.line, Rule.WISH_MAKE, "this wish follows no play")
        case What.RESULT:
            _require_gift_logged(reading)
            _check_result(state, event)
            yield reading, None
        case _:
            raise Breach(event.line, None, event.trouble)


def _plays(reading: Interpretation, event: Event) -> Iterator[tuple[Interpretation, Move]]:
    state, cards = reading.state, tuple(sorted(event.cards))
    is_bomb = any(play.is_bomb for play in readings(cards, state.rules))
    bases = [reading]
    if state.phase is Phase.PLAY and not state.hands[state.turn] and not dragon_on_top(state):
        if reading.unlogged and not is_bomb:
            _require_gift_logged(reading)
        bases.insert(0, reading.then(event.line, Take(state.turn)))  # not logged for an empty hand
    if state.phase is Phase.PLAY and state.turn == state.played_by and dragon_on_top(state):
        given = [
            replace(reading.then(event.line, Take(state.turn, seat)), unlogged=Gift(event.line, seat))
            for seat in SEATS
            if team(seat) != team(state.turn)
        ]
        bases = bases + given if is_bomb else given
    late = isinstance(reading.move, Take) and is_bomb and event.seat != state.turn
    if late and reading.before and not state.rules.bomb_on_empty_table:
        bases.append(replace(reading.before, late_bomb=event.line))
    wish = event.numbers[0] if event.numbers else None
    for base in bases:
        plays = readings(cards, state.rules, base.state.table)
        for play in reversed(plays):
            yield base, Play(event.seat, cards, play.kind, play.phoenix, wish)
        if not plays:
            yield base, Play(event.seat, cards, wish=wish)


def _require_gift_logged(reading: Interpretation) -> None:
    """The site may log the gift after the next lead, but before that trick is over."""
    if reading.unlogged:
        message = "this lead follows the Dragon's trick, and no 'Drache an' says who got that"
        raise Breach(reading.unlogged.line, Rule.DRAGON_GIFT, message)


def _check_result(state: State, result: Event) -> None:
    if state.phase is Phase.LAST_GIFT:
        raise Breach(result.line, Rule.DRAGON_GIFT, "the Dragon's last trick was never given")
    if state.phase not in (Phase.SCORED, Phase.OVER):
        raise Breach(result.line, Rule.ROUND_END, "the round is scored before it has ended")
    if state.scores != result.numbers:
        off = [logged - due for logged, due in zip(result.numbers, state.scores, strict=True)]
        rule = Rule.DOUBLE_WIN if is_double_win(state) else Rule.SCORE_CARDS
        if sum(off) and not any(points % 100 for points in off):
            rule = Rule.SCORE_CALLS
        message = "the log scores {} to {}, but the rules give {} to {}".format(
            *result.numbers, *state.scores
        )
        raise Breach(result.line, rule, message)


def _is_cut_result(event: Event, state: State) -> bool:
    logged, due = (" ".join(map(str, scores)) for scores in (event.numbers, state.scores))
    return event.what is What.RESULT and event.may_be_cut and due != logged and due.startswith(logged)
