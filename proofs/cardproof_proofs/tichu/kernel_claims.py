"""Claims that Tichu's kernels match the model, for all 2^56 sets of cards and all switch settings."""

from collections.abc import Collection, Iterable, Iterator
from functools import reduce
from typing import Any

import z3

from cardproof_engine.tichu import cards as engine_cards
from cardproof_engine.tichu import combinations as engine
from cardproof_engine.tichu import moves
from cardproof_engine.tichu import wish as engine_wish
from cardproof_engine.tichu.rules import (
    DOUBLE_WIN_SHIFT,
    SWITCH_NAMES,
    SWITCHES_END,
    TARGET_SHIFT,
    USUAL_DOUBLE_WIN,
    USUAL_TARGET,
)
from cardproof_proofs.kernels.claims import Claim, Outline, verdicts
from cardproof_proofs.kernels.machine_words import BITS, Word, bit, from_bits, merged, popcount, word
from cardproof_proofs.kernels.symbolic import Lemma, Run
from cardproof_proofs.logic import (
    NUMBER_BITS,
    Number,
    both,
    choice,
    either,
    every,
    implies,
    no,
    number_if,
    same,
    some,
    value,
)
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.model.available_plays import Options, wish_for
from cardproof_proofs.tichu.model.cards import (
    CardSet,
    Switches,
    any_switches,
    card_points,
    read_rules,
    setting,
)
from cardproof_proofs.tichu.model.combinations import (
    BOMBS,
    KINDS,
    LONE_PHOENIX_HALVES,
    NO_PLAY,
    SHAPES,
    Play,
    covers,
    is_play,
    is_read_on,
    is_table,
)
from cardproof_spec.cards import RANK_NAMES, RANKS, names
from cardproof_spec.switches import write_rules
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu import combinations as spec
from cardproof_spec.tichu.cards import DECK, DOG, PHOENIX, points
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.reading import spell

CARD_AT = sorted(DECK, key=lambda card: engine_cards.CARD_NAMES.index(card.name))
_TAGS = {
    **dict.fromkeys((Kind.DOG, Kind.SINGLE), moves.SINGLE),
    Kind.PAIR: moves.PAIR,
    Kind.TRIPLE: moves.TRIPLE,
    Kind.STAIRS: moves.STAIRS,
    Kind.FULL_HOUSE: moves.FULL_HOUSE,
    Kind.STRAIGHT: moves.STRAIGHT,
    **dict.fromkeys(BOMBS, moves.BOMB),
}


def mask_of(cards: CardSet) -> Word:
    return from_bits([cards[card] for card in CARD_AT])


def cards_in(mask: Word) -> CardSet:
    return CardSet(lambda card: bit(mask, CARD_AT.index(card)))


def switches_word(switches: Switches) -> Word:
    def packed(name: str, usual: int, width: int) -> list[Formula]:
        number = word(setting(switches, name, BITS)) ^ usual
        return [bit(number, place) for place in range(width)]

    flags = [*(switches[name] for name in SWITCH_NAMES), *[False] * (DOUBLE_WIN_SHIFT - len(SWITCH_NAMES))]
    flags += packed("double_win", USUAL_DOUBLE_WIN, TARGET_SHIFT - DOUBLE_WIN_SHIFT)
    return from_bits(flags + packed("target", USUAL_TARGET, SWITCHES_END - TARGET_SHIFT))


def widened(term: Number) -> Word:
    return word(term) if isinstance(term, int) else z3.SignExt(BITS - NUMBER_BITS, term)


def _narrowed(term: Word) -> Number:
    return z3.Extract(NUMBER_BITS - 1, 0, term)


def word_of(play: Play) -> Word:
    """The engine's word for a play, or 0 for none."""
    tag = reduce(lambda tag, kind: merged(play.of_kind[kind], _TAGS[kind], tag), KINDS, word(0))
    tagged = tag | widened(play.halves) >> 1 << moves.RANK_SHIFT
    return merged(play.cards.any, tagged, 0) | mask_of(play.cards)


