"""Random programs. Each expression has a type, so that most runs get to the end, and now and then a wrong one."""

# ruff: noqa: E501

import re
from random import Random
from textwrap import indent

from tests.native.kit import HEAD

# A capital stands for an expression of a type: Int, Bool, Tuple and List of ints, Set, Dict, Word, Card, any
# Value, or an iterable to Go through. `x` is the variable of the comprehension or lambda that it stands in.
FORMS = {
    "I": """(I + I); (I - I); (I * I); (I // (I or 3)); (I % (I or -2)); (I & I); (I ^ I); (I << I % 70); (-I); ~I
        abs(I); len(T); len(S); len(D); len(W); sum(G); min(G, default=I); max(I, I); T.count(I); (T + (1,))[I % 2 - 1]
        max(G, key=lambda x: I, default=0); next(iter(G), I); next((I for x in G if B), -1); D.get(I, I); C.rank
        Counter(G)[I]; (I if B else I); (I or I); (B + I); int(I / 3); spread(I, *T); twice(lambda x: I, I); fib(I % 6)
        Bid(I).doubled().size; Play(abs(I), T).size; Rank(I % 2 + 1).other * I; (j := I); reduce(lambda j, x: I, G, 1)
        T[I]; D[I]; L.index(I); (I // I); min(G); spread(**{'a': I, 'b': I}); (lambda x=n, *j: x + I)(); deque(G, 2).count(I)""",
    "B": """(I < I); (I == I); (I >= I > I); (T < T); (L != L); (V == V); (I in T); (I not in S); (I in D); (I in (0, 2, 5))
        (S <= S); (S == S); (D == D); (W < W); (W in W); (C < C); (C == C); (not V); (B and B); (B or B); any(B for x in G)
        all(G); isinstance(V, int | list); (V is None); S.isdisjoint(G); (Play(1, T) <= Play(1, T)); (I * 0.5 < I)""",
    "T": """(I, I); (); (*G, I); (I, *G, *G); tuple(G); (T + T); T * (I % 3); T[I:]; T[:I]; T[I:I:I % 3 - 1 or 2]; T[::-1]
        put((0, *T), -1, I); without((*T, 1), 1); (T or T); (T if B else T); divmod(I, 7); min([T, T]); tuple(Bid(I, I))""",
    "L": """[I]; [I, I, I]; list(G); [I for x in G]; [x for x in G if B]; [I for j in G if B for x in T]; sorted(G); (L + L)
        sorted(G, key=lambda x: I, reverse=B); L[I:I]; [sum(p) for p in combinations(G, 2)][:9]; [*G]; [c.rank for c in hand]
        [j * x for j, x in zip(G, G)]; [j - x for j, x in enumerate(G)]; [j + x for j, x in D.items()]; [0] * (I % 4)
        [j for j, _ in Counter(G).most_common(2)]; [j - x for j, x in product(G, T[:2])]; [len(list(g)) for _, g in groupby(G)]""",
    "S": "{I, I}; set(G); {I for x in G if B}; (S | S); (S & S); (S - S); (S ^ S); S.union(G); set(frozenset(G))",
    "D": "{I: I}; {I: I for x in G}; dict(zip(G, G)); {**D, I: I}; (D | D); dict(Counter(G) - Counter(G)); dict.fromkeys(G, I)",
    "W": "'b'; (W + W)[:9]; f'{i:+}{t}{word!r}'[:9]; str(I); W[::-1]; W.upper(); C.suit; C.name; '.'.join(map(str, G))[:9]",
    "C": "hand[I % 6]; max(hand, key=lambda c: c.rank * I); sorted(hand)[I % 6]; DECK[I % 52]",
    "G": """T; L; S; D; T; L; range(I % 6); range(I % 9, -2, -2); (I for x in G); (x for x in G if B); evens(G); reversed(T)
        D.values(); map(abs, G); filter(lambda x: B, G); chain(G, G); islice(G, 3); accumulate(G); iter(L)""",
    "V": "I; B; T; L; S; D; W; C; None; (V, V); [V]; Bid(I); Play(1, T); I / 2; Rank.HIGH; Suit.HEARTS; Phase.BID",
}
LEAVES = {
    **{
        "I": "n; i; j; x; x; 0; 1; 2; -3; 9",
        "B": "True; False; b",
        "T": "nums; t",
        "L": "u; v",
        "S": "s",
        "D": "d",
    },
    **{"W": "word", "C": "hand[0]", "G": "nums; t; u; s; d", "V": "n; t; None"},
}
SIMPLE = """i = I; j = I; i += I; b = B; t = T; t += T; u = L; v = u; u += G; s = S; s |= S; s -= S; d = D; i, j = j, I
    u.append(I); v.append(I); u.extend(G); u.insert(I, I); u.sort(); v.reverse(); u[I:I] = T; add_to(v, I); s.add(I)
    s.discard(I); d[I] = I; d.pop(I, 0); d.setdefault(I, I); d.update(D); out.append(V); out.append(I); total += I
    i, *u = (I, *G); i = u.pop() if u else 0; later = (I for x in T); out.append(list(later)); u = copy.deepcopy([u, u])[1]
    u.remove(I); s.remove(I); del d[I]; i = next(later); assert B; q = deque(G); q.rotate(I); q.appendleft(I); out.append(q)"""
