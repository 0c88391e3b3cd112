"""The symbolic run against compiled code."""

from functools import cache
from random import Random
from typing import Annotated

import numba
import numpy as np
import pytest
import z3
from hypothesis import given
from hypothesis import strategies as st

from cardproof.games.tichu import generators
from cardproof.games.tichu.conversion import mask_of, position_of
from cardproof_engine.bits import leading_zeros, popcount, trailing_zeros
from cardproof_engine.jit import Words, kernel
from cardproof_engine.teech import cards as teech_cards
from cardproof_engine.teech import combinations as teech
from cardproof_engine.tichu import Match, cards, combinations, game, wish
from cardproof_engine.tichu.state import LAYOUT, State
from cardproof_proofs.kernels.machine_words import Unsupported, word
from cardproof_proofs.kernels.memory import Array, Record, agree
from cardproof_proofs.kernels.symbolic import Lemma, Run
from cardproof_proofs.logic import no, value
from cardproof_proofs.solver import example
from cardproof_proofs.tichu.kernel_claims import word_of
from cardproof_proofs.tichu.model.combinations import Play
from tests import drawing

X, Y, Z = UNKNOWNS = z3.BitVecs("x y z", 64)
SQUARES = np.array([0, 1, 4, 9], dtype=np.int64)
WORDS = st.one_of(st.integers(-70, 70), st.integers(-(2**63), 2**63 - 1))


@kernel
def arithmetic(a: int, b: int) -> tuple[int, int, int, int, int, int, bool]:
    count, small = b & 63, (b & 15) + 1
    shifts = a << count ^ a >> count
    bits = popcount(a) + 100 * trailing_zeros(a) + 10_000 * leading_zeros(a)
    either = a & 3 or min(a, b, 5)
    return shifts, a // small, a % small, bits, either, (a < 0) + (b > 0), -3 < a <= b or a not in (7, b)


@kernel
def loops(a: int, b: int) -> int:
    total, bits = 0, a & 15
    while bits:
        total += SQUARES[trailing_zeros(bits)]
        bits &= bits - 1
    for step in range(a & 3, b & 7):
        if step == 2:
            continue
        if step == 5:
            break
        if total > 16:
            return -step
        total += step
    return total


@kernel
def is_five(a: int) -> bool:
    if a == 5:  # noqa: SIM103
        return True
    return False


