import pytest
import z3

from cardproof_proofs import induction
from cardproof_proofs.answers import ProofFault
from cardproof_proofs.induction import System, is_invariant

X, LATER = z3.Ints("x later")
CLAIM, GUESSES = ((0, True),), [((number, truth),) for number in (1, 2) for truth in (True, False)]


def counter(start, *strides):
    """The claim is that it never stands at 7."""
    facts = [[x != 7, x % 2 == 0, x < 100] for x in (X, X, LATER)]
    return System(start, [X + stride == LATER for stride in strides], *facts)


@pytest.mark.parametrize(
    ("system", "guesses", "expected"),
    [
        (counter(X == 0, 2, 4), GUESSES, True),
        (counter(X == 0, 2), [], False),
        (counter(X == 1, 2), GUESSES, False),
        (counter(X == 0, 2, 4, 1), GUESSES, False),
    ],
)
def test_a_claim_holds_only_with_the_right_guess(system, guesses, expected):
    assert is_invariant(system, CLAIM, guesses) == expected


def test_a_start_that_cannot_be_proves_nothing():
    with pytest.raises(ProofFault, match="no start"):
        is_invariant(counter(X != X, 1), CLAIM, GUESSES)


def test_a_sieve_that_keeps_too_much_is_caught(monkeypatch):
    monkeypatch.setattr(induction._Sieve, "kept", lambda self, clauses, needed: clauses)
    with pytest.raises(ProofFault, match="does not hold"):
        is_invariant(counter(X == 0, 1), CLAIM, [])
