"""Theorems on plays, over all sets of cards and under every setting of the switches."""

from functools import reduce

from cardproof_proofs.answers import Answer
from cardproof_proofs.logic import (
    Number,
    both,
    choice,
    either,
    every,
    implies,
    no,
    number,
    number_if,
    same,
    some,
)
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_proofs.solver import Formula, Trail, prove
from cardproof_proofs.tichu.model.available_plays import Options, grants, wish_for
from cardproof_proofs.tichu.model.cards import OF_RANK, SUITS, CardSet, Switches, any_switches
from cardproof_proofs.tichu.model.combinations import (
    KINDS,
    NO_PLAY,
    PLAIN,
    Play,
    covers,
    is_play,
    is_read_on,
    is_table,
    may_follow,
)
from cardproof_proofs.tichu.model.play_builder import build
from cardproof_spec.cards import ACE, RANKS
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, DRAGON, MAH_JONG, PHOENIX
from cardproof_spec.tichu.combinations import Kind


def _plays(count: int, switches: Switches, cards: CardSet | None = None) -> tuple[list[Play], Formula]:
    plays = [Play.unknown(f"play {index}", cards) for index in range(count)]
    return plays, every(is_play(play, switches) for play in plays)


@theorem("tichu.strict-order", seconds=TEN_MINUTES)
def strict_order(rules: Rules) -> Answer:
    """Is covering irreflexive, asymmetric and transitive?"""
    trail = Trail()
    (a, b, c), are_plays = _plays(3, any_switches())
    with trail.step("no play covers itself"):
        prove(are_plays, no(covers(a, a)))
    with trail.step("no two plays cover each other"):
        prove(both(are_plays, covers(a, b)), no(covers(b, a)))
    with trail.step("a play covers all that is covered by a play that it covers"):
        prove(both(are_plays, covers(a, b), covers(b, c)), covers(a, c))
    return trail.proved(
        "Covering is irreflexive, asymmetric and transitive. The lone Phoenix counts as 14 different plays, "
        "of ranks 1.5 to 14.5."
    )


@theorem("tichu.lone-phoenix", seconds=TEN_MINUTES)
def lone_phoenix(rules: Rules) -> Answer:
    """Does the lone Phoenix cover every single but the Dragon, and raise none?"""
    trail, switches, table = Trail(), any_switches(), Play.unknown("table")
    (phoenix, later), are_plays = _plays(2, switches)
    laid = both(
        are_plays,
        is_table(table, switches),
        no(table.cards[PHOENIX]),
        phoenix.is_lone_phoenix,
        is_read_on(phoenix, table),
    )
    with trail.step("it covers every single but the Dragon, and nothing else"):
        prove(
            both(laid, table.cards.any),
            same(covers(phoenix, table), both(table.of_kind[Kind.SINGLE], no(table.cards[DRAGON]))),
        )
    answered = both(laid, no(later.cards[PHOENIX]))
    with trail.step("on a single, it is covered by exactly the plays that cover that single"):
        prove(both(answered, covers(phoenix, table)), same(covers(later, phoenix), covers(later, table)))
    with trail.step("as a lead, it is covered by exactly the plays that cover the Mah Jong"):
        mah_jong = Play(CardSet.known([MAH_JONG]), KINDS.index(Kind.SINGLE), 1, 2, 0)
        prove(both(answered, no(table.cards.any)), same(covers(later, phoenix), covers(later, mah_jong)))
    return trail.proved(
        "It covers every single but the Dragon, and raises nothing: what covered the card beneath covers it. "
        "So as a card it has no one place in the order."
    )


@theorem("tichu.bombs-are-ordered", seconds=TEN_MINUTES)
def bombs_are_ordered(rules: Rules) -> Answer:
    """Are bombs totally ordered, suits aside?"""
    trail = Trail()
    (a, b), are_plays = _plays(2, any_switches())
    with trail.step("neither of two bombs covers the other exactly when they have the same ranks"):
        alike = every(
            same(a.cards.copies[r].at_least(n), b.cards.copies[r].at_least(n))
            for r in OF_RANK
            for n in range(1, 5)
        )
        prove(both(are_plays, a.is_bomb, b.is_bomb), same(no(either(covers(a, b), covers(b, a))), alike))
    return trail.proved("Of two bombs one covers the other, unless they differ only in suit.")


def _double_readings(cards: CardSet, switches: Switches) -> dict[str, tuple[Formula, Play, Play]]:
    """Each family of sets with two readings: the condition, and both plays."""
    held = {rank: copies.at_least(1) for rank, copies in cards.copies.items()}
    high: Number = reduce(lambda lower, rank: number_if(held[rank], rank, lower), OF_RANK, 0)
    low: Number = reduce(lambda higher, rank: number_if(held[rank], rank, higher), reversed(OF_RANK), 0)
    is_run = every(
        choice(both(low <= rank, high >= rank), cards.copies[rank].exactly(1), True) for rank in OF_RANK
    )
    is_two_pairs = both(
        low < high,
        *(implies(held[r], both(either(low == r, high == r), cards.copies[r].exactly(2))) for r in OF_RANK),
    )
    has_room = both(high < ACE, either(low > 2, both(low == 2, switches["phoenix_as_one"])))

    def play(kind: Kind, length: Number, rank: Number, phoenix: Number) -> Play:
        return Play(cards, KINDS.index(kind), length, 2 * rank, 2 * phoenix)

    span = high - low + 1
    return {
        "two pairs and the Phoenix": (
            both(cards[PHOENIX], is_two_pairs),
            play(Kind.FULL_HOUSE, 5, high, high),
            play(Kind.FULL_HOUSE, 5, low, low),
        ),
        "the Phoenix and four or more in a row, with room at both ends": (
            both(cards[PHOENIX], is_run, span >= 4, has_room),
            play(Kind.STRAIGHT, span + 1, high + 1, high + 1),
            play(Kind.STRAIGHT, span + 1, high, low - 1),
        ),
        "a straight bomb, under flush_as_straight": (
            both(cards.is_one_suit, is_run, span >= 5, switches["flush_as_straight"]),
            play(Kind.STRAIGHT_BOMB, span, high, 0),
            play(Kind.STRAIGHT, span, high, 0),
        ),
    }


