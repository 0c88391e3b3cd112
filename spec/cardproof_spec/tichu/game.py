"""The whole game: who may do what, and what follows."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations

from cardproof_spec.cards import RANKS, Card
from cardproof_spec.errors import IllegalMove
from cardproof_spec.interface import Outcome
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.opening import call_tichu, decide_grand, exchange, start
from cardproof_spec.tichu.rules import Rules
from cardproof_spec.tichu.state import (
    SEATS,
    Call,
    Deal,
    Exchange,
    Grand,
    Move,
    Pass,
    Phase,
    Play,
    State,
    Take,
    Tichu,
    after,
    require_phase,
)
from cardproof_spec.tichu.trick import legal_plays, pass_turn, play_cards, take_trick
from cardproof_spec.tichu.wish import may_wish

# Each seat decides, calls and gives once. Each card is played once, with at most three passes and a take.
LONGEST_ROUND = 3 * len(SEATS) + 5 * len(DECK)


def apply(state: State, move: Move) -> State:
    """The state after a move. A new deal comes only after a scored round [move.wrong-phase]."""
    match move:
        case Play():
            return play_cards(state, move)
        case Pass():
            return pass_turn(state, move)
        case Take():
            return take_trick(state, move)
        case Grand():
            return decide_grand(state, move)
        case Tichu():
            return call_tichu(state, move)
        case Exchange():
            return exchange(state, move)
        case Deal():
            require_phase(state, Phase.SCORED)
            return start(move.cards, state.rules, state.scores)


def is_legal(state: State, move: Move) -> bool:
    """A move is legal if no rule refuses it."""
    try:
        apply(state, move)
    except IllegalMove:
        return False
    return True


def legal_moves(state: State, seat: int) -> list[Move]:
    """All that this seat may do now, on turn or not. Wishes are left to `variations`."""
    moves: list[Move] = [Play(seat, play.cards, play.kind, play.phoenix) for play in legal_plays(state, seat)]
    if state.phase is Phase.EXCHANGE and not state.gifts[seat]:
        moves += [Exchange(seat, cards) for cards in permutations(sorted(state.hands[seat]), 3)]
    takes = [Take(seat), Take(seat, after(seat, 1)), Take(seat, after(seat, 3))]
    others: list[Move] = [Pass(seat), *takes, Grand(seat, False), Grand(seat, True), Tichu(seat)]
    return moves + [move for move in others if is_legal(state, move)]


def variations(state: State, move: Move) -> list[Move]:
    """A play with the Mah Jong comes with no wish, or with one for any rank from 2 to Ace [wish.make]."""
    if isinstance(move, Play) and may_wish(move, state.rules):
        return [move, *(replace(move, wish=rank) for rank in RANKS)]
    return [move]


def to_act(state: State) -> int | None:
    """The seat that the game waits for. Where several may act, as before play, it is the lowest."""
    if state.phase is Phase.GRAND:
        return state.calls.index(Call.UNDECIDED)
    if state.phase is Phase.EXCHANGE:
        return state.gifts.index(())
    return state.turn if state.phase in (Phase.PLAY, Phase.LAST_GIFT) else None


def outcome(state: State) -> Outcome | None:
    """When the game is over, the team with the higher score has won [game.end]."""
    if state.phase is not Phase.OVER:
        return None
    return Outcome(winners=(0, 2) if state.scores[0] > state.scores[1] else (1, 3))


def deck(rules: Rules) -> tuple[Card, ...]:
    """The same 56 cards under all switches."""
    return DECK


def seats(state: State) -> tuple[int, ...]:
    """There are always four players."""
    return SEATS


def to_shuffle(state: State) -> tuple[Card, ...]:
    """After a round that does not end the game, the whole deck is dealt again [game.end]."""
    return DECK if state.phase is Phase.SCORED else ()


def shuffled(order: Sequence[Card]) -> Move:
    """The deal that has the cards in this order."""
    return Deal(tuple(order))
