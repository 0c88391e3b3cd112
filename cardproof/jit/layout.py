"""How values lie in a machine's memory.

A value is one 64-bit word. An odd word is a whole number, shifted left. Any other is the address of an
object, with a tag in its low bits. An object begins with a header: a byte for its kind, a byte of flags, the
number of its class, a bit for "always true", and its length.
"""


class Global(int):
    """An offset from the start of the machine's memory, which compiles to an address."""


# Tags. Two words with `word & SIMPLE` are equal values only if they are the same word.
OBJECT, ATOM, SEQUENCE, INTERNED_TAG, SIMPLE = 0, 2, 4, 6, 3

# Kinds, the rows first. A VIEW turns STALE when its dict or set changes size. MIXED is a bool, or a member
# of an enum that is also a number or a string.
TUPLE, LIST, SET, FROZENSET, DICT, RANGE, VIEW, STALE, GENERATOR = range(9)
RECORD, FLOAT, MIXED, FUNCTION, RANDOM, STRING, INTERNED, MEMBER, NOTHING, INT = range(9, 19)
KINDS = 19

# Flags, as they lie in a header. Python's order for an UNORDERED row is unknown: it came from a set.
UNORDERED, FROZEN, MUTABLE, ORDERABLE, HAS_COPIES, PAIRS, OF_VALUES = (1 << bit for bit in range(8, 15))
ALWAYS_TRUE, ONE_MORE = 1 << 31, 1 << 32
CLASS_SHIFT, MAX_CLASSES = 16, 255
INTERNED_CLASS, BOOL_CLASS, COUNTER_CLASS, DEFAULTDICT_CLASS = 1, 2, 3, 4

# Offsets in a row or a record. A tuple's own items, and a record's fields, begin at FIELDS.
ITEMS, FIELDS, CAPACITY, VIEWS, VALUES, FACTORY, TABLE_SIZE = 8, 16, 16, 24, 32, 40, 48
# Offsets in an atom: a constant that is identified by its address, such as a string, an enum member, a
# function or an interned value. SPARE is left to the application.
PAYLOAD, KEY_BYTE, SORT_KEY, SPARE, ATOM_FIELDS, ATOM_SIZE = 8, 16, 24, 32, 40, 64
FINGERPRINT = PAYLOAD  # of an interned value: a random even number
# In a frame, which holds a generator's variables, or those that a closure shares.
CODE, PARENT, RESUME_POINT, SLOTS = 8, 16, 24, 32

MAX_INT = (1 << 62) - 1
MAX_ITEMS, MAX_MEMBERS = 1 << 17, 1 << 10  # of a sequence; of a dict or a set, which are searched in turn
FIRST_ATOM_BYTE = 96  # in a key; lower bytes are small numbers and marks
MAX_FUEL = 100_000_000  # turns of loops, in one call of a function of the game's
SLACK = 256  # bytes that a copy may write past the newest object


class GlobalAllocator:
    """Hands out the offsets of global variables, from `start` up."""

    def __init__(self, start: int) -> None:
        self.end = start

    def reserve(self, words: int = 1) -> Global:
        start, self.end = self.end, self.end + 8 * words
        return Global(start)

    def reserve_each(self, number: int) -> list[Global]:
        return [self.reserve() for _ in range(number)]


_globals = GlobalAllocator(0)
_reserve, _reserve_each = _globals.reserve, _globals.reserve_each

# New values go upwards from TOP, and kept ones downwards from KEPT. The game may change none below FLOOR.
# Before that pool lie the constants, up to LASTING_END, and then the results of cached functions.
TOP, LIMIT, KEPT, POOL_START, POOL_END, FLOOR, PERMANENT_TOP, PERMANENT_END, CACHE_TOP = _reserve_each(9)
REASON, LOCATION, FUEL, DEPTH, STACK_END, TICKS, EFFECTS, HAS_COPIED = _reserve_each(8)
MUTABLES = _reserve()
CALL_HOST, LONG_JUMP, CHECK_SIGNALS, RELEASE_GIL, ACQUIRE_GIL = _reserve_each(5)
JUMP_BUFFER = _reserve(64)
MEMO, CACHE = _reserve(4), _reserve(4)
TYPES = _reserve(KINDS + MAX_CLASSES + 1)
COUNTER_INDEXES = _reserve(64)  # of each card, in the Counter that is being made
ZEROS = _reserve(8)
TWISTER_START = _reserve(312)

NONE, ABSENT = (Global(_reserve(ATOM_SIZE // 8) + ATOM) for _ in range(2))
FALSE, TRUE = (_reserve(ATOM_SIZE // 8) for _ in range(2))
EMPTY, ONE_EMPTY = Global(_reserve(2) + SEQUENCE), Global(_reserve(3) + SEQUENCE)  # () and ((),)

MAX_MUTABLES, KEY_CAPACITY = 1 << 10, 1 << 16
MUTABLES_SEEN, KEY = _reserve(2 * MAX_MUTABLES), _reserve(KEY_CAPACITY // 8 + 8)

GLOBALS_END = _globals.end

# What the host is asked for, beside the functions that a program names.
ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER, AND, OR, XOR, LEFT, RIGHT = range(12)
CONTAINS, GET_ITEM, SLICE, LENGTH, TO_INT, TO_FLOAT, CHARACTERS, SEED = range(12, 20)
FIRST_CALLBACK, FIRST_NAMED = 20, 32  # the application's callbacks lie between these
