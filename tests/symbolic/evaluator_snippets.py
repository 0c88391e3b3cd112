"""Snippets for the symbolic evaluator, in the form of tests/jit/snippets.py.

On ordered arguments each must be exact, unless it ends in `~ loose` or `~ gave up`.
"""

# ruff: noqa: E501

import re
from random import Random

# One or more for each statement, operator, built-in function and method.
_LANGUAGE = r"""
n + 1, n - 2, n * n, -n, +n, ~n, n // 2, n % 3, n % 20, n / 2, n & 1, n | 4, n ^ 1, 2 ** abs(n), 1 << abs(n), n >> 1
6 // n, 6 % n, divmod(n, 2)
n < 1 <= len(nums), n != 2, n in nums, n not in (1, 2), not nums, (n or None) is None
nums and n, word or nums, n if hand else word
(n > 0) + (n > 1), (n > 0) & (n > 1), n == True, (n > 0) is True, [1, True, 1.0][n % 3]
nums[n]
nums[-2], hand[-1], hand[0]
nums[n:], nums[:n], nums[::-1], nums[-2:], nums[1:-1]
nums[::n], nums[n::-1], nums[-2:n]
hand[1:][-1:], hand[:-1][:1], (hand + hand[:1])[-1:], hand[::-1][1:]
nums + (n,), nums * 2, [n] * len(nums), (*nums, n, *hand)
nums < (1, 2), nums == nums[::-1], list(nums) >= [n], hand[:1] < hand[1:], nums == list(nums)
a, b = nums; return b, a
a, *b, c = hand; return a, b, c
len(nums), sum(nums), sum(nums, n), any(nums), all(nums), bool(hand), abs(n), int(n > 0)
min(nums), max(nums), max(n, 1), min(hand, default=None)
max(hand, key=lambda c: c.rank), min(nums, key=lambda x: x % 2, default=0)
sorted(nums), sorted(hand, reverse=True)
sorted(hand, key=lambda c: c.rank), sorted(nums, key=lambda x: x % 2, reverse=n > 0)
sorted((c for c in DECK[:8] if c.rank > n), key=operator.attrgetter("rank"), reverse=True)
list(enumerate(hand, n)), list(zip(nums, hand)), list(reversed(nums))
list(zip(nums, hand, strict=True))
list(map(abs, nums)), list(filter(None, nums)), list(map(operator.add, nums, nums[1:]))
list(chain(nums, hand)), list(chain.from_iterable([nums, nums])), list(pairwise(nums)), list(islice(nums, 1, 3))
list(product(nums, word)), reduce(operator.sub, nums)
list(combinations(nums, 2)), list(permutations(hand, 2)), list(combinations(hand, 1))
[(k, list(g)) for k, g in groupby(hand, lambda c: c.rank)]
list(accumulate(nums)), list(accumulate(nums, max, initial=n))
it = iter(nums); return next(it, None), next(it), list(it)
nums.count(n), nums.index(n)
u = list(nums); u.append(n); u.extend(hand); u.insert(n, 9); u.reverse(); return u
u = list(hand); u.remove(DECK[2]); return u, len(u)
u = list(nums); u.remove(n); u.sort(reverse=True); return u
u = list(hand); return u.pop(), u.pop(0), u
u = list(nums); u[n] = 7; del u[0]; u *= 2; return u
u = list(nums); v = u; v += [n]; w = u.copy(); u.clear(); return u, v, w
u = list(nums); u[1:n] = hand[:1]; return u
u = list(nums); del u[n:]; u[:0] = u; u[-1:] = word; return u
put(nums, n, 5)
without(hand, *hand[:1]), without(hand, DECK[3])
s, t = set(nums), {n, 1}; return s | t, s & t, s - t, s ^ t, s <= t, s > t, s == t, len(s)
s = frozenset(hand); return s - {DECK[2]}, s | {DECK[3]}, len(s - set(hand[:1])), DECK[2] in s
s = set(nums); s.add(n); s.discard(1); s.update([2]); s.remove(3); return s
s = set(nums); return s.union([n]), s.intersection([n]), s.difference([n]), s.issubset([1, 2]), s.issuperset([n]), s.isdisjoint([n])
s = set(nums); return s.pop(), s ~ loose
d = {1: n, 2: hand}; d[n] = 0; return d.get(3), d.pop(1), d.setdefault(2, 5), len(d), 3 in d, d[n]
d = {"a": n} if n else {"b": 1, "a": 2}; return d
d = {x: x * n for x in nums}; return sorted(d.items())[:1] == [], d == {1: n}, sum(d.values())
d = dict(a=n) | {"b": 1}; d.update(c=word); del d["a"]; return {**d, "z": 0}, list(d.keys())
dict.fromkeys("ab", n), len(dict.fromkeys(nums))
c = Counter(x.rank for x in hand); return c[2], c[9], c.total(), max(c.values(), default=0)
Counter("aab").most_common(n), list(Counter({"a": n}).elements())
a, b = Counter(a=n, b=1), Counter("abc"); return (a + b)["a"], (a - b)["a"], (a & b)["a"], (a | b)["a"], len(a - b)
d = defaultdict(list)\nfor c in hand: d[c.suit].append(c)\nreturn d["h"], len(d)
f"{n}{word!r}{n:>3}", str(n), word.upper(), "-".join(c.suit for c in hand), word * 2, word[:1], "a" in word
isinstance(n or None, int | str), isinstance(nums, (list, tuple)), type(n > 0) is bool
Bid(n).doubled(), Play(n, hand) < Play(1), replace(Play(n), cards=hand), Rank(n).other
t = Table(); t.push(n); u = copy.deepcopy(t); v = copy.copy(t); t.push(hand); t.turn += n; return t, u, v
spread(n, *nums), spread(*nums, scale=n), twice(lambda x: x + n, 1)
def add(x: int, by: int = n) -> int: return x + by\nreturn add(1), add(1, by=2)
def add(x: Missing): return x\nreturn add(1) ~ gave up
match nums:\n case []: return 0\n case [1 | 2 as x]: return x\n case [x, *rest] if x > n: return rest\nreturn None
match Bid(n) if n else hand:\n case Bid(1, size=s): return s\n case (Card(rank=2), *_): return "two"\n case _: return False
assert n, "zero"; require(nums, "empty"); return n
i = 0\nwhile i < n:\n i += 1\n if i in nums: break\nelse: i = -i\nreturn i
u = list(nums)\nwhile u:\n if u.pop() == n: continue\n if len(u) == 1: return u\nreturn n
for x in nums:\n for c in hand:\n  if c.rank == x: break\n else: continue\n return x, c\nelse: return None
t = 0\nfor x in nums:\n try:\n  t += 6 // x\n  if t > 3: break\n  if t < 0: continue\n except ZeroDivisionError: t += 100\n else: t += 10\nreturn t
u = []\ntry:\n u.append(1); u.append(nums[n])\n try: return 1 // u[1]\n except KeyError: pass\nexcept (IndexError, ZeroDivisionError): u.append(2)\nreturn u
t, u, s = 0, [], set()\nfor x in nums:\n y = x * 2; t += y; u.append(y); s.add(y)\nreturn t, u, s
t = 0\nfor x in nums: t = t * 2 + x\nreturn t
u = []; v = u\nfor x in nums: u += [len(v)]; last = x\nreturn u, nums and last
[(x, c) for x in nums if x for c in hand if c.rank > x] ~ loose
u = [c for c in hand if c.rank == 2]; return len(u), u[-1:], bool(u)
list(evens(nums)), next(evens(nums))
k = 1; g = (x * k for x in nums); k = n; return list(g)
any(6 // x > 2 for x in nums) ~ loose
def make():\n u = []\n def add(x): u.append(x); return len(u)\n add(0)\n return add\nf = make(); return f(n), f(n)
def fill(out):\n u = [1]; out.append(u); u.append(n)\nout = []; fill(out); return out
[s for s in combinations(DECK[:32], 2) if s[0].rank == s[1].rank == n] ~ loose
u = list(hand)\nfor c in u:\n if c.rank == n: u.remove(c); break\nreturn u
"""

