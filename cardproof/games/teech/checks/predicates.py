"""Every word of a question on a hand, with arguments that make it true now and then."""

from random import Random

from cardproof.games.teech.game import GAME
from cardproof.games.teech.vocabulary import ROUND_WORDS
from cardproof.tools.ask.checks import Word, words_check
from cardproof_spec.teech.cards import DECK, pile
from cardproof_spec.teech.combinations import Kind
from cardproof_spec.teech.state import SEATS


def draw_words(luck: Random) -> list[Word]:
    seat, cards = luck.choice(SEATS), pile(luck.sample(DECK, luck.randint(1, 2)))
    shape = tuple(luck.sample(list(Kind), 2)), luck.randint(1, 5)
    return [
        *((word, ()) for word in ("passes", "ends_trick", "ends_round")),
        *((word, (seat, *shape)) for word in ("holds_a", "can_play")),
        *((word, (cards,)) for word in ("table_holds", "lays")),
        *((word, shape) for word in ("table_is_a", "lays_a")),
        ("holds", (seat, cards)),
        ("has_at_least", (seat, luck.randint(1, 15))),
        ("covers", (seat, luck.choice(["A", "9 9 9", "2 2", "5 6 7 8"]))),
        ("played_by", (seat,)),
        ("by", ((seat,),)),
    ]


WORDS = words_check(GAME, ROUND_WORDS, draw_words)
