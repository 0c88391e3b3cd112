"""Each kind of move, as an engine word and as a model step, from any state that meets the invariant."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import z3

from cardproof_engine.tichu import combinations, legality, moves, opening, trick
from cardproof_engine.tichu.wish import can_grant
from cardproof_proofs.kernels.machine_words import BITS, Word
from cardproof_proofs.kernels.symbolic import Kernel, Lemma, Schema, unreached
from cardproof_proofs.logic import both, either, implies, no, some, value
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.kernel_claims import (
    CARD_AT,
    can_be_read_on,
    can_meet,
    cards_in,
    mask_of,
    switches_word,
    word_of,
)
from cardproof_proofs.tichu.kernel_state import fields_of
from cardproof_proofs.tichu.model import steps
from cardproof_proofs.tichu.model.available_plays import wish_for
from cardproof_proofs.tichu.model.cards import CardSet, any_switches
from cardproof_proofs.tichu.model.combinations import Play, covers, is_play, is_read_on, is_table
from cardproof_proofs.tichu.model.game import Game
from cardproof_proofs.tichu.model.trick import Move
from cardproof_spec.tichu import state as spec
from cardproof_spec.tichu.cards import DOG
from cardproof_spec.tichu.state import SEATS

GAME = Game.unknown("game", any_switches())
FIELDS = fields_of(GAME)
SEAT = z3.ZeroExt(BITS - 2, z3.BitVec("seat", 2))
WORD, WISH = z3.BitVecs("move wish", BITS)

_NOW, _MOVER = GAME.round, [seat == SEAT for seat in SEATS]
_LIES = is_table(_NOW.table, _NOW.switches)
_READINGS = tuple(z3.BitVecs(["first reading", "second reading"], BITS))
_BRANCHES = (
    *(legality.judge_play, legality.judge_pass, legality.judge_take, trick.play_cards, trick.take_trick),
    *(
        opening.judge_grand,
        opening.judge_tichu,
        opening.judge_exchange,
        opening.decide_grand,
        opening.exchange,
    ),
)


@dataclass(frozen=True)
class Sort:
    name: str
    word: Word
    when: Formula  # the word is of this sort
    step: steps.Outcome
    read: Callable[[Any], spec.Move | None]  # from a Z3 model
    lemmas: Sequence[Lemma | Schema]
    wish_fits: Formula = WISH == 0

    @property
    def is_legal(self) -> Formula:
        return both(self.step.is_legal, self.wish_fits)


def _entering(*kernels: Kernel) -> list[Schema]:
    """A symbolic run is far smaller without the branches for other kinds of move."""
    return unreached(*(branch for branch in _BRANCHES if branch not in kernels))


def _granting() -> Lemma:
    arguments = mask_of(_NOW.options.hand), *FIELDS["table"], *FIELDS["wish"]
    applies = both(_LIES, no(_NOW.table.cards.is_only(DOG)), no(_NOW.is_over))
    return Lemma(can_grant, arguments, applies, _NOW.options.can_grant(_NOW.wish))


def _reading(cards: CardSet) -> Lemma:
    """The results are unknowns. Each kind of move that uses them states what is proved about them."""
    arguments = mask_of(cards), *FIELDS["table"], switches_word(_NOW.switches)
    return Lemma(combinations.readings, arguments, both(_LIES, can_be_read_on(cards, _NOW.table)), _READINGS)


def plays() -> Sort:
    """Any cards, as any play that they are on this table. `readings` is proved to find each."""
    play, table = Play.unknown("play"), _NOW.table
    move, played, reading = Move(_MOVER, play, wish_for(WISH)), word_of(play), _reading(play.cards)
    is_found = implies(reading.applies, some(found == played for found in _READINGS))
    covering = Lemma(
        combinations.covers,
        (played, *FIELDS["table"]),
        both(_LIES, can_meet(play, table)),
        covers(play, table),
    )
    return Sort(
        "a play",
        played,
        both(is_play(play, _NOW.switches), is_read_on(play, table), is_found),
        steps.play_on(GAME, move),
        move.read,
        [reading, covering, _granting(), *_entering(legality.judge_play, trick.play_cards)],
        either(WISH == 0, *move.wish.values()),
    )


def passes_and_takes() -> Sort:
    takers = [z3.If(_MOVER[seat], WORD == moves.TAKE, moves.GIVE | seat == WORD) for seat in SEATS]
    move = Move(_MOVER, trick_to=takers)
    others = _entering(legality.judge_pass, legality.judge_take, trick.take_trick)
    when = either(WORD == moves.PASS, *takers)
    return Sort("a pass or a take", WORD, when, steps.play_on(GAME, move), move.read, [_granting(), *others])


def grand_decisions() -> Sort:
    calls = WORD == moves.GRAND
    return Sort(
        "a decision on Grand Tichu",
        WORD,
        either(calls, WORD == moves.DECLINE),
        steps.decide_grand(GAME, _MOVER, calls),
        lambda model: spec.Grand(value(model, SEAT), value(model, calls)),
        _entering(opening.judge_grand, opening.decide_grand),
    )


def tichu_calls() -> Sort:
    return Sort(
        "a call of Tichu",
        WORD,
        WORD == moves.TICHU,
        steps.call_tichu(GAME, _MOVER),
        lambda model: spec.Tichu(value(model, SEAT)),
        _entering(opening.judge_tichu),
    )


def exchanges() -> Sort:
    def gift(number: Word) -> CardSet:
        """A number past the deck names no card."""
        return CardSet(lambda card: number == CARD_AT.index(card))

    gifts = [gift(z3.Extract(low + 5, low, WORD)) for low in (0, 8, 16)]
    return Sort(
        "an exchange",
        WORD,
        WORD & ~0x3F3F3F == moves.EXCHANGE,
        steps.exchange(GAME, _MOVER, gifts),
        lambda model: spec.Exchange(value(model, SEAT), tuple(c for gift in gifts for c in gift.read(model))),
        _entering(opening.judge_exchange, opening.exchange),
    )


_ACTIONS = (passes_and_takes, grand_decisions, tichu_calls, exchanges)
SORTS = (plays, *_ACTIONS)


def other_words() -> Sort:
    """`readings` is proved to return only 0 or a valid play, so it never returns these words."""
    reading = _reading(cards_in(WORD))
    is_no_play = implies(reading.applies, no(some(found == WORD for found in _READINGS)))
    return Sort(
        "any other word",
        WORD,
        both(is_no_play, no(some(sort().when for sort in _ACTIONS))),
        steps.Outcome(False, GAME),
        lambda model: None,
        [
            reading,
            *unreached(combinations.covers, can_grant),
            *_entering(legality.judge_play, legality.judge_take),
        ],
    )
