"""The memory layout of values and globals.

A value is one 64-bit word. An odd word is an integer, shifted left by one. An even word is the address of an
object, with a tag in its low three bits. An object starts with a header: one byte each for its kind, its
flags and its class number, a bit for "always true", and 32 bits for its length.
"""

from cardproof.jit.words import Address, Field, Global, Tag, Tagged

# Tags. If `word & SIMPLE` holds for two words, their values are equal only if the words are.
OBJECT, ATOM, SEQUENCE, INTERNED_TAG = map(Tag, (0, 2, 4, 6))
SIMPLE = 3
NULL, ZERO, ONE = map(Tagged, (0, 1, 3))  # no value at all, and the integers 0 and 1

# Kinds of object, with the sequences first. A VIEW becomes STALE when what it shows changes size. MIXED is
# a bool, or an enum member that is also a number or a string.
TUPLE, LIST, SET, FROZENSET, DICT, DEQUE, RANGE, VIEW, STALE, GENERATOR = range(10)
RECORD, FLOAT, MIXED, FUNCTION, RANDOM, STRING, INTERNED, MEMBER, NOTHING, INT = range(10, 20)
KINDS = 20

# Header flags. An UNORDERED sequence came from a set, so the order that Python would give it is unknown.
UNORDERED, FROZEN, MUTABLE, ORDERABLE, HAS_COPIES, PAIRS, OF_VALUES = (1 << bit for bit in range(8, 15))
# Flags for classes with their own special methods. An object that has been HASHED may no longer change.
OWN_EQUALITY, OWN_ORDER, OWN_TRUTH, BY_IDENTITY, HASHABLE, HASHED = (1 << bit for bit in range(24, 30))
RAISABLE = 1 << 30  # an exception class
ALWAYS_TRUE, ONE_MORE = 1 << 31, 1 << 32
CLASS_SHIFT, MAX_CLASSES = 16, 255
INTERNED_CLASS, BOOL_CLASS, COUNTER_CLASS, DEFAULTDICT_CLASS = 1, 2, 3, 4

# Fields of a sequence or a record. ITEMS points to the items. These start out inside the object: at FIELDS in
# a tuple or a record, at LIST_ITEMS in a list, and at TABLE_ITEMS in a dict, a set or a deque.
ITEMS, VALUES = Field[Address[Tagged]](8), Field[Address[Tagged]](32)
CAPACITY, VIEWS, FACTORY = Field[int](16), Field[Address[int]](24), Field[Tagged](40)
MAX_LENGTH, INDEX = FACTORY, Field[Address[int]](48)  # of a deque, and of a large dict or set
FIELDS, LIST_ITEMS, TABLE_ITEMS = Field[Tagged](16), Field[Tagged](24), Field[Tagged](56)
FLOAT_BITS = Field[int](8)

# Fields of an atom: a constant that is identified by its address, such as a string, an enum member, a
# function or an interned value.
PAYLOAD = Field[Tagged](8)  # of a MIXED value: the number or string that it equals
FINGERPRINT = Field[int](8)  # of an interned value: a random even number
KEY_BYTE = Field[int](16)  # its one-byte form in a key, or 0
SORT_KEY = Field[int](24)  # of an interned value: its index in sorted order
TEXT = Field[Address[int]](24)  # of a string
SPARE_HALF, SPARE = 20, 32  # left to the application
ATOM_FIELDS, ATOM_SIZE = Field[Tagged](40), 64

# Fields of a frame, which holds a generator's variables, or those that a closure captures.
CODE, PARENT, RESUME_POINT, SLOTS = Field[int](8), Field[Address[int]](16), Field[int](24), 32
# A closure has CODE, PARENT and its default arguments. A bound method has CODE and its object.
BOUND_TO, DEFAULTS = Field[Tagged](16), Field[Tagged](24)

