"""Stops a command from overwriting a file that it reads or runs."""

import os
import re
import shlex
import shutil
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

from cardproof.base.files import reason
from cardproof_spec.errors import BadInput

# We cannot see which files an engine's process loads, so we never overwrite any program.
_PROGRAM = re.compile(
    r"\.(c|cc|cpp|cs|go|h|hpp|hs|jar|java|jl|[cm]?[jt]s|kt|lua|php|pl|pyw?|r|rb|rs|scala|sh|swift|wasm)", re.I
)
# How our pages, JUnit files, known-failure files, vectors and exported decisions begin.
_OUR_RESULT = re.compile(
    rb"""Policy" content="default-src 'none'; img-src data:|name="cardproof conform """
    rb"""|for cardproof conform --known|^\{"format": \d+, "protocol\""""
    rb"""|^\{"game":"[^\n]*?","round":\d+,"line":"""
)

_HEAD = 1000  # bytes

_watched: list[Path] = []


@contextmanager
def sparing_inputs(outputs: Sequence[Path], words: Sequence[str], takes_many: bool = False) -> Iterator[None]:
    """Checks the outputs up front, not after a long run. `words` are arguments that may name inputs.

    If the command `takes_many` files, a slip such as `--export logs/*` makes the first of them the output.
    """
    named = [Path(name) for word in words for name in _names_in(word)] if outputs else []
    for number, output in enumerate(outputs):
        try:
            if problem := _problem(output, [*named, *outputs[:number]]):
                raise BadInput(f"cannot write {output}: {problem}")
            if takes_many and output.is_file() and _is_foreign(output):
                raise BadInput(f"cannot write {output}: it already exists, and is not an earlier result")
        except OSError as error:
            raise BadInput(f"cannot write {output}: {reason(error)}") from None
    _watched[:] = [output for output in outputs if output.is_file() and _is_foreign(output)]
    if _watched:
        _watch_reads()
    try:
        yield
    finally:
        _watched.clear()


def _names_in(word: str) -> set[str]:
    """Finds paths in arguments such as `--rules=FILE`, `FILE:Class`, `a.jar:b.jar` or `sh -c LINE`."""
    parts = [word, word.strip()]
    with suppress(ValueError):
        parts += shlex.split(word)
    parts += [piece for part in parts for piece in re.split(r"[=:;,<>|&@]", part)]
    names = {os.path.expanduser(part) for part in parts if part and "\0" not in part}
    return names | set(filter(None, map(shutil.which, names)))


def _problem(output: Path, others: Iterable[Path]) -> str | None:
    if output.is_dir():
        return "it is a folder"
    if output.exists() and not output.is_file():
        return None  # a pipe or a device has no contents to lose
    if not os.access(output.parent, os.W_OK) or not output.parent.is_dir():
        return "its folder is missing, or cannot be written"
    for other in others:
        if _is_same(output, other):
            return "the command also uses that file for something else"
        if os.path.isdir(other) and output.is_file() and _lies_in(output, other) and _is_foreign(output):
            return f"it already exists, and the command reads the folder {other}"
    if output.is_file() and _is_program(output):
        return "it already exists, and is a program"
    return None


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one.samefile(other)
    return os.path.realpath(one) == os.path.realpath(other)


def _lies_in(file: Path, folder: Path) -> bool:
    """Whether the file is in the folder, directly or through a link."""
    if any(_is_same(parent, folder) for parent in (*file.resolve().parents, file.parent)):
        return True
    return any(_is_same(file, Path(root, name)) for root, _, names in os.walk(folder) for name in names)


def _head(file: Path) -> bytes:
    with file.open("rb") as stream:
        head = stream.read(_HEAD)
    with suppress(zlib.error):
        return zlib.decompressobj(wbits=31).decompress(head, _HEAD) or head  # gzip
    return head


def _is_foreign(file: Path) -> bool:
    """Whether it holds something other than the result of an earlier run."""
    return bool(head := _head(file)) and not _OUR_RESULT.search(head)


def _is_program(file: Path) -> bool:
    return bool(_PROGRAM.fullmatch(file.resolve().suffix)) or _head(file).startswith((b"#!", b"\x7fELF"))


@cache
def _watch_reads() -> None:
    """A user's game or question may open files of its own, such as a table of cards."""

    def audit(event: str, details: tuple[object, ...]) -> None:
        if event == "open" and _watched and isinstance(name := details[0], str | bytes | os.PathLike):
            is_read = isinstance(flags := details[2], int) and not flags & os.O_WRONLY
            for output in _watched if is_read else ():
                if _is_same(output, Path(os.fsdecode(name))):
                    raise BadInput(f"cannot write {output}: the command also reads that file")

    sys.addaudithook(audit)
