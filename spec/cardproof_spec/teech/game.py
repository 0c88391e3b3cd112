"""The whole game: who may do what, and what follows."""

from collections.abc import Sequence
from dataclasses import replace

from cardproof_spec.cards import Card, check_deal, names, put
from cardproof_spec.climbing import Deal, Pass
from cardproof_spec.errors import GAME_IS_OVER, IllegalMove
from cardproof_spec.hooks import hook
from cardproof_spec.interface import Outcome
from cardproof_spec.teech.cards import DECK, FULL_HAND, Pile, pile, share_out, without
from cardproof_spec.teech.combinations import covers, playable
from cardproof_spec.teech.reading import combination_of, spell
from cardproof_spec.teech.rules import Rule, Rules
from cardproof_spec.teech.state import SEATS, Move, Play, State, other

LONGEST_ROUND = 2 * len(SEATS) * FULL_HAND  # each play spends a card, and draws at most one pass


def start(deal: Sequence[Card], rules: Rules, scores: tuple[int, ...] = (0, 0), dealer: int = 1) -> State:
    """The cards are shared out [deal], and the player who did not deal leads [lead.first]."""
    check_deal(deal, DECK)
    leaders, dealers, aside = share_out(deal)
    hands = put((leaders, leaders), dealer, dealers)
    return State(rules, hands, scores, dealer, turn=other(dealer), aside=aside)


def apply(state: State, move: Move) -> State:
    """Players move on their own turn, and cards are dealt only between hands [move.wrong-phase]."""
    if outcome(state):
        raise IllegalMove(Rule.WRONG_PHASE, GAME_IS_OVER)
    if isinstance(move, Deal):
        if not to_shuffle(state):
            raise IllegalMove(Rule.WRONG_PHASE, "no deal is due")
        return start(move.cards, state.rules, state.scores, state.dealer)
    if state.hand_is_over:
        raise IllegalMove(Rule.WRONG_PHASE, "the hand is over")
    if move.seat != state.turn:
        raise IllegalMove(Rule.WRONG_PHASE, f"it is seat {state.turn}'s turn")
    return play_cards(state, move) if isinstance(move, Play) else pass_turn(state)


def play_cards(state: State, move: Play) -> State:
    """A play comes from the player's own hand [play.not-held], and covers the table [beat.same-shape].

    The last card wins the hand at once [hand.end].
    """
    seat, hand = move.seat, state.hands[move.seat]
    if missing := without(move.cards, hand):
        raise IllegalMove(Rule.NOT_HELD, f"seat {seat} is short of {names(missing)}")
    play = combination_of(move, state.rules)
    if state.table and not covers(play, state.table, state.rules):
        raise IllegalMove(Rule.BEAT_SAME_SHAPE, f"'{spell(play)}' does not cover '{spell(state.table)}'")
    hands = put(state.hands, seat, without(hand, play.cards))
    state = replace(clear_table(state), hands=hands, table=play, turn=other(seat))
    return win_hand(state, seat) if state.hand_is_over else state


def pass_turn(state: State) -> State:
    """A pass ends the trick, and the opponent leads [trick.end]. The leader may not pass [lead.first]."""
    if not state.table:
        raise IllegalMove(Rule.LEAD_FIRST, "the leader must play")
    return replace(clear_table(state), turn=other(state.turn))


def clear_table(state: State) -> State:
    """The play on the table joins the cards already played."""
    return replace(state, table=None, played=pile(state.played + state.table.cards)) if state.table else state


def win_hand(state: State, winner: int) -> State:
    """The winner scores [hand.end], and the next dealer's opponent is to lead [lead.first]."""
    points = hand_points(state.hands[other(winner)], state.rules)
    scores = put(state.scores, winner, state.scores[winner] + points)
    dealer = next_dealer(scores, winner, state.rules)
    return replace(clear_table(state), scores=scores, dealer=dealer, turn=other(dealer))


@hook
def hand_points(left: Pile, rules: Rules) -> int:
    """A won hand scores one point, whatever cards the loser has left [hand.end]."""
    return 1


@hook
def next_dealer(scores: Sequence[int], winner: int, rules: Rules) -> int:
    """The player ahead on points deals; if they are level, the winner of the last hand [next-dealer]."""
    return winner if scores[0] == scores[1] else scores.index(max(scores))


def legal_moves(state: State, seat: int) -> list[Move]:
    """The player on turn may make any lead or cover, and may pass unless leading [lead.first]."""
    if seat != to_act(state):
        return []
    plays = playable(state.hands[seat], state.table, state.rules)
    return [*(Play(seat, play.cards, play.kind) for play in plays), *([Pass(seat)] if state.table else [])]


def variations(state: State, move: Move) -> list[Move]:
    """No move leaves anything more to choose."""
    return [move]


def to_act(state: State) -> int | None:
    """The seat on turn, or nobody between hands."""
    return None if state.hand_is_over else state.turn


def outcome(state: State) -> Outcome | None:
    """The first player with three points, or with `points_to_win`, wins the game [game.end]."""
    return Outcome(winners=(state.scores.index(max(state.scores)),)) if state.game_is_over else None


def deck(rules: Rules) -> Pile:
    """The same 36 cards under all switches [deck]."""
    return DECK


def seats(state: State) -> tuple[int, ...]:
    """There are always two players."""
    return SEATS


def to_shuffle(state: State) -> Pile:
    """After a hand that does not end the game, the whole deck is dealt again [game.end]."""
    return DECK if state.hand_is_over and not state.game_is_over else ()


def shuffled(order: Sequence[Card]) -> Move:
    """The deal that has the cards in this order."""
    return Deal(tuple(order))
