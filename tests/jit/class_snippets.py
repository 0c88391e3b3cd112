"""Snippets like those of `snippets.py`, for classes, exceptions, keywords, deques and loops over sets."""

# ruff: noqa: E501

PRELUDE = """
import abc, bisect, functools, heapq, logging
from contextlib import suppress
from collections import deque
from functools import partial, total_ordering

class Seat:
    limit = 3
    def __init__(self, number, *, cards=()):
        self.number = number
        self.cards = list(cards)
    def take(self, card): self.cards.append(card); self.last = card; return self
    def do_add(self, n): return self.number + n
    def do_sub(self, n): return self.number - n
    def clone(self):
        new = Seat.__new__(Seat); new.cards = self.cards[:]; new.number = self.number
        return new
    @property
    def size(self): return len(self.cards)
    @size.setter
    def size(self, n): self.cards = self.cards[:n]
    @classmethod
    def first(cls): return cls(0)
    def next(self): return type(self)(self.number + 1)

class Dealer(Seat):
    def __init__(self, number, **options):
        super().__init__(number, **options)
        self.limit = 9
    def do_add(self, n): return 2 * super().do_add(n)

class Slotted:
    __slots__ = ("a", "b")
    def __init__(self, a): self.a = a

class Abstract(abc.ABC):
    @abc.abstractmethod
    def go(self): ...

@total_ordering
class Power:
    def __init__(self, n, note=""): self.n, self.note = n, note
    def __eq__(self, other): return self.n == other.n if isinstance(other, Power) else NotImplemented
    def __lt__(self, other): return self.n < other.n
    def __hash__(self): return hash((self.n,))
    def __str__(self): return f"power {self.n}"

class Named:
    def __init__(self, name): self.name = name
    def __eq__(self, other): return self.name == getattr(other, "name", other)
    def __hash__(self): return hash(self.name)

class Careless:
    def __init__(self, a, b): self.a, self.b = a, b
    def __eq__(self, other): return self.a == other.a
    def __hash__(self): return hash(self.b)

class Lopsided:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return self.n <= other.n

class Circle:
    def __init__(self, n): self.n = n
    def __lt__(self, other): return (other.n - self.n) % 3 == 1

class Fan:
    def __init__(self, items): self.items = list(items)
    def __len__(self): return len(self.items)
    def __iter__(self): return iter(self.items)
    def __getitem__(self, index): return self.items[index]
    def __setitem__(self, index, item): self.items[index] = item

@dataclass(frozen=True, order=True)
class Trick:
    height: int
    note: str = field(default="", compare=False)

@dataclass(frozen=True)
class Low:
    n: int
    def __lt__(self, other): return self.n > other.n
    def __bool__(self): return self.n > 1

@dataclass(eq=False)
class Token:
    n: int

class Back(NamedTuple):
    n: int
    def __lt__(self, other): return self.n > other.n

@total_ordering
class Colour(Enum):
    RED = 2
    BLUE = 1
    def __lt__(self, other): return self.value < other.value

@dataclass
class Counted:
    cards: tuple
    limit = 0
    def __post_init__(self): self.size = len(self.cards)
    def cap(self): self.limit = self.size; return self

class Private:
    def __init__(self): self.__n = 1
    def get(self): return self.__n

class Restless:
    def __init__(self): self.n = 0
    def __str__(self): self.n += 1; return "restless"
    def __bool__(self): self.n += 1; return False

class Unsized(Fan):
    def __len__(self): raise ValueError

class Texted(Named):
    def __hash__(self): return self.name

class Refused(ValueError): pass
class Detailed(Exception):
    def __init__(self, n): super().__init__(f"no {12 // n}"); self.n = n

def checked(n):
    if n % 2: raise Refused(f"{n} is odd")
    return n
def error_of(function, *arguments):
    try: function(*arguments)
    except KeyError: return "key"
    except LookupError: return "lookup"
    except (ZeroDivisionError, AssertionError): return "zero or assertion"
    except Refused: return "refused"
    except ValueError: return "value"
    except StopIteration: return "stop"
    except Exception: return "other"
    else: return "none"
def safe(items):
    for item in items:
        try: yield checked(item)
        except Refused: yield -1
def unsafe(items):
    for item in items: yield checked(item)
def last_odd(items):
    for item in items:
        if item % 2: odd = item
    yield odd
def pairs_of(items): return [(x, x) for x in items]
def nested(items): return [[x] for x in items]
def as_it_is(items): return next(items for _ in items)
def options(a, b=2, *, c=3, **more): return a, b, c, more
def exactly(a, b=2): return a, b
@cache
def size_of(seat): return seat.size
LOG = logging.getLogger("game")
PASS, HOST, TENFOLD, PLACE = object(), Seat(7), partial(spread, scale=10), "abc".index
SQUARES = {x: x * x for x in range(40)}
"""

