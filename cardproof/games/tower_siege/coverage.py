"""Which of Tower Siege's rules a move put to the test."""

from collections.abc import Iterator

from cardproof_spec.tower_siege import Rule, deck
from cardproof_spec.tower_siege.game import is_stalled
from cardproof_spec.tower_siege.state import Assault, Attack, EndTurn, Move, Reshuffle, State


def rules_at_work(before: State, move: Move, after: State) -> dict[str, list[str]]:
    refilled = after.hands[after.turn] > before.hands[after.turn]
    work = {
        Rule.ATTACK_PAIR: (isinstance(move, Attack), "hands lines discards"),
        Rule.ASSAULT_WIN: (after.winner is not None, "winner"),
        Rule.ASSAULT_FAIL: (
            isinstance(move, Assault) and after.winner is None and bool(after.guard),
            "lines turn",
        ),
        Rule.ASSAULT_GUARD: (not before.guard and bool(after.guard), "guard"),
        Rule.ASSAULT_OPEN: (isinstance(move, Assault), ""),
        Rule.RESHUFFLE: (isinstance(move, Reshuffle) or bool(after.chores), "pile discards chores"),
        Rule.STRENGTHEN: (isinstance(move, EndTurn) and after.turn == 0, "lines guard"),
        Rule.REFILL: (refilled, "hands"),
        Rule.STALL: (is_stalled(after), ""),
    }
    return {rule: fields.split() for rule, (applies, fields) in work.items() if applies}


def rules_shown(state: State) -> list[str]:
    rules = state.rules
    dealt = rules.players * rules.hand_size + rules.lines * rules.line_length
    return [Rule.SETUP] if len(state.pile) == len(deck(rules)) - dealt else []


def broken_laws(before: State, after: State) -> Iterator[tuple[str, str]]:
    if any(len(hand) > after.rules.hand_size for hand in after.hands):
        yield Rule.REFILL, "a hand has grown past its size"
