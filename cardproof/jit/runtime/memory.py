"""Allocation, object headers, bailouts and resource limits. Memory is freed only by lowering TOP."""

from typing import NoReturn

from cardproof.jit import layout as at
from cardproof.jit.errors import Reason
from cardproof.jit.layout import OBJECT, SEQUENCE
from cardproof.jit.runtime.instructions import (
    SPECIAL_METHODS,
    SURVEYS,
    Upcall,
    address_of,
    addresses,
    call_with_one,
    call_with_two,
    cold,
    copy_eight,
    inline,
    likely,
    load,
    load8,
    load32,
    read,
    stack_pointer,
    store,
    store8,
    write,
)
from cardproof.jit.words import Address, T, Tagged

_MAX_DEPTH = 600
# The fuel between two checks for Ctrl-C, and the fuel charged for each call.
_POLL_INTERVAL, _FUEL_OF_A_CALL = (2_000_000, 30)
_own_truth = Upcall("truth")


@cold
def bail_out(reason: int) -> NoReturn:  # type: ignore[misc]
    write(at.REASON, reason)
    call_with_two(read(at.LONG_JUMP), at.JUMP_BUFFER, 1)


@inline
def guard(condition: int) -> None:
    if not condition:
        bail_out(Reason.EXCEPTION)


@cold
def depend_on_order() -> None:
    """A survey notes the place, and goes on in whatever order the set is stored."""
    if SURVEYS:
        store8(at.ORDER_USED + (read(at.LOCATION) & at.MAX_LOCATION), 1)
    else:
        bail_out(Reason.SET_ORDER)


@inline
def allocate(size: int) -> Address[int]:
    start = read(at.TOP)
    if start + size > read(at.LIMIT):
        bail_out(Reason.MEMORY)
    write(at.TOP, start + size)
    return start


def allocate_zeros(size: int) -> Address[int]:
    start = allocate(size)
    for block in addresses(start, start + size, 64):
        copy_eight(block, at.ZEROS)
    return start


@inline
def allocate_kept(size: int) -> Address[int]:
    start = read(at.KEPT) - size
    if start - at.SLACK < read(at.TOP):
        bail_out(Reason.MEMORY)
    write(at.KEPT, start)
    write(at.LIMIT, start - at.SLACK)
    return start


def allocate_permanent(size: int) -> Address[int]:
    start = read(at.PERMANENT_TOP)
    if start + size > read(at.PERMANENT_END):
        bail_out(Reason.TOO_LARGE)
    write(at.PERMANENT_TOP, start + size)
    return start


def allocate_cached(size: int) -> Address[int]:
    start = read(at.CACHE_TOP)
    if start + size + at.SLACK > read(at.POOL_START):
        bail_out(Reason.TOO_LARGE)
    write(at.CACHE_TOP, start + size)
    return start


@inline
def is_cache_full() -> bool:
    """A quarter is held back for the result, or the grown table, that is being stored."""
    return 4 * (read(at.POOL_START) - read(at.CACHE_TOP)) < read(at.POOL_START) - read(at.PERMANENT_END)


@inline
def copy_blocks(target: Address[T], source: Address[T], words: int) -> None:
    """May write past the end, so `target` must be in the newest object with nothing stored after it."""
    if words <= 4:  # a vector load would stall on words that were just stored
        one, two, three, four = load(source), load(source + 8), load(source + 16), load(source + 24)
        store(target, one)
        store(target + 8, two)
        store(target + 16, three)
        store(target + 24, four)
    else:
        for offset in range(0, 8 * words, 64):
            copy_eight(target + offset, source + offset)


@inline
def header(value: Tagged) -> int:
    return load(address_of(value))


@inline
def kind_of(value: Tagged) -> int:
    return at.INT if value & 1 else load8(address_of(value))


@inline
def class_of(value: Tagged) -> int:
    return 0 if value & 1 else load8(address_of(value) + 2)


@inline
def type_number(value: Tagged) -> int:
    number = class_of(value)
    return at.KINDS + number if number else kind_of(value)


@inline
def is_among(value: Tagged, types: int) -> bool:
    """`types` is a bit mask of type numbers."""
    number = type_number(value)
    return (number < 63) & (types >> (number & 63)) != 0


def type_of(value: Tagged) -> Tagged:
    found = load(at.TYPES + 8 * type_number(value))
    guard(found.bits)
    return found


@inline
def size(seq: Tagged) -> int:
    return load32(seq - SEQUENCE + 4)


@inline
def resize(seq: Tagged, length: int) -> None:
    """Stores the whole header, since a later load that spanned two stores would stall."""
    store(seq - SEQUENCE, load32(seq - SEQUENCE) | (length << 32))


@inline
def items(seq: Tagged) -> Address[Tagged]:
    return load(seq - SEQUENCE + at.ITEMS)


@inline
def item(seq: Tagged, index: int) -> Tagged:
    return load(items(seq) + 8 * index)


@inline
def as_fields(value: Tagged) -> Tagged:
    """Retags a record as a tuple, which has the same layout."""
    return Tagged(value.bits | SEQUENCE)


@inline
def set_flags(seq: Tagged, flags: int) -> None:
    store(seq - SEQUENCE, load(seq - SEQUENCE) | flags)


@inline
def truth(value: Tagged) -> bool:
    if SPECIAL_METHODS and value & 7 == OBJECT and header(value) & at.OWN_TRUTH:
        return _own_truth(value) == at.TRUE
    return header(value) >> 31 != 0 if likely(value & 1 == 0) else value != at.ZERO


@inline
def new_fields(head: int, length: int) -> Address[int]:
    """Allocates a tuple or a record. The caller stores the items."""
    start = allocate(at.FIELDS + 8 * length)
    store(start, head | (length << 32))
    store(start + at.ITEMS, start + at.FIELDS)
    return start


