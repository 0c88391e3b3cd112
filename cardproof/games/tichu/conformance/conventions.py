"""How the conventions in an engine's `hello` limit its requests and change its expected move lists."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from cardproof.games.tichu.conformance.wire import CLIMBING
from cardproof.tools.conform.cases import Case, Step, course, legal_steps, verdict
from cardproof.tools.conform.protocol import Hello, Level
from cardproof_spec import tichu as spec
from cardproof_spec.cards import NO_CARDS, RANK_NAMES, put
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu.cards import DRAGON, PHOENIX
from cardproof_spec.tichu.combinations import Combination, readings
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.scoring import score_round
from cardproof_spec.tichu.state import (
    SEATS,
    Call,
    Exchange,
    Grand,
    Move,
    Pass,
    Phase,
    Play,
    State,
    Take,
    Tichu,
    partner,
)
from cardproof_spec.tichu.trick import dragon_on_top, dragon_receivers
from cardproof_spec.tichu.wish import may_wish

# The values left out here would only hide cases, so `guesses` suggests them only on evidence.
OPTIONS = (
    *(("phoenix", value) for value in ("stated", "highest", "omitted")),  # of two that fit, the stricter
    *((name, True) for name in ("merges_suits", "spares_phoenix", "takes_tricks", "wish_step")),
    *((name, False) for name in ("out_of_turn", "lists_all", "skips_opening", "takes_tricks", "wish_step")),
    *(("grand_any_order", True), ("deals_at_once", False), ("deals_singly", False)),
    *(("gives_dragon", True), ("gives_dragon", False)),
    *(("passes_to_take", True), ("passes_to_take", False)),
)
OPENING = (Phase.GRAND, Phase.EXCHANGE)


@lru_cache(maxsize=1 << 13)
def _legal_moves(state: State, seat: int) -> list[Move]:
    return spec.legal_moves(state, seat)


def is_won(state: State) -> bool:
    """The trick waits to be taken."""
    return state.phase is Phase.PLAY and state.turn == state.played_by


def _is_due_a_gift(state: State) -> bool:
    return state.phase is Phase.LAST_GIFT or (is_won(state) and dragon_on_top(state))


def takes_by_itself(hello: Hello, state: State) -> bool:
    """The trick is won, and the engine needs no move from the winner but the Dragon's gift."""
    return is_won(state) and (not state.hands[state.turn] if hello.passes_to_take else hello.takes_tricks)


def _takes_by_passing(hello: Hello, state: State, seat: int) -> bool:
    return hello.passes_to_take and is_won(state) and seat == state.turn and bool(state.hands[seat])


def _is_skipped(hello: Hello, state: State) -> bool:
    """The engine ends this trick by itself, and so is never in this state."""
    if state.phase is Phase.LAST_GIFT:
        return hello.gives_dragon
    return takes_by_itself(hello, state) and (hello.gives_dragon or not dragon_on_top(state))


def _may_have_all_cards(hello: Hello, state: State, seat: int) -> bool:
    """Whether the engine may have dealt all cards, though Grand Tichu is still being decided."""
    has_decided = state.calls[seat] is not Call.UNDECIDED
    return state.phase is Phase.GRAND and (hello.deals_at_once or (hello.deals_singly and has_decided))


def _jumps_the_queue(state: State, seat: int) -> bool:
    return state.phase is Phase.GRAND and state.calls[seat] is Call.UNDECIDED and seat != spec.to_act(state)


def must_list(hello: Hello, state: State, seat: int) -> Sequence[Move]:
    return [move for move in _legal_moves(state, seat) if hello.lists_all or isinstance(move, Play | Pass)]


def adapt(hello: Hello, case: Case[State, Move]) -> Case[State, Move] | None:
    state = case.start
    if case.level == "round" and hello.skips_opening and state.phase is not Phase.PLAY:
        return _from_the_first_lead(case)
    if case.level == "round" and not case.deal:
        plain = state.phase is Phase.PLAY and not takes_by_itself(hello, state)
        if not plain or not hello.loads:
            return None
    if case.level == "round" and not hello.grand_any_order and _decides_out_of_order(case):
        return None
    if case.level == "list" and not _may_ask_list(hello, state, case.seat):
        return None
    return case if not state.table or _has_reading(hello, state, state.table, lasting=True) else None


def _decides_out_of_order(case: Case[State, Move]) -> bool:
    deciding = takewhile(lambda step: step[0].phase is Phase.GRAND, course(spec, case))
    return any(
        isinstance(move, Grand) and _jumps_the_queue(state, move.seat) and not isinstance(then, IllegalMove)
        for state, move, then in deciding
    )


