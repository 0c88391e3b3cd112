"""Every Tichu predicate, with arguments that sometimes make it true."""

from random import Random

from cardproof.games.tichu.game import GAME
from cardproof.games.tichu.vocabulary import ROUND_PREDICATES
from cardproof.tools.ask.checks import Predicate, predicates_check
from cardproof_spec.cards import RANKS
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.state import SEATS, TEAMS, Call

_BARE = "must_grant may_pass passes is_on_turn grants_wish takes_trick ends_trick ends_round"


def draw_predicates(rng: Random) -> list[Predicate]:
    seat, seats, ranks = rng.choice(SEATS), tuple(rng.sample(SEATS, 2)), tuple(rng.sample(RANKS, 7))
    kinds, length = tuple(rng.sample(list(Kind), 4)), rng.choice([1, 1, 2, 3, 5, 6])
    cards = rng.choice([(rng.choice(DECK),), (ranks[0],), (ranks[0], ranks[0])])
    return [
        *((name, ()) for name in _BARE.split()),
        *((name, (seat, kinds, length)) for name in ("holds_a", "can_play")),
        ("can_grant", (seat, kinds)),
        *((name, (cards,)) for name in ("table_holds", "lays")),
        ("table_is_a", (kinds, length)),
        ("lays_a", (kinds,)),
        *((name, (ranks,)) for name in ("wish_is", "wishes")),
        ("holds", (seat, cards)),
        ("has_at_least", (seat, rng.randint(1, 14))),
        ("covers", (seat, rng.choice(["9 9", "PHX=9.5", "2 3 4 5 6", "4 4 5 5"]))),
        ("played_by", (seat,)),
        ("calls", (seat, rng.choice([Call.TICHU, Call.GRAND]))),
        ("by", (seats,)),
        ("lays_at_least", (rng.randint(1, 5),)),
        ("collects", (seats, cards)),
        ("goes_out", ((rng.randrange(3),),)),
        ("scores_at_least", (rng.choice(TEAMS), 5 * rng.randint(0, 20))),
    ]


PREDICATES = predicates_check(GAME, ROUND_PREDICATES, draw_predicates)