_SUPPORTED = r"""
s = Seat(n, cards=nums).take(9); s.number += 1; s.size = 2; return s, s.size, s.last, s.limit, Seat.first().next().number
d = Dealer(n, cards=hand); return d, d.limit, d.do_add(1), d.next(), isinstance(d, Seat), d.__class__(1).number, d.clone()
a, b = Seat(1), Seat(1); return a == b, a == a, a != b, [a, b].index(b), {a: 1, b: 2}[b], len({a, b, a}), a is b, HOST in [a, HOST], PASS is PASS, PASS == n
a = Seat(1); b = copy.deepcopy([a, a, HOST]); b[0].take(n); b[2].number = 0; return a, b, copy.copy(a).cards is a.cards
s = Slotted(n); return hasattr(s, "b"), getattr(s, "b", 5), hasattr(Seat(1), "last"), hasattr(word, "rank"), hasattr(hand[0], "rank"), s
s = Seat(n); return [getattr(s, "do_" + verb)(1) for verb in ("add", "sub")], getattr(s, word, None), getattr(s, word[:0] + "size")
t, s = Table(), Seat(1)\nfor name in ("turn", "piles"): setattr(t, name, n)\nsetattr(s, word[:0] + "size", 0); setattr(s, "last", 1); return t, s
list(map(Seat(n).do_add, nums)), max(POINTS, key=POINTS.get), sorted(nums, key=nums.count), sorted("ba", key=word.index), list(map(str.upper, word)), PLACE("b")
u = []; add = u.append; add(n); return u
Power(n) == Power(n, "x"), Power(1) != Power(2), Power(1) == n, Power(1) in [n, Power(1)], len({Power(1), Power(1), Power(2)}), {Power(n): 1}[Power(n)], str(Power(n))
a, b = Power(1), Power(n); return a < b, a <= b, a > b, a >= b, a <= a, a > a, (a, 1) < (a, 2), [b] > [a], max(a, b), min([b, a])
sorted(Power(x, str(i)) for i, x in enumerate(nums)), sorted([(Low(x), x) for x in nums], reverse=True), sorted(map(Back, nums))
Named(word) == word, word == Named(word), Named(word) in ("x", "ab"), {word: n}[Named(word)], Named("h") in POINTS
Trick(1, "a") == Trick(1, "b"), Trick(1, "b") < Trick(1, "c"), Trick(n) > Trick(1), Trick(1) == n, {Trick(1, "a"): n}[Trick(1)]
Low(1) < Low(2), Low(1) > Low(2), Low(1) == Low(1), bool(Low(1)), Low(n) and 1, Back(1) < Back(2), Back(1) > Back(2), Token(1) == Token(1), replace(Token(1), n=n)
Colour.BLUE < Colour.RED, Colour.BLUE >= Colour.RED, sorted(Colour), max(Colour)
f = Fan(nums); f[0] = 9; a, *b = f; return len(f), bool(Fan(())), f[-1], 4 in f, list(f), [x for x in f], sorted(f), a, b, list(zip(f, word))
[error_of(f, 7) for f in (lambda i: nums[i], lambda i: POINTS[i], nums.index, lambda i: i // 0, lambda i: i / 0, lambda i: i % 0, checked, abs)]
[error_of(f) for f in (lambda: [].pop(), lambda: {}.pop(1), lambda: set().pop(), lambda: [1].remove(2), lambda: {1}.remove(2), lambda: {}.popitem(), lambda: deque().popleft())]
[error_of(f) for f in (lambda: max(()), lambda: next(iter(())), lambda: next(x for x in nums if x > 9), lambda: int(word), lambda: word[9], lambda: word.index("z"), lambda: Phase["X"], lambda: Phase(9))]
[error_of(f) for f in (lambda: Play(-100), lambda: put(nums, 9, 0), lambda: [checked(x) for x in nums], lambda: list(unsafe(nums)), lambda: sum(map(checked, nums)), lambda: Fan(())[0], lambda: [next(iter(())) if 0 else 1])]
def drop(table, key): del table[key]\ndef fail(): raise Detailed(n)\nreturn error_of(drop, {}, 1), error_of(drop, [], 1), error_of(drop, Counter(), 1), error_of(fail)
list(safe(nums)), next(safe(nums)), [x for x in safe(nums) if x]
log = []\nfor x in nums:\n try:\n  try:\n   if x == 1: continue\n   if x == 5: break\n   log.append(checked(x))\n  finally: log.append("done")\n except ValueError: log.append(-x)\nreturn log
def tidy(log):\n try: return log[:]\n finally: log.append(1)\nu = []; return tidy(u), u
try:\n try: checked(n)\n except Refused as error: raise KeyError(n) from error\nexcept KeyError:\n try:\n  try: assert n > 5, "small"\n  except AssertionError: raise\n except Exception: return 1
u = list(nums)\ntry: u.sort(key=checked)\nexcept Refused: pass\nreturn u
it, got = iter(nums), []\ntry:\n for _ in range(9): got.append(next(it))\nexcept StopIteration: got.append(0)\nreturn got
options(n), options(n, c=1, d=2), options(**{"a": n, "z": 1}), options(1, x=0, **{"b": n}, c=5, **POINTS), options(*nums[:2], **POINTS), exactly(**{"b": 1, "a": 2}), exactly(*nums[:1], **{"b": n})
Table(**{"turn": n}), Bid(**{"seat": n}), Bid(1)._replace(**{"size": n}), replace(Bomb(1), rank=2, **{"power": n}), dict(POINTS, x=n), dict(**POINTS), "{h}".format(**POINTS), Seat(**{"number": n})
d = {}; d.update(a=1); d.update({"b": 2}, c=n); return d.popitem(), d
fs = [lambda y=1, *more, k=x, **named: (y, more, k, named) for x in nums]; return fs[0](), fs[2](5, 6, z=1), sorted(nums, key=lambda v, m=n: v % m)
TENFOLD(n), partial(options, 1, c=n)(2, d=4), list(map(partial(max, 2), nums))
q = deque(nums); q.append(q.popleft()); q.appendleft(q.pop() + 1); q.rotate(n); q.rotate(-1); q.extend(word); q.extendleft(word); q.remove(1); q.insert(1, 0); q[0] = 7; del q[2]; return q, q[-1], len(q), 4 in q, q.index(4), q.count(1)
q = deque(nums, maxlen=n); q.append(9); r = q.copy(); r.appendleft(0); r.reverse(); s = copy.deepcopy(r); s.clear(); return q, r, s, q.maxlen, q == deque(q), q == list(q), list(reversed(q)), isinstance(q, list)
u = list(range(30)); got = [u.pop(0) for _ in range(29)]; u += got; u.insert(0, n); return u
list(zip_longest(nums, word)), list(zip_longest(word, evens(nums), fillvalue=0)), list(starmap(pow, zip(nums, nums))), list(compress(nums, (1, 0, 1))), list(filterfalse(lambda x: x % 2, nums)), list(map(spread, nums, nums, nums))
a, b = tee(evens(nums)); return next(a), list(b), list(a), list(islice(nums, 1, None, 2)), list(islice(cycle([1, n]), 5)), list(accumulate(nums, initial=n))
[f(n, 2) for f in (operator.lt, operator.ge, operator.eq, operator.ne, operator.floordiv, operator.truediv, operator.mod, operator.pow, operator.lshift, operator.rshift, operator.iadd, operator.ior)]
operator.neg(n), operator.not_(n), operator.truth(nums), operator.contains(nums, 4), operator.countOf(nums, 1), operator.indexOf(nums, 4), operator.concat(nums, nums), operator.is_(n, None), +n, reduce(operator.iadd, [[1], [2]], [])
operator.itemgetter(n)(nums), operator.itemgetter(0, n)(nums), operator.attrgetter(word[:0] + "rank")(hand[0]), operator.methodcaller("do_add", n)(Seat(1))
u = sorted(nums); bisect.insort(u, 2); return u, bisect.bisect_left(u, 1), bisect.bisect(u, 1)
c = Counted(nums); c.size = 0; return c, c == Counted(nums), c.limit, Counted(hand).cap().limit, replace(c, cards=(1,)), copy.deepcopy(c), Private().get(), Private()
a, b, c = defaultdict(lambda: n), defaultdict(dict), defaultdict(Counter); a[1] += 1; b[1][2] = 3; c[1][2] += 1; return dict(a), b, c
u = list(nums); del u[:2]; del u[-1:]; return u, nums.index(1, 2), nums.index(1, -3, -1), error_of(nums.index, 3, 1), bin(n).count("1"), callable(fib), callable(n), bool(), Counter(a=n)
set(nums).intersection(nums, [1, 4]), set(nums).difference([1], [4]), set.union(*[set(nums), {9}]), {1}.intersection(), POINTS.keys() - {"h"}, KINDS | POINTS.keys(), POINTS.keys() & POINTS.keys()
heapq.nlargest(2, nums), heapq.nsmallest(n, hand, key=lambda c: c.suit), heapq.nlargest(n, hand, key=lambda c: c.suit)
import math as m\nfrom itertools import chain as joined\nreturn m.floor(2.5), [list(joined(nums)) for _ in word]
calls = []\n@cache\ndef paths(k): calls.append(k); return 1 if k < 2 else paths(k - 1) + paths(k - 2)\n@functools.lru_cache(maxsize=9)\ndef same(a): return a\nreturn paths(30), len(calls), same(1), same(True)
try: a, b = nums\nexcept ValueError: return 0
len([x for x in set(nums) if x > 1]), len(list(evens(nums))), len(list(word)), len([checked(2) for _ in nums]), 7 // n, -7 // n, n << 30, 1 << n * 20, -n << 2
pairs_of(nums).pop(), pairs_of(nums), nested(nums)[0].append(1), nested(nums), as_it_is(PILE) is PILE, as_it_is(PILE) is PILE
u = list(nums); a = pairs_of(u); u.pop(); return a, pairs_of(u)
with suppress(KeyError, IndexError): return nums[99]\nreturn type(Seat(1)).__name__, type(n).__name__, list(map(POINTS.__getitem__, "hs")), list(filter(KINDS.__contains__, "cx")), Low(**{**vars(Low(1)), "n": n})
it = iter(nums); return 4 in it, list(it), 9 in evens(nums), (2, "c") in map(operator.attrgetter("rank", "suit"), hand), 3 in (x for x in set(nums)), n not in iter(nums)
sorted(hand, key=lambda c: (c.suit, -c.rank)), sorted(["b", "", "é", "a"]), sorted(["b", "ab", "a"]), sorted([Rank.HIGH, True, 0, Rank.LOW]), sorted([(Suit.HEARTS, 1), ("c", 2)]), sorted([(Colour.RED, 0), (Colour.BLUE, 1)])
match POINTS:\n case {"x": _}: return 0\n case {"h": 1, "s": points}: return points
best = 99\nfor x in set(nums): best = min(best, x * 2)\ntop = 0\nfor x in set(nums):\n if x % 4 > top: top = x % 4\nreturn best, top
best = None\nfor c in set(hand):\n if c.suit != "x" and (best is None or c.rank > best.rank): best = c\nreturn best
best, who = 0, None\nfor x in set(nums):\n score = x // 2 * x\n if best < score: best, who = score, x\nreturn best, who
found, mask, total = set(), 0, 0\nfor x in set(nums):\n try: checked(x)\n except Refused: continue\n found |= {x, -x}; mask |= 1 << x; total = total + x\nreturn found, mask, total
d, counts = {}, {}\nfor x in set(nums): d[x] = -x; counts[x % 2] = counts.get(x % 2, 0) + 1\nreturn sorted(d.items()), counts[1]
a, b, c = defaultdict(list), {}, {k: [] for k in (0, 1)}\nfor x in set(nums): a[x % 2].append(x); b.setdefault(x % 2, set()).add(x); c[x % 2].append(x)\nreturn sorted(a[1]), b[1], sorted(c[1])
for x in set(nums):\n if x % 2 == 0: return x, n
chosen = None\nfor x in set(nums):\n if x > 4: chosen = x; break\nelse: chosen = 0\nfor x in set(nums):\n if x > 1: break\nelse: return None\nreturn chosen
sorted(s.number for s in [Seat(x) for x in set(nums)])
big = {(x % 50, x % 7) for x in range(n * 200)}; big.discard((0, 0)); d = {x: x for x in range(2000)}; del d[5]; d[True] = 9; return len(big), (1, 1) in big, (0, 0) in big, d[1.0], 5 in d, d[1999], SQUARES[39], 40 in SQUARES, len(big - {(1, 1)})
sorted([(x % 2, -x) for x in nums]), sorted([(1, n << 20), (1, 0)]), sorted([(1, 2), (1,), ()]), sorted([(hand[1], 0), (hand[0], 1)]), sorted([(True, 1), (0, 2)]), sorted(list(range(40)) + [n])
[(k, len(list(g))) for k, g in groupby(nums, key=lambda x: x % 2)], [sum(g) if k else 0 for k, g in groupby(nums, key=lambda x: x % 2)], [(k, list(g)) for k, g in list(groupby(nums))], [(k, next(g)) for k, g in groupby(sorted(nums), key=float)], list(groupby(())), [list(g) for _, g in groupby(word * 2, key=len)], {"a": 1}[word[0]], n in {1, 3}
"""

