"""The files behind some paths, one at a time, through folders and zip archives."""

import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from cardproof.base.files import DEEPEST, opened, reason
from cardproof.tools.replay.zip_reader import open_archive, open_member
from cardproof_spec.errors import BadInput

READ_ERRORS = (OSError, UnicodeError, zipfile.BadZipFile)

LARGEST_LOG = 4_000_000_000  # bytes; a game takes about 20,000
MOST_EXPANSION = 100  # real logs shrink about sixfold
FREE_EXPANSION = 10_000_000  # bytes that any archive may hold, however small it is


@dataclass(frozen=True)
class InputFile:
    name: str
    open: Callable[[], IO[bytes]]
    named: bool  # by the user, rather than found in a folder or an archive


def check_paths(paths: Iterable[Path]) -> None:
    """Refuse a mistyped path now, not after the hours that the others may take."""
    for path in paths:
        try:
            path.stat()
            if _is_archive(path):
                with open_archive(path) as archive:
                    _check_expansion(path, archive)
            elif path.is_file():
                _check_size(path.stat().st_size)
                with opened(path):
                    pass
        except READ_ERRORS as error:
            raise BadInput(f"cannot read {path}: {reason(error)}") from None


def _check_size(size: int) -> None:
    if size > LARGEST_LOG:
        raise OSError(f"it is larger than the limit of {LARGEST_LOG:,} bytes; split it between games")


def _check_expansion(path: Path, archive: zipfile.ZipFile) -> None:
    """zipfile gives no more of a member than its stated size."""
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > max(FREE_EXPANSION, MOST_EXPANSION * path.stat().st_size):
        raise OSError(f"it unpacks to {unpacked:,} bytes, past the limit of {MOST_EXPANSION} times its size")


def sources(paths: Iterable[Path]) -> Iterator[InputFile]:
    for path in paths:
        yield from _walk(path) if path.is_dir() else _file(path, named=True)


def _walk(folder: Path, depth: int = 1) -> Iterator[InputFile]:
    try:
        if depth > DEEPEST:
            raise OSError(f"folders are nested deeper than the limit of {DEEPEST} levels")
        names = sorted(os.listdir(folder))
    except OSError as error:
        yield _unreadable(folder, error)
        return
    for path in (folder / name for name in names if not _is_hidden(name)):
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path, depth + 1)
        elif path.is_file() or (path.suffix.lower() in (".tch", ".json", ".zip") and not path.exists()):
            yield from _file(path, named=False)


def _file(path: Path, named: bool) -> Iterator[InputFile]:
    try:
        if not _is_archive(path):
            _check_size(path.stat().st_size)
            yield InputFile(str(path), lambda: path.open("rb"), named)
            return
        with open_archive(path) as archive:
            _check_expansion(path, archive)
            for member in archive.infolist():
                if not member.filename.endswith("/") and not any(map(_is_hidden, member.filename.split("/"))):
                    yield InputFile(
                        f"{path}/{member.filename}", partial(open_member, archive, member), named=False
                    )
    except READ_ERRORS as error:
        yield _unreadable(path, error)


def _unreadable(path: Path, error: Exception) -> InputFile:
    def fail() -> IO[bytes]:
        raise error

    return InputFile(str(path), fail, named=False)


def _is_archive(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return stream.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name.strip(".") != "") or name == "__MACOSX"
