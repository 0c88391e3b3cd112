"""Anonymous memory at an address that is usually the same in each run.

Machine code has the address built in, so it can be reused only then. A low address also makes it shorter.
"""

import ctypes
import mmap
import os
import weakref
from functools import cache
from itertools import count

_FIRST, _SPACING = 0x5000_0000, 1 << 40
_in_use: set[int] = set()


@cache
def _libc() -> ctypes.CDLL:
    """Python's own `mmap` takes no address."""
    libc = ctypes.CDLL(None, use_errno=True)
    libc.mmap.restype = ctypes.c_ssize_t
    libc.mmap.argtypes = (ctypes.c_void_p, ctypes.c_size_t, *[ctypes.c_int] * 3, ctypes.c_long)
    libc.munmap.argtypes = (ctypes.c_void_p, ctypes.c_size_t)
    libc.madvise.argtypes = (ctypes.c_void_p, ctypes.c_size_t, ctypes.c_int)
    return libc


def mapped(size: int) -> tuple[int, memoryview]:
    """The address and the bytes, which are freed with their last view. Untouched pages use no memory."""
    slot = next(number for number in count() if number not in _in_use)
    access, flags = mmap.PROT_READ | mmap.PROT_WRITE, mmap.MAP_PRIVATE | mmap.MAP_ANONYMOUS
    address: int = _libc().mmap(slot * _SPACING or _FIRST, size, access, flags, -1, 0)
    if address == -1:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    _in_use.add(slot)
    array = (ctypes.c_char * size).from_address(address)
    weakref.finalize(array, _unmap, slot, address, size).atexit = False
    return address, memoryview(array).cast("B")


def _unmap(slot: int, address: int, size: int) -> None:
    _libc().munmap(address, size)
    _in_use.discard(slot)


def advise(start: int, end: int, advice: str) -> None:
    """For the whole pages from `start` on, if the system knows the advice."""
    first = -(-start & -mmap.PAGESIZE)
    if hasattr(mmap, advice):
        _libc().madvise(first, end - first, getattr(mmap, advice))
