"""How values lie in a machine's memory.

A value is one 64-bit word. An odd word is a whole number, shifted left. Any other is the address of an
object, with a tag in its low bits. An object begins with a header: a byte for its kind, a byte of flags, the
number of its class, a bit for "always true", and its length.
"""

from itertools import count


class Fixed(int):
    """An offset from the start of the machine's memory, which compiles to an address."""


# Tags. Two words with `word & SIMPLE` are equal values only if they are the same word.
OBJECT, ATOM, ROW, CARD_TAG, SIMPLE = 0, 2, 4, 6, 3

# Kinds, the rows first. A VIEW turns STALE when its dict or set changes size. MIXED is a bool, or a member
# of an enum that is also a number or a string.
TUPLE, LIST, SET, FROZENSET, DICT, RANGE, VIEW, STALE, GENERATOR = range(9)
RECORD, FLOAT, MIXED, FUNCTION, RANDOM, STRING, CARD, MEMBER, NOTHING, INT = range(9, 19)
KINDS = 19

# Flags, as they lie in a header. Python's order for an UNORDERED row is unknown: it came from a set.
UNORDERED, FROZEN, MUTABLE, SORTS, HAS_COPIES, PAIRS, OF_VALUES = (1 << bit for bit in range(8, 15))
ALWAYS_TRUE, ONE_MORE = 1 << 31, 1 << 32
CLASS_SHIFT, MOST_CLASSES = 16, 255
CARD_CLASS, BOOL_CLASS, COUNTER_CLASS, DEFAULTDICT_CLASS = 1, 2, 3, 4

# Offsets in a row or a record. A tuple's own items, and a record's fields, begin at FIELDS.
ITEMS, FIELDS, CAPACITY, VIEWS, VALUES, FACTORY, TABLE_SIZE = 8, 16, 16, 24, 32, 40, 48
# In a constant that is known by its address: a card, a string, a member of an enum, a function.
PLAIN, KEY_BYTE, SORT_KEY, MOVE_TEXT, NAME, RANK, SUIT, ATOM_SIZE = 8, 16, 24, 32, 40, 48, 56, 64
WEIGHT = PLAIN  # of a card: a random even number
# In a frame, which holds a generator's variables, or those that a closure shares.
CODE, PARENT, RESUME_AT, SLOTS = 8, 16, 24, 32

LARGEST = (1 << 62) - 1
MOST_ITEMS, MOST_MEMBERS = 1 << 17, 1 << 10  # of a sequence; of a dict or a set, which are searched in turn
FIRST_ATOM_BYTE = 96  # in a key; lower bytes are small numbers and marks
MOST_FUEL = 100_000_000  # turns of loops, in one call of a function of the game's
SLACK = 256  # bytes that a copy may write past the newest object

_free = count(0, 8)


def _reserve(words: int = 1) -> Fixed:
    first, *_ = (next(_free) for _ in range(words))
    return Fixed(first)


def _reserve_each(number: int) -> list[Fixed]:
    return [_reserve() for _ in range(number)]


# New values go upwards from TOP, and kept ones downwards from KEPT. The game may change none below FLOOR.
# Before that pool lie the constants, up to LASTING_END, and then the results of cached functions.
TOP, LIMIT, KEPT, POOL_START, POOL_END, FLOOR, LASTING, LASTING_END, CACHE_TOP = _reserve_each(9)
REASON, PLACE, FUEL, DEPTH, STACK_END, TICKS, EFFECTS, HAS_COPIED = _reserve_each(8)
RULES, DECK, DECK_SUM, PLAYERS, SHAPE, NOTE, MUTABLES, PROBES = _reserve_each(8)
LISTED_FOR, LISTED = _reserve_each(2)  # the state whose moves the game itself has just asked for, and those
CALL_HOST, LONG_JUMP, CHECK_SIGNALS, RELEASE_LOCK, TAKE_LOCK = _reserve_each(5)
JUMP_BUFFER = _reserve(64)
MEMO, VISITED, CACHE = _reserve(4), _reserve(4), _reserve(4)
TYPES = _reserve(KINDS + MOST_CLASSES + 1)
SMALL_MOVES = 128
MOVE_TEXTS, HEADS = _reserve(SMALL_MOVES), _reserve(16)  # of moves that are small numbers; of those in a list
VERBS = _reserve(MOST_CLASSES + 1)  # by class, the first word of a record that is spelt as its fields
CARD_PLACES = _reserve(64)  # of each card, in the Counter that is being made
ZEROS = _reserve(8)
TWISTER_START = _reserve(312)

NONE, ABSENT = (Fixed(_reserve(ATOM_SIZE // 8) + ATOM) for _ in range(2))
FALSE, TRUE = (_reserve(ATOM_SIZE // 8) for _ in range(2))
EMPTY, ONE_EMPTY = Fixed(_reserve(2) + ROW), Fixed(_reserve(3) + ROW)  # () and ((),)

MOST_MUTABLES, KEY_ROOM = 1 << 10, 1 << 16
MUTABLES_MET, KEY = _reserve(2 * MOST_MUTABLES), _reserve(KEY_ROOM // 8 + 8)

# What games reach. A probe counts the visits to a branch; a feature is a number that a game makes large.
MOST_PROBES, MOST_FIELDS = 1 << 11, 64
FEATURES = 3 * MOST_PROBES + 2 * MOST_FIELDS
VISITS = _reserve(MOST_PROBES // 4)
IN_GAME, RECORDS, EQUALLED = (_reserve(FEATURES) for _ in range(3))

# What Python checks. A countdown runs to the next sample; `WATCHED` has some entries of the table of states.
MOST_COUNTDOWNS, MOST_WATCHED = 16, 1 << 10
HAS_NEW_BRANCH, CHECKS_MADE, LAST_STATE, LAST_ENTRY = _reserve_each(4)
COUNTDOWNS, WATCHED, RANDOM_BEFORE = _reserve(MOST_COUNTDOWNS), _reserve(MOST_WATCHED), _reserve(328)

FIXED_END = _reserve()

# What the host is asked for, beside the functions that a program names.
ADD, SUBTRACT, MULTIPLY, DIVIDE, FLOOR_DIVIDE, MODULO, POWER, AND, OR, XOR, LEFT, RIGHT = range(12)
CONTAINS, GET_ITEM, SLICE, LENGTH, TO_INT, TO_FLOAT, CHARACTERS, SPELL, SEED = range(12, 21)
CHECK_STEP, CHECK_MERGE, FIRST_NAMED = range(21, 24)
