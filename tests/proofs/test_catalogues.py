"""A catalogue holds its game's questions as values, all of them, and loads no compiler."""

import pickle
import pkgutil
import subprocess
import sys
from importlib import import_module

import pytest

import cardproof_proofs
from cardproof import catalogue
from cardproof_proofs.questions import NamedQuestion

QUESTIONS = catalogue.questions()


def test_no_question_is_left_out_of_the_catalogues():
    found = pkgutil.walk_packages(cardproof_proofs.__path__, "cardproof_proofs.")
    values = [
        value for m in found if ".theorems." in m.name for value in vars(import_module(m.name)).values()
    ]
    stated = {value.name for value in values if isinstance(value, NamedQuestion)}
    assert "teech.kernels" in stated
    assert stated - set(QUESTIONS) == set()


def test_a_theorem_rests_only_on_theorems_that_are_proved():
    premises = {premise for question in QUESTIONS.values() for premise in question.rests_on}
    assert premises
    assert premises <= set(catalogue.theorems().values())


def test_every_question_can_be_sent_to_another_process():
    sent = pickle.loads(pickle.dumps(list(QUESTIONS.values())))
    assert [question.name for question in sent if question.text.endswith("?")] == list(QUESTIONS)


@pytest.mark.parametrize("name", ["teech.covering-order", "tichu.passing-can-fail", "tower-siege.dead-deal"])
def test_the_catalogues_and_a_question_for_z3_load_no_numba(name):
    script = f"""
import sys
from cardproof import catalogue
from cardproof.games import GAMES
question = catalogue.questions()["{name}"]
print(question(GAMES[question.game].rules()).answer, "numba" in sys.modules)
"""
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert ran.stdout.split() == ["yes", "False"]
