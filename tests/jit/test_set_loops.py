"""Random loops over a set. A compiled result must be Python's for every order of the set."""

# ruff: noqa: E501

import re
from itertools import permutations
from random import Random

import pytest

from cardproof.jit.codegen import loop_roles, reductions
from cardproof.jit.errors import UnsupportedCode
from tests.jit.both_ways import BothWays, is_same, run

HEAD = """
from collections import defaultdict
def members(nums): return set(nums)
def odd(x):
    if x % 2 == 0: raise ValueError
    return x
"""
START = """best, low, who, total, mask, flag, y = 0, 9, None, 0, 0, False, 0
found, seen, table, row = [], set(), {}, [0, 0, 0]
groups = defaultdict(list)"""
RESULTS = [
    *("best", "low", "who", "total", "mask", "flag", "sorted(found)", "found", "seen", "row", "list(table)"),
    *("sorted(table.items())", "sorted(groups[0])", "groups[1]", "len(groups)"),
]
# E is a number, C a condition and S another statement.
FORMS = {
    "E": "x; x; x; x % 2; x % 3; x // 2; -x; 1; x * x; x * x; x > 2; x / 2; y; best; total; len(found); odd(x)",
    "C": "x > 2; x == 3; x % 2; x < 0; x != 1; x == 4; flag; E > E; E == 1",
    "S": r"""best = max(best, E); low = min(E, low); if E > best: best = E; if x % 3 >= best: best = x % 3
        if x // 2 < low: low, who = x // 2, x; if best < x * x: who = x\n best = x * x; y = E; total += E
        if who is None or x % 3 > who % 3: who = x; if C and (who is None or x <= who): who = x; total *= E
        total = total + E; mask |= 1 << x % 5; mask ^= x; seen |= {E}; seen.add(E); found.append(E); flag = True
        table[E] = E; table[x % 2] = table.get(x % 2, 0) + E; row[x % 3] = E; row[x % 3] += E; who = E
        groups[x % 2].append(E); groups.setdefault(x % 2, []).append(E); if C: continue; if C: break
        if C: return E; if C: who = E\n break; if C: flag = True\n break; if C: S; if C: S\nelse: S
        try: S\nexcept ValueError: S; try: y = odd(x)\nexcept ValueError: continue; for j in (0, 1): S""",
}


def filled(rng, form, depth=2):
    def part(match):
        choices = [each.strip() for each in re.split("[;\n]", FORMS[match[0]])]
        chosen = rng.choice([each for each in choices if depth or not re.search(r"\b[ECS]\b", each)])
        chosen = re.sub(r"^((?:if|for|try)[^:]*): ", r"\1:\\n ", chosen).replace("\\nelse: ", "\\nelse:\\n ")
        text = filled(rng, chosen.replace("Error: ", "Error:\\n "), depth - 1)
        is_nested = match[0] == "S" and match.start()
        return text.replace("\\n", "\\n ") if is_nested else text if match[0] == "S" else f"({text})"

    return re.sub(r"\b[ECS]\b", part, form)


def function(rng, name):
    body = [line for _ in range(rng.randint(1, 3)) for line in filled(rng, "S").split("\\n")]
    words = set(re.findall(r"[a-z]+", " ".join(body))) - {"len"}
    used = [each for each in RESULTS if words.intersection(re.findall(r"\w+", each))]
    results = ", ".join(rng.sample(used, (len(used) + 1) // 2))
    lines = [
        *START.splitlines(),
        "for x in members(nums):",
        *(f" {line}" for line in body),
        f"return [{results}]",
    ]
    return "\n ".join([f"def {name}(nums):", *lines])


def compared(seed, functions=60):
    """How many runs were compiled to their end, and the first that some order contradicts."""
    rng, exact = Random(seed), 0
    texts = {f"f{index}": function(rng, f"f{index}") for index in range(functions)}
    program = BothWays(text := "\n".join([HEAD, *texts.values()]), texts, run(text))
    program.namespace["members"] = list
    for name in texts:
        for _ in range(6):
            nums = tuple(rng.sample(range(-2, 7), rng.randint(2, 4)))
            if not isinstance(compiled := program.compiled(name, nums), UnsupportedCode):
                exact += 1
                if not all(is_same(compiled, program.plain(name, order)) for order in permutations(nums)):
                    return exact, (texts[name], nums, compiled)
    return exact, None


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 12))])
def test_a_loop_gives_the_result_of_every_order_or_bails_out(seed):
    exact, wrong = compared(seed)
    assert (wrong, exact > 100) == (None, True)


def give_any_role(reader, name, role, checked=None):
    if name == loop_roles.RESULT:
        reader.found.roles[name] = role


@pytest.mark.slow
@pytest.mark.parametrize(
    "plant",
    [
        lambda patch: patch.setattr(reductions, "_note_rival", lambda *_: None),
        lambda patch: patch.setattr(loop_roles.BodyReader, "_give", give_any_role),
    ],
    ids=["ties are ignored", "a variable has any role"],
)
def test_the_loops_show_a_planted_fault(plant, monkeypatch):
    plant(monkeypatch)
    assert any(compared(seed)[1] for seed in range(12))
