"""Python as people write it. Each snippet is the body of a function of `n`, `nums`, `hand` and `word`."""

# ruff: noqa: E501

_HEAD = """
import copy, itertools, math, operator, random
from collections import Counter, defaultdict, namedtuple
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum, StrEnum
from functools import cache, cached_property, reduce
from itertools import *
from typing import NamedTuple
# prelude

DECK = standard_deck()
POINTS, PILE, KINDS = {"h": 1, "s": 13}, [1, 2], frozenset({"c", "d"})
Spot = namedtuple("Spot", "x y", defaults=[0])
Phase = Enum("Phase", "BID PLAY")

class Rank(IntEnum):
    LOW = 1
    HIGH = 2
    @property
    def other(self): return Rank(3 - self)

class Suit(StrEnum):
    HEARTS = "h"

class Bid(NamedTuple):
    seat: int
    size: int = 1
    def doubled(self): return self._replace(size=2 * self.size)

@dataclass(frozen=True, order=True)
class Play:
    rank: int
    cards: tuple = ()
    LIMIT = 3
    def __post_init__(self): require(self.rank > -99, f"{self.rank} is too low")
    def __str__(self): return f"play {self.rank}"
    @cached_property
    def size(self): return len(self.cards)
    @staticmethod
    def of(*cards): return Play(cards[0].rank, cards)

@dataclass(frozen=True)
class Bomb(Play):
    power: int = field(default=4, kw_only=True)

@dataclass
class Table:
    piles: list = field(default_factory=list)
    turn: int = 0
    def push(self, item): self.piles.append(item); self.turn += 1

@dataclass(frozen=True)
class Sized:
    cards: tuple
    size: int = field(init=False)
    def __post_init__(self): object.__setattr__(self, "size", len(self.cards))

class Plain: pass

@dataclass
class Odd:
    def __eq__(self, other): return True

def evens(items, log=None):
    for item in items:
        if log is not None: log.append(item)
        if item % 2 == 0: yield item
    yield from (-1, -2)

def fib(n): return n if n < 2 else fib(n - 1) + fib(n - 2)
def deep(n): return n and deep(n - 1)
def spread(a, b=2, *more, scale=1): return (a + b + sum(more)) * scale
def twice(function, value): return function(function(value))
def add_to(items, item): items.append(item)
@cache
def cached(n): return [n]
@cache
def ways(n): return 1 if n < 2 else ways(n - 1) + ways(n - 2)
@cache
def tree(n): return (tree(n - 1),) * 2 if n else (1,)
@cache
def scaled(n, by=1): return {"n": [n * by, 0.5]}
def doubled(n):
    t = (1,)
    for _ in range(n): t = t, t
    return t

@dataclass(frozen=True)
class Limited:
    size: int
    limit = 0
    def __post_init__(self): object.__setattr__(self, "limit", self.size // 2)
    def __str__(self): return f"up to {self.limit}"

@dataclass
class Pile:
    cards: list
    @cached_property
    def size(self): return len(self.cards)

@dataclass(frozen=True)
class Holder:
    cards: list
    @cached_property
    def size(self): return len(self.cards)

@dataclass
class Clamped:
    size: int
Clamped.size = property(lambda self: self._size, lambda self, size: setattr(self, "_size", min(size, 2)))

@dataclass
class Lone:
    size: int
    __eq__ = object.__eq__

@dataclass(frozen=True)
class Empty:
    size: int
    __bool__ = staticmethod(bool)

@dataclass
class Row(list):
    size: int

class Doubling(type):
    def __call__(cls, size): return super().__call__(2 * size)

@dataclass
class Doubled(metaclass=Doubling):
    size: int

@dataclass(frozen=True)
class Caller:
    size: int
    def __call__(self): return 1

class Run(NamedTuple):
    size: int
    def count(self, n): return self.size + n

class Fixed(Bid):
    def _replace(self, size): return self

class Shelf(Enum):
    TOP = 1
    def __init__(self, value): self.books = []

@dataclass
class Bare:
    size: int

class Unchecked(Bare):
    def __post_init__(self): self.size = 2

LIMITED = Limited(8)
CALLERS = Caller(1), Caller(1)
"""

