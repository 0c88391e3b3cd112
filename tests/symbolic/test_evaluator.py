"""The symbolic evaluator never excludes what Python does, and is exact where the order is known."""

import inspect
import textwrap
from collections import Counter

import pytest

from cardproof.symbolic import circuit
from cardproof.symbolic.evaluator import loops, numbers, ordering, sequences, statements, values
from tests.jit import snippets
from tests.native.programs import generated
from tests.symbolic.differential import CHOICES, PILES, PILES_WITH_ENDS, STYLES, TERMS, Program
from tests.symbolic.evaluator_snippets import FAULTS, LANGUAGE, about_piles

slow = pytest.mark.slow
# These take many seconds.
TOO_LARGE = ("nums * 4", "doubled(60)", "fib(n + 5)")


@pytest.fixture
def small_circuits(monkeypatch):
    """Leaves out the few random functions that would take most of the time."""
    monkeypatch.setattr(circuit, "MOST_NODES", 6000)


def verdict(snippet, style, **options):
    """The worst over all cases."""
    found = Program.of([snippet]).verdicts("f0", style, **options)
    return next(each for each in ("gave up", "loose", "exact") if found[each])


def all_verdicts(program, style, labels=None, **options):
    found = {}
    for name, label in zip(program.names, labels or program.names, strict=True):
        try:
            found[label] = program.verdicts(name, style, **options)
        except circuit.TooLarge:
            found[label] = Counter()
        except Exception as error:
            error.add_note(label)
            raise
    return found


def share_followed(verdicts):
    """Giving up is always allowed, so a test must also show that it was not the only answer."""
    total = sum(verdicts.values(), Counter())
    assert sum(map(bool, verdicts.values())) > len(verdicts) / 3
    return 1 - total["gave up"] / total.total()


@pytest.mark.parametrize("expected", [LANGUAGE, FAULTS], ids=["language", "faults"])
def test_it_is_exact_on_ordered_arguments(expected):
    found = all_verdicts(Program.of(list(expected)), CHOICES, expected, cases=14)
    worst = {line: next(v for v in ("gave up", "loose", "exact") if found[line][v]) for line in found}
    assert worst == expected


def test_past_faults_stay_fixed_on_piles():
    assert share_followed(all_verdicts(Program.of(list(FAULTS)), PILES_WITH_ENDS, FAULTS, cases=5)) > 0.3


@slow
@pytest.mark.parametrize(
    ("style", "is_caught"), [(CHOICES, True), (TERMS, False), (PILES, True), (PILES_WITH_ENDS, False)]
)
def test_it_allows_what_python_does(style, is_caught):
    lines = [*LANGUAGE, *FAULTS]
    assert share_followed(all_verdicts(Program.of(lines), style, lines, cases=8, is_caught=is_caught)) > 0.6


@slow
def test_it_allows_what_python_does_on_the_snippets_of_the_compiler():
    lines = [*snippets.SUPPORTED, *(line for line, _ in snippets.UNSUPPORTED)]
    lines = [line for line in lines if not any(part in line for part in TOO_LARGE)]
    assert share_followed(all_verdicts(Program.of(lines), CHOICES, lines, cases=5)) > 0.3


@slow
@pytest.mark.parametrize("style", [CHOICES, PILES])
def test_it_allows_what_python_does_on_generated_functions(style, small_circuits):
    program = Program(*generated(STYLES.index(style), 15, without=("deque", "try:", "**{")))  # not modelled
    assert share_followed(all_verdicts(program, style, cases=7)) > 0.5


@slow
@pytest.mark.parametrize("style", [CHOICES, PILES, PILES_WITH_ENDS])
def test_it_allows_what_python_does_with_piles(style, small_circuits):
    lines = [about_piles(f"{style} {number}") for number in range(10)]
    assert share_followed(all_verdicts(Program.of(lines), style, lines, cases=7)) > 0.8


PLANTED = [
    (sequences, "_known_end", "LAST - end", "end", "hand[::-1][0]", PILES_WITH_ENDS),
    (sequences, "length", "plus(of(left), of(right))", "of(left)", "len(hand + hand)", PILES),
    (
        sequences,
        "without_end",
        "end, is_long, *marks",
        "end, *marks",
        next(s for s in FAULTS if "a = t[1:]" in s),
        PILES,
    ),
    (
        ordering,
        "_by_counting",
        "operator.gt if",
        "operator.ge if",
        "sorted(hand, key=lambda c: c.rank, reverse=True)",
        CHOICES,
    ),
    (
        loops,
        "_shuffled",
        "return in_no_order(total)",
        "return total",
        r"t = ()\nfor x in nums: t += (x,)\nreturn t",
        PILES,
    ),
    (
        statements,
        "_try",
        "| {-is_caught} - {TRUE}",
        "",
        r"try: 6 // n; x = 1\nexcept Exception: x = 9\nreturn x",
        CHOICES,
    ),
    (numbers, "on_terms", "at_most(rest, b - 1)", "at_most(rest, b - 2)", "n // 2", TERMS),
    (values, "identity", "type(value), value", "value", "1 if n else True", CHOICES),
]


@pytest.mark.parametrize(
    ("module", "name", "old", "new", "snippet", "style"), PLANTED, ids=[p[1] for p in PLANTED]
)
def test_a_planted_fault_is_caught(monkeypatch, module, name, old, new, snippet, style):
    assert verdict(snippet, style) != "gave up"
    source, planted = textwrap.dedent(inspect.getsource(getattr(module, name))), {}
    assert old in source
    exec(source.replace(old, new), vars(module), planted)
    monkeypatch.setattr(module, name, planted[name])
    with pytest.raises(AssertionError, match="cannot give"):
        verdict(snippet, style)


def test_a_number_can_grow_twice_under_one_condition():
    snippet = r"c = n > 0; t = n\nif c: t += 1\nif c: t += 1\nreturn t"
    assert verdict(snippet, TERMS, cases=5) == "exact"
