"""Calls from compiled code into Python, for string operations and other pure functions.

Compiled code memoises each result, so these operations are exact and usually fast.
"""

import hashlib
import operator
from collections.abc import Callable, Hashable
from typing import cast

from cardproof.jit import layout as at
from cardproof.jit.decoder import Comparison, Decoder
from cardproof.jit.errors import Reason, UnsupportedCode
from cardproof.jit.extension import Extension
from cardproof.jit.heap import Heap

Operation = Callable[..., object]

_OPERATIONS: dict[int, Operation] = {
    **{at.ADD: operator.add, at.SUBTRACT: operator.sub, at.MULTIPLY: operator.mul, at.POWER: operator.pow},
    **{at.DIVIDE: operator.truediv, at.FLOOR_DIVIDE: operator.floordiv, at.MODULO: operator.mod},
    **{at.AND: operator.and_, at.OR: operator.or_, at.XOR: operator.xor},
    **{at.LEFT: operator.lshift, at.RIGHT: operator.rshift},
    **{at.CONTAINS: operator.contains, at.GET_ITEM: operator.getitem},
    at.SLICE: lambda text, *bounds: text[slice(*bounds)],
    at.LENGTH: len,
    at.TO_INT: int,
    at.TO_FLOAT: float,
    at.CHARACTERS: tuple,
}
_CATCHABLE = (ValueError, KeyError, IndexError, ZeroDivisionError)


def _result_or_error(operation: Operation, *operands: object) -> object:
    """An exception that compiled code may catch is returned as its class."""
    try:
        found = operation(*operands)
    except _CATCHABLE as error:
        return type(error)
    if isinstance(found, type) and issubclass(found, BaseException):
        raise UnsupportedCode("an exception class as a result")
    return found


class Host:
    def __init__(self, heap: Heap, extension: Extension, catches: bool) -> None:
        self._catches = catches
        self._heap, self._call, self._errors = heap, extension.call, extension.errors
        self._operations = dict(_OPERATIONS)
        self._numbers: dict[Hashable, int] = {}
        # By a number from FIRST_CALLBACK up. Each gets a word, may raise, and returns a nonzero word or None.
        self.callbacks: dict[int, Callable[[int], int | None]] = {}
        self.failure: BaseException | None = None

    def number_of(self, name: Hashable, operation: Operation) -> int:
        """Registers an operation, which is called with the items of a tuple as its arguments."""
        number = self._numbers.setdefault(name, at.FIRST_NAMED + len(self._numbers))
        self._operations.setdefault(number, operation)
        return number

    def __call__(self, number: int, word: int) -> int:
        """An exception cannot unwind compiled code, so it is saved, and returning 0 causes a bailout."""
        try:
            return self._answer(number, word)
        except BaseException as error:
            is_users = isinstance(error, self._errors) and not isinstance(error, UnsupportedCode)
            self.failure = UnsupportedCode(Reason.EXCEPTION) if is_users else error
            return 0

    def _answer(self, number: int, word: int) -> int:
        heap = self._heap
        if callback := self.callbacks.get(number):
            return callback(word) or heap.constant(None)
        value = (decoder := Decoder(heap, accepts_sets=False)).read(word)
        if number == at.SEED:
            return self._seed(" ".join(map(str, cast(tuple[object, ...], value))).encode())
        work = self._operations[number], *cast(tuple[object, ...], value)
        found = self._call(_result_or_error, *work) if self._catches else self._call(*work)
        if decoder.has_made_mutable:
            again = Decoder(heap, accepts_sets=False)
            if not Comparison(again).agrees(again.read(word), value):
                raise UnsupportedCode("a `__str__`, or an exception's `__init__`, that changes a value")
        return heap.constant(found)

    def _seed(self, text: bytes) -> int:
        """Expands a string seed as `Random` does. Returns the number of 32-bit words written."""
        data = (text + hashlib.sha512(text).digest())[::-1]
        words = -(-len(data) // 4)
        self._heap.bytes[at.KEY : at.KEY + 4 * words] = data.ljust(4 * words, b"\0")
        return words
