"""The invariant of a whole game, by induction from the deal, under every setting of the switches."""

from collections.abc import Iterable, Sequence

import z3

from cardproof_proofs.answers import Answer
from cardproof_proofs.logic import (
    UnaryCount,
    as_unknowns,
    at_most_one,
    both,
    every,
    exactly_one,
    implies,
    number_if,
    same,
)
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_proofs.solver import Formula, Trail, prove
from cardproof_proofs.tichu.model import steps
from cardproof_proofs.tichu.model.cards import COUNT_BITS, CardSet, any_switches
from cardproof_proofs.tichu.model.game import Game, is_deal, is_shuffle
from cardproof_proofs.tichu.model.round import flags
from cardproof_proofs.tichu.model.trick import Move
from cardproof_proofs.tichu.theorems.flow import cards_are_conserved
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, MAH_JONG
from cardproof_spec.tichu.state import SEATS

Balance = tuple[Sequence[CardSet], Sequence[CardSet]]  # two lists of sets that hold the same cards overall


def _is_counted(cards: CardSet) -> Formula:
    """All that the argument needs to know of any one count."""
    return both(
        cards.count >= 0,
        cards.count <= len(DECK),
        implies(at_most_one(cards.has.values()), cards.count == number_if(cards.any, 1, 0, COUNT_BITS)),
    )


def _prove_by_counting(premises: Formula, conclusion: Formula, balances: Iterable[Balance]) -> None:
    """Z3 is very slow on whole sums, so it balances each card alone, then treats the counts as numbers."""
    balanced, facts, counted = [], [], []
    for left, right in balances:
        most = min(len(left), len(right)) + 1  # the shorter list never has a card so often
        for card in DECK:
            here, there = (UnaryCount.of((each[card] for each in side), most) for side in (left, right))
            balanced += [same(here.at_least(n), there.at_least(n)) for n in range(1, most + 1)]
        facts.append(sum(each.count for each in left) == sum(each.count for each in right))
        counted += [*left, *right]
    numbers = as_unknowns(each.count for each in counted)
    facts += map(_is_counted, counted)
    prove(premises, every(balanced))
    prove(*(z3.substitute(formula, *numbers) for formula in (both(premises, *facts), conclusion)))


def _swap(game: Game, later: Game, seat: int) -> Balance:
    given, taken = (
        [gift.only_if(later.has_exchanged) for gift in gifts]
        for gifts in (later.gifts[seat], steps.received(later.gifts, seat))
    )
    return [later.round.hands[seat], *given], [game.round.hands[seat], *taken]


@theorem("tichu.sound-from-the-deal", seconds=TEN_MINUTES, rests_on=[cards_are_conserved])
def sound_from_the_deal(rules: Rules) -> Answer:
    """Is every state well formed, from the deal on?"""
    trail, game, seat = Trail(), Game.unknown("game", any_switches()), flags("seat")
    now, holds = game.round, both(game.is_sound(), exactly_one(seat))
    with trail.step("no set has fewer than no cards or more than the deck, and a lone card counts as one"):
        prove(True, _is_counted(CardSet.unknown("cards")))
    with trail.step("any order of the deck deals 14 cards to each seat"):
        order = [CardSet.unknown(f"place {place}") for place in range(len(DECK))]
        dealt = steps.deal(now.switches, order, game.totals).round.hands
        shares = [([dealt[each]], steps.share(order, each)) for each in SEATS]
        _prove_by_counting(is_shuffle(order), is_deal(dealt), shares)
    with trail.step("any such deal is well formed"):
        prove(is_deal(now.hands), Game.dealt(now.switches, now.hands, game.undealt, game.totals).is_sound())
    with trail.step("a decision on Grand Tichu keeps it so"):
        is_legal, later = steps.decide_grand(game, seat, z3.Bool("calls"))
        prove(both(holds, is_legal), later.is_sound())
    with trail.step("so does a call of Tichu"):
        is_legal, later = steps.call_tichu(game, seat)
        prove(both(holds, is_legal), later.is_sound())
    with trail.step("an exchange keeps it well formed, with 14 cards each, and the last finds the leader"):
        is_legal, later = steps.exchange(game, seat, [CardSet.unknown(f"card {n}") for n in range(3)])
        hands, turn = later.round.hands, later.round.turn
        leads = implies(later.has_exchanged, every(same(turn[s], hands[s][MAH_JONG]) for s in SEATS))
        _prove_by_counting(
            both(holds, is_legal),
            both(later.is_sound(), is_deal(hands), leads),
            [_swap(game, later, each) for each in SEATS],
        )
    with trail.step("a play, a pass or a take keeps what this adds to the round's own invariant"):
        is_legal, later = steps.play_on(game, Move.unknown("move"))
        pairs = zip(now.hands, later.round.hands, strict=True)
        _prove_by_counting(
            both(holds, is_legal), later.fits_its_phase(), [([new, old - new], [old]) for old, new in pairs]
        )
    with trail.step("no call is made that a house rule forbids"):
        for is_legal, later in (
            steps.decide_grand(game, seat, z3.Bool("calls")),
            steps.call_tichu(game, seat),
        ):
            prove(both(exactly_one(seat), now.keeps_house_rules(), is_legal), later.round.keeps_house_rules())
    return trail.proved(
        "It is. The exchange leaves each seat 14 cards, and the holder of the Mah Jong on turn."
    )
