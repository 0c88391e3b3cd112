"""Records: a position and moves from it, as versioned JSON."""

import hashlib
import json
from collections import Counter
from pathlib import Path

import msgspec

from cardproof.checking.faults import Fault
from cardproof.files import decode_json
from cardproof.games import GAMES
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import AnyGame
from cardproof_spec.text import choose, quote

FORMAT, VERSION = "cardproof-record", 1


class NotARecord(BadInput):
    pass


class Failure(msgspec.Struct):
    """What was seen when the record was saved. Replaying judges afresh, and ignores this."""

    check: str
    rule: str | None
    message: str


class Record(msgspec.Struct, omit_defaults=True):
    format: str
    version: int
    game: str
    position: list[str]
    moves: list[str] = []
    offer: str | None = None
    failure: Failure | None = None


def record_of(game: AnyGame, fault: Fault) -> Record:
    case = fault.case
    assert case
    return Record(
        FORMAT,
        VERSION,
        game.NAME,
        position=game.write_state(case.start).splitlines(),
        moves=[game.write_move(move) for move in case.moves],
        offer=None if case.offer is None else game.write_move(case.offer),
        failure=Failure(fault.check, fault.rule, fault.message),
    )


def save(record: Record, folder: Path) -> Path:
    """The name comes from the content, so no other record is ever overwritten."""
    data = msgspec.json.format(msgspec.json.encode(record), indent=2) + b"\n"
    label = (record.failure.rule or record.failure.check) if record.failure else "record"
    path = folder / f"{record.game}-{label}-{hashlib.sha256(data).hexdigest()[:10]}.json"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def _resembles_a_record(data: object) -> bool:
    """Such a file is reported as damaged, where other JSON is skipped."""
    if isinstance(data, list):
        return any(map(_resembles_a_record, data))
    return isinstance(data, dict) and {"version", "game", "position"} <= data.keys()


def _refuse_repeats(fields: list[tuple[str, object]]) -> None:
    """A decoder keeps the last, so the others would go unchecked."""
    for name, copies in Counter(name for name, _ in fields).items():
        if copies > 1:
            raise BadInput(f"the field {quote(name)} is given twice")


def read_record(text: str, own_game: str | None = None) -> Record:
    """A record of a built-in game, or else of `own_game`. No record can have other code loaded."""
    try:
        data = decode_json(text)
    except msgspec.DecodeError as error:
        problem = BadInput if FORMAT in text else NotARecord
        raise problem(f"it is not valid JSON ({error})") from None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        problem = BadInput if _resembles_a_record(data) else NotARecord
        raise problem(f"it is JSON, but its format is not {FORMAT}")
    json.loads(text, object_pairs_hook=_refuse_repeats, parse_int=str)
    if data.get("version") != VERSION:
        raise BadInput(
            f"it is a record of version {data.get('version')!r:.60}, and this cardproof reads {VERSION}"
        )
    if unknown := set(data) - set(Record.__struct_fields__):
        raise BadInput(f"a record has no field {quote(min(unknown))}")
    try:
        record = msgspec.convert(data, Record)
    except msgspec.ValidationError as error:
        raise BadInput(f"the record is malformed: {error}") from None
    if own_game is None:
        try:
            record.game = choose(record.game, GAMES, "game")
        except BadInput as error:
            raise BadInput(f"{error} (for your own game: cardproof check GAME --replay RECORD)") from None
    elif record.game != own_game:
        raise BadInput(f"it is a record of {quote(record.game)}, not of {own_game}")
    return record
