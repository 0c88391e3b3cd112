"""Compiling only what a mutant changes, and only when it is called. The whole engine would take days."""

from types import ModuleType

import numpy as np
from numba.core.registry import CPUDispatcher

from cardproof_engine import jit

_compile, _kernels = jit._cached, {}


def _same(one, other, names):
    if isinstance(one, ModuleType) and one is not other:
        return all(_same(vars(one).get(name), vars(other).get(name), ()) for name in names)
    return one is other or np.array_equal(one, other)


def compiled_if_changed(function, **options):
    """In place of `compiling._cached`."""
    key, code = (function.__module__, function.__name__), function.__code__
    if key in _kernels:
        old, kernel = _kernels[key]
        values = [(function.__globals__.get(name), old.__globals__.get(name)) for name in code.co_names]
        is_alike = code == old.__code__ and function.__annotations__ == old.__annotations__
        if is_alike and all(_same(*pair, code.co_names) for pair in values):
            return kernel
    _kernels[key] = function, _compile(function, **options)
    return _kernels[key][1]


def compile_on_first_call(compiling_now):
    """From here on, for good. `compiling_now` is a context that is entered for each kernel."""

    class Late(CPUDispatcher):
        def ready(self):
            if not self.overloads:
                with compiling_now():
                    self.compile(self.declared)
                self.disable_compile()
            return self

        def get_call_template(self, *call):
            return CPUDispatcher.get_call_template(self.ready(), *call)

        def _compile_for_args(self, *arguments, **named):
            return self.ready()

    def late(function, signature, folder, options):
        kernel = Late(function, targetoptions={"nopython": True, **jit.LEAN, **options})
        kernel.declared = signature
        return kernel

    jit._compile, jit.unchecked = late, lambda kernel: kernel
