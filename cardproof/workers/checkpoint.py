"""An append-only file of a run's finished pieces: a header line, then one line per piece."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from io import FileIO
from pathlib import Path

import msgspec
from filelock import FileLock, Timeout

from cardproof.base.files import decode_json, reason
from cardproof.workers.audit import Audit, Impossible
from cardproof.workers.tasks import Counts, Piece, Task
from cardproof_spec.errors import BadInput

FORMAT, VERSION = "cardproof-checkpoint", 1
LARGEST = 1_000_000_000  # bytes


class _Header(msgspec.Struct):
    format: str
    version: int
    study: dict[str, object]


class _Entry(msgspec.Struct):
    task: str
    start: int
    stop: int
    counts: dict[str, int]


class Checkpoint:
    def __init__(self, file: FileIO, path: Path, study: Mapping[str, object]) -> None:
        self._file, self.path = file, path
        self.is_spent = False  # the run is finished and its result written
        header = msgspec.json.encode(_Header(FORMAT, VERSION, dict(study))) + b"\n"
        self._header = header
        if os.fstat(file.fileno()).st_size > LARGEST:
            raise BadInput(f"{path} is larger than the limit of {LARGEST:,} bytes for a checkpoint")
        data = file.readall()
        if header.startswith(data):  # new, or cut off while its header was written
            self._append(header[len(data) :])
            data = header
        first, *lines = data.removeprefix(b"\xef\xbb\xbf").split(b"\n")
        self._check_header(first, msgspec.json.decode(header, type=_Header).study)
        torn = lines.pop() if lines else b""
        self.done: dict[Piece, Counts] = {}
        self._lines: dict[Piece, int] = {}
        for number, line in enumerate(lines, start=2):
            if line.strip():
                self._read_entry(number, line)
        file.truncate(len(data) - len(torn))
        if not lines and not data.endswith(b"\n") and not torn:
            self._append(b"\n")

    def _check_header(self, line: bytes, study: Mapping[str, object]) -> None:
        try:
            header = decode_json(line, _Header)
        except msgspec.DecodeError:
            header = None
        if not header or header.format != FORMAT:
            raise BadInput(f"{self.path} is not a checkpoint, and was left as it is")
        if header.version != VERSION:
            raise BadInput(
                f"{self.path} is a checkpoint of version {header.version}, and this reads {VERSION}"
            )
        for key in {**study, **header.study}:
            if header.study.get(key) != study.get(key):
                theirs, ours = (str(side.get(key))[:80] for side in (header.study, study))
                raise BadInput(f"{self.path} is from another study: its {key} is {theirs}, not {ours}")

    def _read_entry(self, number: int, line: bytes) -> None:
        try:
            entry = decode_json(line, _Entry)
        except msgspec.DecodeError as error:
            raise self._damaged(number, str(error)) from None
        piece = Piece(entry.task, entry.start, entry.stop)
        if not 0 <= piece.start < piece.stop:
            raise self._damaged(number, "its start and stop include no deal")
        if self.done.setdefault(piece, entry.counts) != entry.counts:
            raise self._damaged(number, f"line {self._lines[piece]} has other counts for the same deals")
        self._lines.setdefault(piece, number)

    def _damaged(self, number: int, problem: str) -> BadInput:
        return BadInput(f"{self.path}, line {number} is damaged ({problem}); delete that line to continue")

    def audited(self, task: Task, piece: Piece) -> Counts:
        """The counts that were read for a piece, if its deals could have given them."""
        audit = Audit(counts := task.upgrade(self.done[piece]), piece.stop - piece.start)
        try:
            task.audit(audit)
            audit.finish()
        except Impossible as error:
            raise self._damaged(self._lines[piece], f"impossible counts: {error}") from None
        return counts

    def clear(self) -> None:
        self._file.truncate(0)
        self._append(self._header)
        self.done.clear()

    def add(self, piece: Piece, counts: Counts) -> None:
        self._append(msgspec.json.encode(_Entry(*piece, dict(counts))) + b"\n")
        self.done[piece] = counts

    def _append(self, data: bytes) -> None:
        try:
            while data:
                data = data[self._file.write(data) :]
            os.fsync(self._file.fileno())
        except OSError as error:
            message = f"cannot write {self.path}: {reason(error)}; make room, and the same command resumes"
            raise BadInput(message) from None


@contextmanager
def open_checkpoint(path: Path, study: Mapping[str, object]) -> Iterator[Checkpoint]:
    try:
        file = FileIO(path, "a+")
    except OSError as error:
        raise BadInput(f"cannot open {path}: {reason(error)}") from None
    with file:
        if not path.is_file():
            raise BadInput(f"a checkpoint is an ordinary file, and {path} is not")
        with _locked(path):
            file.seek(0)
            yield Checkpoint(file, path, study)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The lock dies with the process, so a killed run does not block the next one.

    It is a separate file, since locking empties it. It sits next to the real file, even if a link was named.
    """
    real = path.resolve()
    lock = FileLock(real.with_name(f".{real.name[:50]}.cardproof-lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise BadInput(f"{path} belongs to a run that is still going") from None
    except OSError as error:
        raise BadInput(f"cannot lock {path}: {reason(error)}") from None
    try:
        yield
    finally:
        with suppress(OSError):  # Windows refuses, and there the library tidies up
            os.unlink(lock.lock_file)
        lock.release()
