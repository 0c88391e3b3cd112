"""The set-up, the players' moves, and the end."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from cardproof_spec.cards import NO_CARDS, Card, check_deal, names, put
from cardproof_spec.errors import IllegalMove
from cardproof_spec.game import Outcome
from cardproof_spec.tower_siege.chores import can_draw, end_turn, settle
from cardproof_spec.tower_siege.rules import Rule, Rules, deck
from cardproof_spec.tower_siege.state import Assault, Attack, Chore, EndTurn, Move, Reshuffle, State, Task

LONGEST_ROUND = None  # a lost game can cycle for ever


def start(deal: Sequence[Card], rules: Rules) -> State:
    """A deal is each seat's hand in turn, then each line from foot to head, then the pile from the top."""
    check_deal(deal, deck(rules))
    cards = iter(deal)
    hands = tuple(frozenset(islice(cards, rules.hand_size)) for _ in range(rules.players))
    lines = tuple(tuple(islice(cards, rules.line_length)) for _ in range(rules.lines))
    return State(rules, hands, lines, pile=tuple(cards))


def apply(state: State, move: Move) -> State:
    if isinstance(move, Reshuffle):
        return settle(reshuffle(state, move))
    if move.seat != to_act(state):
        raise IllegalMove(Rule.WRONG_PHASE, f"it is not seat {move.seat}'s turn")
    match move:
        case Attack():
            return attack(state, move)
        case Assault():
            return settle(assault(state, move))
        case EndTurn():
            return settle(end_turn(state))


def attack(state: State, move: Attack) -> State:
    hand, line = state.hands[move.seat], state.lines[move.line]
    if not hand.issuperset(move.cards) or len(set(move.cards)) < len(move.cards):
        raise IllegalMove(Rule.NOT_HELD, f"seat {move.seat} does not hold {names(move.cards)}")
    if not line or [card.rank for card in move.cards] != [line[-1].rank]:
        raise IllegalMove(Rule.ATTACK_PAIR, f"{names(move.cards)} does not pair the head of line {move.line}")
    return replace(
        state,
        hands=put(state.hands, move.seat, hand.difference(move.cards)),
        lines=put(state.lines, move.line, line[:-1]),
        discards=state.discards.union(move.cards, line[-1:]),
    )


def assault(state: State, move: Assault) -> State:
    if state.lines[move.line]:
        raise IllegalMove(Rule.ASSAULT_OPEN, f"line {move.line} is not empty")
    if not state.guard and not can_draw(state):
        raise IllegalMove(Rule.ASSAULT_GUARD, "there is no card to turn up as the guard")
    return replace(state, chores=(Chore(Task.TURN_GUARD), Chore(Task.FACE_GUARD, move.line)))


def reshuffle(state: State, move: Reshuffle) -> State:
    if not to_shuffle(state):
        raise IllegalMove(Rule.WRONG_PHASE, "no reshuffle is due")
    if sorted(move.cards) != sorted(state.discards):
        raise IllegalMove(Rule.RESHUFFLE, "the new pile must be exactly the discards")
    return replace(state, pile=move.cards, discards=NO_CARDS)


def attacks(state: State, seat: int) -> list[Attack]:
    heads = {index: line[-1] for index, line in enumerate(state.lines) if line}
    hand = sorted(state.hands[seat])
    return [Attack(seat, line, (card,)) for line in heads for card in hand if card.rank == heads[line].rank]


def legal_moves(state: State, seat: int) -> list[Move]:
    if seat != to_act(state):
        return []
    open_lines = [index for index, line in enumerate(state.lines) if not line]
    assaults = [Assault(seat, line) for line in open_lines if state.guard or can_draw(state)]
    return [*attacks(state, seat), *assaults, EndTurn(seat)]


def is_stalled(state: State) -> bool:
    """A card in the pile or the discards would be laid, and a guard would be discarded."""
    return not (can_draw(state) or state.guard or any(attacks(state, seat) for seat in seats(state)))


def outcome(state: State) -> Outcome | None:
    if state.winner is not None:
        return Outcome(winners=(state.winner,))
    return Outcome(winners=()) if is_stalled(state) else None


def to_act(state: State) -> int | None:
    return None if state.chores or outcome(state) else state.turn


def seats(state: State) -> range:
    return range(state.rules.players)


def variations(state: State, move: Move) -> list[Move]:
    return [move]


def to_shuffle(state: State) -> tuple[Card, ...]:
    return tuple(sorted(state.discards)) if state.chores else ()


def shuffled(order: Sequence[Card]) -> Move:
    return Reshuffle(tuple(order))
