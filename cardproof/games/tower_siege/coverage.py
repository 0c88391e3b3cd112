"""Rule coverage for Tower Siege."""

from collections.abc import Iterator

from cardproof.core.parts import LISTING
from cardproof_spec.tower_siege import Rule, deck
from cardproof_spec.tower_siege.game import is_stalled
from cardproof_spec.tower_siege.rules import Duplicates
from cardproof_spec.tower_siege.state import (
    Assault,
    Attack,
    Chore,
    Discard,
    EndTurn,
    Move,
    PickLine,
    Reshuffle,
    State,
    Task,
)


def rules_at_work(before: State, move: Move, after: State) -> dict[str, list[str]]:
    paid = len(move.cards) if isinstance(move, Attack) else 0
    assaulted, ended = isinstance(move, Assault), isinstance(move, EndTurn | Discard)
    laid = any(len(new) > len(old) for new, old in zip(after.lines, before.lines, strict=True))
    refilled = any(new - old for new, old in zip(after.hands, before.hands, strict=True))
    passed_over = before.rules.duplicates is not Duplicates.KEEP and not after.discards.isdisjoint(
        before.pile
    )
    work = {
        Rule.SETUP: (before.chores[:1] == (Chore(Task.SET_UP),), "lines"),
        Rule.ATTACK_PAIR: (paid == 1, f"hands lines discards {LISTING}"),
        Rule.ATTACK_TWO_CARDS: (paid >= 2, f"hands lines discards guard {LISTING}"),
        Rule.DISCARD: (isinstance(move, Discard), LISTING),
        Rule.DUPLICATES: (passed_over, "lines discards"),
        Rule.ASSAULT_WIN: (after.winner is not None, "winner"),
        Rule.ASSAULT_FAIL: (assaulted and after.winner is None and bool(laid or after.guard), "lines turn"),
        Rule.ASSAULT_GUARD: (after.guard not in (None, before.guard), "guard"),
        Rule.ASSAULT_OPEN: (assaulted, LISTING),
        Rule.RESHUFFLE: (isinstance(move, Reshuffle), "pile discards chores"),
        Rule.STRENGTHEN: (isinstance(move, PickLine) or (ended and laid), f"lines guard {LISTING}"),
        Rule.REFILL: (refilled, "hands"),
        Rule.STALL: (is_stalled(after), ""),
    }
    return {rule: fields.split() for rule, (applies, fields) in work.items() if applies}


def rules_shown(state: State) -> list[str]:
    rules = state.rules
    dealt = rules.players * rules.hand_size + rules.lines * rules.line_length
    fresh = all(len(line) == rules.line_length for line in state.lines)
    return [Rule.SETUP] if fresh and len(state.pile) == len(deck(rules)) - dealt else []


def broken_laws(before: State, after: State) -> Iterator[tuple[str, str]]:
    if any(len(hand) > after.rules.hand_size for hand in after.hands):
        yield Rule.REFILL, "a hand has grown past its size"