@kernel
def risky(a: int, b: int) -> int:
    if b == 0:
        return a + 1
    if b == 1:
        return 1 << a
    if b == 2:
        return SQUARES[a]
    if b == 3:
        return a * 3
    return is_five(7 // a)


@kernel
def writes(out: Words) -> int:
    out[0] = 1
    return 0


@cache
def formula_of(function, arity, *known):
    run = Run()
    result = run.call(function, *UNKNOWNS[:arity], *known)
    return result, run.is_defined


def symbolically(function, *arguments, known=()):
    """One formula for all inputs, read at these."""
    result, is_defined = formula_of(function, len(arguments), *known)
    model = z3.Model()
    for unknown, argument in zip(UNKNOWNS, arguments, strict=False):
        model.update_value(unknown, word(argument))
    assert value(model, is_defined)
    return tuple(value(model, part) for part in result) if isinstance(result, tuple) else value(model, result)


def assert_alike(function, *arguments, known=()):
    assert symbolically(function, *arguments, known=known) == function(*arguments, *known)


@given(WORDS, WORDS)
def test_operators_and_loops_run_as_compiled(a, b):
    assert_alike(arithmetic, a, b)
    assert_alike(loops, a, b)


@given(drawing.card_sets(), drawing.positions())
def test_tichus_kernels_run_as_compiled(card_set, state):
    position, mask = position_of(state), mask_of(card_set)
    hand, table = position.hands[state.turn], position.table
    assert z3.simplify(word_of(Play.known(state.table))).as_long() == table
    assert_alike(combinations.readings, mask, table, position.switches)
    for play in filter(None, combinations.readings(mask, table, position.switches)):
        assert_alike(combinations.phoenix_halves, play)
        assert_alike(combinations.covers, play, table)
    assert_alike(combinations.has_bomb, hand)
    assert_alike(cards.points, hand)
    for wished in (4, 11):
        assert_alike(wish.can_grant, hand, table, known=(wished,))


@given(
    st.lists(st.integers(0, 2), min_size=1, max_size=5),
    st.integers(0, 7),
    st.integers(0, 3),
    st.integers(1, 4),
)
def test_teechs_kernels_run_as_compiled(counts, low, twos, kind):
    group = sum(count << 4 * place for place, count in enumerate(counts, low)) | twos // 2 * teech_cards.TWO
    assert_alike(teech.reading, group, kind, 1)
    assert_alike(teech.covers, teech.as_set(group & -group), teech.as_set(1 << 4 * twos))
    assert_alike(teech_cards.contains, group, twos << 4 * low)


def test_an_equality_forks_the_run():
    assert value(example(Run().call(is_five, X)), X) == 5


@pytest.mark.parametrize(
    ("branch", "fault", "safe", "unsafe"),
    [
        (0, "`a + 1` overflows", 2**63 - 2, 2**63 - 1),
        (1, "`1 << a` shifts", 63, 64),
        (1, "`1 << a` shifts", 0, -1),
        (2, "reads outside its table", 3, 4),
        (2, "reads outside its table", 0, -1),
        (3, "`a * 3` overflows", 2**61, 2**62),
        (4, "divides", 1, 0),
    ],
)
def test_what_is_undefined_is_a_fault(branch, fault, safe, unsafe):
    run = Run()
    run.call(risky, X, Y)

    def faults(a):
        model = example(word(a) == X, word(branch) == Y)
        return [text for text, avoided in run.demands.items() if not value(model, avoided)]

    assert (faults(safe), [fault in text for text in faults(unsafe)]) == ([], [True])


def test_a_lemma_serves_only_for_its_own_arguments():
    run = Run(lemmas=[Lemma(is_five, (word(1),), True, False)])
    run.call(risky, X, 4)
    assert example(word(7) == X, no(run.is_defined)) is None
    assert example(word(1) == X, no(run.is_defined)) is not None


def test_what_has_no_model_is_refused():
    with pytest.raises(Unsupported):
        Run().call(writes, X)


@kernel
def enters(a: int, b: int) -> bool:
    for _ in range(a, b):
        return True
    return False


@pytest.mark.parametrize(("a", "b"), [(2**63 - 1, -2), (-(2**63), 1)])
def test_a_range_whose_count_overflows_is_a_fault(a, b):
    assert enters(a, b) != (a < b)  # compiled code really goes wrong here
    run = Run()
    run.call(enters, X, Y)
    model = example(word(a) == X, word(b) == Y)
    assert [text for text, avoided in run.demands.items() if not value(model, avoided)] == [
        "in enters, `range(a, b)` has a count that overflows"
    ]
    assert_alike(enters, a // 2, b)


@pytest.mark.parametrize("dtype", ["int8", "int16", "int32", "uint8", "uint64", "bool", ">i8"])
def test_only_tables_of_words_have_a_model(monkeypatch, dtype):
    monkeypatch.setitem(risky.py_func.__globals__, "SQUARES", SQUARES.astype(dtype))
    with pytest.raises(Unsupported, match="a table of"):
        Run().call(risky, X, 2)


def narrow(a: int) -> int:
    doubled = a * 2
    return doubled  # noqa: RET504


def enclosing(Z):
    def enclosed(a: int) -> int:
        return a + Z

    return numba.njit("int64(int64)")(enclosed)


@kernel
def least_square(a: int) -> int:
    return min(SQUARES)


@kernel
def flips(a: bool) -> int:
    while a:
        return ~a
    return 0


@pytest.mark.parametrize(
    "make",
    [
        lambda: numba.njit("int8(int64)")(narrow),
        lambda: numba.njit("int64(int64)", locals={"doubled": numba.int8})(narrow),
        lambda: enclosing(5),
        lambda: least_square,
        lambda: flips,
    ],
    ids=[
        "a narrow result",
        "a narrow local",
        "a closure that hides a global",
        "min of a table",
        "~ of a truth",
    ],
)
def test_what_would_be_modelled_wrongly_is_refused(make):
    with pytest.raises(Unsupported):
        Run().call(make(), X)


def fields_in(record):
    return {name: record[name].ravel().tolist() for name in record.dtype.names}


@pytest.mark.parametrize("start", [generators.new_round, generators.endgame, generators.last_play])
def test_kernels_change_a_record_as_compiled(start):
    rng = Random(1)
    match = Match(position_of(start(rng)))
    for _ in range(12):
        if (seat := match.to_act()) is None:
            break
        move = rng.choice(match.legal_moves(seat))
        for mover in ((seat + 1) % 4, seat):
            compiled, run = match.words.view(LAYOUT)[0], Run()
            record = Record(LAYOUT, fields_in(compiled))
            verdict = run.call(game.try_move, record, mover, move, 0)
            assert verdict.as_long() == game.try_move(compiled, mover, move, 0)
            assert run.is_defined is True
            assert agree(fields_in(compiled), record.fields) is True


@kernel
def stores(state: State, a: int, b: int) -> None:
    if b == 0:
        state.hands[a] = 1
    elif b == 1:
        state.turn = a
    elif b == 2:
        state.table = state.out[a]


@pytest.mark.parametrize(
    ("branch", "fault", "safe", "unsafe"),
    [
        (0, "writes outside its array", 3, 4),
        (0, "writes outside its array", 0, -1),
        (1, "does not fit it", 127, 128),
        (2, "reads outside its array", 2, 3),
    ],
)
def test_a_stray_load_or_store_is_a_fault(branch, fault, safe, unsafe):
    def faults(a):
        run = Run()
        run.call(stores, Record(LAYOUT, fields_in(np.zeros(1, LAYOUT)[0])), a, branch)
        return [text for text, avoided in run.demands.items() if not avoided]

    assert (faults(safe), [fault in text for text in faults(unsafe)]) == ([], [True])


UNSIGNED = np.dtype([("flags", np.uint8)])


@kernel
def subtracts_from_unsigned(record: Annotated[object, numba.from_dtype(UNSIGNED)]) -> int:
    return record.flags - record.flags


@kernel
def stores_in_an_expression(out: Words) -> int:
    return 0 <= writes(out) < 1


def test_what_would_be_modelled_wrongly_in_memory_is_refused():
    with pytest.raises(Unsupported):
        Run().call(subtracts_from_unsigned, Record(UNSIGNED, fields_in(np.zeros(1, UNSIGNED)[0])))
    with pytest.raises(Unsupported, match="writes"):
        Run().call(stores_in_an_expression, Array([X]))
    with pytest.raises(Unsupported, match="an argument"):
        Run().call(writes, Array([X], np.int32))