_SUPPORTED = r"""
n + 1, n - 9, n * -n, n // 2, -n // 2, n % -3, -n % 4, n / 2, n ** 2, n << 3, -n >> 1, n & 6, n | 8, n ^ 5, ~n
True + True, True & False, True | n, abs(-n), divmod(n, 2), n.bit_count(), n.bit_length(), int(True), -True
1.5 * n, n - 0.25, int(n / -2), float(n), round(n / 4), math.ceil(n / 4), 2.0 == 2, n < 3.5, abs(-0.5), not 0.0
0 < n <= 5, n != 3 < 4, nums < (3, 2), nums >= nums, word < "b", hand[0] < hand[1], [n] == [n], (n,) == [n], n == True
n and word, () or nums, not nums, None or 0, 1 if word else 2, bool(hand), bool(evens(())), (x := n + 1) * x
nums[0], nums[-1], nums[1:], nums[:-1], nums[::-1], nums[::2], nums[5:1:-2], nums[-99:99], list(nums)[1:3], nums[True]
nums + nums, nums * 2, 2 * [n], nums * -1, (*nums, n, *word), [*hand, 0], len(nums), nums.index(4), nums.count(1)
n in nums, n not in (1, 3), word in ["ab", 2], "a" in word, hand[0] in hand, 2 in range(n), "h" in POINTS, "c" in KINDS
word + "x", word * 2, word[0], word[::-1], word.upper().split("B"), "-".join(c.name for c in hand), len(word), int("1" + "2")
f"{n:03} {word!r} {hand[0]} {Play(n)}", str(nums), "%d" % n, word.startswith(("a", "b")), chr(ord(word[0]) + 1), list(word)
sorted(nums), sorted(hand, reverse=True), sorted(hand, key=lambda c: (c.suit, -c.rank)), sorted(nums * 5, key=lambda x: x % 3, reverse=True)
min(nums), max(hand), min(hand, key=operator.attrgetter("suit")), max((), default=n), min(n, 2), max(1, n, 2), max(nums, key=lambda x: x % 2)
sum(nums), sum(c.rank for c in hand if c.suit != "c"), sum([nums, nums], ()), any(x > 8 for x in nums), all(nums), reduce(lambda a, b: a - b, nums)
list(enumerate(nums, 1)), list(zip(nums, hand)), list(zip(*[nums, nums, word])), list(reversed(nums)), list(map(abs, nums)), list(filter(None, (0, n)))
tuple(range(n)), list(range(9, n, -2)), len(range(n)), list(reversed(range(n))), range(n, 9)[1], [(a, b) for a in range(n) for b in nums if a < b]
list(combinations(nums, 2)), list(product(nums, word)), list(product((0, 1), repeat=2)), list(permutations(nums, 2)), list(combinations_with_replacement(word, 2))
list(chain(nums, word)), list(chain.from_iterable([nums, nums])), list(islice(count(n), 2)), list(islice(cycle(nums), 1, 7)), list(pairwise(nums)), list(accumulate(nums))
[(k, list(g)) for k, g in groupby(nums, key=lambda x: x % 2)], list(takewhile(lambda x: x != 4, nums)), list(dropwhile(bool, (1, 0, 2))), list(repeat(n, 2))
next((x for x in nums if x > 3), None), next(iter(hand)), next(iter(()), n), next(evens(nums))
set(nums) | {n}, set(nums) & {1, 99}, frozenset(nums) - {1}, {1, 2} ^ {2, n}, {1} <= set(nums), {1} < {1}, set(nums) == frozenset(nums), {1}.isdisjoint(nums), {1}.issubset(nums)
sorted({c.suit for c in hand}), max(set(nums)), sum(set(nums)), len({(x % 2,) for x in nums}), sorted(x + 1 for x in set(nums)), next(x for x in set(nums) if x == 4)
sorted(tuple(sorted(pair)) for pair in combinations(set(nums), 2)), without(frozenset({n, 77}), 77), {x: 0 for x in set(nums)} == dict.fromkeys(nums, 0)
{c: c.rank for c in hand}, dict(zip(word, nums)), {**POINTS, "h": n}, POINTS | {"x": 1}, POINTS.get(word, 0), list(POINTS.items()), max(POINTS, key=lambda k: POINTS[k])
Counter(nums), Counter(nums)[99], Counter(nums).most_common(2), Counter(nums) - Counter([1]), Counter(nums) & Counter([1]), Counter([1]) <= Counter(nums), list(Counter(nums).elements())
put(nums, -1, n), without(nums, 1), without(hand, *hand[:2]), Card("2c", rank=2, suit="c") == DECK[0], DECK[n] is not DECK[0], n is None
Bid(n).doubled(), Bid(1, 2) == (1, 2), Bid(n)[1], Spot(y=n, x=0), Bid(*nums[:2]), Play.of(*hand).size, Play.LIMIT, Play(n).LIMIT, Play(1) < Play(n), Play(n) == Bomb(n)
replace(Bomb(n, power=1), rank=0), isinstance(Bomb(1), Play), isinstance(n, str | tuple), isinstance(True, int), isinstance(Bid(1), (tuple, Play)), type(n) is int
Phase.BID is Phase(1), Phase["PLAY"].name, [p.value for p in Phase], Rank.LOW + n, Rank.LOW.other, nums[Rank.HIGH], Suit.HEARTS == "h", POINTS[Suit.HEARTS], Suit.HEARTS.upper()
fib(n + 5), spread(n), spread(*nums, scale=2), spread(1, *nums), twice(lambda x: x * n, 2), twice(fib, n + 3), (min if n else max)(nums), cached(n)
replace(Sized(nums), cards=hand), replace(Bomb(n), **{"power": n}), getattr(Bid(n), "s" + "eat"), reduce(operator.or_, nums), getattr(hand[0], "size", n)
frozenset(hand) - {hand[0]}, set(hand) & set(DECK[:30]), set(hand[:2]) | set(hand[1:]), {hand[0], n} - set(hand), set(hand).union(hand * 2, nums), set(hand) ^ {DECK[1]}
a, (b, c), *d, e = n, word, *nums; a, b = b, a; return a, b, c, d, e
x = list(nums); y = x; x += (n,); x.insert(1, 7); x.remove(1); x[0] -= 2; x[1:3] = word; del x[-1]; x.reverse(); x.extend(evens(nums)); return x.pop(), x.pop(0), y
x = list(nums); x.sort(key=lambda v: -v); y = x.copy(); x.clear(); s = set(nums); s.add(n); s -= {1}; s.discard(0); s.remove(4); s.update([8]); return x, y, s
d = defaultdict(list)\nfor c in hand: d[c.suit].append(c)\nreturn d
d = {}\nfor x in nums * 4: d[x] = d.get(x, 0) + 1; d.setdefault(-x * len(d), n)\nfor k, v in d.items(): d[k] = v + 1\nd.update({1: 0}); del d[4]\nreturn d.pop(1), d
Counter(hand[::-1] + hand[1:3] * 2), Counter(()), Counter([*hand, 1]), Counter(DECK).most_common(2)
c = Counter(hand[:1] * 3); c.update(hand); return c, c[hand[0]], list(c)
(n,) * 9, (word,) * -1, (hand,) * True, (1,) * n + (), () + nums, Bid(1) + nums, list(nums)[1:-1], [1, 2][5:], Bid(1) == word
u = [1, 2]; later = reversed(u); u.append(3); return list(later)
c = Counter(); c.update(nums); c.subtract({1: 5}); c[0] += 1; return c, c.total()
t = Table(); t.push([n]); t.piles.append(t.piles[0]); u = copy.deepcopy(t); u.piles[0].append(1); v = copy.copy(t); v.turn = 9; return t, u, v
log = []; found = evens(nums, log); first = next(found); seen = list(log); return first, seen, list(found), list(found)
x = 1; later = (x + y for y in nums); x = 10; return list(later)
total = 0\ndef add(x):\n nonlocal total; total += x\n return (total * y for y in nums)\nreturn list(add(n)), list(add(1)), total
found = []\nwhile n:\n n -= 1\n if n == 1: continue\n found.append(n)\nelse: found.append(9)\nfor x in nums:\n if x == 4: break\nelse: x = None\nreturn found, x
waiting = [n]\nfor x in waiting:\n if x: waiting.append(x - 1)\nreturn waiting
total, found, counts, has = 0, [], [0] * 2, False\nfor x in set(nums):\n y = x * 2; total += y; counts[x % 2] += 1\n if y > 2: found.append(y); has = True\nreturn total, sorted(found), counts, has
for x in set(nums):\n if x == 4: return True\nreturn False
def kind(move):\n match move:\n  case ("a", x) | [x, "a"]: return x\n  case [first, *rest] if rest: return rest\n  case Play(rank, cards=()): return rank\n  case Card(suit="c") | None | Phase.BID: return 1\n  case str(text): return text\n  case _: return 0\nreturn [kind(m) for m in (("a", n), [n, "a"], nums, Bomb(n), DECK[0], None, Phase.BID, word, n)]
try: x = nums.index(4)\nexcept ValueError: x = None\nassert x; return x
if n > 99: print(n)\nreturn n
ways(n * 25), len(tree(45)), scaled(n), scaled(n, 2), scaled(n, by=3), scaled(True + n), scaled(*nums[:2]), Run(1).count(n), Bid(1).count(1), Bid(4).index(4)
sum([0.1] * 10), sum((1e100, 1.0, -1e100)), sum((n, 0.1, 0.2, 1, 0.3, True, 10**15, 0.7)), sum((x / 7 for x in nums), start=0.25), sum([-0.0], -0.0), sum((Rank.LOW, n))
Card("x", n, "s") == Card("x", rank=n, suit="s"), put(items=nums, index=0, item=n), list(enumerate(nums, start=1)), list(repeat(n, times=2)), Counter(nums).most_common(n=1)
it = iter(nums); first = next(groupby(it))[0]; return first, list(it)
groups = list(groupby(nums * 2, key=lambda x: x % 2)); return [(k, list(g)) for k, g in groups], [next(g) for _, g in groupby(nums, key=lambda x: x > 2)]
a, b, c, d = iter(nums), iter(nums), iter(nums), iter(nums); return {4}.isdisjoint(a), list(a), {3}.issuperset(b), list(b), {3, 1}.intersection(c), list(c), {1}.issubset(d), list(d)
u = [1]; v = True * [u]; v[0].append(2); return u, v, [u] * Rank.HIGH
u = list(nums); u.sort(key=lambda x: -u.count(x)); return u
s = set(nums); s.difference_update(x for x in nums if len(s) > 3); return s
POINTS = 5\ndef inner():\n global POINTS\n return POINTS\nreturn inner(), POINTS
sorted(max(nums, key=lambda y: y % x) + sum(map(lambda y: x * y, nums)) + sum(y for y in nums if y < x) for x in set(nums))
u = list(nums); return spread(*u, scale=u.pop())
c = Counter(nums); later = c.elements(); return list(later)
found = []\nif not found: found.append(0)\nfor x in set(nums): found.extend(evens([x]))\nfound.extend(x for x in set(nums))\nreturn sorted(found)
out = []\nfor k in range(2):\n group = []\n for x in set(nums): group.append(x + k)\n out.append(sorted(group))\nreturn out
"""

