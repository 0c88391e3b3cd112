"""Rule coverage for Tichu, and its game-specific law."""

from collections.abc import Iterator

from cardproof.core.parts import LISTING
from cardproof_spec.tichu import Rule, zones
from cardproof_spec.tichu.cards import DECK, PHOENIX, points
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.reading import combination_of
from cardproof_spec.tichu.scoring import STAKES, call_scores, is_double_win
from cardproof_spec.tichu.state import Exchange, Grand, Move, Pass, Phase, Play, State, Take, Tichu
from cardproof_spec.tichu.wish import grants, must_grant

_Work = Iterator[tuple[Rule, str]]  # a rule, and the state fields that it decided


def rules_at_work(before: State, move: Move, after: State) -> dict[str, list[str]]:
    work = [*_ending(before, after)]
    match move:
        case Play():
            work += _playing(before, move, after)
        case Pass():
            work += [(Rule.TRICK_END, "turn")] if after.turn == after.played_by else []
            work += [(Rule.TURN_ORDER, f"turn {LISTING}")]
        case Take():
            work += [(Rule.DRAGON_GIFT, f"tricks {LISTING}")] if move.give_to is not None else []
            work += [(Rule.TRICK_END, "tricks table"), (Rule.TRICK_NEXT_LEAD, "turn")]
            work += [(Rule.WISH_STANDS, "wish")] if before.wish else []
        case Grand():
            work += [(Rule.CALL_GRAND, "calls")]
        case Tichu():
            work += [(Rule.CALL_TICHU, "calls")]
        case Exchange():
            work += [(Rule.EXCHANGE, "hands gifts")]
            work += [(Rule.LEAD_FIRST, "turn")] if after.phase is Phase.PLAY else []
    return {rule: fields.split() for rule, fields in work}


def _playing(before: State, move: Play, after: State) -> _Work:
    play = combination_of(move, before.rules, before.table)
    bound = must_grant(before, move.seat)
    if move.wish:
        yield Rule.WISH_MAKE, "wish"
    if bound and grants(play, before.wish):
        yield Rule.WISH_MUST_GRANT, ""
    elif before.wish and play.is_bomb and (bound or move.seat != before.turn):
        yield Rule.WISH_BOMB, LISTING
    if play.kind is Kind.DOG:
        yield Rule.DOG_LEAD, "turn table"
    if play.is_bomb and move.seat != before.turn:
        yield Rule.BOMB_ANY_TIME, f"turn {LISTING}"
    if PHOENIX in play.cards:
        yield (Rule.PHOENIX_SINGLE if play.length == 1 else Rule.PHOENIX_WILD), f"table {LISTING}"
    if before.table:
        yield (Rule.BEAT_BOMB if play.is_bomb else Rule.BEAT_SAME_SHAPE), ""
    yield Rule(play.kind), f"table {LISTING}"
    if before.wish:
        yield Rule.WISH_STANDS, "wish"
    yield Rule.TURN_ORDER, "turn"


def _ending(before: State, after: State) -> _Work:
    if after.phase is Phase.LAST_GIFT:
        yield Rule.ROUND_END, "phase"
    if not _just_scored(before, after):
        return
    yield (Rule.DOUBLE_WIN, "out scores") if is_double_win(after) else (Rule.ROUND_END, "out tricks")
    if max(after.scores) >= after.rules.target:
        yield Rule.GAME_END, "phase over"
    if not is_double_win(after):
        last = next(seat for seat, hand in enumerate(after.hands) if hand)
        if points(after.hands[last], after.rules) or points(after.tricks[last], after.rules):
            yield Rule.SCORE_LAST, "scores"
    if any(call in STAKES for call in after.calls):
        yield Rule.SCORE_CALLS, "scores"
    if not is_double_win(after):
        yield Rule.SCORE_CARDS, "scores"


def _just_scored(before: State, after: State) -> bool:
    return before.phase in (Phase.PLAY, Phase.LAST_GIFT) and after.phase in (Phase.SCORED, Phase.OVER)


def rules_shown(state: State) -> list[str]:
    return []


def broken_laws(before: State, after: State) -> Iterator[tuple[str, str]]:
    if _just_scored(before, after) and not is_double_win(after):
        in_play = [card for zone in zones(after) for card in zone.cards]
        due = 100 if len(in_play) == len(DECK) else points(in_play, after.rules)
        scored = sum(after.scores) - sum(before.scores) - sum(call_scores(after))
        if scored != due:
            yield Rule.SCORE_CARDS, f"the round's cards scored {scored} points, not {due}"
