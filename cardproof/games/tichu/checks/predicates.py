"""Every word of a question on a round, with arguments that make it true now and then."""

from random import Random

from cardproof.games.tichu.game import GAME
from cardproof.games.tichu.vocabulary import ROUND_WORDS
from cardproof.tools.ask.checks import Word, words_check
from cardproof_spec.cards import RANKS
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.state import SEATS, TEAMS, Call

_BARE = "must_grant may_pass passes is_on_turn grants_wish takes_trick ends_trick ends_round"


def draw_words(luck: Random) -> list[Word]:
    seat, seats, ranks = luck.choice(SEATS), tuple(luck.sample(SEATS, 2)), tuple(luck.sample(RANKS, 7))
    kinds = tuple(luck.sample(list(Kind), 4))
    cards = luck.choice([(luck.choice(DECK),), (ranks[0],), (ranks[0], ranks[0])])
    return [
        *((word, ()) for word in _BARE.split()),
        *((word, (seat, kinds)) for word in ("holds_a", "can_play", "can_grant")),
        *((word, (cards,)) for word in ("table_holds", "lays")),
        *((word, (kinds,)) for word in ("table_is_a", "lays_a")),
        *((word, (ranks,)) for word in ("wish_is", "wishes")),
        ("holds", (seat, cards)),
        ("has_at_least", (seat, luck.randint(1, 14))),
        ("covers", (seat, luck.choice(["9 9", "PHX=9.5", "2 3 4 5 6", "4 4 5 5"]))),
        ("played_by", (seat,)),
        ("calls", (seat, luck.choice([Call.TICHU, Call.GRAND]))),
        ("by", (seats,)),
        ("lays_at_least", (luck.randint(1, 5),)),
        ("collects", (seats, cards)),
        ("goes_out", ((luck.randrange(3),),)),
        ("scores_at_least", (luck.choice(TEAMS), 5 * luck.randint(0, 20))),
    ]


WORDS = words_check(GAME, ROUND_WORDS, draw_words)
