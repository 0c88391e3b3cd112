"""The compiler by itself, with no game and none of cardproof's kit."""

import pytest

from cardproof.jit.errors import UnsupportedCode
from cardproof.jit.extension import Extension, InternedClass
from tests.jit import class_snippets, snippets
from tests.jit.both_ways import BothWays, run

# What the snippets use from the kit, as ordinary user code.
PRELUDE = """
@dataclass(frozen=True, order=True)
class Card:
    name: str
    rank: int
    suit: str

def standard_deck(): return tuple(Card(f"{r}{s}", r, s) for r in range(2, 15) for s in "cdhs")
def require(condition, message): assert condition
def put(items, index, item): found = list(items); found[index] = item; return tuple(found)
def without(items, *gone): return tuple(item for item in items if item not in gone)
"""


def compiled(lines, is_interned=True, more=""):
    """The program, and the arguments for its functions."""
    text, names = snippets.program(lines, PRELUDE, more)
    namespace = run(text)
    extension = Extension(
        interned=InternedClass(namespace["Card"], ("name", "rank", "suit")),
        pure_functions=[namespace["Card"]],
    )
    program = BothWays(text, names, namespace, extension if is_interned else None)
    return program, (3, (3, 1, 4, 1, 5), namespace["DECK"][::9], "ab")


def test_plain_functions_need_no_extension():
    text = "def squares(n):\n    return {x: x * x for x in range(n) if x % 2}, 12 // n"
    program = BothWays(text, ["squares"], run(text))
    assert program.compiled("squares", 6) == ({1: 1, 3: 9, 5: 25}, 2)
    assert isinstance(error := program.compiled("squares", 0), UnsupportedCode)
    assert error.place == "program.py, line 2"


def test_an_exception_in_the_host_is_a_bailout():
    text = "def parse(text):\n    return int(text)"
    program = BothWays(text, ["parse"], run(text))
    assert (program.compiled("parse", "12"), type(program.compiled("parse", "x"))) == (12, UnsupportedCode)


@pytest.mark.parametrize("is_interned", [True, pytest.param(False, marks=pytest.mark.slow)])
def test_supported_code_gives_pythons_result(is_interned):
    program, arguments = compiled(snippets.SUPPORTED, is_interned)
    assert program.wrong_results(snippets.SUPPORTED, arguments) == {}


def test_other_code_bails_out_with_its_line_and_reason():
    program, arguments = compiled([snippet for snippet, _ in snippets.UNSUPPORTED])
    assert program.wrong_bailouts(snippets.UNSUPPORTED, arguments) == {}


@pytest.mark.slow
def test_classes_exceptions_and_loops_over_sets_give_pythons_result():
    program, arguments = compiled(class_snippets.SUPPORTED, more=class_snippets.PRELUDE)
    assert program.wrong_results(class_snippets.SUPPORTED, arguments) == {}


def test_their_inexact_uses_bail_out():
    program, arguments = compiled(
        [each for each, _ in class_snippets.UNSUPPORTED], more=class_snippets.PRELUDE
    )
    assert program.wrong_bailouts(class_snippets.UNSUPPORTED, arguments) == {}
