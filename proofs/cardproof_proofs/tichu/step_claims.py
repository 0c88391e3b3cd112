"""Claims that Tichu's kernels deal, judge moves and make them as the model does."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import z3

from cardproof_engine.tichu import game as engine
from cardproof_engine.tichu import opening
from cardproof_engine.tichu.moves import gift_number
from cardproof_engine.tichu.rules import LEGAL
from cardproof_proofs.kernels.claims import Claim, Outline, verdicts
from cardproof_proofs.kernels.machine_words import BITS, Word, popcount
from cardproof_proofs.kernels.memory import Array, agree
from cardproof_proofs.kernels.symbolic import Lemma, Run
from cardproof_proofs.logic import as_unknowns, both, choice, every, implies, number_if, same, value
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu import kernel_moves
from cardproof_proofs.tichu.kernel_claims import mask_of
from cardproof_proofs.tichu.kernel_moves import FIELDS, GAME, SEAT, WISH, WORD, Sort
from cardproof_proofs.tichu.kernel_state import (
    LEFT_OVER,
    any_fields,
    differences,
    fields_of,
    has_room,
    record_of,
)
from cardproof_proofs.tichu.model import steps
from cardproof_proofs.tichu.model.cards import COUNT_BITS, CardSet
from cardproof_proofs.tichu.model.game import Game, is_shuffle
from cardproof_proofs.tichu.scoring_claims import scoring_lemma
from cardproof_spec import tichu as spec
from cardproof_spec.cards import names
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.state import SEATS


def _told(model: Any, sort: Sort) -> dict[str, str]:
    move = sort.read(model)
    return {
        "position": spec.write_state(GAME.read(model)),
        "move": spec.write_move(move) if move else "none",
        "words": f"seat {value(model, SEAT)}, move {value(model, sort.word):#x}, wish {value(model, WISH)}",
    }


def _as_word(count: Word) -> Word:
    return z3.ZeroExt(BITS - COUNT_BITS, count)


def _counting_claims() -> Iterator[Claim]:
    """One card at a time: Z3 cannot compare two whole sums that are added in different orders."""
    cards = CardSet.unknown("cards")
    sizes = [popcount(mask_of(cards - CardSet.known(DECK[place:]))) for place in range(len(DECK) + 1)]
    links = [sizes[0] == 0] + [
        later == _as_word(z3.Extract(COUNT_BITS - 1, 0, size) + number_if(cards[card], 1, 0, COUNT_BITS))
        for card, size, later in zip(DECK, sizes, sizes[1:], strict=False)
    ]

    def claim(conclusion: Formula, outline: Outline | None = None) -> Claim:
        text = "a set's word has as many bits as the set has cards"
        return Claim(
            text, Run(), True, conclusion, lambda m: {"cards": names(sorted(cards.read(m)))}, outline
        )

    yield from map(claim, links)
    yield claim(sizes[-1] == _as_word(cards.count), Outline(every(links), as_unknowns(sizes)))


def judging_claim(sort: Sort) -> Claim:
    record, run = record_of(FIELDS), Run(lemmas=sort.lemmas)
    allows = run.call(engine.judge, record, SEAT, sort.word, WISH) == LEGAL

    def describe(model: Any) -> dict[str, str]:
        move = sort.read(model)
        ruled = bool(move and value(model, sort.wish_fits) and is_legal(GAME.read(model), move))
        return _told(model, sort) | verdicts(ruled, value(model, allows))

    premises, counts = both(GAME.is_sound(), sort.when), [_as_word(hand.count) for hand in GAME.round.hands]
    as_counted = popcount(Array(FIELDS["hands"]).load(SEAT)), Array(counts).load(SEAT)  # `_counting_claims`
    return Claim(
        f"`judge` rules on {sort.name} as the model does",
        run,
        premises,
        both(same(allows, sort.is_legal), agree(FIELDS, record.fields)),
        describe,
        Outline(premises, [as_counted]),
    )


def judging_claims() -> Iterator[Claim]:
    yield from _counting_claims()
    yield from (judging_claim(sort()) for sort in (*kernel_moves.SORTS, kernel_moves.other_words))


def making_claims(sort: Sort) -> Iterator[Claim]:
    later = sort.step.later
    record, run = (
        record_of(FIELDS),
        Run(lemmas=[*sort.lemmas, scoring_lemma(replace(later, totals=GAME.totals))]),
    )
    run.call(engine.make_move, record, SEAT, sort.word, WISH)
    found, premises = record.fields, both(GAME.is_sound(), has_room(GAME), sort.when, sort.is_legal)

    def describe(model: Any) -> dict[str, str]:
        move = sort.read(model)
        assert move
        ruled = fields_of(Game.known(spec.apply(GAME.read(model), move)))
        return _told(model, sort) | differences(model, ruled, found)

    if later.gifts is not GAME.gifts:  # Z3 is far quicker once it knows this
        are_named = every(
            1 << Run().call(gift_number, found["gifts"][seat], place) == mask_of(gift)
            for seat in SEATS
            for place, gift in enumerate(later.gifts[seat])
        )
        hint = implies(later.has_exchanged, are_named)
        yield Claim("when all have given, the record has each gift's number", Run(), premises, hint, describe)
        premises = both(premises, hint)
    text = f"after {sort.name}, `make_move` leaves the model's state"
    yield Claim(text, run, premises, agree(fields_of(later), found), describe)


def dealing_claim() -> Claim:
    order, run = [CardSet.unknown(f"place {place}") for place in range(len(DECK))], Run()
    record = record_of({**LEFT_OVER, "scores": FIELDS["scores"], "switches": FIELDS["switches"]})
    run.call(opening.clear_round, record)
    for place, card in enumerate(order):
        run.call(opening.deal_card, record, place, mask_of(card))

    def describe(model: Any) -> dict[str, str]:
        cards, before = [card for place in order for card in place.read(model)], GAME.read(model)
        ruled = fields_of(Game.known(spec.start(cards, before.rules, before.scores)))
        return {"deal": names(cards)} | differences(model, ruled, record.fields)

    return Claim(
        "`clear_round` and a `deal_card` for each place leave the model's deal, whatever went before",
        run,
        is_shuffle(order),
        agree(fields_of(steps.deal(GAME.round.switches, order, GAME.totals)), record.fields),
        describe,
    )


def trying_claim() -> Claim:
    """It holds whatever the two kernels do, so their results are unknowns."""
    before, made, verdict = any_fields("before"), any_fields("made"), z3.BitVec("verdict", BITS)
    arguments, allowed = (before, SEAT, WORD, WISH), verdict == LEGAL
    lemmas = [
        Lemma(engine.judge, arguments, True, verdict),
        Lemma(engine.make_move, arguments, allowed, made),
    ]
    record, run = record_of(before), Run(lemmas=lemmas)
    found = run.call(engine.try_move, record, *arguments[1:])
    return Claim(
        "`try_move` gives the verdict of `judge`, and makes the move just if it is legal",
        run,
        True,
        both(found == verdict, choice(allowed, agree(made, record.fields), agree(before, record.fields))),
        lambda model: {"judge": str(value(model, verdict)), "try_move": str(value(model, found))},
    )


def moving_claims() -> Iterator[Claim]:
    yield dealing_claim()
    for sort in kernel_moves.SORTS:
        yield from making_claims(sort())
    yield trying_claim()
