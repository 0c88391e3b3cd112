"""The passing convention of Aaron Fuegi and Andy Latto: an odd card to the left, an even one to the right.

Play goes to the right. Jack and King are odd, and the special cards are neither odd nor even. The theorems
hold whichever cards a player counts as spare.
"""

from dataclasses import replace
from math import comb

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.logic import both, either, every, no
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_proofs.smallest import smallest
from cardproof_proofs.solver import Formula, Trail, example, prove
from cardproof_proofs.tichu.model.available_plays import Options
from cardproof_proofs.tichu.model.cards import CardSet, any_switches
from cardproof_proofs.tichu.model.combinations import BOMBS, NO_PLAY
from cardproof_proofs.tichu.theorems.plays import options_are_plays
from cardproof_spec.cards import RANKS, names
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, FULL_HAND, SUITED
from cardproof_spec.tichu.combinations import bombs
from cardproof_spec.tichu.state import after

ODD = CardSet.known([card for card in SUITED if card.rank % 2])
EVEN = CardSet.known(SUITED) - ODD
RIGHT, LEFT = 1, 3  # seats further on
PARITY = {LEFT: ODD, RIGHT: EVEN}


def _received(opponent: int) -> tuple[CardSet, Formula]:
    """What seats 0 and 2 give to an opponent, and the premise that they follow the convention."""
    gifts = {(seat, side): CardSet.unknown(f"gift {seat} {side}") for seat in (0, 2) for side in PARITY}
    followed = every(
        both(gift.size.exactly(1), gift.within(PARITY[side])) for (_, side), gift in gifts.items()
    )
    one, other = (gift for (seat, side), gift in gifts.items() if after(seat, side) == opponent)
    return one | other, both(followed, one.apart_from(other))


@theorem("tichu.passing-splits-ranks", seconds=TEN_MINUTES)
def passing_splits_ranks(rules: Rules) -> Answer:
    """Does the passing convention keep two cards of a rank from one opponent?"""
    trail, kept = Trail(), CardSet.unknown("kept")
    for opponent in (1, 3):
        gifts, followed = _received(opponent)
        with trail.step(
            f"seat {opponent} gets two ranks, so any four of a rank has three cards from elsewhere"
        ):
            is_safe = (
                both(
                    gifts.copies[r].at_most(1),
                    either((kept | gifts).copies[r].at_most(3), kept.copies[r].at_least(3)),
                )
                for r in RANKS
            )
            prove(followed, every(is_safe))
    return trail.proved(
        "An opponent never gets two cards of a rank, so the gifts never turn a pair into a bomb."
    )


@theorem("tichu.passing-gives-bomb", seconds=TEN_MINUTES, rests_on=[options_are_plays])
def passing_gives_bomb(rules: Rules) -> Answer:
    """Can the passing convention still give an opponent a bomb?"""
    trail, kept, switches = Trail(), CardSet.unknown("kept"), any_switches()
    gifts, followed = _received(1)
    with trail.step("these are the fewest cards that the two gifts turn into a bomb"):
        before, now = (Options(hand, NO_PLAY, switches).can_play(BOMBS) for hand in (kept, kept | gifts))
        model = smallest(kept.size, followed, kept.apart_from(gifts), no(before), now)
    if model is None:
        return Answer("no", "proof", "The gifts never complete a bomb.", tuple(trail.steps))
    held, given = kept.read(model), gifts.read(model)
    with trail.step("the spec finds a bomb with the gifts, and none without", "spec"):
        if bombs(held) or not bombs(held | given):
            raise ProofFault(f"it does not, in {names(sorted(held | given))}")
    witness = {"hand": names(sorted(held)), "gifts": names(sorted(given))}
    sentence = "An opponent who holds {hand} and is given {gifts} has a bomb.".format(**witness)
    return Answer("yes", "witness", sentence, tuple(trail.steps), witness)


def share_without_lone_cards() -> float:
    """The share of hands with no odd card, or no even card, that is alone of its rank."""

    def hands(ranks: int) -> int:
        """The hands in which none of several given ranks is held singly, by inclusion-exclusion."""
        return sum(
            (-4) ** lone * comb(ranks, lone) * comb(len(DECK) - 4 * lone, FULL_HAND - lone)
            for lone in range(ranks + 1)
        )

    odd = sum(rank % 2 for rank in RANKS)
    return (hands(odd) + hands(len(RANKS) - odd) - hands(len(RANKS))) / comb(len(DECK), FULL_HAND)


@theorem("tichu.passing-can-fail", seconds=TEN_MINUTES)
def passing_can_fail(rules: Rules) -> Answer:
    """Are there hands on which the passing convention cannot be followed?"""
    trail, hand = Trail(), CardSet.unknown("hand")
    is_full, lacks = hand.size.exactly(FULL_HAND), [hand.apart_from(parity) for parity in (ODD, EVEN)]
    with trail.step("no hand of 14 lacks both odd and even cards"):
        prove(is_full, no(every(lacks)))
    with trail.step("a hand can lack either"):
        models = [example(is_full, lacking) for lacking in lacks]
        if None in models:
            raise ProofFault("Z3 found none")
    no_odd, no_even = (comb(len(DECK) - len(parity.read(None)), FULL_HAND) for parity in (ODD, EVEN))
    sentence = (
        f"It fails on exactly the {no_odd:,} hands with no odd card and the {no_even:,} with no even card: "
        f"one hand in {comb(len(DECK), FULL_HAND) / (no_odd + no_even):,.0f}. If only a card that is "
        f"alone of its rank is spare, it fails on {share_without_lone_cards():.1%}."
    )
    witness = {
        name: names(sorted(hand.read(m))) for name, m in zip(("no_odd", "no_even"), models, strict=True)
    }
    details = tuple(f"{name.replace('_', ' ')}: {cards}" for name, cards in witness.items())
    return replace(trail.proved(sentence), witness=witness, details=details)
