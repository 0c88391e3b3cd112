"""Records: a position and moves from it, as versioned JSON."""

import hashlib
import json
import re
from collections import Counter
from pathlib import Path

import msgspec

from cardproof.base.files import decode_json
from cardproof.core.parts import M, R, S
from cardproof.core.violations import Violation
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import Spec
from cardproof_spec.text import quote

FORMAT, VERSION = "cardproof-record", 1


class NotARecord(BadInput):
    pass


class RecordedFault(msgspec.Struct):
    """The fault seen when the record was saved. Replay ignores it, and judges the moves again."""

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
    failure: RecordedFault | None = None


def record_of(spec: Spec[R, S, M], found: Violation[S, M]) -> Record:
    history = found.history
    return Record(
        FORMAT,
        VERSION,
        spec.NAME,
        position=spec.write_state(history.start).splitlines(),
        moves=[spec.write_move(move) for move in history.moves],
        offer=None if history.offer is None else spec.write_move(history.offer),
        failure=RecordedFault(found.check, found.rule, found.message),
    )


def save(record: Record, folder: Path) -> Path:
    """The name comes from the content, so no other record is ever overwritten."""
    data = msgspec.json.format(msgspec.json.encode(record), indent=2) + b"\n"
    label = (record.failure.rule or record.failure.check) if record.failure else "record"
    label = re.sub(r"[^\w.]+", "-", label)[:50].strip("-")  # a user's law may have any name
    path = folder / f"{record.game}-{label}-{hashlib.sha256(data).hexdigest()[:10]}.json"
    folder.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    return path


def _resembles_a_record(data: object) -> bool:
    """Such a file is reported as a damaged record. Other JSON files are skipped."""
    if isinstance(data, list):
        return any(map(_resembles_a_record, data))
    return isinstance(data, dict) and {"version", "game", "position"} <= data.keys()


def _refuse_repeats(fields: list[tuple[str, object]]) -> None:
    """Rejects duplicate keys. A decoder keeps only the last, so the others would go unchecked."""
    for name, copies in Counter(name for name, _ in fields).items():
        if copies > 1:
            raise BadInput(f"the field {quote(name)} is given twice")


def read_record(text: str) -> Record:
    try:
        data = decode_json(text, object)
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
        return msgspec.convert(data, Record)
    except msgspec.ValidationError as error:
        raise BadInput(f"the record is malformed: {error}") from None
