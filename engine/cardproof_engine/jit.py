"""The `kernel` decorator, and the array types that kernels take."""

import inspect
import sys
from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

from cardproof_engine.compiler.definitions import DEFINITIONS, define
from cardproof_engine.compiler.dispatcher import Kernel, entry_point

F = TypeVar("F", bound=Callable[..., object])

Words = Annotated[NDArray[np.int64], numba.int64[::1]]
Row = Annotated[NDArray[np.int64], numba.int64[:]]  # Numba's loops over rows forget that they are contiguous
Rows = Annotated[NDArray[np.int64], numba.int64[:, ::1]]


def _numba_type(annotation: Any) -> Any:
    if get_origin(annotation) is Annotated:
        return get_args(annotation)[1]
    if get_origin(annotation) is tuple:
        return numba.types.Tuple([_numba_type(part) for part in get_args(annotation)])
    return {int: numba.int64, bool: numba.boolean, None: numba.void}[annotation]


def kernel(function: F) -> F:
    """Compile a function for exactly its annotated types, when it is first used.

    Kernels have no Numba runtime, so they cannot allocate, and they pass arrays without reference counting.
    They see the globals that exist when they are defined, so they cannot recurse.
    """
    return _kernel(function)


def inline_kernel(function: F) -> F:
    """A kernel that is inlined into its callers. A call passes seven words per array, which adds up."""
    return _kernel(function, is_inlined=True)


def batch_kernel(function: F) -> F:
    """A kernel that lets other threads run. Giving up the GIL is worth it only for a long call."""
    return _kernel(function, releases_gil=True)


def unchecked(compiled: F) -> F:
    """Calls a kernel from Python without Numba's dispatch. Its arrays must have exactly the right type.

    Bind the result to a global name, and call it by that: the first call rebinds it to the compiled code.
    """
    namespace = sys._getframe(1).f_globals

    def first_call(*arguments: object) -> object:
        direct = entry_point(cast(Kernel, compiled).definition)
        namespace.update({name: direct for name, value in namespace.copy().items() if value is first_call})
        return direct(*arguments)

    return cast(F, first_call)


def compile_imported() -> None:
    """Compiles or loads the engine's kernels imported so far. Call it before the clock of a time limit."""
    for definition in list(DEFINITIONS.values()):
        if definition.is_cached:
            entry_point(definition)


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


def _kernel(function: F, is_inlined: bool = False, releases_gil: bool = False) -> F:
    signature = inspect.signature(function)
    arguments = [_numba_type(parameter.annotation) for parameter in signature.parameters.values()]
    typed = _numba_type(signature.return_annotation)(*arguments)
    return cast(F, Kernel(function, define(function, typed, is_inlined, releases_gil)))