MAX_INT = (1 << 62) - 1
MAX_ITEMS = 1 << 17
FIRST_ATOM_BYTE = 96  # in a key; lower bytes are small numbers and markers
MAX_FUEL = 100_000_000  # loop iterations in one call of user code
SLACK = 256  # bytes that a copy may write past the newest object


class GlobalAllocator:
    """Allocates the offsets of global variables, from `start` up."""

    def __init__(self, start: int) -> None:
        self.end = start

    def __call__(self, words: int = 1) -> int:
        start, self.end = self.end, self.end + 8 * words
        return start


_reserve = GlobalAllocator(0)

# After the globals come the permanent area, for constants, and then the results of cached functions.
PERMANENT_TOP, PERMANENT_END, CACHE_TOP = (Global[Address[int]](_reserve()) for _ in range(3))
# The rest is the pool. New objects grow up from TOP, and kept ones down from KEPT. Objects below FLOOR are
# older than the current call, which must not change them.
POOL_START, POOL_END, TOP, LIMIT, KEPT, FLOOR = (Global[Address[int]](_reserve()) for _ in range(6))
REASON, LOCATION, FUEL, DEPTH, STACK_END, TICKS, EFFECTS, HAS_COPIED = (
    Global[int](_reserve()) for _ in range(8)
)
RAISED = Global[Tagged](_reserve())  # the class of the exception that is propagating, or NULL
HAS_OWN_KEYS = Global[int](_reserve())  # whether a dict or a set may hold an object with its own `__eq__`
EPOCH = Global[int](_reserve())  # it changes whenever memory is freed
OWN_ORDERINGS = Global[int](_reserve())  # counts the calls of methods such as `__lt__`
CALL_HOST, SET_JUMP, LONG_JUMP, CHECK_SIGNALS, RELEASE_GIL, ACQUIRE_GIL = (
    Global[int](_reserve()) for _ in range(6)
)
JUMP_BUFFER = Global[int](_reserve(64))
MEMO, CACHE = Global[int](_reserve(4)), Global[int](_reserve(4))  # hash tables: see `runtime/keys.py`
RECENT_BITS = 11
RECENT = Global[int](_reserve(8 << RECENT_BITS))  # a direct-mapped cache in front of MEMO
TYPES = Global[Tagged](_reserve(KINDS + MAX_CLASSES + 1))
POSITIONS = Global[int](_reserve(32))  # by key byte, the atoms of the set or Counter that is being built
MAX_LOCATION = (1 << 14) - 1
ORDER_USED = Global[int](_reserve(MAX_LOCATION // 8 + 1))  # in a survey, a byte for each location
ZEROS = Global[int](_reserve(8))
TWISTER_START = Global[int](_reserve(312))


def _constant(size: int, tag: Tag) -> Tagged:
    return Tagged(Global(_reserve(size // 8) + tag))


NONE, ABSENT, FALSE, TRUE = (_constant(ATOM_SIZE, tag) for tag in (ATOM, ATOM, OBJECT, OBJECT))
EMPTY, ONE_EMPTY = _constant(FIELDS, SEQUENCE), _constant(FIELDS + 8, SEQUENCE)  # () and ((),)

# Scratch space for copying values and for writing keys.
MAX_MUTABLES, KEY_CAPACITY = 1 << 10, 1 << 16
MUTABLES, MUTABLES_SEEN = Global[int](_reserve()), Global[Tagged](_reserve(2 * MAX_MUTABLES))
KEY = Global[int](_reserve(KEY_CAPACITY // 8 + 8))

GLOBALS_END = _reserve.end

# Host operations. Those from FIRST_NAMED up are registered during compilation.
ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER, AND, OR, XOR, LEFT, RIGHT = range(12)
CONTAINS, GET_ITEM, SLICE, LENGTH, TO_INT, TO_FLOAT, CHARACTERS, SEED = range(12, 20)
FIRST_CALLBACK, FIRST_NAMED = 20, 32  # the application's callbacks lie between these

LESS, AT_MOST, GREATER, AT_LEAST = range(4)  # bit 0 allows equality, and bit 1 reverses the direction
