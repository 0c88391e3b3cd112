"""The `kernel` decorator, and the array types that kernels take."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from cardproof_engine import cache

F = TypeVar("F", bound=Callable[..., object])

Words = Annotated[NDArray[np.int64], numba.int64[::1]]
Row = Annotated[NDArray[np.int64], numba.int64[:]]  # Numba's loops over rows forget that they are contiguous
Rows = Annotated[NDArray[np.int64], numba.int64[:, ::1]]

LEAN = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def _numba_type(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        return get_args(annotation)[1]
    if get_origin(annotation) is tuple:
        return numba.types.Tuple([_numba_type(part) for part in get_args(annotation)])
    return {int: numba.int64, bool: numba.boolean, None: numba.void}[annotation]


def kernel(function: F) -> F:
    """Compile a function for exactly its annotated types.

    Kernels have no Numba runtime, so they cannot allocate, and they pass arrays without reference counting.
    They must not recurse: Numba crashes when it loads a cached caller of a recursive function.
    """
    return _cached(function)


def inline_kernel(function: F) -> F:
    """A kernel that is inlined into its callers. A call passes seven words per array, which adds up."""
    return _cached(function, forceinline=True)


def batch_kernel(function: F) -> F:
    """A kernel that lets other threads run. Giving up the GIL is worth it only for a long call."""
    return _cached(function, nogil=True)


def unchecked(compiled: F) -> F:
    """Calls a kernel from Python without Numba's dispatch. Its arrays must have exactly the right type."""
    dispatcher = cast(Any, compiled)
    return cast(F, dispatcher.get_overload(dispatcher.signatures[0]))


def record_view(layout: np.dtype[Any], place: int) -> Callable[[Words], Any]:
    """For use in kernels: a view of the record that starts at word `place` of an array.

    Passing an array from Python to a kernel takes a tenth of the time of passing a record.
    """
    record = numba.from_dtype(layout)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        words = context.make_array(signature.args[0])(context, builder, arguments[0])
        start = builder.gep(words.data, [context.get_constant(numba.int64, place)])
        return builder.bitcast(start, context.get_value_type(record))

    def declare(typing_context: Any, words: Any) -> Any:
        return record(words), generate

    return cast(Callable[[Words], Any], intrinsic(declare))


def _cached(function: F, **options: bool) -> F:
    signature = inspect.signature(function)
    arguments = [_numba_type(parameter.annotation) for parameter in signature.parameters.values()]
    typed = _numba_type(signature.return_annotation)(*arguments)
    folder = cache.sound_folder(f"{function.__module__}.{function.__qualname__}")
    try:
        compiled = _compile(function, typed, folder, options)
    except OSError:  # a full disk
        return cast(F, _compile(function, typed, None, options))
    if folder and not compiled.stats.cache_hits:
        cache.seal(folder)
    return cast(F, compiled)


def _compile(function: Any, signature: Any, folder: Path | None, options: dict[str, bool]) -> Any:
    """Kernels use processor instructions, so NUMBA_DISABLE_JIT applies only to the user's own code."""
    config = numba.config
    users = config.CACHE_DIR, config.DISABLE_JIT
    config.CACHE_DIR, config.DISABLE_JIT = str(folder or config.CACHE_DIR), False
    try:
        return numba.njit(signature, cache=folder is not None, **LEAN, **options)(function)
    finally:
        config.CACHE_DIR, config.DISABLE_JIT = users