@inline
def new_sequence(head: int, length: int, capacity: int) -> Tagged:
    """Allocates a list, or a tuple that is built like one."""
    start = allocate(at.LIST_ITEMS + 8 * capacity)
    store(start, head | (length << 32))
    store(start + at.ITEMS, start + at.LIST_ITEMS)
    store(start + at.CAPACITY, capacity)
    return start + SEQUENCE


@inline
def unordered_flag(seq: Tagged) -> int:
    return header(seq) & at.UNORDERED if size(seq) > 1 else 0


def copied_as(kind: int, seq: Tagged) -> Tagged:
    length = size(seq)
    found = new_sequence(kind | unordered_flag(seq), length, length + 1)
    copy_blocks(items(found), items(seq), length)
    return found


def new_closure(number: int, frame: Address[int], defaults: int) -> Tagged:
    start = allocate(at.DEFAULTS + 8 * defaults)
    store(start, at.FUNCTION | at.ALWAYS_TRUE)
    store(start + at.CODE, number)
    store(start + at.PARENT, frame)
    return start + at.OBJECT


@inline
def new_bound_method(number: int, owner: Tagged) -> Tagged:
    return new_closure(number, Address[int](owner.bits), 0)


@inline
def note_attribute(owner: Tagged, index: int) -> None:
    """Precedes a store to a plain object. It is UNORDERED if it gets its attributes in an unusual order."""
    fields = as_fields(owner)
    if item(fields, index) == at.ABSENT:
        for later in range(index + 1, size(fields)):
            if item(fields, later) != at.ABSENT:
                set_flags(fields, at.UNORDERED)


@inline
def is_function(value: Tagged) -> bool:
    return kind_of(value) == at.FUNCTION


@inline
def is_closure(value: Tagged, number: int) -> bool:
    return (
        value & 7 == at.OBJECT and kind_of(value) == at.FUNCTION and load(value - OBJECT + at.CODE) == number
    )


@inline
def is_mutable(value: Tagged) -> bool:
    kind = kind_of(value)
    return kind in (at.LIST, at.SET, at.DICT, at.DEQUE) or (
        kind == at.RECORD and header(value) & at.MUTABLE != 0
    )


@inline
def guard_changeable(value: Tagged) -> None:
    """Bails out unless the object was created in the current call."""
    if is_mutable(value) or kind_of(value) == at.RECORD:
        if value.bits < read(at.FLOOR) or value.bits > read(at.TOP) or header(value) & at.FROZEN:
            bail_out(Reason.MUTATION)
        if header(value) & at.HASHED:
            bail_out(Reason.CHANGED_KEY)


def guard_mutation(value: Tagged) -> None:
    """Called before user code mutates an object."""
    guard_changeable(value)
    note_effect()


@inline
def guard_container_mutation(value: Tagged) -> None:
    if value & 7 == SEQUENCE:
        guard_mutation(value)


@inline
def note_effect() -> None:
    write(at.EFFECTS, read(at.EFFECTS) + 1)


@inline
def lasting_factory(table: Tagged) -> Tagged:
    """Of a defaultdict, or the maximum length of a deque. A closure's address may later be another's."""
    factory = load(table - SEQUENCE + at.FACTORY)
    guard(not factory or factory & at.SIMPLE)
    return factory


def freeze(value: Tagged) -> Tagged:
    """Forbids changes to a cached function's result, since Python would give it to later callers too."""
    if (value & 7 == SEQUENCE or kind_of(value) == at.RECORD) and read(at.FLOOR) <= value.bits < read(at.TOP):
        seq = as_fields(value)
        guard(kind_of(value) != at.GENERATOR)
        if is_mutable(value):
            set_flags(seq, at.FROZEN)
        for index in range(size(seq)):
            freeze(item(seq, index))
            if kind_of(value) == at.DICT:
                freeze(load(load(seq - SEQUENCE + at.VALUES) + 8 * index))
    return value


@inline
def use_fuel(fuel: int) -> None:
    left = read(at.FUEL) - fuel
    if left < 0:
        bail_out(Reason.FUEL)
    write(at.FUEL, left)


@inline
def check_stack() -> None:
    """The prologue of a recursive runtime function. It uses fuel, as sharing can make it exponential."""
    use_fuel(1)
    if stack_pointer() < read(at.STACK_END):
        bail_out(Reason.DEPTH)


@inline
def descend() -> None:
    """The prologue of a recursive user function. It bails out before Python's recursion limit would."""
    check_stack()
    write(at.DEPTH, read(at.DEPTH) + 1)
    if read(at.DEPTH) > _MAX_DEPTH:
        bail_out(Reason.DEPTH)


@inline
def ascend() -> None:
    write(at.DEPTH, read(at.DEPTH) - 1)


@inline
def begin_call() -> None:
    """Precedes each call into user code: makes existing objects read-only, and refills the fuel."""
    write(at.FLOOR, read(at.TOP))
    left = read(at.TICKS) + read(at.FUEL) - at.MAX_FUEL - _FUEL_OF_A_CALL
    write(at.TICKS, left)
    write(at.FUEL, at.MAX_FUEL)
    if left < 0:
        poll_interrupts()


@cold
def poll_interrupts() -> None:
    """Lets other threads run, and handles Ctrl-C."""
    write(at.TICKS, _POLL_INTERVAL)
    call_with_one(read(at.ACQUIRE_GIL), call_with_one(read(at.RELEASE_GIL), 0))
    check_signals()


def check_signals() -> None:
    guard(call_with_one(read(at.CHECK_SIGNALS), 0) & 0xFFFFFFFF == 0)