_UNSUPPORTED = r"""
Seat(1).last ~ exception
Seat(1).other = 1 ~ setting .other
HOST.take(1) ~ did not create
Abstract() ~ exception
str(Seat(1)) ~ no `__str__`
size_of(Seat(1)) ~ exception
p = Power(1); s = {p}; p.n = 2 ~ has been in a set
{Lopsided(1)} ~ exception
Careless(1, 1) in {Careless(1, 2)} ~ contradict
Lopsided(1) == Lopsided(2) ~ contradict
sorted(map(Circle, range(3))) ~ contradict
max(Circle(x) for x in {0, 1, 2}) ~ order of a set
len({Power(1, "a"), Power(1, "b")}) ~ order of a set
Back(1) > (0,) ~ another class
Seat(1) < Seat(2) ~ exception
hash(word) ~ hash()
list(reversed(Fan(nums))) ~ exception
error_of(lambda: n + word) ~ exception
error_of(lambda: n.rank) ~ .rank
def fail(): raise Detailed(0)\nreturn error_of(fail) == "zero or assertion" and print() ~ print
error_of(lambda: next(unsafe(nums).send(None) for _ in nums)) ~ .send()
g = unsafe(nums); return error_of(next, g) ~ leaves a generator
it = iter(())\ntry: return tuple(next(it) for _ in nums)\nexcept StopIteration: return 0 ~ leaves a generator
try: return list(map(next, [iter(())]))\nexcept StopIteration: return 0 ~ leaves a generator
try: checked(n)\nexcept Refused as error: return error.args ~ caught exception
try: return [12 // (x - 1) + checked(x) for x in set(nums)]\nexcept Refused: return 1\nexcept ZeroDivisionError: return 2 ~ loop over a set
[x for items in ((1,), (2,)) for x in last_odd(items)] ~ exception
@functools.lru_cache(2)\ndef same(a): return a\nreturn list(map(same, nums)) ~ this large
it = iter(nums)\ntry: a, b = it\nexcept ValueError: return list(it) ~ exception
if n: import math\nreturn math.pi ~ `import`
a = b = {"x"}; a |= POINTS.keys(); return b ~ exception
q = deque(); q.extend(set(nums)); return list(q) ~ order of a set
heapq.nlargest(2, map(Low, nums)) ~ exception
r = Restless(); str(r); return r.n ~ changes a value
r = Restless(); return (r and 1) or r.n ~ side effects
try: return list(Unsized(nums))\nexcept KeyError: return 0 ~ exception
{Texted(word)} ~ exception
partial(n) ~ exception
try: nums[9]\nexcept ((KeyError,), IndexError): return 1 ~ `except`
try: nums[9]\nexcept IndexError:\n try: POINTS[0]\n finally: raise ~ exception
t = Counter()\nfor x in set(nums): t[x == 3 or 1] += x\nreturn t ~ order of a set
t = {}\nfor x in set(nums): t[x == 3 or 1] = t.get(x == 3 or 1, 0) + x\nreturn t ~ order of a set
t = {}\nfor x in set(nums): t.setdefault(x == 3 or 1, set()).add(x)\nreturn t ~ order of a set
@cache\ndef same(k): return k\nreturn {x: same((x == 3 or 1,)) for x in set(nums)}[4] ~ order of a set
vars(Low(1))["n"] = 2 ~ did not create
vars(Seat(1)) ~ vars()
sorted([(1, "a"), (1, 2)]) ~ exception
LOG.debug(word) ~ class Logger
exactly(1, **{"a": 2}) ~ exception
exactly(1, **{"z": 2}) ~ exception
options(1, z=1, **{"z": 2}) ~ exception
options(1, **{1: 2}) ~ exception
add = PILE.append; add(1) ~ did not create
operator.iadd(PILE, [1]) ~ did not create
q = deque(nums)\nfor x in q: q.rotate() ~ exception
deque(nums)[1:] ~ exception
deque(nums) + [n] ~ exception
deque(set(nums)).popleft() ~ order of a set
best = None\nfor x in set(nums):\n if best is None or x % 2 > best % 2: best = x\nreturn best ~ order of a set
best, who = 0, None\nfor x in set(nums):\n if x % 2 >= best: best, who = x % 2, x\nreturn who ~ order of a set
best = 9\nfor x in set(nums): best = min(best, x == 1 or x - 2)\nreturn best ~ order of a set
best = 0\nfor x in set(nums):\n if x > best: best = x - 2\nreturn best ~ order of a set
best = total = 0\nfor x in set(nums):\n if x > best: best = x\n total += best\nreturn total ~ order of a set
best = 0\nfor x in set(nums):\n if x > best + x // 2: best = x\nreturn best ~ order of a set
best = 0\nfor x in set(nums):\n best = max(best, x)\n best = min(best, 9 - x)\nreturn best ~ order of a set
min = lambda a, b: b\nbest = 0\nfor x in set(nums): best = min(best, x)\nreturn best ~ order of a set
best = frozenset()\nfor x in {frozenset({1}), frozenset({2})}:\n if x > best: best = x\nreturn best ~ exception
d = {}\nfor x in set(nums): d[x % 2] = x\nreturn d[1] ~ order of a set
d = {}\nfor x in set(nums): d |= {0: x}\nreturn d[0] ~ order of a set
d = {}\nfor x in set(nums): d[x] = 1\nreturn list(d)[0] ~ order of a set
u = [0, 0]\nfor x in {1, -1}: u[x] = x\nreturn u ~ order of a set
t = 1\nfor x in set(nums): t += x; t *= 2\nreturn t ~ order of a set
d = defaultdict(list)\nfor x in set(nums): d[0].append(x)\nreturn d[0][0] ~ order of a set
u = []; d = {0: u}; t = 0\nfor x in set(nums): d[0].append(x); t += x * len(u)\nreturn t ~ order of a set
for x in set(nums):\n if x > 1: break\nreturn x ~ order of a set
for x in set(nums):\n if x > 1: y = x; break\nreturn y ~ order of a set
a = b = 0\nfor x in set(nums):\n if x == 1: a = 1; break\n if x == 4: b = 1; break\nreturn a, b ~ order of a set
t = 0\nfor x in set(nums):\n if x == 4: break\n t += x\nreturn t ~ order of a set
s = Seat(0)\nfor x in set(nums): s.__init__(x)\nreturn s.number ~ order of a set
"""

SUPPORTED = _SUPPORTED.strip().splitlines()
UNSUPPORTED = [line.split(" ~ ") for line in _UNSUPPORTED.strip().splitlines()]
