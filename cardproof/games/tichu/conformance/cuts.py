"""Tichu-specific steps for shrinking a case."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from cardproof.tools.conform.cases import Case
from cardproof_spec.cards import Card, Cards, put
from cardproof_spec.tichu import seat_of, zones
from cardproof_spec.tichu.cards import PHOENIX, SUITED, points
from cardproof_spec.tichu.combinations import readings
from cardproof_spec.tichu.state import SEATS, Call, Grand, Move, Play, State, after


def plainer_moves(case: Case[State, Move]) -> Iterator[Case[State, Move]]:
    for index, move in enumerate(case.moves):
        if isinstance(move, Play) and move.wish:
            yield replace(case, moves=put(case.moves, index, replace(move, wish=None)))
    if any(isinstance(move, Grand) and move.called for move in case.moves):
        declined = (replace(move, called=False) if isinstance(move, Grand) else move for move in case.moves)
        yield replace(case, moves=tuple(declined))


def plainer_starts(case: Case[State, Move]) -> Iterator[Case[State, Move]]:
    state: State = case.start
    spare = [card for card in SUITED if card not in _in_play(state)]
    starts = [replace(state, wish=None), replace(state, scores=(0, 0)), replace(state, gifts=((),) * 4)]
    starts += [replace(state, calls=put(state.calls, seat, Call.NONE)) for seat in SEATS]
    for seat, card in product(SEATS, [card for card in spare if not points([card], state.rules)][:1]):
        if case.level == "score" and points(state.hands[seat], state.rules):
            starts.append(replace(state, hands=put(state.hands, seat, frozenset([card]))))
    if case.level in ("judge", "list"):
        seat = seat_of(case.moves[0]) or 0 if case.moves else case.seat
        starts.append(replace(state, turn=seat, played_by=after(seat, -1) if state.table else None))
    if state.table and spare and len(state.table.cards) > 1:
        starts.append(replace(state, table=readings((spare[0],), state.rules)[0]))
    if state.table and state.table.phoenix:
        for card in (card for card in spare if card.rank == int(state.table.phoenix)):
            found = readings(_swapped(state.table.cards, card), state.rules)
            starts += [replace(state, table=table) for table in found if not table.is_bomb]
    yield from (replace(case, start=start) for start in starts if start != state)
    yield from _without_phoenix(case, spare)


def _without_phoenix(case: Case[State, Move], spare: list[Card]) -> Iterator[Case[State, Move]]:
    """The last play, with a real card in the place of its Phoenix."""
    state, play = case.start, case.moves[-1] if case.moves else None
    if isinstance(play, Play) and PHOENIX in play.cards and PHOENIX in state.hands[play.seat]:
        ranks = {-(-(each.phoenix or 0) // 1) for each in readings(play.cards, state.rules, state.table)}
        for card in (card for card in spare if card.rank in ranks):
            cards = _swapped(play.cards, card)
            if not any(each.is_bomb for each in readings(cards, state.rules)):
                hands = put(state.hands, play.seat, state.hands[play.seat] - {PHOENIX} | {card})
                yield replace(
                    case, start=replace(state, hands=hands), moves=(*case.moves[:-1], Play(play.seat, cards))
                )


def _swapped(cards: tuple[Card, ...], real: Card) -> tuple[Card, ...]:
    return tuple(sorted({*cards, real} - {PHOENIX}))


def _in_play(state: State) -> Cards:
    return frozenset(card for zone in zones(state) for card in zone.cards)


def reachable(case: Case[State, Move], whole: Case[State, Move]) -> Case[State, Move] | None:
    """An engine may rely on a wish not being granted already, and on a round having 100 points."""
    state: State = case.start
    table = state.table.cards if state.table else ()
    if any(card.rank == state.wish for card in table) and table[0].rank > 1:
        return None
    if case.level in ("round", "score"):
        lost = {card for card in _in_play(whole.start) - _in_play(state) if points([card], state.rules)}
        keeper = state.out[0] if state.out else 0
        state = replace(state, tricks=put(state.tricks, keeper, state.tricks[keeper] | lost))
    return replace(case, start=state)
