"""The transposition table and the arena of compiled code."""

from cardproof.jit.codegen.operands import Static
from cardproof.jit.runtime import copies
from cardproof.jit.runtime.instructions import inline
from cardproof.jit.stdlib.intrinsics import Value
from cardproof.native.runtime import sampling, transpositions


class NativeTable(Static):
    @inline
    def entry(self, state: Value) -> Value:
        return sampling.sampled_entry(state)

    @inline
    def label(self, entry: Value) -> Value:
        return transpositions.label_of(entry)

    @inline
    def set_label(self, entry: Value, label: int) -> None:
        transpositions.set_label(entry, label)

    def clear(self) -> None:
        transpositions.forget()


class NativeArena(Static):
    @inline
    def mark(self) -> int:
        return transpositions.mark()

    @inline
    def release(self, mark: int) -> None:
        transpositions.release(mark)

    def keep(self, value: Value) -> Value:
        return copies.keep(value)
