"""The set-up, the players' moves, and the end."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from cardproof_spec.cards import NO_CARDS, Card, check_deal, names, put
from cardproof_spec.errors import GAME_IS_OVER, IllegalMove
from cardproof_spec.interface import Outcome
from cardproof_spec.tower_siege.attacks import attacks, beats_guard, is_attack, one_or_two
from cardproof_spec.tower_siege.chores import (
    awaits_pick,
    awaits_reshuffle,
    begin_turn,
    can_draw,
    end_turn,
    first,
    settle,
    shortest_lines,
)
from cardproof_spec.tower_siege.rules import Discarding, Guard, Rule, Rules, Strengthen, TwoCardAttack, deck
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

LONGEST_ROUND = None  # a lost game can cycle for ever


def start(deal: Sequence[Card], rules: Rules) -> State:
    """Each player gets a hand, the lines are laid, and seat 0 starts [setup].

    A deal is the cards in the order drawn: each seat's hand, each line from foot to head, the pile.
    """
    check_deal(deal, deck(rules))
    cards = iter(deal)
    hands = tuple(frozenset(islice(cards, rules.hand_size)) for _ in range(rules.players))
    state = begin_turn(State(rules, hands, lines=((),) * rules.lines, pile=tuple(cards)))
    standing_guard = [Chore(Task.TURN_GUARD)] if rules.guard is Guard.STANDING else []
    return settle(first(state, Chore(Task.SET_UP), *standing_guard))


def apply(state: State, move: Move) -> State:
    """The state after a move, and after all that the rules then do by themselves."""
    return settle(act(state, move))


def act(state: State, move: Move) -> State:
    """The move itself, with the chores that it brings still to do.

    Players move only on their own turn, and not while a shuffle or a choice of line is due
    [move.wrong-phase].
    """
    if outcome(state):
        raise IllegalMove(Rule.WRONG_PHASE, GAME_IS_OVER)
    if isinstance(move, Reshuffle):
        return reshuffle(state, move)
    if awaits_reshuffle(state):
        raise IllegalMove(Rule.WRONG_PHASE, "a reshuffle is due")
    if move.seat != state.turn:
        raise IllegalMove(Rule.WRONG_PHASE, f"it is not seat {move.seat}'s turn")
    if isinstance(move, PickLine) != awaits_pick(state):
        raise IllegalMove(Rule.WRONG_PHASE, "a line is picked when the shortest are tied, and only then")
    match move:
        case Attack():
            return attack(state, move)
        case Assault():
            return assault(state, move)
        case Discard():
            return discard(state, move)
        case PickLine():
            return pick_line(state, move)
        case EndTurn():
            return end_turn(state)


def spend(state: State, cards: tuple[Card, ...]) -> State:
    """Cards go to the discards from the hand of the player on turn, who must hold them [play.not-held]."""
    hand = state.hands[state.turn]
    if not hand.issuperset(cards) or len(set(cards)) < len(cards):
        raise IllegalMove(Rule.NOT_HELD, f"seat {state.turn} does not hold {names(cards)}")
    hands = put(state.hands, state.turn, hand.difference(cards))
    return replace(state, hands=hands, discards=state.discards.union(cards))


def attack(state: State, move: Attack) -> State:
    """The cards are discarded with the head that they remove, which bares the next [attack.pair].

    Two cards of a suit also have a guard that shows replaced [attack.two-cards].
    """
    rules, line = state.rules, state.lines[move.line]
    state = spend(state, move.cards)
    two_cards = len(move.cards) == 2 and rules.two_card_attack is not TwoCardAttack.NONE
    if not line or not is_attack(move.cards, line[-1], rules):
        rule = Rule.ATTACK_TWO_CARDS if two_cards else Rule.ATTACK_PAIR
        raise IllegalMove(rule, f"{names(move.cards)} does not remove a head from line {move.line}")
    state = replace(
        state,
        lines=put(state.lines, move.line, line[:-1]),
        discards=state.discards | {line[-1]},
        attacked=rules.discard is Discarding.IF_NO_ATTACK,
        head_fell=rules.strengthen is Strengthen.ROUND_IF_ATTACKED,
    )
    if two_cards and rules.two_card_attack is TwoCardAttack.SAME_SUIT and state.guard:
        return first(state, Chore(Task.DROP_GUARD), Chore(Task.TURN_GUARD))
    return state


def assault(state: State, move: Assault) -> State:
    """An assault needs an empty line [assault.open], and a guard, turned up if need be [assault.guard]."""
    if state.lines[move.line]:
        raise IllegalMove(Rule.ASSAULT_OPEN, f"line {move.line} is not empty")
    if not state.guard and not can_draw(state):
        raise IllegalMove(Rule.ASSAULT_GUARD, "there is no card to turn up as the guard")
    return first(state, Chore(Task.TURN_GUARD), Chore(Task.FACE_GUARD, move.line))


def may_discard(state: State) -> bool:
    """Discarding takes a switch and, under `if-no-attack` no attack made or to be had [discard]."""
    if state.rules.discard is Discarding.IF_NO_ATTACK:
        return not state.attacked and not any(attacks(state, state.turn))
    return state.rules.discard is Discarding.UP_TO_TWO


def discard(state: State, move: Discard) -> State:
    """Throwing away one or two cards ends the turn [discard]."""
    after = spend(state, move.cards)
    if not may_discard(state) or len(move.cards) not in (1, 2):
        raise IllegalMove(Rule.DISCARD, f"seat {move.seat} may not discard {names(move.cards)} now")
    return end_turn(after)


def pick_line(state: State, move: PickLine) -> State:
    """The card goes on whichever of the shortest lines the player picks [strengthen]."""
    if move.line not in shortest_lines(state):
        raise IllegalMove(Rule.STRENGTHEN, f"line {move.line} is not one of the shortest")
    return replace(state, chores=(Chore(Task.LAY, move.line), *state.chores[1:]))


def reshuffle(state: State, move: Reshuffle) -> State:
    """The discards, in their shuffled order, become the pile [reshuffle]."""
    if not awaits_reshuffle(state):
        raise IllegalMove(Rule.WRONG_PHASE, "no reshuffle is due")
    if sorted(move.cards) != sorted(state.discards):
        raise IllegalMove(Rule.RESHUFFLE, "the new pile must be exactly the discards")
    return replace(state, pile=move.cards, discards=NO_CARDS)


def legal_moves(state: State, seat: int) -> list[Move]:
    """The player on turn may attack, assault, discard or end the turn, unless a line is to be picked."""
    if seat != to_act(state):
        return []
    if awaits_pick(state):
        return [PickLine(seat, line) for line in shortest_lines(state)]
    open_lines = [index for index, line in enumerate(state.lines) if not line]
    assaults = [Assault(seat, line) for line in open_lines if state.guard or can_draw(state)]
    discards = [Discard(seat, cards) for cards in one_or_two(state.hands[seat])] if may_discard(state) else []
    return [*attacks(state, seat), *assaults, *discards, EndTurn(seat)]


def is_stalled(state: State) -> bool:
    """No card can ever move again [stall].

    None will be drawn, the guard will neither go nor be beaten, and nobody can attack or discard.
    """
    rules, is_open = state.rules, not all(state.lines)
    strengthens = rules.strengthen is not Strengthen.ROUND_IF_ATTACKED or state.head_fell
    refills = any(len(hand) < rules.hand_size for hand in state.hands)
    if state.chores or (can_draw(state) and (strengthens or refills or is_open)):
        return False
    if guard := state.guard:
        goes = (
            rules.guard is Guard.ROUND
            or state.revealer is not None
            or (rules.guard is Guard.FRESH and is_open)
        )
        if goes or (
            is_open and any(beats_guard(card, guard, rules) for hand in state.hands for card in hand)
        ):
            return False
    if rules.discard is not Discarding.NONE and any(state.hands):
        return False
    return not any(any(attacks(state, seat)) for seat in seats(state))


def outcome(state: State) -> Outcome | None:
    """Whoever beats the guard wins [assault.win], and a stalled game has no winner [stall]."""
    if state.winner is not None:
        return Outcome(winners=(state.winner,))
    return Outcome(winners=()) if is_stalled(state) else None


def to_act(state: State) -> int | None:
    """The seat on turn, or nobody while a shuffle is due or once the game is over."""
    return None if awaits_reshuffle(state) or outcome(state) else state.turn


def seats(state: State) -> range:
    """Two to four players, each for themselves."""
    return range(state.rules.players)


def variations(state: State, move: Move) -> list[Move]:
    """No move leaves anything more to choose."""
    return [move]


def to_shuffle(state: State) -> tuple[Card, ...]:
    """The discards, when a new pile is due [reshuffle]."""
    return tuple(sorted(state.discards)) if awaits_reshuffle(state) else ()


def shuffled(order: Sequence[Card]) -> Move:
    """The reshuffle that leaves the cards in this order."""
    return Reshuffle(tuple(order))
