"""The engine's record for a state of the model."""

from collections.abc import Iterable
from functools import reduce
from typing import Any

import z3

from cardproof_engine.tichu import state as engine
from cardproof_proofs.kernels.claims import verdicts
from cardproof_proofs.kernels.machine_words import BITS, Word, from_bits, merged, word
from cardproof_proofs.kernels.memory import Fields, Record
from cardproof_proofs.logic import both, every, some, value
from cardproof_proofs.solver import Formula
from cardproof_proofs.tichu.kernel_claims import CARD_AT, mask_of, switches_word, word_of
from cardproof_proofs.tichu.model.cards import CardSet
from cardproof_proofs.tichu.model.game import Game, Gifts
from cardproof_proofs.tichu.model.round import Seat
from cardproof_spec.tichu.state import SEATS

TOTAL_LIMIT = 2**30  # that of `position.pack`. No rule bounds a total, and the engine gives it 32 bits.


def has_room(game: Game) -> Formula:
    return every(both(total > -TOTAL_LIMIT, total < TOTAL_LIMIT) for total in game.totals)


def any_fields(name: str) -> Fields:
    """A record that may hold anything."""
    sizes = {field: engine.LAYOUT[field].shape or (1,) for field in engine.LAYOUT.names or ()}
    return {
        field: [z3.BitVec(f"{name} {field} {place}", BITS) for place in range(size)]
        for field, (size,) in sizes.items()
    }


# A deal does not clear `out`, so its places from `out_count` on may hold anything.
LEFT_OVER = any_fields("left over")


def _first(cases: Iterable[tuple[int, Formula]], otherwise: Word) -> Word:
    """The index of the first case that holds."""
    return word(reduce(lambda later, case: merged(case[1], case[0], later), reversed([*cases]), otherwise))


def seat_word(seat: Seat, nobody: Word = engine.NOBODY) -> Word:
    return _first(enumerate(seat), nobody)


def _gifts_word(gifts: Gifts) -> Word:
    def number_bits(gift: CardSet) -> list[Formula]:
        return [some(gift[card] for n, card in enumerate(CARD_AT) if n >> place & 1) for place in range(8)]

    return from_bits([flag for gift in gifts for flag in number_bits(gift)])


def fields_of(game: Game) -> Fields:
    now = game.round
    phases = {
        engine.GRAND_PHASE: game.is_deciding,
        engine.EXCHANGE_PHASE: game.is_exchanging,
        engine.OVER_PHASE: game.is_over,
        engine.SCORED_PHASE: now.is_over,
        engine.LAST_GIFT_PHASE: now.has_ended,
    }
    ready = merged(game.is_deciding, from_bits(game.decided), from_bits(game.has_given))
    calls = [[(engine.GRAND_CALL, now.grand[s]), (engine.TICHU_CALL, now.tichu[s])] for s in SEATS]
    return {
        "hands": list(map(mask_of, now.hands)),
        "tricks": list(map(mask_of, now.tricks)),
        "unseen": [mask_of(game.undealt)],
        "table": [word_of(now.table)],
        "trick": [mask_of(now.beneath | now.table.cards)],
        "scores": list(map(word, game.totals)),
        "gifts": list(map(_gifts_word, game.gifts)),
        "calls": [_first(call, engine.NO_CALL) for call in calls],
        "out": list(map(seat_word, now.out, LEFT_OVER["out"])),
        "out_count": [_first(((n, some(now.out[n - 1])) for n in (3, 2, 1)), 0)],
        "switches": [switches_word(now.switches)],
        "phase": [_first(phases.items(), engine.PLAY_PHASE)],
        "ready": [word(merged(game.has_exchanged, 0, ready))],
        "turn": [_first([(0, now.is_over), *enumerate(now.turn)], 0)],
        "owner": [seat_word(now.played_by)],
        "wish": [_first([(0, now.is_over), *now.wish.items()], 0)],
    }


def record_of(fields: Fields) -> Record:
    return Record(engine.LAYOUT, fields)


def differences(model: Any, ruled: Fields, found: Fields) -> dict[str, str]:
    """The values of both records in the fields where they differ."""
    sides = [{name: [value(model, cell) for cell in side[name]] for name in ruled} for side in (ruled, found)]
    differing = [name for name in ruled if sides[0][name] != sides[1][name]]
    one, other = (", ".join(f"{name} {side[name]}" for name in differing) or "the same" for side in sides)
    return verdicts(one, other)
