"""Claims that `score_round` matches the model, for every way in which a round can end.

Z3 is very slow on sums that are added in different orders. So it gets one card, or one order of going out, at
a time, which leaves sums that cancel term by term.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import z3

from cardproof_engine.tichu import cards as engine_cards
from cardproof_engine.tichu import scoring as engine
from cardproof_engine.tichu.state import OVER_PHASE, SCORED_PHASE
from cardproof_proofs.kernels.claims import Claim, Outline
from cardproof_proofs.kernels.machine_words import BITS, Word, merged, word
from cardproof_proofs.kernels.memory import Fields, agree
from cardproof_proofs.kernels.symbolic import Lemma, Run, Schema
from cardproof_proofs.logic import as_unknowns, both, every, no, number_if, same, some
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.kernel_claims import cards_in, mask_of
from cardproof_proofs.tichu.kernel_state import any_fields, differences, fields_of, has_room, record_of
from cardproof_proofs.tichu.model.cards import CardSet, any_switches, card_points, points_by_card
from cardproof_proofs.tichu.model.game import Game, ends_game
from cardproof_proofs.tichu.model.round import Round, seat_is, shifted
from cardproof_proofs.tichu.model.steps import totals_after
from cardproof_spec import tichu as spec
from cardproof_spec.tichu import scoring
from cardproof_spec.tichu.state import SEATS, TEAMS, team

_READ = ("hands", "tricks", "scores", "calls", "out", "out_count", "switches")
_ORDERS = sorted(
    {order[:2] if team(order[0]) == team(order[1]) else order for order in permutations(SEATS, 3)}
)


def _closing(now: Round, totals: Sequence[Word]) -> Fields:
    phase = word(merged(ends_game(totals, now.switches), OVER_PHASE, SCORED_PHASE))
    return {"scores": totals, "phase": [phase], "turn": [word(0)], "wish": [word(0)]}


def scoring_lemma(ended: Game) -> Lemma:
    """What `scoring_claims` prove. The totals of `ended` are those from before the round."""
    now, fields = ended.round, fields_of(ended)
    applies = both(now.is_orderly(), now.has_no_card_twice(), now.is_over, has_room(ended))
    read = {name: fields[name] for name in _READ}
    return Lemma(engine.score_round, (read,), applies, _closing(now, totals_after(now, ended.totals)))


def _is_bounded(points: Word) -> Formula:
    return both(points >= -25, points <= 125)


def _out_in(now: Round, order: Sequence[int]) -> list[tuple[Formula, Formula]]:
    """Each flag of the order of going out, with its value in this one."""
    known = [seat_is(seat) for seat in (*order, None)[:3]]
    return [(now.out[n][seat], z3.BoolVal(known[n][seat])) for n in range(3) for seat in SEATS]


def _sharing(now: Round, piles: Sequence[CardSet]) -> tuple[Formula, list[Word]]:
    """The claim that a team has a card's points exactly if one of its piles does, and the terms used.

    The piles go to the first, second and third out, and the fourth to the opponents of the last.
    """
    last = [no(some(place[seat] for place in now.out)) for seat in SEATS]
    takers, in_piles = [*now.out, shifted(last, 1)], [points_by_card(pile, BITS) for pile in piles]
    facts, terms = [], [term for pile in in_piles for term in pile]
    for side in TEAMS:
        is_ours = [some(taker[side::2]) for taker in takers]
        for won, *parts in zip(points_by_card(now.cards_won(side), BITS), *in_piles, strict=True):
            facts.append(
                won == sum(number_if(ours, part, 0, BITS) for ours, part in zip(is_ours, parts, strict=True))
            )
            terms.append(won)
    return every(facts), terms


def scoring_claims() -> Iterator[Claim]:
    game, piles = Game.unknown("game", any_switches()), list[CardSet]()
    now, lemma = game.round, scoring_lemma(game)

    def count(mask: Word) -> tuple[Formula, Word]:
        """What is proved of `points`. It also notes the piles that the kernel counts."""
        piles.append(cards_in(mask))
        return mask == mask_of(piles[-1]), card_points(piles[-1], BITS)

    before = {**any_fields("unread"), **lemma.arguments[0]}
    record, run = record_of(before), Run(lemmas=[Schema(engine_cards.points, count)])
    run.call(engine.score_round, record)
    found = record.fields

    def describe(model: Any) -> dict[str, str]:
        ended = replace(now.read(model), scores=game.read(model).scores)
        scored = fields_of(Game.known(scoring.score_round(ended)))
        ruled = {**before, **{name: scored[name] for name in lemma.result}}
        return {"position": spec.write_state(ended)} | differences(model, ruled, found)

    def claim(text: str, when: Formula, conclusion: Formula, outline: Outline | None = None) -> Claim:
        return Claim(text, Run(), both(lemma.applies, when), conclusion, describe, outline)

    cards = CardSet.unknown("cards")
    yield claim("any cards are worth from -25 to 125 points", True, _is_bounded(card_points(cards, BITS)))
    worths = [card_points(pile, BITS) for pile in piles]
    yield Claim(
        "`score_round` sets only the totals, the phase, the turn and the wish, and ends the game on time",
        run,
        lemma.applies,
        agree({**before, **_closing(now, found["scores"])}, found),
        describe,
        Outline(both(lemma.applies, *map(_is_bounded, worths)), as_unknowns(worths)),
    )

    is_shared_out, terms = _sharing(now, piles)
    yield claim("each card is counted once, for the team that wins it", no(now.is_double_win), is_shared_out)
    is_order = {order: every(same(*pair) for pair in _out_in(now, order)) for order in _ORDERS}
    yield claim(f"the seats go out in one of {len(_ORDERS)} orders", True, some(is_order.values()))
    for order in _ORDERS:
        facts = both(lemma.applies, len(order) == 2 or is_shared_out)
        yield claim(
            "in each of them it gives the model's totals",
            is_order[order],
            agree({"scores": lemma.result["scores"]}, found),
            Outline(facts, [*_out_in(now, order), *as_unknowns(terms)]),
        )
