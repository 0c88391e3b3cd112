"""Writing a result to the file that a user named."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from cardproof.base.files import reason
from cardproof_spec.errors import BadInput


def write_whole(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """Replaces a file atomically. Links, pipes and devices are written to directly."""
    is_plain = not path.is_symlink() and (path.is_file() or not path.exists())
    draft = path.with_name(f".cardproof-{os.getpid()}") if is_plain else path
    try:
        with draft.open("wb") as file:
            yield file
        if is_plain:
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise BadInput(f"cannot write {path}: {reason(error)}") from None
    finally:
        if is_plain and draft.exists():
            draft.unlink()
