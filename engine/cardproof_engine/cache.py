"""The cache of compiled kernels. This module does not import Numba.

Compiled code depends on its callees' files too, so each version of the sources gets its own folder.
"""

import hashlib
import os
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from itertools import filterfalse
from pathlib import Path
from time import monotonic, sleep
from typing import BinaryIO, NamedTuple

if sys.platform != "win32":
    import fcntl

_PATIENCE = 60  # seconds to wait for another process, which may have been suspended
_DIGEST_SIZE = hashlib.sha256().digest_size

listeners: list[Callable[[bool], None]] = []


def announce(is_compiling: bool) -> None:
    """Tells the listeners that a wait for the compiler begins, or has ended."""
    for listener in listeners:
        listener(is_compiling)


@cache
def fingerprint() -> str:
    """A hash of the engine's sources, and of the versions of Python and Numba."""
    root = Path(__file__).parent
    digest = hashlib.sha256(repr((str(root), sys.version, version("numba"))).encode())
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


class Item(NamedTuple):
    name: str
    make: Callable[[], bytes]
    is_shared: bool  # on disk, with other processes


class Store:
    """The items for one kind of machine. Whatever goes wrong on the disk costs only time."""

    def __init__(self, machine: str, is_announced: bool = True, most_items: int | None = None) -> None:
        self._announce, self._most_items = announce if is_announced else lambda is_compiling: None, most_items
        base = folder()
        self._folder = base and base / hashlib.sha256(machine.encode()).hexdigest()[:20]
        self._items: dict[str, bytes] = {}

    def __getitem__(self, item: Item) -> bytes:
        self.make([item])
        return self._items[item.name]

    def has(self, item: Item) -> bool:
        if item.name not in self._items and (path := self._path(item)):
            with suppress(OSError):
                sealed = path.read_bytes()
                if sealed == _sealed(path, data := sealed[_DIGEST_SIZE:]):  # damaged code could run wrongly
                    self._items[item.name] = data
        return item.name in self._items

    def make(self, items: list[Item]) -> None:
        """Makes those that are missing. While another process makes one, this one goes on to the next."""
        if all(map(self.has, items)):
            return
        deadline = monotonic() + _PATIENCE
        try:
            self._announce(True)
            while items := list(filterfalse(self.has, items)):
                if not any(self._try_to_make(item, insists=monotonic() > deadline) for item in items):
                    sleep(0.01)
        finally:
            self._announce(False)

    def _try_to_make(self, item: Item, insists: bool) -> bool:
        path = self._path(item)
        with _claim(path) as is_ours:
            if (is_ours or insists) and not self.has(item):
                self._items[item.name] = item.make()
                if path:
                    with suppress(OSError):  # a part of a file fails its checksum
                        path.write_bytes(_sealed(path, self._items[item.name]))
                        self._remove_oldest(path.parent)
        return item.name in self._items

    def _remove_oldest(self, folder: Path) -> None:
        if self._most_items and len(paths := list(folder.iterdir())) > self._most_items:
            for path in sorted(paths, key=lambda each: each.stat().st_mtime)[: len(paths) // 4]:
                path.unlink()

    def _path(self, item: Item) -> Path | None:
        return self._folder / item.name if self._folder and item.is_shared else None


def _sealed(path: Path, data: bytes) -> bytes:
    return hashlib.sha256(repr(path.parts[-3:]).encode() + data).digest() + data


@contextmanager
def _claim(path: Path | None) -> Iterator[bool]:
    """False if another process is making this file. A lock ends with its process, even if that is killed."""
    with ExitStack() as stack:
        is_ours = True
        with suppress(OSError):  # without locks, work is merely repeated
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
                is_ours = _lock(stack.enter_context(path.with_name("locks").open("ab")), path.name)
        yield is_ours


def _lock(file: BinaryIO, name: str) -> bool:
    """Each name has its own byte of the file."""
    if sys.platform != "win32":
        try:
            fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, zlib.crc32(name.encode()) >> 1)
        except (BlockingIOError, PermissionError):
            return False
    return True
