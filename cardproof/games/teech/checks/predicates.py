"""Every Teech predicate, with arguments that sometimes make it true."""

from random import Random

from cardproof.games.teech.game import GAME
from cardproof.games.teech.vocabulary import ROUND_PREDICATES
from cardproof.tools.ask.checks import Predicate, predicates_check
from cardproof_spec.teech.cards import DECK, pile
from cardproof_spec.teech.combinations import Kind
from cardproof_spec.teech.state import SEATS


def draw_predicates(rng: Random) -> list[Predicate]:
    seat, cards = rng.choice(SEATS), pile(rng.sample(DECK, rng.randint(1, 2)))
    shape = tuple(rng.sample(list(Kind), 2)), rng.randint(1, 5)
    return [
        *((name, ()) for name in ("passes", "ends_trick", "ends_round")),
        *((name, (seat, *shape)) for name in ("holds_a", "can_play")),
        *((name, (cards,)) for name in ("table_holds", "lays")),
        *((name, shape) for name in ("table_is_a", "lays_a")),
        ("holds", (seat, cards)),
        ("has_at_least", (seat, rng.randint(1, 15))),
        ("covers", (seat, rng.choice(["A", "9 9 9", "2 2", "5 6 7 8"]))),
        ("played_by", (seat,)),
        ("by", ((seat,),)),
    ]


PREDICATES = predicates_check(GAME, ROUND_PREDICATES, draw_predicates)
