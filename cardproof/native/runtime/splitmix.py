"""SplitMix64 as a counter-based generator: any number of a stream comes from the stream's key and an index.

It needs no seeding, so each deal of a study can have streams of its own. Python calls the functions on raw
words too, hence their masks.
"""

from cardproof.jit.runtime.instructions import high_level, inline, store, tagged, untagged
from cardproof.jit.runtime.twister import STATE, WORDS, started, unseeded
from cardproof.jit.words import Tagged

KEY_MASK = (1 << 62) - 1
_WORD, _HALF, _GAMMA = (1 << 64) - 1, (1 << 32) - 1, 0x9E3779B97F4A7C15


@inline
def word(key: int, index: int) -> int:
    bits = (key + (index + 1) * _GAMMA) & _WORD
    bits = ((bits ^ ((bits >> 30) & ((1 << 34) - 1))) * 0xBF58476D1CE4E5B9) & _WORD
    bits = ((bits ^ ((bits >> 27) & ((1 << 37) - 1))) * 0x94D049BB133111EB) & _WORD
    return bits ^ ((bits >> 31) & ((1 << 33) - 1))


@inline
def below(key: int, index: int, limit: int) -> int:
    """Lemire's multiplication, whose rejection step makes it exactly uniform. `limit` is under 2**31."""
    bits = word(key, index)
    while True:
        product = (bits & _HALF) * limit
        if product & _HALF >= limit or product & _HALF >= (_HALF + 1) % limit:
            return product >> 32
        bits = word(bits, 0)


@high_level
@inline
def tagged_key(key: Tagged, index: Tagged) -> Tagged:
    return tagged(word(untagged(key), untagged(index)) & KEY_MASK)


@high_level
@inline
def tagged_below(key: Tagged, index: Tagged, limit: Tagged) -> Tagged:
    return tagged(below(untagged(key), untagged(index), untagged(limit)))


def filled_twister(key: Tagged) -> Tagged:
    """A `Random` whose state is the start of the stream."""
    rng = unseeded()
    for index in range(WORDS >> 1):
        store(rng + STATE + 8 * index, word(untagged(key), index))
    return started(rng)