def _may_ask_list(hello: Hello, state: State, seat: int) -> bool:
    if _takes_by_passing(hello, state, seat):
        return False
    if not hello.lists_all:
        return state.phase is Phase.PLAY and _may_ask_seat(hello, state, seat)
    is_unknown = (
        takes_by_itself(hello, state)
        or (hello.gives_dragon and _is_due_a_gift(state))
        or (hello.skips_opening and state.phase in OPENING)
        or _may_have_all_cards(hello, state, seat)
        or (_jumps_the_queue(state, seat) and hello.grand_any_order == state.rules.chaos)
    )
    return not is_unknown and (hello.out_of_turn or seat == spec.to_act(state))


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
    if isinstance(move, Pass | Take) and _takes_by_passing(hello, state, move.seat):
        return level == "round" and is_legal(state, move)
    if level == "judge":
        return isinstance(move, Play | Pass) and _may_ask_seat(hello, state, move.seat)
    if hello.wish_step and isinstance(move, Play) and move.wish and not is_legal(state, move):
        return False
    if isinstance(move, Tichu | Exchange) and _may_have_all_cards(hello, state, move.seat):
        return False
    if state.rules.no_grand and move == Grand(spec.seat_of(move) or 0, called=False):
        return is_legal(state, move)  # declining a call that is not offered is not worth reporting
    if isinstance(move, Grand) and hello.grand_any_order and state.rules.chaos:
        return not _jumps_the_queue(state, move.seat)
    if _is_skipped(hello, state):
        return isinstance(move, Take) and is_legal(state, move)
    has_take = not (hello.takes_tricks or hello.passes_to_take)
    if isinstance(move, Take) and hello.gives_dragon:
        is_bare = move.give_to is None and not _is_due_a_gift(state)
        return has_take and (is_bare or is_legal(state, move))
    if has_take:
        return True
    return move.give_to is not None if isinstance(move, Take) else not takes_by_itself(hello, state)


def _may_ask_seat(hello: Hello, state: State, seat: int) -> bool:
    if is_won(state):
        return hello.out_of_turn and not takes_by_itself(hello, state)
    return hello.out_of_turn or seat == state.turn


def _has_reading(hello: Hello, state: State, play: Play | Combination, lasting: bool) -> bool:
    """If any interpretation of some cards is legal, the highest is. But it matters which is on the table."""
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
        yield Step(sent, after, state)
    elif _is_skipped(hello, state):
        return
    elif _is_skipped(hello, after):
        opponent = dragon_receivers(after)[0] if dragon_on_top(after) else None  # the other is an alternative
        yield Step(sent, None, spec.apply(after, Take(after.turn, opponent)))
    elif isinstance(move, Take) and _takes_by_passing(hello, state, move.seat):
        yield from _passing_steps(hello, state, move, after)
    elif hello.gives_dragon and isinstance(move, Take):
        yield Step(CLIMBING.move(state, Take(move.seat), order), None, after)
    elif hello.wish_step and isinstance(move, Play) and may_wish(move, state.rules):
        yield from _wish_steps(state, move, after, order)
    else:
        yield Step(sent, None, after)


def _passing_steps(hello: Hello, state: State, move: Take, after: State) -> Iterator[Step[State]]:
    """The Dragon's trick is given after the pass, so that is the moment to offer it to the wrong seats."""
    passing, is_done = CLIMBING.move(state, Pass(move.seat), 0), move.give_to is None or hello.gives_dragon
    yield Step(passing, None, after if is_done else None, spec.Rule.TRICK_END)
    if not is_done:
        for gift in (Take(move.seat, seat) for seat in SEATS):
            if isinstance(refusal := verdict(spec, state, gift), IllegalMove):
                yield Step(CLIMBING.move(state, gift, 0), refusal)
        yield Step(CLIMBING.move(state, move, 0), None, after)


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


def alternatives(hello: Hello, so_far: Case[State, Move], state: State) -> Sequence[State]:
    if state.phase is Phase.GRAND:
        early = [seat for seat in SEATS if _may_have_all_cards(hello, state, seat)]
        undealt = tuple(NO_CARDS if seat in early else state.undealt[seat] for seat in SEATS)
        hands = tuple(state.hands[seat] | state.undealt[seat] - undealt[seat] for seat in SEATS)
        return [replace(state, hands=hands, undealt=undealt)] if early else []
    return _given_the_other_way(so_far, state) if hello.gives_dragon else []


def _given_the_other_way(so_far: Case[State, Move], state: State) -> list[State]:
    """Which opponent gets the Dragon's trick is the engine's choice, and can change the score."""
    steps = legal_steps(spec, so_far)
    given = [step.before for step in steps if isinstance(step.move, Take) and step.move.give_to is not None]
    given += [step.after for step in steps[-1:] if _is_due_a_gift(step.after)]
    holder = next((seat for seat in SEATS if DRAGON in state.tricks[seat]), None)
    if not given or holder is None or len(dragon_receivers(given[0])) == 1:
        return []
    pile, other = given[0].beneath | {DRAGON}, partner(holder)
    tricks = put(put(state.tricks, holder, state.tricks[holder] - pile), other, state.tricks[other] | pile)
    if state.phase is Phase.PLAY:
        return [replace(state, tricks=tricks)]
    return [score_round(replace(state, tricks=tricks, scores=so_far.start.scores))]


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
