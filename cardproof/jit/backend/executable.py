"""Compiles a list of functions and runs them."""

import ctypes
import inspect
import struct
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from types import FunctionType

from cardproof.jit import layout as at
from cardproof.jit.backend import linker
from cardproof.jit.codegen import exceptions, expressions, patterns, statements, static_calls, upcalls  # noqa: F401  (these register handlers)
from cardproof.jit.codegen.functions import routine_for
from cardproof.jit.codegen.operands import Constant, Static
from cardproof.jit.codegen.unit import FIRST_CONSTRUCT, CompilationUnit
from cardproof.jit.decoder import Decoder
from cardproof.jit.errors import CONSTRUCTS, Mismatch, Reason, UnsupportedCode
from cardproof.jit.extension import Extension
from cardproof.jit.features import features_of
from cardproof.jit.heap import Heap
from cardproof.jit.host import Host
from cardproof.jit.runtime.instructions import CATCHES, SPECIAL_METHODS, SURVEYS
from cardproof.jit.runtime.twister import WORDS

_WORD = ctypes.c_int64
_ENTRY, _HOST = ctypes.PYFUNCTYPE(_WORD, _WORD), ctypes.PYFUNCTYPE(_WORD, _WORD, _WORD)
_FROM_C = {
    **{at.SET_JUMP: "_setjmp", at.LONG_JUMP: "_longjmp", at.CHECK_SIGNALS: "PyErr_CheckSignals"},
    **{at.RELEASE_GIL: "PyEval_SaveThread", at.ACQUIRE_GIL: "PyEval_RestoreThread"},
}


@cache
def _twister_start() -> bytes:
    words = [19650218]
    for index in range(1, WORDS):
        words.append((1812433253 * (words[-1] ^ words[-1] >> 30) + index) & 0xFFFFFFFF)
    return struct.pack(f"{WORDS}I", *words)


class Executable:
    """Compiles `functions`, and owns the `memory` bytes that they run in.

    `sources` has the text of each file of user code. `values` are samples of the arguments, whose classes
    must be known at compile time. If `first` is given, each function is specialised for it as its first
    argument. `dump` is called with a file suffix and the text of each stage of compilation.

    If it `surveys`, it goes on where a result depends on the order of a set, and `obstacles` lists those.
    """

    def __init__(
        self,
        functions: Sequence[Callable[..., object]],
        sources: Mapping[str, str],
        memory: int,
        extension: Extension | None = None,
        first: Static | None = None,
        values: Iterable[object] = (),
        dump: linker.Dump | None = None,
        surveys: bool = False,
    ) -> None:
        extension, features = (
            extension or Extension(),
            features_of(sources),
        )
        features |= {SURVEYS} if surveys else set()
        features |= {SPECIAL_METHODS} if extension.has_special_methods else set()
        self.heap = heap = Heap(memory, extension, SPECIAL_METHODS in features)
        self.host = Host(heap, extension, CATCHES in features)
        self.unit = CompilationUnit(heap, self.host, sources, extension, features, upcalls.routine_of)
        for value in values:
            heap.constant(value)
        names = [self._routine(function, first) for function in functions]
        self._engine = linker.link(linker.module_text(self.unit, names), dump, extension.cached)
        addresses = (self._engine.get_function_address(f"enter {name}") for name in names)
        self._entries = dict(zip(functions, map(_ENTRY, addresses), strict=True))
        self._callback = _HOST(self.host)
        heap.name_types()
        heap[at.CALL_HOST] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        heap.bytes[at.TWISTER_START : at.TWISTER_START + 4 * WORDS] = _twister_start()
        for register, name in _FROM_C.items():
            heap[register] = linker.address_of(name)

    def _routine(self, function: object, first: Static | None) -> str:
        assert isinstance(function, FunctionType)
        static = {next(iter(inspect.signature(function).parameters)): Constant(first)} if first else {}
        return routine_for(self.unit, function, static)

    def run(self, function: Callable[..., object], *arguments: object) -> object:
        """Raises UnsupportedCode if the code bails out. Objects in the kept area survive the call."""
        heap = self.heap
        heap[at.TOP], heap[at.DEPTH], heap[at.LOCATION] = heap[at.POOL_START], 0, 0
        heap[at.RAISED], heap[at.REASON] = 0, Reason.EXCEPTION
        heap[at.EPOCH] += 1
        if 2 * heap[at.CACHE_TOP] > heap[at.PERMANENT_END] + heap[at.POOL_START]:
            heap.clear_cache()
        try:
            given = heap.write(arguments)
            heap[at.FLOOR], heap[at.FUEL] = heap[at.TOP], at.MAX_FUEL
            if result := self._entries[function](heap[given - at.SEQUENCE + at.ITEMS - heap.base]):
                return Decoder(heap).read(result)
            failure, self.host.failure = self.host.failure, None
            raise failure or UnsupportedCode(self._construct())
        except Mismatch:
            raise
        except UnsupportedCode as error:
            if number := heap[at.LOCATION]:
                error.place = str(list(self.unit.locations)[number - 1])
            raise

    def obstacles(self) -> list[UnsupportedCode]:
        """The unsupported code, whether or not it has run, and the uses of set order that a survey met."""
        found = list(self.unit.obstacles)
        for location, number in self.unit.locations.items():
            if number <= at.MAX_LOCATION and self.heap.bytes[at.ORDER_USED + number]:
                found.append((location, CONSTRUCTS[Reason.SET_ORDER]))
        return [UnsupportedCode(construct, str(location)) for location, construct in sorted(found)]

    def _construct(self) -> str | Reason:
        heap, number = self.heap, self.heap[at.REASON]
        in_one_call, pool = heap[at.TOP] - heap[at.FLOOR], heap[at.POOL_END] - heap[at.POOL_START]
        if number == Reason.MEMORY and in_one_call > pool // 8:  # probably an infinite loop
            return "a call that uses this much memory"
        return (
            Reason(number)
            if number < FIRST_CONSTRUCT
            else list(self.unit.constructs)[number - FIRST_CONSTRUCT]
        )
