"""The file of `replay --export`."""

import gzip
import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path

from cardproof.base.output_file import replacing

Export = Callable[[bytes], None]  # takes whole lines


class _CannotWrite(Exception):
    """Not an OSError, which a replay would blame on the log that it is reading."""


def as_lines(rows: Iterable[Mapping[str, object]]) -> bytes:
    return "".join(json.dumps(row, separators=(",", ":")) + "\n" for row in rows).encode()


@contextmanager
def exporting(path: Path) -> Iterator[Export]:
    """The file appears only if the block ends without an error."""
    is_packed = path.suffix.lower() == ".gz"
    with (
        replacing(path) as file,
        gzip.GzipFile("", "wb", 6, file, mtime=0) if is_packed else nullcontext(file) as stream,
    ):

        def export(lines: bytes) -> None:
            try:
                stream.write(lines)
            except OSError as error:
                raise _CannotWrite(error) from None

        try:
            yield export
        except _CannotWrite as failure:
            raise failure.args[0] from None