# Each of these was once evaluated wrongly, or crashed the evaluator, or is a near miss of one that was.
_FAULTS = r"""
u = list(nums)\nfor x in u:\n if x == n or x == 3: return x\n u.pop()\nreturn 9 ~ gave up
u = [1, 2, 3]\nfor x in u:\n if x == 2: break\n u.remove(x)\nreturn u ~ gave up
u = [0]; u += (x for x in nums if len(u) < 2); return u ~ gave up
u = [0]; u.extend(u[i] for i in range(2)); return u ~ gave up
u = []\ntry: u.extend(6 // x for x in nums)\nexcept ZeroDivisionError: pass\nreturn u ~ gave up
u = []\ntry: u += (6 // x for x in nums)\nexcept ZeroDivisionError: pass\nreturn u ~ gave up
d = {}\ntry: d.update((x, 6 // x) for x in (1, n))\nexcept ZeroDivisionError: pass\nreturn d ~ gave up
u = [1]; return next(u.pop() // x for x in (1, 0)) ~ gave up
def g():\n u = []\n for x in nums: u.append(x); yield u\nreturn [len(u) for u in g()] ~ gave up
def g():\n u = []; yield u; yield [len(u)]\nout = []\nfor u in g(): out.append(tuple(u)); u.append(1)\nreturn out ~ gave up
def g():\n for x in nums: yield lambda: x\nreturn [f() for f in g()] ~ gave up
def g():\n for x in nums: u = [x]; u.append(n); yield u\nreturn [len(u) for u in g()]
[len(v) for v in (u.append(1) or u for u in [[]] for _ in nums)] ~ gave up
[list(g) for k, g in list(groupby(nums))] ~ gave up
next(groupby((1, 2, 0), lambda x: 6 // x))[0] ~ gave up
for a, b in zip((1, 2), (1,), strict=True): return a ~ loose
next(pairwise(6 // x for x in (1, 2, 0))) ~ loose
next(a for a, b in [(1, 2)] + [(3,)] * (n > 0)) + 6 // (n - 1) ~ loose
r = any(a for a, b in [(1, 2)] + [(3,)] * (n > 0))\nif n > 0: return 5\nreturn r ~ loose
list(map(lambda x: next(iter(nums[x:])), (0, 1, 2))) ~ gave up
try: return list(next(iter(nums)) for _ in "a")\nexcept RuntimeError: return 0
try: a, b = (6 // x for x in (1, 2, 3, n))\nexcept ValueError: return 1 ~ gave up
try: return sum(x and 6 // (x - 1) for x in (None, 1))\nexcept TypeError: return 1 ~ gave up
try: return 6 // n\nexcept Missing: return 0 ~ gave up
kind = ZeroDivisionError if nums else KeyError\ntry: return 6 // n\nexcept kind: return 0 ~ gave up
kind = KeyError\ntry: kind = ZeroDivisionError; return 6 // n\nexcept kind: return 0 ~ gave up
u = [1, 2]\ntry: u.sort(key=lambda x: 6 // n)\nexcept ZeroDivisionError: pass\nreturn u ~ gave up
u = []; return reduce(lambda a, b: u.append(b) or a + b, (len(u) for _ in range(3))) ~ gave up
y = [1]; return [y for x in nums for y in y] ~ gave up
{1: 2}.get(n, default=0)
list(map(abs, first=nums))
[1].pop(index=0)
{1: 2}.pop(1, 2, 3)
list(product(nums, repeat=n - 2))
u = [2, 1]; u.sort(cmp=None); return u ~ gave up
sorted(nums, reverse=None) ~ gave up
len(defaultdict(n)) ~ gave up
len([partial(n)]) ~ gave up
sum([x for x in nums + nums if x > 5], True)
(int | str)[0] ~ gave up
(int | str) == (str | int) ~ gave up
(int | str) in [1] ~ gave up
isinstance(n, frozenset([int])) ~ gave up
sorted([Card("a", 1), Card("b", "x")]) ~ gave up
u = []; u.append(u); return u == [u] ~ gave up
deep(30) ~ gave up
s = {1, 2}; s.pop(); s.add(0); return next(iter(s)), s.pop() ~ loose
d = {"a": 1, "b": 2} if n else {"b": 2, "a": 1}; return (lambda **named: list(named))(**d) ~ gave up
u = [1, 2]; return spread(*u, scale=u.pop())
t = hand + (n,) if n > 0 else hand[:0]\nif n <= 0: a = t[1:]\nelse: a = t[1:]\nreturn len(a)
u = sorted(DECK[:2]) if n > 0 else [c for c in DECK[:2] if c in hand]\nif n > 0: u = u[1:]\nelse: u = u[1:]\nreturn len(u)
nums >= nums, hand < hand[::-1]
d = {1: 0} if n > 0 else {True: 0}; return list(d)
"""