# Code that must bail out. After the ~ is a part of the expected reason.
_UNSUPPORTED = r"""
unused = (x for x in n); return 1 ~ exception
unused = enumerate(None); return 1 ~ exception
unused = zip(nums, nums, n); return 1 ~ exception
unused = reversed({1, 2}); return 1 ~ exception
d = {1: 2}; later = map(abs, d); d[3] = 4; return list(later) ~ exception
n << 61 ~ 62 bits
2 - n << 69 ~ 62 bits
(n << 40) * (n << 40) ~ 62 bits
(1 << 61) + (n << 59) + (1 << 61) ~ 62 bits
len(nums * 10**6) ~ this large
deep(n * 250) ~ recursion
while n: pass ~ loop
list(set(nums)) ~ order of a set
tuple(set(nums))[0] ~ order of a set
max(set(nums), key=lambda x: x % 2) ~ order of a set
sorted(set(nums), key=lambda x: x % 2) ~ order of a set
"".join(set(word)) ~ order of a set
str(KINDS) ~ order of a set
next(iter(set(nums))) ~ order of a set
list(enumerate(set(nums)))[0] ~ order of a set
list(evens(set(nums)))[0] ~ order of a set
list({x: 0 for x in set(nums)})[0] ~ order of a set
{0: x for x in set(nums)} ~ order of a set
for x in set(nums): pass\nreturn x ~ order of a set
t = ()\nfor x in set(nums): t += (x,)\nreturn t[0] ~ order of a set
t = []\nfor x in set(nums): add_to(t, x)\nreturn t[0] ~ order of a set
t = []\nfor x in set(nums): t.append(len(t) * x)\nreturn sum(t) ~ order of a set
for x in set(nums):\n if x > 1: return x ~ order of a set
PILE.append(1) ~ did not create
cached(n).append(1) ~ did not create
global PILE; PILE = n ~ global variable PILE
nums[1:] is nums[1:] ~ `is`
print(n) ~ print()
random.random() ~ random()
with open(word): pass ~ `with`
d = {1: 1}\nfor k in d: d[k + 1] = 1 ~ exception
nums + [n] ~ exception
{[n]} ~ exception
n // 0 ~ exception
a, b = nums ~ exception
if n > 99: x = 1\nreturn x ~ exception
Play(-100 * n) ~ exception
sorted([n, word]) ~ exception
n.rank ~ .rank
LIMITED.limit ~ Limited.limit
getattr(LIMITED, "limit", 0) ~ Limited.limit
str(LIMITED) ~ Limited.limit
Limited(n).limit ~ setting .limit
p = Pile([]); a = p.size; p.cards.append(1); return a, p.size ~ cached property
p = Holder([]); a = p.size; p.cards.append(1); return a, p.size ~ exception
Clamped(n).size ~ Clamped.size
Lone(1) == Lone(1) ~ Lone.__eq__
bool(Empty(1)) ~ Empty.__bool__
bool(Row(1)) ~ list.
Doubled(n).size ~ metaclass
CALLERS[0] == CALLERS[1] ~ Caller.__call__
Fixed(1)._replace(size=n) ~ Fixed._replace
Shelf.TOP.books.append(1) ~ did not create
cached(n) is cached(n) ~ `is`
len({doubled(60)}) ~ loop
POINTS.get("x", default=0) ~ these arguments
list(nums).pop(index=0) ~ these arguments
next(iter(()), default=1) ~ these arguments
nums.index(value=1) ~ these arguments
dict.fromkeys(nums, value=1) ~ these arguments
sorted(items=nums) ~ these arguments
next(range(n)) ~ exception
sorted(nums, reverse="yes") ~ exception
list(repeat(n, None)) ~ exception
if n > 99: import math\nreturn math.pi ~ exception
{1, 2, 3} & {True} ~ order of a set
{x == 1 or 1 for x in set(nums)} ~ order of a set
max((x == 1 or 1 for x in set(nums))) ~ order of a set
max({frozenset({1}), frozenset({2}), frozenset({1, 3})}) ~ order of a set
u = list(nums); return {x: u.pop() for x in {9, 2}} ~ order of a set
seen = set(); return {x for x in set(nums) if x % 2 not in seen and not seen.add(x % 2)} ~ order of a set
d = {}; return sum(d.setdefault(x % 2, x) for x in set(nums)) ~ order of a set
it = iter(nums); return {x: tuple(islice(it, 2)) for x in {9, 2}} ~ order of a set
it, out = iter(nums), []\nfor x in {9, 2}: out.append((x, sum(islice(it, 2))))\nreturn sorted(out) ~ order of a set
it = iter(nums); a, b = map(abs, it), map(abs, it); return {x: sum(a if x > 2 else b) for x in {9, 2}} ~ order of a set
u = []; box = (u,)\nfor x in set(nums): u.append(x * len(box[0]))\nreturn sum(u) ~ order of a set
u = []\ndef size(): return len(u)\nfor x in set(nums): u.append(x * size())\nreturn sum(u) ~ order of a set
total = 0; now = lambda: total\nfor x in set(nums): total += x * (now() + 1)\nreturn total ~ order of a set
has, total = False, 0; now = lambda: has\nfor x in set(nums): total += x * now(); has = True\nreturn total ~ order of a set
u = []; u.extend(x for x in set(nums) if len(u) < 2); return sum(u) ~ order of a set
u = []; u += (x for x in set(nums) if len(u) < 2); return sum(u) ~ order of a set
s = set(); s.update(x for x in set(nums) if not s); return s ~ order of a set
u = []; any(x == 3 or add_to(u, x) for x in set(nums)); return len(u) ~ order of a set
any(12 // (x - 1) for x in set(nums)) ~ exception
for x in set(nums):\n if 12 // (x - 1): return True ~ exception
t = Counter()\nfor x in set(nums): t += Counter({1: x - 3})\nreturn t ~ order of a set
fs = [lambda: x for x in set(nums)]; return sum(f() for f in fs) ~ order of a set
fs = []\nfor x in set(nums): fs.append(x + y for y in (0,))\nreturn sum(sum(f) for f in fs) ~ order of a set
Unchecked(1) ~ Unchecked.__post_init__
it = (x for x in set(nums)); any(x == 3 for x in it); return sum(it) ~ order of a set
"""


SUPPORTED = _SUPPORTED.strip().splitlines()
UNSUPPORTED = [line.split(" ~ ") for line in _UNSUPPORTED.strip().splitlines()]


def head(prelude):
    """`prelude` defines Card, put, require, standard_deck and without."""
    return _HEAD.replace("# prelude", prelude)


def program(snippets, prelude, more=""):
    """The text, and the name of each snippet's function."""
    functions = []
    for number, snippet in enumerate(snippets):
        try:
            compile(snippet, "", "eval")
            lines = [f"return {snippet}"]
        except SyntaxError:
            lines = snippet.split(r"\n")
        functions.append("\n ".join([f"def f{number}(n, nums, hand, word):", *lines]))
    return "\n".join([head(prelude), more, *functions]), [f"f{number}" for number in range(len(snippets))]
