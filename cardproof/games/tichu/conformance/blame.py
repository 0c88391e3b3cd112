"""Which rule an engine breaks when it refuses a legal move or reaches the wrong state.

Shrinking removes the wish, the Phoenix, the table and the calls if it can, so whatever remains is a suspect.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from cardproof.games.tichu.conformance.conventions import takes_by_itself
from cardproof.games.tichu.coverage import rules_at_work
from cardproof.tools.conform.cases import Finding, legal_steps
from cardproof.tools.conform.protocol import Hello
from cardproof_spec import tichu as spec
from cardproof_spec.tichu import Rule, apply
from cardproof_spec.tichu.cards import DOG, MAH_JONG, PHOENIX
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.scoring import STAKES
from cardproof_spec.tichu.state import Move, Pass, Phase, Play, State, Take
from cardproof_spec.tichu.trick import dragon_on_top

ENDED = (Phase.SCORED, Phase.OVER)
_OF_THE_END = (
    Rule.DOUBLE_WIN,
    Rule.ROUND_END,
    Rule.GAME_END,
    Rule.SCORE_LAST,
    Rule.SCORE_CALLS,
    Rule.SCORE_CARDS,
)

Steps = Sequence[tuple[State, Move, State]]  # the legal moves of a case


def suspects(hello: Hello, finding: Finding[State, Move]) -> list[str]:
    if finding.rule:
        return [finding.rule]
    steps = legal_steps(spec, finding.case)
    if not steps and finding.before.phase is Phase.GRAND:
        return [Rule.CALL_GRAND]
    if not steps:
        return [Rule.LEAD_FIRST]
    rules = _wrong_state(finding, steps, hello) if finding.check == "differs" else _refused(finding, steps)
    return list(dict.fromkeys(rules))


def _refused(finding: Finding[State, Move], steps: Steps) -> Iterator[str]:
    before, move, after = steps[-1]
    at_work = [rule for rule in rules_at_work(before, move, after) if rule not in _OF_THE_END]
    wished = [state.wish for state, _, _ in steps if state.wish]
    if wished and not before.wish and not is_legal(replace(before, wish=wished[-1]), move):
        yield Rule.WISH_STANDS
    if len(steps) > 1 and spec.cards_of(steps[-2][1]) == (DOG,):
        yield Rule.DOG_LEAD
    cards = spec.cards_of(move) if isinstance(move, Play) and finding.case.level in ("round", "judge") else ()
    if cards == (MAH_JONG,) or (MAH_JONG in cards and finding.case.deal):
        yield Rule.WISH_MAKE
    if (
        isinstance(move, Play)
        and not (before.table or finding.case.deal)
        and MAH_JONG in after.hands[move.seat]
    ):
        yield Rule.LEAD_FIRST
    on_turn = isinstance(move, Play | Pass) and move.seat == before.turn
    if Rule.WISH_BOMB in at_work and (on_turn or not finding.case.deal):
        yield Rule.WISH_BOMB
    if Rule.BOMB_ANY_TIME in at_work:
        yield Rule.BOMB_ANY_TIME
    # Shrinking cannot remove the wish from a round that starts at a deal, so there it is no evidence.
    if before.wish and not finding.case.deal and isinstance(move, Play | Pass):
        yield Rule.WISH_MUST_GRANT
    if isinstance(move, Pass):
        holds_wished = any(card.rank == before.wish for card in before.hands[move.seat])
        yield Rule.WISH_MUST_GRANT if holds_wished else Rule.TURN_ORDER
    if isinstance(move, Play) and before.table and before.table.cards == (PHOENIX,) and len(move.cards) == 1:
        yield Rule.PHOENIX_SINGLE
    if isinstance(move, Play) and move.cards == (DOG,) and finding.case.level == "name":
        yield Rule.DOG
    yield from at_work


def _wrong_state(finding: Finding[State, Move], steps: Steps, hello: Hello) -> Iterator[str]:
    before, move, after = steps[-1]
    wrong = set(finding.fields)
    if isinstance(move, Pass) and takes_by_itself(hello, after) and not dragon_on_top(after):
        before, move, after = after, Take(after.turn), apply(after, Take(after.turn))
    at_work = rules_at_work(before, move, after)
    if after.phase is Phase.LAST_GIFT or (after.phase in ENDED and "turn" in wrong):
        yield Rule.DOUBLE_WIN if Rule.DOUBLE_WIN in at_work else Rule.ROUND_END
    if after.phase in ENDED:
        if "scores" not in wrong:
            yield Rule.GAME_END
        if any(call in STAKES for call in after.calls):
            yield Rule.SCORE_CALLS
    elif isinstance(move, Pass) and "table" in wrong:
        yield Rule.TRICK_END
    elif "wish" in wrong:
        yield Rule.WISH_MAKE if MAH_JONG in spec.cards_of(move) else Rule.WISH_STANDS
    telling = {"turn"} if "turn" in wrong else wrong
    yield from (rule for rule, decided in at_work.items() if telling.intersection(decided))
    yield from at_work
