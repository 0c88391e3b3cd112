"""Several things are given one by one, or as a list."""

import pytest

from cardproof import BadInput
from cardproof.questions import all_of, any_of, tower_siege
from cardproof.questions.tichu import hand, may_pass, must_grant, table

A, B = may_pass, must_grant


def test_both_forms_mean_the_same():
    assert all_of(A, B) == all_of([A, B]) == all_of(conditions=iter([A, B])) == A & B
    assert any_of(A, B) == any_of([A, B]) == A | B
    assert all_of(A) == all_of([A])
    assert hand(0).holds("5", "5j") == hand(0).holds(["5", "5j"]) == hand(0).holds("5 5j")
    assert hand(0).covers("9", "9").arguments == hand(0).covers("9, 9").arguments
    assert table.is_a(["pair", "bomb"]) == table.is_a("pair", "bomb")
    assert tower_siege.line(0).holds("9", "9c") == tower_siege.line(0).holds("9 9c")


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (all_of, "at least one condition"),
        (lambda: any_of(A, 5), "int is not a condition"),
        (lambda: hand(0).can_play & A, "call it"),
        (lambda: True | A, "bool is not a condition"),
        (lambda: table.is_a([]), "at least one kind"),
    ],
)
def test_mistakes_are_named(mistake, complaint):
    with pytest.raises(BadInput, match=complaint):
        mistake()
