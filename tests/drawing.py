"""The generators of `verify`, as Hypothesis strategies."""

from hypothesis import strategies as st

from cardproof.games.tichu import generators
from cardproof_spec import tichu


def drawn(generator):
    return st.randoms(use_true_random=True).map(generator)


def card_sets():
    return drawn(lambda rng: generators.named_sets(rng)[0].hands[0])


def positions(most_cards=14):
    """Tichu in play: a hand aimed at the table, or an endgame with all 56 cards somewhere."""

    def position(rng):
        while True:
            state = rng.choice([generators.any_position, generators.endgame])(rng)
            if max(map(len, state.hands)) <= most_cards:
                return tichu.read_state(tichu.write_state(state))

    return drawn(position)
