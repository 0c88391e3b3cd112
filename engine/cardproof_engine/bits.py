"""The processor's bit instructions, for use inside kernels."""

from collections.abc import Callable
from typing import Any, cast

import numba
from numba.extending import intrinsic

from cardproof_engine.compiling import kernel


def _instruction(name: str) -> Callable[[int], int]:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zero_is_defined = [] if name == "ctpop" else [context.get_constant(numba.boolean, False)]
        return getattr(builder, name)(*arguments, *zero_is_defined)

    def declare(typing_context: Any, word: Any) -> Any:
        return numba.int64(numba.int64), generate

    return cast(Callable[[int], int], intrinsic(declare))


popcount = _instruction("ctpop")
trailing_zeros = _instruction("cttz")
leading_zeros = _instruction("ctlz")


@kernel
def nth_bit(word: int, index: int) -> int:
    """The set bit with `index` set bits below it."""
    for _ in range(index):
        word &= word - 1
    return word & -word