COMPOUND = (
    "if B:; if B:; for x in G:; for x in G:; for j, x in enumerate(G):; while (fuel := fuel - 1) > 0 and B:"
)
START = """i, j, x, b, t, s, d = 1, n, 2, True, nums[1:], set(nums), {n: 1, 0: 2}
u, v, out, total, fuel, later = list(nums), [n], [], 0, 9, iter(())"""


def _one_of(rng, forms):
    return rng.choice([form.strip() for form in re.split("[;\n]", forms)])


def _filled(rng, form, depth, may_assign=True):
    def expression(found):
        kind = "V" if rng.random() < 0.002 else found[0]
        chosen = _one_of(rng, (LEAVES if rng.random() * 3 > depth else FORMS)[kind])
        if ":=" in chosen and not (may_assign and not re.search(r"\b(for|lambda)\b", form)):
            chosen = "j"
        return f"({_filled(rng, chosen, depth - 1, may_assign and not re.search('for |lambda', form))})"

    return re.sub(r"(?<![\w.])[IBTLSDWCGV]\b", expression, form)


def _block(rng, depth, in_loop):
    lines = []
    for _ in range(rng.randint(1, 2 + 2 * depth)):
        if depth and rng.random() < 0.35:
            head = _filled(rng, _one_of(rng, COMPOUND), 2)
            lines += [head, *(f" {line}" for line in _block(rng, depth - 1, in_loop or head[0] != "i"))]
            lines += ["else:", *(f" {line}" for line in _block(rng, 0, in_loop))] * (rng.random() < 0.3)
        elif depth and rng.random() < 0.3:
            ending = rng.choice(
                ["except Exception:", "except LookupError:", "except ValueError:", "finally:"]
            )
            lines += ["try:", *(f" {line}" for line in _block(rng, depth - 1, in_loop)), ending]
            lines += [f" {line}" for line in _block(rng, 0, False)]
        elif in_loop and rng.random() < 0.15:
            lines.append(_filled(rng, f"if B: {rng.choice(['break', 'continue', 'return 1'])}", 2))
        else:
            lines.append(_filled(rng, _one_of(rng, SIMPLE), rng.randint(1, 3)))
    return lines


def _body(rng):
    # Each variable that is returned must be exact, so fewer let more loops go through a set.
    result = ", ".join(
        rng.sample(["i", "t", "u", "v", "s", "d", "out", "total", "sorted(u)"], rng.randint(1, 4))
    )
    text = "\n".join([*_block(rng, rng.randrange(3), False), _filled(rng, f"return {result}, V", 3)])
    return "\n".join([START, *["q = deque(nums)"] * bool(re.search(r"\bq\b", text)), text])


def generated(seed, number, without=()):
    """The text, and the names of its functions. None of them contains a string in `without`."""
    rng, functions = Random(seed), []
    while len(functions) < number:
        if not any(map((body := _body(rng)).__contains__, without)):
            functions.append(f"def f{len(functions)}(n, nums, hand, word):\n{indent(body, ' ')}")
    names = [f"f{index}" for index in range(number)]
    return "\n".join([HEAD, "from collections import deque", *functions]), names
