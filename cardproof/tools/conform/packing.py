"""A case packed into one word of a command line, so that running it again needs no search."""

import zlib
from base64 import urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from dataclasses import replace

import msgspec

from cardproof.base.values import changed, fields_of
from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case, course, verdict
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.protocol import Level
from cardproof.tools.conform.wire import as_json
from cardproof_spec.errors import BadInput, IllegalMove

LONGEST = 20_000  # characters; a command line has limits
_LARGEST = 10**6  # bytes, unpacked


class _Packed(msgspec.Struct, array_like=True, omit_defaults=True):
    level: Level
    position: str  # empty at the start of a deal
    deal: list[str]
    moves: list[str]
    seat: int
    order: int
    is_shrunk: bool
    values: dict[int, object] = {}  # of the illegal moves of a user's game, which their text does not give


def pack(conformance: Conformance[R, S, M], case: Case[S, M], is_shrunk: bool) -> str | None:
    """None unless the word reads back as this very case."""
    spec, deal = conformance.spec, case.deal or ()
    with suppress(BadInput):
        is_dealt = bool(deal) and case.start == spec.start(deal, conformance.rules)
        position, moves = "" if is_dealt else spec.write_state(case.start), map(spec.write_move, case.moves)
        values = (
            {
                place: as_json(value)
                for place, (_, move, after) in enumerate(course(spec, case))
                if isinstance(after, IllegalMove) and (value := fields_of(move).get("value")) is not None
            }
            if case.level in ("judge", "round")
            else {}
        )
        names = [card.name for card in deal]
        fields = _Packed(case.level, position, names, list(moves), case.seat, case.order, is_shrunk, values)
        packed = zlib.compress(msgspec.json.encode(fields), 9)
        word = urlsafe_b64encode(packed).decode().rstrip("=")
        if len(word) <= LONGEST and unpack(conformance, word) == case:
            return word
    return None


def unpack(conformance: Conformance[R, S, M], word: str) -> Case[S, M]:
    spec, rules = conformance.spec, conformance.rules
    deck = {card.name: card for card in spec.deck(rules)}
    try:
        reader = zlib.decompressobj()
        text = reader.decompress(urlsafe_b64decode(word + "=="), _LARGEST)
        packed = msgspec.json.decode(text * reader.eof, type=_Packed)
        deal = tuple(deck[name] for name in packed.deal)
    except (ValueError, KeyError, zlib.error, msgspec.DecodeError):
        raise BadInput("the text after its colon is damaged, or is from another game") from None
    level, moves, seat = packed.level, packed.moves, packed.seat
    state = spec.read_state(packed.position, lambda _: rules) if packed.position else spec.start(deal, rules)
    fits = level == "round" or len(moves) == 1 or (level == "list" and not moves)
    if not (fits and level in conformance.levels and seat in spec.seats(state)):
        raise BadInput("the text after its colon is not a case of this game")
    case = Case[S, M](level, state, (), seat, packed.order, deal or None, is_shrunk=packed.is_shrunk)
    for place, written in enumerate(moves):
        move = spec.read_move(written, state)
        if place in packed.values and "value" in fields_of(move):
            move = changed(move, value=packed.values[place])
        case = replace(case, moves=(*case.moves, move))
        if level == "round" and not isinstance(after := verdict(spec, state, move), IllegalMove):
            state = after
    return case
