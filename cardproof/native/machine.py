"""Some functions, compiled, with the memory that they run in."""

import ctypes
import inspect
import struct
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from types import FunctionType

from cardproof.loaders.file.calls import Caller
from cardproof.native import layout as at
from cardproof.native import linking
from cardproof.native.decoding import Decoder
from cardproof.native.heap import Heap
from cardproof.native.host import Host
from cardproof.native.runtime.chance import WORDS
from cardproof.native.setbacks import Mismatch, Reason, Setback
from cardproof.native.translating import expressions, patterns, statements  # noqa: F401  (their handlers)
from cardproof.native.translating.functions import routine_for
from cardproof.native.translating.operands import Constant, Static
from cardproof.native.translating.unit import FIRST_CONSTRUCT, Unit

_WORD = ctypes.c_int64
_ENTRY, _HOST = ctypes.PYFUNCTYPE(_WORD, _WORD), ctypes.PYFUNCTYPE(_WORD, _WORD, _WORD)
_FROM_C = {
    **{at.LONG_JUMP: "_longjmp", at.CHECK_SIGNALS: "PyErr_CheckSignals"},
    **{at.RELEASE_LOCK: "PyEval_SaveThread", at.TAKE_LOCK: "PyEval_RestoreThread"},
}


@cache
def _twister_start() -> bytes:
    words = [19650218]
    for index in range(1, WORDS):
        words.append((1812433253 * (words[-1] ^ words[-1] >> 30) + index) & 0xFFFFFFFF)
    return struct.pack(f"{WORDS}I", *words)


class Machine:
    """If there is a `first`, each function is compiled for that as its first argument.

    `values` are some that it will be given, whose classes it must know. The rest is as for a Unit.
    """

    def __init__(
        self,
        functions: Sequence[Callable[..., object]],
        call: Caller,
        text_of: Callable[[str], str | None],
        memory: int,
        first: Static | None = None,
        values: Iterable[object] = (),
        has_probes: bool = False,
        lister: object = None,
    ) -> None:
        self.heap = heap = Heap(memory)
        self._file, self.host = call.file, Host(heap, call)
        self.unit = Unit(heap, self.host, text_of, has_probes, lister)
        for value in values:
            heap.constant(value)
        names = [self._routine(function, first) for function in functions]
        self._engine = linking.link(linking.assembly(self.unit, names))
        addresses = (self._engine.get_function_address(f"enter {name}") for name in names)
        self._entries = dict(zip(functions, map(_ENTRY, addresses), strict=True))
        self._callback = _HOST(self.host)
        heap.name_types()
        self.host.checks[at.CHECK_STEP] = self._check_no_more
        heap[at.CALL_HOST] = ctypes.cast(self._callback, ctypes.c_void_p).value or 0
        heap[at.PROBES] = len(self.unit.probes)
        heap.bytes[at.TWISTER_START : at.TWISTER_START + 4 * WORDS] = _twister_start()
        for register, name in _FROM_C.items():
            heap[register] = linking.address_of(name)

    def _check_no_more(self, report: int) -> None:
        self.heap[at.HAS_NEW_BRANCH] = 0
        for number in range(at.MOST_COUNTDOWNS):
            self.heap[at.COUNTDOWNS + 8 * number] = at.LARGEST

    def _routine(self, function: object, first: Static | None) -> str:
        assert isinstance(function, FunctionType)
        static = {next(iter(inspect.signature(function).parameters)): Constant(first)} if first else {}
        return routine_for(self.unit, function, static)

    def run(self, function: Callable[..., object], *arguments: object) -> object:
        """Raises a Setback if the code gives up. What it has kept stays."""
        heap = self.heap
        heap[at.TOP], heap[at.DEPTH], heap[at.PLACE], heap[at.NOTE] = heap[at.POOL_START], 0, 0, 0
        if 2 * heap[at.CACHE_TOP] > heap[at.LASTING_END] + heap[at.POOL_START]:
            heap.clear_cache()
        try:
            given, heap[at.LISTED_FOR] = heap.write(arguments), 0
            heap[at.FLOOR], heap[at.FUEL] = heap[at.TOP], at.MOST_FUEL
            if result := self._entries[function](heap[given - at.ROW + at.ITEMS - heap.base]):
                return Decoder(heap).read(result)
            failure, self.host.failure = self.host.failure, None
            raise failure or Setback(self._construct())
        except Mismatch:
            raise
        except Setback as setback:
            setback.place = str(place := [self._file, *self.unit.places][heap[at.PLACE]])
            if setback.reason is Reason.UNUSUAL and place in self.unit.tried:
                setback.construct = "an exception that is caught"
            raise

    def _construct(self) -> str | Reason:
        heap, number = self.heap, self.heap[at.REASON]
        in_one_call, pool = heap[at.TOP] - heap[at.FLOOR], heap[at.POOL_END] - heap[at.POOL_START]
        if number == Reason.MEMORY and in_one_call > pool // 8:  # such as an endless loop
            return "a call that takes so much memory"
        return (
            Reason(number)
            if number < FIRST_CONSTRUCT
            else list(self.unit.constructs)[number - FIRST_CONSTRUCT]
        )
