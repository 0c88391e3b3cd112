"""Reading text files, with encoding detection and size limits."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeVar

import msgspec

from cardproof_spec.errors import BadInput
from cardproof_spec.text import within

T = TypeVar("T")

LONGEST_DOCUMENT = 4_000_000  # characters in a position or a record
DEEPEST = 50  # levels of JSON, or of folders

_SAMPLE = 200_000  # bytes that decide a file's encoding
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")

_STRING_OR_BRACKET = re.compile(r'"(?:[^"\\]++|\\.)*+"?|([\[{])|([\]}])', re.DOTALL)


class NotText(BadInput):
    pass


def as_text(stream: IO[bytes]) -> tuple[str, io.TextIOWrapper]:
    """Returns the start of the text, for detecting its format, and all of it with normalised newlines."""
    import chardet

    buffered = io.BufferedReader(stream, _SAMPLE)  # type: ignore[type-var]
    sample = buffered.peek(_SAMPLE)
    encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise NotText("it is a binary file, not text")
    return sample[:4096].decode(encoding, "replace"), io.TextIOWrapper(buffered, encoding, "replace")


def read_whole(text: IO[str], longest: int = LONGEST_DOCUMENT) -> str:
    document = text.read(longest + 1)
    if len(document) > longest:
        raise BadInput(f"it is longer than the limit of {longest:,} characters")
    return document


def decode_json(text: str | bytes, shape: type[T], strict: bool = True) -> T:
    """Raises msgspec.DecodeError and nothing else, whatever the text."""
    try:
        depth, whole = 0, text if isinstance(text, str) else text.decode()
        for found in _STRING_OR_BRACKET.finditer(whole):
            depth += bool(found[1]) - bool(found[2])
            if depth > DEEPEST:
                raise msgspec.DecodeError(f"it is nested deeper than the limit of {DEEPEST} levels")
        return msgspec.json.decode(whole, type=shape, strict=strict)
    except UnicodeError:
        raise msgspec.DecodeError("it is not valid Unicode") from None


def reason(error: Exception) -> str:
    return error.strerror.lower() if isinstance(error, OSError) and error.strerror else str(error)


@contextmanager
def opened(path: Path) -> Iterator[IO[str]]:
    try:
        with path.open("rb") as stream:
            yield as_text(stream)[1]
    except (OSError, NotText) as error:
        raise BadInput(f"cannot read {path}: {reason(error)}") from None


@contextmanager
def document(path: Path, longest: int = LONGEST_DOCUMENT) -> Iterator[str]:
    """Yields a file's text. Adds the file name to any BadInput raised inside the block."""
    with opened(path) as file, within(str(path)):
        yield read_whole(file, longest)
