"""Compiling only what a mutant changes. The whole engine would take days."""

import signal
import sys
from types import ModuleType

import numpy as np
from numba.core.errors import NumbaError

from cardproof_engine import cache, jit

_compile, _kernels = jit._kernel, {}


def _same(one, other, names):
    if isinstance(one, ModuleType) and one is not other:
        return all(_same(vars(one).get(name), vars(other).get(name), ()) for name in names)
    return one is other or np.array_equal(one, other)


def compiled_if_changed(function, **options):
    """In place of `jit._kernel`. A kernel that is defined a second time stays out of the cache."""
    key, code = (function.__module__, function.__name__), function.__code__
    if key in _kernels:
        old, kernel = _kernels[key]
        values = [(function.__globals__.get(name), old.__globals__.get(name)) for name in code.co_names]
        is_alike = code == old.__code__ and function.__annotations__ == old.__annotations__
        if is_alike and all(_same(*pair, code.co_names) for pair in values):
            return kernel
    _kernels[key] = function, _compile(function, **options)
    return _kernels[key][1]


def watch_compiling(give_up):
    """Pauses the timer for hangs while a kernel compiles, and calls `give_up` if one does not compile."""
    left = 0

    def listen(is_compiling):
        nonlocal left
        if isinstance(sys.exception(), NumbaError):
            give_up()
        left, _ = signal.setitimer(signal.ITIMER_PROF, 0 if is_compiling else left)

    cache.listeners.append(listen)
