import ast
from collections import Counter
from random import Random

import pytest

from cardproof import standard_deck
from cardproof.native import layout
from cardproof.native.setbacks import Setback
from cardproof.native.translating import expressions, statements
from cardproof.native.translating.set_order import Tolerance
from tests.native.both_ways import Program, is_same
from tests.native.programs import generated


def compared(seed, functions=40):
    """How the runs ended, and the first that gave a wrong result."""
    text, names = generated(seed, functions)
    program, rng, ends = Program(text, names), Random(seed), Counter()
    for name in names:
        for _ in range(8):
            row = tuple(rng.choices(range(-4, 20), k=rng.randrange(6)))
            given = (
                rng.randrange(-3, 9),
                row,
                tuple(rng.sample(standard_deck(), 6)),
                rng.choice(["", "a", "bé"]),
            )
            if isinstance(compiled := program.compiled(name, *given), Setback):
                ends[compiled.construct] += 1  # Python is not tried, as it might never end
            elif is_same(compiled, plain := program.plain(name, *given)):
                ends["same"] += 1
            else:
                return ends, (text[text.index(f"def {name}(") :].split("\ndef ")[0], given, compiled, plain)
    return ends, None


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 20))])
def test_a_program_gives_what_python_gives_or_nothing(seed):
    ends, wrong = compared(seed)
    assert wrong is None
    assert ends["same"] > ends.total() / 2


@pytest.mark.slow
@pytest.mark.parametrize(
    "plant",
    [
        lambda patch: patch.setitem(expressions.OPERATIONS, ast.BitXor, layout.OR),
        lambda patch: patch.setattr(statements, "tolerance_of", lambda *_: Tolerance()),
    ],
    ids=["an operator", "every loop takes a set"],
)
def test_the_programs_show_a_planted_fault(plant, monkeypatch):
    plant(monkeypatch)
    assert any(compared(seed, 15)[1] for seed in range(20))
