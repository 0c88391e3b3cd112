"""Rule coverage for Teech, and its game-specific laws."""

from collections.abc import Iterator

from cardproof.core.parts import LISTING
from cardproof_spec.climbing import Deal, Pass
from cardproof_spec.teech import Rule
from cardproof_spec.teech.cards import DECK, FULL_HAND, WILD_SHARE, pile
from cardproof_spec.teech.combinations import MULTIPLES, readings
from cardproof_spec.teech.reading import combination_of
from cardproof_spec.teech.state import Move, State


def rules_at_work(before: State, move: Move, after: State) -> dict[str, list[str]]:
    if isinstance(move, Deal):
        return {Rule.DEAL: ["hands", "aside"], Rule.LEAD_FIRST: ["turn"], Rule.DECK: []}
    if isinstance(move, Pass):
        return {Rule.TRICK_END: ["turn", "table", LISTING]}
    kind = combination_of(move, before.rules).kind
    work = {
        Rule.TWO_READINGS: (len(readings(move.cards, before.rules)) > 1, []),
        Rule.BEAT_SAME_SHAPE: (bool(before.table), []),
        Rule.MULTIPLE_SEQUENCE if kind in MULTIPLES else Rule(kind): (True, ["table", LISTING]),
        Rule.HAND_END: (after.hand_is_over, ["scores"]),
        Rule.NEXT_DEALER: (after.hand_is_over and not after.game_is_over, ["dealer", "turn"]),
        Rule.GAME_END: (after.game_is_over, ["over"]),
    }
    return {rule: fields for rule, (applies, fields) in work.items() if applies}


def rules_shown(state: State) -> list[str]:
    return []


def broken_laws(before: State, after: State) -> Iterator[tuple[str, str]]:
    if before.hand_is_over:
        if pile(sum(after.hands, after.aside)) != DECK:
            yield Rule.DECK, "the cards dealt are not the deck"
        if any(len(hand) != FULL_HAND or hand[-3:] != WILD_SHARE for hand in after.hands):
            yield Rule.DEAL, "a hand is not twelve plain cards, two Twos and a Joker"
    if sum(after.scores) - sum(before.scores) != after.hand_is_over:
        yield Rule.HAND_END, "a point must be scored when a hand ends, and only then"
    if after.hand_is_over and after.scores[after.turn] > after.scores[after.dealer]:
        yield Rule.NEXT_DEALER, "the player who is ahead is to lead"
