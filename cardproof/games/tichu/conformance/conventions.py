"""What the conventions in an engine's `hello` let it be asked, and expect of its lists."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from cardproof.games.tichu.conformance.wire import CLIMBING
from cardproof.tools.conform.cases import Case, Step, course
from cardproof.tools.conform.protocol import Hello, Level
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANK_NAMES
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu.cards import PHOENIX
from cardproof_spec.tichu.combinations import Combination, readings
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.state import Move, Pass, Phase, Play, State, Take
from cardproof_spec.tichu.trick import dragon_on_top
from cardproof_spec.tichu.wish import may_wish

OPTIONS = (
    *(("phoenix", value) for value in ("omitted", "highest", "stated")),
    *((name, True) for name in ("merges_suits", "spares_phoenix", "takes_tricks", "wish_step")),
    *((name, False) for name in ("out_of_turn", "lists_all", "skips_opening")),
)


@lru_cache(maxsize=1 << 13)
def _legal_moves(state: State, seat: int) -> list[Move]:
    return spec.legal_moves(state, seat)


def _is_won(state: State) -> bool:
    """The trick waits to be taken."""
    return state.phase is Phase.PLAY and state.turn == state.played_by


def must_list(hello: Hello, state: State, seat: int) -> Sequence[Move]:
    return [move for move in _legal_moves(state, seat) if hello.lists_all or isinstance(move, Play | Pass)]


def adapt(hello: Hello, case: Case[State, Move]) -> Case[State, Move] | None:
    state = case.start
    if case.level == "round" and hello.skips_opening and state.phase is not Phase.PLAY:
        return _from_the_first_lead(case)
    if case.level == "round" and not case.deal:
        plain = state.phase is Phase.PLAY and not (hello.takes_tricks and _is_won(state))
        if not plain or not hello.loads:
            return None
    if case.level == "list":
        plain = state.phase is Phase.PLAY and _may_ask_seat(hello, state, case.seat)
        if not plain and not (hello.lists_all and (hello.out_of_turn or case.seat == spec.to_act(state))):
            return None
    return case if not state.table or _has_reading(hello, state, state.table, lasting=True) else None


def _from_the_first_lead(case: Case[State, Move]) -> Case[State, Move] | None:
    for done, (state, _, _) in enumerate(course(spec, case)):
        if state.phase is Phase.PLAY:
            deal = tuple(card for hand in state.hands for card in sorted(hand))
            return replace(case, start=replace(state, gifts=((),) * 4), moves=case.moves[done:], deal=deal)
    return None


def may_ask(hello: Hello, level: Level, state: State, move: Move) -> bool:
    if level in ("name", "score"):
        return True
    if isinstance(move, Play) and not _has_reading(hello, state, move, lasting=level == "round"):
        return False
    if level == "judge":
        return isinstance(move, Play | Pass) and _may_ask_seat(hello, state, move.seat)
    if hello.wish_step and isinstance(move, Play) and move.wish and not is_legal(state, move):
        return False
    if not hello.takes_tricks:
        return True
    if _is_won(state) and not dragon_on_top(state):
        return move == Take(state.turn)
    return move.give_to is not None if isinstance(move, Take) else not _is_won(state)


def _may_ask_seat(hello: Hello, state: State, seat: int) -> bool:
    return hello.out_of_turn or (seat == state.turn and not _is_won(state))


def _has_reading(hello: Hello, state: State, play: Play | Combination, lasting: bool) -> bool:
    """If any reading of some cards is legal then the highest is, but which lies on the table matters."""
    if hello.phoenix == "stated" or PHOENIX not in play.cards or len(play.cards) == 1:
        return True
    found = readings(play.cards, state.rules, state.table)
    if lasting and len(found) > 1 and hello.phoenix == "omitted":
        return False
    highest = max(found, key=lambda each: each.rank) if found else None
    return play.phoenix is None or (highest is not None and play.phoenix == highest.phoenix)


def steps(
    hello: Hello, state: State, move: Move, after: State | IllegalMove, order: int
) -> Iterator[Step[State]]:
    sent = CLIMBING.move(state, move, order)
    if isinstance(after, IllegalMove):
        yield Step(sent, after)
    elif hello.takes_tricks and isinstance(move, Take) and move.give_to is None:
        return
    elif hello.takes_tricks and _is_won(after) and not dragon_on_top(after):
        yield Step(sent, None, spec.apply(after, Take(after.turn)))
    elif hello.wish_step and isinstance(move, Play) and may_wish(move, state.rules):
        yield from _wish_steps(state, move, after, order)
    else:
        yield Step(sent, None, after)


def _wish_steps(state: State, move: Play, after: State, order: int) -> Iterator[Step[State]]:
    play = CLIMBING.move(state, replace(move, wish=None), order)
    if after.phase is not Phase.PLAY:
        yield Step(play, None, after)
        return
    yield Step(play, None)
    if is_legal(replace(after, wish=None), Pass(after.turn)):
        early = IllegalMove(spec.Rule.WISH_MAKE, f"seat {move.seat} has yet to say whether it wishes")
        yield Step(CLIMBING.move(after, Pass(after.turn), order), early)
    text = f"{move.seat} wish {RANK_NAMES.get(move.wish or 0, 'nothing')}"
    wish = {"type": "wish", "seat": move.seat, "wish": move.wish, "text": text}
    yield Step(wish, None, after, spec.Rule.WISH_MAKE)


def is_vague(hello: Hello, meant: Sequence[Move]) -> bool:
    return hello.phoenix == "stated" and len({move.phoenix for move in meant if isinstance(move, Play)}) > 1


def stands_for(hello: Hello, state: State, move: Move) -> Hashable:
    if not isinstance(move, Play):
        return move
    cards = tuple(card.rank for card in move.cards) if hello.merges_suits else move.cards
    if hello.phoenix == "highest" and not _has_reading(hello, state, move, lasting=False):
        return None
    spare = {card.rank for card in state.hands[move.seat].difference(move.cards)}
    if hello.spares_phoenix and move.phoenix in spare:
        return None
    return cards, move.kind, None if hello.phoenix == "omitted" else move.phoenix
