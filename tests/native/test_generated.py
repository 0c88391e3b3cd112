import ast
from collections import Counter
from random import Random

import pytest

from cardproof import standard_deck
from cardproof.jit import layout
from cardproof.jit.codegen import expressions, statements
from cardproof.jit.codegen.loop_roles import LoopEffects
from cardproof.jit.errors import UnsupportedCode
from tests.jit.both_ways import is_same
from tests.native.kit import with_kit
from tests.native.programs import generated


def compared(seed, functions=40):
    """How the runs ended, and the first that gave a wrong result."""
    text, names = generated(seed, functions)
    program, rng, ends = with_kit(text, names), Random(seed), Counter()
    for name in names:
        for _ in range(8):
            nums = tuple(rng.choices(range(-4, 20), k=rng.randrange(6)))
            given = (
                rng.randrange(-3, 9),
                nums,
                tuple(rng.sample(standard_deck(), 6)),
                rng.choice(["", "a", "bé"]),
            )
            if isinstance(compiled := program.compiled(name, *given), UnsupportedCode):
                ends[compiled.construct] += 1  # Python is not tried, as it might never end
            elif is_same(compiled, plain := program.plain(name, *given)):
                ends["same"] += 1
            else:
                return ends, (text[text.index(f"def {name}(") :].split("\ndef ")[0], given, compiled, plain)
    return ends, None


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 20))])
def test_a_program_gives_pythons_result_or_bails_out(seed):
    ends, wrong = compared(seed)
    assert wrong is None
    assert ends["same"] > 0.4 * ends.total()


@pytest.mark.slow
@pytest.mark.parametrize(
    "plant",
    [
        lambda patch: patch.setitem(expressions.OPERATIONS, ast.BitXor, layout.OR),
        lambda patch: patch.setattr(statements, "loop_effects", lambda *_: LoopEffects()),
    ],
    ids=["an operator", "every loop takes a set"],
)
def test_the_programs_show_a_planted_fault(plant, monkeypatch):
    plant(monkeypatch)
    assert any(compared(seed, 15)[1] for seed in range(20))
