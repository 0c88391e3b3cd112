"""The cache of compiled kernels. This module does not import Numba.

Numba's own cache misses a change in a callee's file, so each version of the sources gets its own folder.
"""

import hashlib
import os
import sys
import tempfile
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

_SEAL = "sha256"


def fingerprint() -> str:
    """A hash of the engine's sources, and of everything else that affects the compiled code."""
    root = Path(__file__).parent
    settings = [os.environ.get(name) for name in ("NUMBA_BOUNDSCHECK", "NUMBA_OPT", "NUMBA_CPU_NAME")]
    digest = hashlib.sha256(repr((str(root), sys.version, version("numba"), settings)).encode())
    for source in sorted(root.rglob("*.py")):
        digest.update(f"\0{source.relative_to(root)}\0".encode() + source.read_bytes())
    return digest.hexdigest()[:20]


@cache
def folder() -> Path | None:
    """This engine's cache folder, or None if it cannot be written."""
    with suppress(OSError, RuntimeError):  # RuntimeError: there is no home directory
        if chosen := os.environ.get("CARDPROOF_CACHE_DIR"):
            base = Path(chosen)
        else:
            base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "cardproof"
        path = base.absolute() / fingerprint()
        path.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=path).close()
        return path
    return None


def sound_folder(kernel: str) -> Path | None:
    """A kernel's cache folder, emptied if it has changed since `seal`. Damaged code could run wrongly."""
    if not (base := folder()):
        return None
    path = base / kernel
    with suppress(OSError):
        if (path / _SEAL).read_bytes() == _digest(path):
            return path
    try:
        path.mkdir(parents=True, exist_ok=True)
        for file in _files(path):  # not the folders, which another process may be using
            file.unlink(missing_ok=True)
    except OSError:
        return None
    return path


def seal(path: Path) -> None:
    with suppress(OSError):
        (path / _SEAL).write_bytes(_digest(path))


def _files(path: Path) -> list[Path]:
    return sorted(path.glob("*/*.nb?"))


def _digest(path: Path) -> bytes:
    return hashlib.sha256(b"".join(file.read_bytes() for file in _files(path))).digest()


def is_compiled(game: str) -> bool:
    path = folder()
    return path is not None and (path / f"{game}.compiled").exists()


def mark_compiled(game: str) -> None:
    if path := folder():
        with suppress(OSError):
            (path / f"{game}.compiled").touch()
