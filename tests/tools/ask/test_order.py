"""The words of order mean the same on a list of moves, on columns, and to the watch that Z3 is given."""

from itertools import accumulate
from types import SimpleNamespace

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from cardproof.questions import Condition, ever, in_one_trick, in_order, in_the_last_trick, never
from cardproof.tools.ask.examples import holds_of_round
from cardproof.tools.ask.recordings import RandomRounds
from cardproof_proofs.round_watch import Watch

A, B = (Condition("toy", predicate) for predicate in "ab")


def moves_of(tricks):
    """From a list of tricks, each a list of moves, each the letters that are true of it."""
    flat = [(move, number == len(trick)) for trick in tricks for number, move in enumerate(trick, start=1)]
    truths = [
        {"a": "a" in move, "b": "b" in move, "ends_trick": is_last, "ends_round": number == len(flat)}
        for number, (move, is_last) in enumerate(flat, start=1)
    ]
    return [
        SimpleNamespace(**{predicate: truth.__bool__ for predicate, truth in each.items()}) for each in truths
    ]


def columns_of(rounds):
    """An idle row may say anything, so here it says yes."""
    rows = [row for moves in rounds for row in (*moves, None)]
    columns = {
        predicate: np.array([not row or vars(row)[predicate]() for row in rows])
        for predicate in vars(rows[0])
    }
    is_move = np.array([row is not None for row in rows])
    return SimpleNamespace(
        is_move=is_move, **{predicate: column.copy for predicate, column in columns.items()}
    )


def test_what_the_words_mean():
    moves = moves_of([["a", ""], ["b", "a"], ["ab"]])
    true = [in_order(A, B, A, B), in_one_trick(B, A), in_the_last_trick(A & B), ever(A, times=3), A]
    false = [in_one_trick(A, B), in_the_last_trick(A, B), ever(B, times=3), never(~A & ~B), B]
    assert [holds_of_round(condition, moves) for condition in true + false] == [True] * 5 + [False] * 5


events = st.lists(st.sampled_from([A, B, ~A, A & B, A | B]), min_size=1, max_size=3)
orders = st.sampled_from([in_order, in_one_trick, in_the_last_trick])
conditions = st.recursive(
    st.builds(lambda order, run: order(run), orders, events) | st.just(A),
    lambda part: (
        st.builds(Condition.__invert__, part)
        | st.builds(Condition.__and__, part, part)
        | st.builds(Condition.__or__, part, part)
    ),
    max_leaves=3,
)
tricks = st.lists(st.sampled_from(["", "a", "b", "ab"]), min_size=1, max_size=3)
rounds = st.lists(tricks, min_size=1, max_size=3).map(moves_of)


@settings(max_examples=200)
@given(conditions, st.lists(rounds, min_size=1, max_size=4))
def test_all_three_agree(condition, played):
    due = [holds_of_round(condition, moves) for moves in played]
    assert RandomRounds(columns_of(played)).meet(condition).tolist() == due
    for moves, truth in zip(played, due, strict=True):
        met = [w.is_met() for w in accumulate(moves, Watch.after, initial=Watch.first(condition, moves[0]))]
        assert met[-1] == any(met) == truth