def _play_in(found: Word, cards: CardSet, phoenix: Word) -> Play:
    """The play that a word appears to encode. The guess is not trusted: it must encode back to the word."""
    length = _narrowed(popcount(mask_of(cards)))
    tagged = {kind: found & moves.KIND_BITS == tag for kind, tag in _TAGS.items()}
    tagged[Kind.SINGLE] = both(tagged[Kind.SINGLE], no(cards[DOG]))
    tagged[Kind.STRAIGHT_BOMB] = both(tagged[Kind.STRAIGHT_BOMB], length > 4)
    kind = reduce(lambda other, kind: number_if(tagged[kind], KINDS.index(kind), other), KINDS, 0)
    half = number_if(cards.is_only(PHOENIX), 1, 0)
    return Play(
        cards, kind, length, _narrowed(found >> moves.RANK_SHIFT & 15) << 1 | half, _narrowed(phoenix)
    )


def _told(model: Any, switches: Switches | None = None, **parts: CardSet | Play) -> dict[str, str]:
    def text(part: CardSet | Play) -> str:
        if isinstance(part, CardSet):
            return names(sorted(part.read(model)))
        return spell(play) if (play := part.read(model)) else ""

    told = {name: text(part) or "none" for name, part in parts.items()}
    return told | ({"rules": write_rules(read_rules(model, switches)) or "standard"} if switches else {})


def can_be_read_on(cards: CardSet, table: Play) -> Formula:
    """The cards and tables for which `readings` is proved."""
    return no(both(cards[PHOENIX], table.is_lone_phoenix))


def can_meet(play: Play, table: Play) -> Formula:
    """The plays and tables for which `covers` is proved."""
    return both(
        play.cards.any,
        choice(table.cards.any, no(table.of_kind[Kind.DOG]), play.is_bomb),
        no(both(play.is_lone_phoenix, table.is_lone_phoenix)),
    )


def reading_claims() -> Iterator[Claim]:
    switches, cards, table = any_switches(), CardSet.unknown("cards"), Play.unknown("table")
    play = Play.unknown("play", cards)
    fair_table = both(is_table(table, switches), can_be_read_on(cards, table))

    def describe(results: Any) -> Any:
        def told(model: Any) -> dict[str, str]:
            ruled = spec.readings(
                tuple(sorted(cards.read(model))), read_rules(model, switches), table.read(model)
            )
            return _told(model, switches, cards=cards, table=table) | {
                "spec": " or ".join(map(spell, ruled)) or "no combination",
                "kernel": " and ".join(f"{value(model, result):#x}" for result in results),
            }

        return told

    run = Run()
    halves = run.call(engine.phoenix_halves, word_of(play))
    yield Claim(
        "`phoenix_halves` gives the Phoenix's rank in every play",
        run,
        both(fair_table, is_play(play, switches), is_read_on(play, table)),
        halves == widened(play.phoenix),
        describe([halves]),
    )
    run = Run()
    first, second = found = run.call(engine.readings, mask_of(cards), word_of(table), switches_word(switches))
    yield Claim(
        "`readings` finds every play that a set of cards is",
        run,
        both(fair_table, is_play(play, switches), is_read_on(play, table)),
        either(first == word_of(play), second == word_of(play)),
        describe(found),
    )
    for place, result in zip(("first", "second"), found, strict=True):
        guess = _play_in(result, cards, Run().call(engine.phoenix_halves, result))
        is_right = both(is_play(guess, switches), is_read_on(guess, table), word_of(guess) == result)
        yield Claim(
            f"its {place} result is 0, or a play that those cards are",
            Run(),
            fair_table,
            either(result == 0, is_right),
            describe(found),
        )
    yield Claim(
        "it gives no play twice, and 0 only after the plays",
        run,
        fair_table,
        either(second == 0, both(first != 0, first != second)),
        describe(found),
    )


def _outline(*plays: Play) -> Outline:
    """What the kernels read from a play's word: its kind, its rank and its number of cards."""
    sorts = sorted({(shape.kind, shape.length, 2 * shape.rank) for shape in SHAPES})
    sorts += [(Kind.SINGLE, 1, halves) for halves in LONE_PHOENIX_HALVES]

    def facts(play: Play) -> Formula:
        is_sort = some(
            both(play.of_kind[k], play.length == n, play.halves == halves) for k, n, halves in sorts
        )
        return both(
            choice(play.cards.any, is_sort, play.reads_as(NO_PLAY)),
            same(play.cards.is_only(PHOENIX), play.halves & 1 == 1),
            same(play.is_lone_phoenix, play.halves & 1 == 1),
            same(play.cards.is_only(DOG), both(play.cards.any, play.of_kind[Kind.DOG])),
        )

    lengths = [(popcount(word_of(play) & engine_cards.DECK), widened(play.length)) for play in plays]
    return Outline(every(map(facts, plays)), lengths)


