"""Compiling only what a mutant changes. The whole engine would take days."""

from types import ModuleType

import numpy as np

from cardproof_engine import jit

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
