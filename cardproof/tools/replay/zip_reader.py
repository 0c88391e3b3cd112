"""Reading a zip archive's members in bounded memory, whatever sizes they state and however it is damaged."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, cast

if TYPE_CHECKING:
    from _typeshed import WriteableBuffer


_SIP = 64  # packed bytes; about one block of bzip2 at its densest, which holds under 50 MB
_ENTRY = b"PK\x01\x02"


@contextmanager
def _unpacking() -> Iterator[None]:
    """Each decompressor has an error class of its own, and new Pythons bring new decompressors."""
    try:
        yield
    except (OSError, zipfile.BadZipFile):
        raise
    except Exception as error:
        raise zipfile.BadZipFile(f"it cannot be unpacked: {str(error) or 'it ends too soon'}") from None


class _Member(io.RawIOBase):
    def __init__(self, member: zipfile.ZipExtFile, method: int) -> None:
        self._member, self._sip = member, io.DEFAULT_BUFFER_SIZE
        # With other methods, zipfile unpacks all that it has read before it looks at the size.
        if method not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            self._sip = member.MIN_READ_SIZE = _SIP

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: "WriteableBuffer") -> int:
        view, filled = memoryview(buffer), 0
        with _unpacking():
            while data := self._member.read1(min(self._sip, len(view) - filled)):
                view[filled : filled + len(data)] = data
                filled += len(data)
        return filled

    def close(self) -> None:
        self._member.close()
        super().close()


def open_archive(path: Path) -> zipfile.ZipFile:
    with _unpacking():
        archive = zipfile.ZipFile(path)
    # A damaged length makes one entry swallow the next, whose member zipfile then never mentions.
    if any(_ENTRY in member.comment + member.extra for member in archive.infolist()):
        archive.close()
        raise zipfile.BadZipFile("its list of files is damaged")
    return archive


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    with _unpacking():
        stream = cast(zipfile.ZipExtFile, archive.open(member))
    return io.BufferedReader(_Member(stream, member.compress_type))
