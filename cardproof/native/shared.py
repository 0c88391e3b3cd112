"""The globals and callbacks that a game's runtime shares with Python, besides those of `jit.layout`."""

from cardproof.jit import layout as at

_globals = at.GlobalAllocator(at.GLOBALS_END)
_reserve, _reserve_each = _globals.reserve, _globals.reserve_each

RULES, DECK, DECK_FINGERPRINT, PLAYERS = _reserve_each(4)
NOTE = _reserve()  # the line of play that the search has recorded
VISITED = _reserve(4)  # the transposition table
SHAPE = _reserve()  # the parts of a state that make up its key in that table
CACHED_STATE, CACHED_MOVES = _reserve_each(2)  # the last call of `moves` that the game made itself

# Move text. That of an atom is cached in the atom itself.
MOVE_TEXT, SMALL_MOVES = at.SPARE, 128
MOVE_TEXTS = _reserve(SMALL_MOVES)  # of the moves that are small numbers
HEADS = _reserve(16)  # the first eight bytes of each move that is being sorted
VERBS = _reserve(at.MAX_CLASSES + 1)  # by class, the text that precedes a record's fields

# Fuzzing. A probe counts the visits to a branch. A feature is a number that the fuzzer tries to increase.
MAX_PROBES, MAX_FIELDS = 1 << 11, 64
FEATURES = 3 * MAX_PROBES + 2 * MAX_FIELDS
PROBES = _reserve()  # how many there are
VISITS = _reserve(MAX_PROBES // 4)
IN_GAME, RECORDS, EQUALLED = (_reserve(FEATURES) for _ in range(3))

# The cross-check. A countdown runs to the next sample, and WATCHED holds some transposition table entries.
MAX_COUNTDOWNS, MAX_WATCHED = 16, 1 << 10
HAS_NEW_BRANCH, CHECKS_MADE, LAST_STATE, LAST_ENTRY = _reserve_each(4)
COUNTDOWNS, WATCHED, RANDOM_BEFORE = _reserve(MAX_COUNTDOWNS), _reserve(MAX_WATCHED), _reserve(328)

GLOBALS_END = _globals.end

SPELL, CHECK_STEP, CHECK_MERGE = range(at.FIRST_CALLBACK, at.FIRST_CALLBACK + 3)
