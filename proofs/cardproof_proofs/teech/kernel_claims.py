"""Claims that Teech's kernels match the model, for every subset of the deck."""

from collections.abc import Iterator
from functools import reduce
from typing import Any

import z3

from cardproof_engine.teech import cards as engine_cards
from cardproof_engine.teech import combinations as engine
from cardproof_engine.teech import moves
from cardproof_proofs.kernels.claims import Claim, verdicts
from cardproof_proofs.kernels.machine_words import BITS, Word, merged, word
from cardproof_proofs.kernels.symbolic import Lemma, Run
from cardproof_proofs.logic import both, either, every, implies, same, some, value
from cardproof_proofs.solver import Formula
from cardproof_proofs.teech.model import FIVE, KINDS, Group, Play, byte, forms, in_one_deck
from cardproof_spec.cards import names
from cardproof_spec.teech import Rules
from cardproof_spec.teech import combinations as spec
from cardproof_spec.teech.cards import LADDER, without
from cardproof_spec.teech.combinations import Kind

_STANDARD, _FIRST_DRAFT = Rules(), Rules(multiple_sequences=True)


def widened(number: Formula) -> Word:
    return z3.ZeroExt(BITS - 8, number)


def cards_word(cards: Group) -> Word:
    """The engine counts each rank in a nibble, with the Fives lowest."""
    nibbles = [z3.Extract(3, 0, cards.counts[card.rank]) for card in reversed(LADDER)]
    return z3.ZeroExt(BITS - 4 * len(LADDER), z3.Concat(*nibbles))


def _play_word(cards: Group, code: Word, rank: Word) -> Word:
    tag = word(code) << moves.KIND_SHIFT | widened(cards.size) << moves.LENGTH_SHIFT
    return tag | word(rank - FIVE) << moves.RANK_SHIFT | cards_word(cards)


def word_of(play: Play) -> Word:
    codes = [moves.KIND_NAMES.index(kind) for kind in KINDS]
    code = reduce(lambda other, n: merged(play.kind == n, codes[n], other), range(len(KINDS)), word(0))
    return _play_word(play.cards, code, widened(play.rank))


def size_claim(place: int) -> Claim:
    """One rank at a time: two whole sums, added in different orders, can keep Z3 busy for minutes."""
    cards, run = Group.unknown("cards", byte), Run()
    lower, higher = [
        run.call(engine_cards.size_of, cards_word(cards) & (1 << 4 * ranks) - 1)
        for ranks in (place, place + 1)
    ]

    def describe(model: Any) -> dict[str, str]:
        piles = [
            [card for card in cards.read(model) if card in LADDER[:ranks]] for ranks in (place, place + 1)
        ]
        pile, size = (piles[0], lower) if len(piles[0]) != value(model, lower) else (piles[1], higher)
        return {"cards": names(pile)} | verdicts(len(pile), value(model, size))

    grows = both(place > 0 or lower == 0, higher == lower + widened(cards.counts[LADDER[place].rank]))
    return Claim(
        f"`size_of` counts the cards up to rank {LADDER[place]}", run, in_one_deck(cards), grows, describe
    )


def containing_claim() -> Claim:
    cards, part = Group.unknown("cards", byte), Group.unknown("part", byte)
    run = Run()
    held = run.call(engine_cards.contains, cards_word(cards), cards_word(part))

    def describe(model: Any) -> dict[str, str]:
        told = {"cards": names(cards.read(model)), "part": names(part.read(model))}
        return told | verdicts(not without(part.read(model), cards.read(model)), value(model, held))

    return Claim(
        "`contains` is true exactly when no rank falls short",
        run,
        both(in_one_deck(cards), in_one_deck(part)),
        same(held, cards.holds(part)),
        describe,
    )


def is_reading(found: Word, cards: Group, kind: Kind, multiples: Formula) -> Formula:
    """The word encodes the play of this kind that the cards make, or is 0 if they make none."""
    code, standard = moves.KIND_NAMES.index(kind), set(forms(_STANDARD))
    ranked = [
        (form.rank, both(form in standard or multiples, cards.makes(form)))
        for form in forms(_FIRST_DRAFT)
        if form.kind is kind
    ]
    gives_each = every(implies(fits, found == _play_word(cards, code, rank)) for rank, fits in ranked)
    return both(gives_each, either(found == 0, some(fits for _, fits in ranked)))


def reading_claim(kind: Kind) -> Claim:
    cards, multiples, code = Group.unknown("cards", byte), z3.Bool("multiples"), moves.KIND_NAMES.index(kind)
    held, in_deck = cards_word(cards), in_one_deck(cards)
    run = Run(lemmas=[Lemma(engine_cards.size_of, (held,), in_deck, widened(cards.size))])
    found = run.call(engine.reading, held, code, multiples)

    def describe(model: Any) -> dict[str, str]:
        rules = Rules(multiple_sequences=value(model, multiples))
        ranks = [play.rank for play in spec.readings(cards.read(model), rules) if play.kind is kind]
        ruled = f"{kind} of rank {ranks[0]}" if ranks else f"no {kind}"
        return {"cards": names(cards.read(model))} | verdicts(ruled, f"{value(model, found):#x}")

    conclusion = is_reading(found, cards, kind, multiples)
    return Claim(f"`reading` finds every {kind}, and nothing else", run, in_deck, conclusion, describe)


def covering_claim() -> Claim:
    play, table = (Play(name, _FIRST_DRAFT, number=byte) for name in ("play", "table"))

    run = Run()
    found = run.call(engine.covers, word_of(play), word_of(table))

    def describe(model: Any) -> dict[str, str]:
        above, below = play.read(model), table.read(model)
        told = {"play": f"{above.kind}: {names(above.cards)}", "table": f"{below.kind}: {names(below.cards)}"}
        return told | verdicts(spec.covers(above, below, Rules()), value(model, found))

    return Claim(
        "`covers` asks for the same kind and length, and a higher rank",
        run,
        both(in_one_deck(play.cards), in_one_deck(table.cards), play.is_legal, table.is_legal),
        same(found, play.covers(table)),
        describe,
    )


def all_claims() -> Iterator[Claim]:
    yield from map(size_claim, range(len(LADDER)))
    yield containing_claim()
    yield from map(reading_claim, Kind)
    yield covering_claim()