def _parsed(text):
    lines = (line.partition(" ~ ") for line in text.strip().splitlines())
    return {snippet: verdict or "exact" for snippet, _, verdict in lines}


LANGUAGE, FAULTS = _parsed(_LANGUAGE), _parsed(_FAULTS)

# P is a tuple of cards, C a card, I an int and B a bool.
_FORMS = {
    "P": """P[1:]; P[:-1]; P[:1]; P[-2:]; P[::-1]; P[n:]; (P + P); (C,); (P if B else P); tuple(sorted(P)); without(P, C)
        tuple(c for c in P if c.rank == 2); tuple(c for c in P if c != C); tuple(set(P)); tuple(frozenset(P) - {C})
        tuple(frozenset(P) | set(P)); tuple(sorted(P, key=lambda c: c.rank, reverse=B)); put(P, -1, C); tuple(reversed(P))""",
    "C": "P[0]; P[-1]; P[1]; max(P, key=lambda c: c.rank); min(P); next(iter(P), DECK[2]); DECK[3]",
    "I": "len(P); P.count(C); sum(c.rank for c in P); len(set(P)); C.rank; (I - I)",
    "B": "bool(P); C in P; I > n; P == P; n > 0; any(c.suit == 'h' for c in P); C < C",
}
_LEAVES = {"P": "hand; hand; a; b", "C": "DECK[2]; DECK[7]", "I": "n; t", "B": "n > 0; n % 2 == 0"}
_STATEMENTS = r"""a = P; b = P; t += I; u += P; u.append(C); u.reverse(); if u: a += (u.pop(),); if u: b = (u.pop(0), *b)
    if B: a = P\nelse: b = P; if C in u: u.remove(DECK[2]); for c in P: t += c.rank; for c in P: u.append(c)
    for c in P:\n if B: b = (c,); for c in P:\n if c.rank > n: break\n t += 1; try: a = P\nexcept IndexError: t += 1"""


def about_piles(seed):
    """A random snippet that cuts, joins, filters and merges piles, whose lengths and ends are easily lost."""
    rng = Random(seed)

    def filled(forms, depth):
        def inner(found):
            return f"({filled((_FORMS if rng.random() * 2 < depth else _LEAVES)[found[0]], depth - 1)})"

        return re.sub(r"\b[PCIB]\b", inner, rng.choice(re.split("[;\n]", forms)).strip())

    body = [filled(_STATEMENTS, 2) for _ in range(3)]
    return r"\n".join(
        ["a, b, t, u = hand, hand[1:], 0, list(hand)", *body, filled("return a, b, t, u, I", 1)]
    )
