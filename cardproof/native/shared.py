"""The globals and callbacks that a game's runtime shares with Python, besides those of `jit.layout`."""

from cardproof.jit import layout as at
from cardproof.jit.words import Address, Field, Global, Tagged

_reserve = at.GlobalAllocator(at.GLOBALS_END)

RULES, DECK, DECK_FINGERPRINT, PLAYERS = (Global[Tagged](_reserve()) for _ in range(4))
NOTE = Global[Tagged](_reserve())  # the line of play that the search has recorded
VISITED = Global[int](_reserve(4))  # the transposition table
SHAPE = Global[Tagged](_reserve())  # the parts of a state that make up its key in that table
INTERCHANGEABLE = Global[Tagged](_reserve())  # the fields whose order that key ignores
KEYED_STATE = Global[Tagged](_reserve())  # gives the state an address, as its parts have
PILES, PILES_USED = Global[Address[int]](_reserve()), Global[int](_reserve())  # see `runtime/piles.py`
RUNNING_LAW = Global[Tagged](_reserve())  # the key of the file's law that is being called, or None
LAWS_LEFT_OUT = Global[Tagged](_reserve())  # a tuple of the keys of those that are never called

# Move text. That of an atom is cached in the atom itself.
MOVE_TEXT, SMALL_MOVES = Field[Address[int]](at.SPARE), 128
MOVE_TEXTS = Global[Address[int]](_reserve(SMALL_MOVES))  # of the moves that are small numbers
# The deck's cards in the order of their texts, if there are few enough. Each card has its index plus one.
CARD_INDEX, MAX_ORDERED = at.SPARE_HALF, 63
ORDERED_CARDS = Global[Tagged](_reserve(MAX_ORDERED + 1))
HEADS = Global[int](_reserve(16))  # the first eight bytes of each move that is being sorted
# By class, the text that precedes a record's fields.
VERBS = Global[Address[int]](_reserve(at.MAX_CLASSES + 1))

# Fuzzing. A probe counts the visits to a branch. A feature is a number that the fuzzer tries to increase.
MAX_PROBES, MAX_FIELDS = 1 << 11, 64
FEATURES = 3 * MAX_PROBES + 2 * MAX_FIELDS
PROBES = Global[int](_reserve())  # how many there are
VISITS = Global[int](_reserve(MAX_PROBES // 4))
IN_GAME, RECORDS, EQUALLED = (Global[int](_reserve(FEATURES)) for _ in range(3))

# The cross-check. A countdown runs to the next sample, and WATCHED holds some transposition table entries.
MAX_COUNTDOWNS, MAX_WATCHED = 16, 1 << 10
HAS_NEW_BRANCH, CHECKS_MADE = Global[int](_reserve()), Global[int](_reserve())
LAST_STATE, LAST_ENTRY = Global[Tagged](_reserve()), Global[Tagged](_reserve())
COUNTDOWNS, RANDOM_BEFORE = Global[int](_reserve(MAX_COUNTDOWNS)), Global[int](_reserve(328))
WATCHED = Global[Tagged](_reserve(MAX_WATCHED))

GLOBALS_END = _reserve.end

SPELL, DESCRIBE, CHECK_STEP, CHECK_MERGE = range(at.FIRST_CALLBACK, at.FIRST_CALLBACK + 4)