def _outline_claim() -> Claim:
    switches, play = any_switches(), Play.unknown("play")
    outline = _outline(play)
    return Claim(
        "a play's word has its kind, its rank and as many cards as its length",
        Run(),
        choice(play.cards.any, is_play(play, switches), play.reads_as(NO_PLAY)),
        both(outline.facts, *(term == shorter for term, shorter in outline.equal)),
        lambda model: _told(model, switches, play=play),
    )


def covering_claims() -> list[Claim]:
    switches, play, table, run = any_switches(), Play.unknown("play"), Play.unknown("table"), Run()
    found = run.call(engine.covers, word_of(play), word_of(table))

    def describe(model: Any) -> dict[str, str]:
        above, below = play.read(model), table.read(model)
        ruled = bool(above and (not below or spec.covers(above, below, Rules())))
        return _told(model, switches, play=play, table=table) | verdicts(ruled, value(model, found))

    claim = Claim(
        "`covers` agrees with the model on every play and table, and on a bomb and the empty table",
        run,
        both(is_play(play, switches), is_table(table, switches)),
        implies(can_meet(play, table), same(found, covers(play, table))),
        describe,
        _outline(play, table),
    )
    return [_outline_claim(), claim]


def bomb_claim() -> Claim:
    hand, run = CardSet.unknown("hand"), Run()
    found = run.call(engine.has_bomb, mask_of(hand))
    return Claim(
        "`has_bomb` is true of exactly the sets that hold a bomb",
        run,
        True,
        same(found, Options(hand, NO_PLAY, any_switches()).can_play(BOMBS)),
        lambda model: (
            _told(model, hand=hand) | verdicts(bool(spec.bombs(hand.read(model))), value(model, found))
        ),
    )


def points_claim() -> Claim:
    cards, run = CardSet.unknown("cards"), Run()
    found, expected = run.call(engine_cards.points, mask_of(cards)), card_points(cards, BITS)
    return Claim(
        "`points` is the sum of the cards' points",
        run,
        True,
        found == expected,
        lambda model: (
            _told(model, cards=cards) | verdicts(points(cards.read(model), Rules()), value(model, found))
        ),
    )


def wish_claims(wishes: Iterable[int]) -> Iterator[Claim]:
    switches, hand, table = any_switches(), CardSet.unknown("hand"), Play.unknown("table")
    options, outline, lies = Options(hand, table, switches), _outline(table), is_table(table, switches)
    words = mask_of(hand), word_of(table)

    def claim(
        text: str, run: Run, found: Formula, wish: int, when: Formula, kinds: Collection[Kind]
    ) -> Claim:
        def describe(model: Any) -> dict[str, str]:
            plays = spec.playable(hand.read(model), table.read(model), read_rules(model, switches))
            ruled = wish in RANKS and any(c.rank == wish for p in plays if p.kind in kinds for c in p.cards)
            told = _told(model, switches, hand=hand, table=table) | {"wish": RANK_NAMES.get(wish, "none")}
            return told | verdicts(ruled, value(model, found))

        agrees = same(found, options.can_grant(wish_for(wish), kinds))
        return Claim(
            text, run, lies, implies(both(when, no(table.cards.is_only(DOG))), agrees), describe, outline
        )

    yield _outline_claim()
    for wish in wishes:
        wished, lemmas = f"a wish for {RANK_NAMES[wish]}" if wish else "no wish", []
        if wish:
            run = Run()
            found = run.call(engine_wish.can_bomb_with, *words, wish)
            yield claim(f"`can_bomb_with` is right under {wished}", run, found, wish, table.cards.any, BOMBS)
            by_bomb = options.can_grant(wish_for(wish), BOMBS)
            lemmas.append(Lemma(engine_wish.can_bomb_with, (*words, wish), table.cards.any, by_bomb))
        run = Run(lemmas=lemmas)
        found = run.call(engine_wish.can_grant, *words, wish)
        yield claim(f"`can_grant` is right under {wished}", run, found, wish, True, KINDS)
