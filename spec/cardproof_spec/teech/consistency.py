"""What a position must satisfy for the rules to apply to it. It need not be reachable from a deal."""

from collections import Counter
from collections.abc import Iterable, Iterator

from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.hooks import hook
from cardproof_spec.teech.cards import DECK, FULL_HAND, LADDER
from cardproof_spec.teech.game import next_dealer
from cardproof_spec.teech.state import State, other

_WORDS = "Fives Sixes Sevens Eights Nines Tens Jacks Queens Kings Aces Twos Jokers"
_PLURALS = dict(zip(LADDER, _WORDS.split(), strict=True))


def check_within_deck(cards: Iterable[Card]) -> None:
    excess = [
        f"{count} {_PLURALS[card]}, but the deck has {DECK.count(card)}"
        for card, count in sorted(Counter(cards).items())
        if count > DECK.count(card)
    ]
    if excess:
        raise BadInput("there are " + "; and ".join(excess))


@hook
def check_state(state: State) -> None:
    on_table = state.table.cards if state.table else ()
    check_within_deck(sum(state.hands, on_table + state.played + state.aside))
    for holds, demand in _demands(state):
        if not holds:
            raise BadInput(demand)


def _demands(state: State) -> Iterator[tuple[bool, str]]:
    for seat, hand in enumerate(state.hands):
        yield len(hand) <= FULL_HAND, f"a hand has at most 15 cards, and seat {seat} has {len(hand)}"
    yield not state.table or len(state.table.cards) <= FULL_HAND, "a play has at most 15 cards"
    yield any(state.hands), "somebody must hold cards"
    target = state.rules.points_to_win
    if not state.hand_is_over:
        yield not state.game_is_over, f"with {target} points the game is over, so its winner has no cards"
        return
    winner = state.hands.index(())
    yield state.scores[winner] > 0, f"seat {winner} has no cards, so it must have won a point"
    yield state.scores[winner] <= target > state.scores[other(winner)], f"play stops at {target} points"
    yield not state.table, "the table is cleared when a hand is won"
    dealer = next_dealer(state.scores, winner, state.rules)
    yield state.dealer == dealer != state.turn, f"seat {dealer} deals next, and the other has the turn"
