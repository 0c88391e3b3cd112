"""Strategies that several tests share."""

from cardproof.games.tichu import generators
from cardproof.tools.verify.strategies import drawn as drawn
from cardproof_spec import tichu


def card_sets():
    return drawn(lambda rng: generators.named_sets(rng)[0].hands[0])


def positions(most_cards=14):
    """Tichu in play: a hand aimed at the table, or an endgame with all 56 cards somewhere."""

    in_play = drawn(generators.any_position) | drawn(generators.endgame)
    return in_play.filter(lambda state: max(map(len, state.hands)) <= most_cards).map(
        lambda state: tichu.read_state(tichu.write_state(state))
    )
