"""Standard SMT-LIB, and cvc5's opinion on it."""

from itertools import product
from random import Random

import pytest
import z3

from cardproof_proofs import prover, second_solver
from cardproof_proofs.second_solver import Query, answer, second_opinion
from cardproof_proofs.smtlib import standard

EASY = "(declare-fun a () Bool)(assert a)(check-sat)"


def script(*facts):
    solver = z3.Solver()
    solver.add(*facts)
    return solver.to_smt2()


def says_the_same(formula):
    """Z3 reads the new text back, and finds that it means what the formula does."""
    [read] = z3.parse_smt2_string(standard(script(formula)))
    return z3.Solver().check(read != formula) == z3.unsat


def test_counts_keep_their_meaning():
    rng, flags = Random(1), z3.Bools("a b c d e")
    for bound, _ in product(range(-2, 7), range(2)):
        some = [
            rng.choice([flag, z3.Not(flag), z3.AtMost(*flags[:3], 1)]) for flag in flags[rng.randrange(5) :]
        ]
        weighted = [(flag, rng.randint(-2, 3)) for flag in some]
        counts = [count(weighted, bound) for count in (z3.PbEq, z3.PbLe, z3.PbGe)]
        counts += [count(*some, abs(bound)) for count in (z3.AtMost, z3.AtLeast)]
        assert [count for count in counts if not says_the_same(count)] == []


def own_forms():
    a, n, word = z3.Bool("a (and b) ;"), z3.Int("n"), z3.BitVec("3rd", 4)
    return {
        "pbeq": z3.PbEq([(a, 1), (z3.Bool("b"), 1)], 1),
        "a sum of one": z3.Sum([n]) > -1,
        "and, or of one": z3.And([z3.Or([a])]),
        "and, or of none": z3.And(z3.And([]), z3.Not(z3.Or([]))),
        "a simplified division": z3.simplify(z3.UDiv(word, word + 1) + word % (word + 2)) == 1,
        "three joined": z3.simplify(z3.Concat(word, word, word + 1)) == 1,
    }


@pytest.mark.parametrize("form", own_forms())
def test_a_strict_reader_refuses_z3s_form_and_takes_ours(form):
    formula = own_forms()[form]
    assert answer(script(formula), 60) not in ("sat", "unsat")
    assert (answer(standard(script(formula)), 60), says_the_same(formula)) == ("sat", True)


def test_the_file_of_ask_is_read_by_cvc5(cli, tmp_path):
    cli("ask", "tower-siege.three-nines", "--smt2", tmp_path / "nines.smt2")
    first = (tmp_path / "nines.smt2").read_text().partition("(reset)")[0]
    assert answer(first.partition("\n")[2], 60) in ("sat", "unsat")


def test_a_theorem_is_confirmed_and_one_without_queries_is_not(cli):
    ran = cli("prove", "teech.fewest-plays", "tichu.switch.chaos", "--solver", "cvc5", "--json")
    opinions = {each["name"]: each["cvc5"] for each in ran.json["theorems"]}
    confirmed = opinions["teech.fewest-plays"]
    assert (ran.code, confirmed["result"], confirmed["agreed"]) == (0, "confirmed", confirmed["queries"])
    assert (confirmed["queries"] > 1, opinions["tichu.switch.chaos"]["result"]) == (True, "not checked")


def test_a_planted_disagreement_is_loud(cli, monkeypatch):
    """Z3 is made to seem wrong about each query that it refutes."""
    monkeypatch.setattr(prover, "Query", lambda text, is_sat: Query(text, True))
    ran = cli("prove", "teech.fewest-plays", "--solver", "cvc5")
    assert (ran.code, ran.out.split()[0], "0 of 1 theorem established" in ran.out) == (1, "DISPUTED", True)
    assert "sat, but cvc5 finds it unsat" in ran.out
    assert "THE SOLVERS DISAGREE, so do not rely on teech.fewest-plays" in ran.err


def test_a_refusal_or_a_time_out_confirms_nothing(cli, monkeypatch):
    refused = second_opinion([Query(EASY, True), Query("(assert (nonsense))(check-sat)", True)], 60)
    assert (refused.result, refused.agreed, "nonsense" in refused.sentence) == ("unknown", 1, True)
    monkeypatch.setattr(
        prover, "second_opinion", lambda *_: second_solver.second_opinion([Query(EASY, True)], 1e-9)
    )
    ran = cli("prove", "tichu.switch.chaos", "--solver", "cvc5")
    assert (ran.code, "0 confirmed, 1 unknown" in ran.out) == (4, True)


def test_without_cvc5(cli, monkeypatch):
    monkeypatch.setattr("cardproof.base.extras.find_spec", lambda module: None)
    ran = cli("prove", "--solver", "cvc5")
    assert (ran.code, 'needs the package cvc5: run pip install ".[cvc5]"' in ran.err) == (2, True)
    assert "there is no --solver 'yices'" in cli("prove", "--solver", "yices").err
