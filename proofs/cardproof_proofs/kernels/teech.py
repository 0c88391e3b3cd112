"""Teech's kernels against the model, for every part of the deck."""

from collections.abc import Iterator
from typing import Any

import z3

from cardproof_engine.teech import cards as engine_cards
from cardproof_engine.teech import combinations as engine
from cardproof_engine.teech import moves
from cardproof_proofs.answers import Answer
from cardproof_proofs.kernels.claims import Claim, settle, verdicts
from cardproof_proofs.kernels.symbolic import Lemma, Run
from cardproof_proofs.kernels.teech_model import PLACES, ranked_as
from cardproof_proofs.kernels.words import BITS, Word, word
from cardproof_proofs.logic import both, either, every, implies, same, some, value
from cardproof_proofs.solving import Formula
from cardproof_spec.cards import names
from cardproof_spec.teech import Rules
from cardproof_spec.teech import combinations as spec
from cardproof_spec.teech.cards import DECK, LADDER, Pile, without
from cardproof_spec.teech.combinations import Kind


class _Group:
    def __init__(self, name: str) -> None:
        nibbles = [z3.BitVec(f"{name} {card}", 4) for card in LADDER]
        self.counts = [z3.ZeroExt(4, nibble) for nibble in nibbles]
        self.word = z3.ZeroExt(BITS - 4 * len(LADDER), z3.Concat(*reversed(nibbles)))
        self.size = z3.ZeroExt(BITS - 8, sum(self.counts))
        self.is_in_deck = every(z3.ULE(self.counts[place], DECK.count(LADDER[place])) for place in PLACES)

    def read(self, model: Any) -> Pile:
        return tuple(LADDER[place] for place in PLACES for _ in range(value(model, self.counts[place])))

    def played(self, kind: Word, place: Word) -> Word:
        tag = word(kind) << moves.KIND_SHIFT | self.size << moves.LENGTH_SHIFT
        return tag | word(place) << moves.RANK_SHIFT | self.word


def size_claim(place: int) -> Claim:
    """One rank at a time: two whole sums, added in different orders, can keep Z3 busy for minutes."""
    cards, run = _Group("cards"), Run()
    lower, higher = [
        run.call(engine_cards.size_of, cards.word & (1 << 4 * ranks) - 1) for ranks in (place, place + 1)
    ]

    def describe(model: Any) -> dict[str, str]:
        piles = [
            [card for card in cards.read(model) if card in LADDER[:ranks]] for ranks in (place, place + 1)
        ]
        pile, size = (piles[0], lower) if len(piles[0]) != value(model, lower) else (piles[1], higher)
        return {"cards": names(pile)} | verdicts(len(pile), value(model, size))

    grows = both(place > 0 or lower == 0, higher == lower + z3.ZeroExt(BITS - 8, cards.counts[place]))
    return Claim(
        f"`size_of` counts the cards up to rank {LADDER[place]}", run, cards.is_in_deck, grows, describe
    )


def containing_claim() -> Claim:
    cards, part = _Group("cards"), _Group("part")
    run = Run()
    held = run.call(engine_cards.contains, cards.word, part.word)

    def describe(model: Any) -> dict[str, str]:
        told = {"cards": names(cards.read(model)), "part": names(part.read(model))}
        return told | verdicts(not without(part.read(model), cards.read(model)), value(model, held))

    return Claim(
        "`contains` is true exactly when no rank falls short",
        run,
        both(cards.is_in_deck, part.is_in_deck),
        same(held, every(part.counts[place] <= cards.counts[place] for place in PLACES)),
        describe,
    )


def reading_claim(kind: Kind) -> Claim:
    cards, multiples, code = _Group("cards"), z3.Bool("multiples"), moves.KIND_NAMES.index(kind)
    run = Run(lemmas=[Lemma(engine_cards.size_of, (cards.word,), cards.is_in_deck, cards.size)])
    found = run.call(engine.reading, cards.word, code, multiples)
    ranked = ranked_as(cards.counts, kind, multiples)
    gives_each = every(implies(fits, found == cards.played(code, place)) for place, fits in ranked)

    def describe(model: Any) -> dict[str, str]:
        rules = Rules(multiple_sequences=value(model, multiples))
        ranks = [play.rank for play in spec.readings(cards.read(model), rules) if play.kind is kind]
        ruled = f"{kind} of rank {ranks[0]}" if ranks else f"no {kind}"
        return {"cards": names(cards.read(model))} | verdicts(ruled, f"{value(model, found):#x}")

    conclusion = both(gives_each, either(found == 0, some(fits for _, fits in ranked)))
    return Claim(
        f"`reading` finds every {kind}, and nothing else", run, cards.is_in_deck, conclusion, describe
    )


def covering_claim() -> Claim:
    groups = play, table = _Group("play"), _Group("table")
    kinds, places = (z3.BitVecs(f"{field}_above {field}_below", BITS) for field in ("kind", "rank"))

    def is_play(cards: _Group, code: Word, place: Word) -> Formula:
        return some(
            both(code == moves.KIND_NAMES.index(kind), place == rank, fits)
            for kind in Kind
            for rank, fits in ranked_as(cards.counts, kind, True)
        )

    run = Run()
    found = run.call(engine.covers, *map(_Group.played, groups, kinds, places))

    def describe(model: Any) -> dict[str, str]:
        above, below = (
            spec.Combination(
                Kind(moves.KIND_NAMES[value(model, kind)]),
                cards.read(model),
                LADDER[value(model, place)].rank,
            )
            for cards, kind, place in zip(groups, kinds, places, strict=True)
        )
        told = {"play": f"{above.kind}: {names(above.cards)}", "table": f"{below.kind}: {names(below.cards)}"}
        return told | verdicts(spec.covers(above, below), value(model, found))

    return Claim(
        "`covers` asks for the same kind and length, and a higher rank",
        run,
        both(play.is_in_deck, table.is_in_deck, *map(is_play, groups, kinds, places)),
        same(found, both(kinds[0] == kinds[1], play.size == table.size, places[0] > places[1])),
        describe,
    )


def _claims() -> Iterator[Claim]:
    yield from map(size_claim, PLACES)
    yield containing_claim()
    yield from map(reading_claim, Kind)
    yield covering_claim()


def kernels(rules: Rules) -> Answer:
    return settle(_claims(), "They agree with the model on every part of the deck.")
