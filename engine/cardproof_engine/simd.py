"""SIMD instructions that write several moves at once, for use inside kernels. No bounds are checked."""

from collections.abc import Callable
from typing import Any, cast

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.extending import intrinsic

from cardproof_engine.jit import Words

LANES = 8
_WORD = ir.IntType(64)
_VECTOR = ir.VectorType(_WORD, LANES)
_ZERO = ir.Constant(_VECTOR, None)


def _data(context: Any, builder: Any, kind: Any, array: Any) -> Any:
    return context.make_array(kind)(context, builder, array).data


def _address(builder: Any, data: Any, place: Any) -> Any:
    return builder.bitcast(builder.gep(data, [place]), _VECTOR.as_pointer())


def load(builder: Any, data: Any, place: Any) -> Any:
    return builder.load(_address(builder, data, place), align=8, typ=_VECTOR)


def store(builder: Any, data: Any, place: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, data, place), align=8)


def splat(builder: Any, word: Any) -> Any:
    first = builder.insert_element(_ZERO, word, ir.IntType(32)(0))
    return builder.shuffle_vector(first, _ZERO, ir.Constant(ir.VectorType(ir.IntType(32), LANES), None))


def _declare_simd_copy(typing_context: Any, words: Any, target: Any, source: Any, change: Any) -> Any:
    """words[target : target + LANES] = words[source : source + LANES] ^ change"""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data, (target, source, change) = _data(context, builder, words, arguments[0]), arguments[1:]
        store(builder, data, target, builder.xor(load(builder, data, source), splat(builder, change)))
        return context.get_dummy_value()

    return numba.void(words, numba.int64, numba.int64, numba.int64), generate


def _declare_simd_compress(typing_context: Any, words: Any, numbers: Any) -> Any:
    """A compress-store: of up to LANES words from `source` to `end`, writes those with no bit of `clash` to
    `target`, as `word & kept ^ change`. Returns the index after the last one written.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = _data(context, builder, words, arguments[0])
        target, source, end, clash, kept, change = cgutils.unpack_tuple(builder, arguments[1])
        found, room = load(builder, data, source), splat(builder, builder.sub(end, source))
        fits = builder.and_(
            builder.icmp_signed("<", _VECTOR([*map(_WORD, range(LANES))]), room),
            builder.icmp_signed("==", builder.and_(found, splat(builder, clash)), _ZERO),
        )
        made = builder.xor(builder.and_(found, splat(builder, kept)), splat(builder, change))
        if "+avx512f" in context.codegen().magic_tuple()[2]:
            kind = ir.FunctionType(_VECTOR, [_VECTOR, _VECTOR, fits.type])
            compress = cgutils.get_or_insert_function(
                builder.module, kind, "llvm.x86.avx512.mask.compress.v8i64"
            )
            store(builder, data, target, builder.call(compress, [made, made, fits]))
            return builder.add(
                target, builder.ctpop(builder.zext(builder.bitcast(fits, ir.IntType(LANES)), _WORD))
            )
        for lane in map(ir.IntType(32), range(LANES)):
            builder.store(builder.extract_element(made, lane), builder.gep(data, [target]))
            target = builder.add(target, builder.zext(builder.extract_element(fits, lane), _WORD))
        return target

    return numba.int64(words, numba.types.UniTuple(numba.int64, 6)), generate


def _declare_simd_mix(
    typing_context: Any, words: Any, target: Any, masks: Any, first: Any, parts: Any
) -> Any:
    """Writes parts[0] to LANES words at `target`, each modified by the other parts that its masks select.

    Each of the other parts has LANES words in `masks`, starting at `first`.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        table = _data(context, builder, masks, arguments[2])
        made, *changes = (splat(builder, part) for part in cgutils.unpack_tuple(builder, arguments[4]))
        for number, change in enumerate(changes):
            mask = load(builder, table, builder.add(arguments[3], _WORD(LANES * number)))
            made = builder.xor(made, builder.and_(mask, change))
        store(builder, _data(context, builder, words, arguments[0]), arguments[1], made)
        return context.get_dummy_value()

    numbers = numba.types.UniTuple(numba.int64, len(parts))
    return numba.void(words, numba.int64, masks, numba.int64, numbers), generate


simd_copy = cast(Callable[[Words, int, int, int], None], intrinsic(_declare_simd_copy))
simd_compress = cast(Callable[[Words, tuple[int, ...]], int], intrinsic(_declare_simd_compress))
simd_mix = cast(Callable[[Words, int, Words, int, tuple[int, ...]], None], intrinsic(_declare_simd_mix))