@theorem("tichu.two-readings", seconds=TEN_MINUTES)
def two_readings(rules: Rules) -> Answer:
    """Do three families hold all the sets with two readings, and has no set three?"""
    trail, switches, cards = Trail(), any_switches(), CardSet.unknown("cards")
    families = _double_readings(cards, switches)
    for name, (belongs, one, other) in families.items():
        with trail.step(f"there are two readings of {name}"):
            prove(belongs, both(is_play(one, switches), is_play(other, switches), no(one.reads_as(other))))
    (a, b, c), are_plays = _plays(3, switches, cards)
    two = both(are_plays, every(is_read_on(play, NO_PLAY) for play in (a, b, c)), no(a.reads_as(b)))
    with trail.step("no other set has two"):
        prove(two, some(belongs for belongs, _, _ in families.values()))
    with trail.step("no set has three"):
        prove(two, either(c.reads_as(a), c.reads_as(b)))
    return trail.proved(f"Exactly these sets have two readings, and none has three: {'; '.join(families)}.")


@theorem("tichu.options-are-plays", seconds=TEN_MINUTES)
def options_are_plays(rules: Rules) -> Answer:
    """Is the model right about what a hand can play, and when it can grant a wish?

    Other theorems speak of what a hand can play through `Options`. This ties that to real plays.
    """
    trail, switches, hand = Trail(), any_switches(), CardSet.unknown("hand")
    table, play, wish = Play.unknown("table"), Play.unknown("play"), wish_for(number("wish"))
    options = Options(hand, table, switches)
    with trail.step("each play of a hand is among its options, with its kind and every rank that it grants"):
        has_it = both(play.cards.within(hand), is_play(play, switches), may_follow(play, table))
        counted = (
            implies(
                is_kind,
                both(
                    options.can_play([kind]),
                    implies(grants(play.cards, wish), options.can_grant(wish, [kind])),
                ),
            )
            for kind, is_kind in play.of_kind.items()
        )
        prove(has_it, every(counted))
    with trail.step("each option can be made into a play of its kind, which keeps a card of any one rank"):
        picked, is_picked, built = build(options, wish)
        keeps_rank = (
            implies(
                both(wish[r], hand.copies[r].at_least(1), some(picked[s] for s in picked if r in s.needs)),
                built.cards.copies[r].at_least(1),
            )
            for r in RANKS
        )
        has_kind = (implies(picked[shape], built.of_kind[shape.kind]) for shape in picked)
        has_it = both(built.cards.within(hand), is_play(built, switches), may_follow(built, table))
        prove(is_picked, both(has_it, *has_kind, *keeps_rank))
    return trail.proved(
        "The model says that a hand can play, or grant a wish, exactly when such a play exists."
    )


@theorem("tichu.top-plays", seconds=TEN_MINUTES, rests_on=[options_are_plays])
def top_plays(rules: Rules) -> Answer:
    """Are there plays that only a bomb covers, and plays that nothing covers?"""
    trail, switches, table = Trail(), any_switches(), Play.unknown("table")
    lies, cards = both(is_table(table, switches), table.cards.any), table.cards
    others = Options(CardSet.known(DECK) - cards, table, switches)
    with trail.step("those plays have no cover but a bomb in the rest of the deck, and all others have one"):
        is_ace_high = both(table.length > 1, table.halves == 2 * ACE)
        two_aces = both(cards.copies[ACE].exactly(2), cards[PHOENIX], table.of_kind[Kind.FULL_HOUSE])
        is_top = either(
            table.is_bomb, cards[DRAGON], is_ace_high, both(two_aces, table.halves == 2 * (ACE - 1))
        )
        prove(lies, same(no(others.can_play(PLAIN)), is_top))
    with trail.step(
        "nothing covers a bomb of 13 cards, or a play that breaks every bomb; all else has a cover"
    ):
        breaks_bombs = both(
            *(cards.copies[rank].at_least(1) for rank in RANKS),
            *(
                some(cards[OF_RANK[rank][suit]] for rank in range(foot, foot + 5))
                for suit in SUITS
                for foot in RANKS[:-4]
            ),
        )
        prove(
            lies, same(no(others.can_play()), either(both(table.is_bomb, table.length == 13), breaks_bombs))
        )
    return trail.proved(
        "Only a bomb covers a bomb, the Dragon, a play of rank Ace other than the single, or K K A A PHX=K, "
        "which leaves too few Aces. "
        "Nothing covers a bomb of 13 cards, or a play with every rank from 2 to Ace that has all four suits "
        "in every five ranks in a row."
    )
