"""`cardproof prove FILE.py`, and the questions of `search` that use the same model."""

import shutil
from functools import partial
from pathlib import Path
from time import monotonic

import pytest
import z3

from cardproof.games import find_entry
from cardproof.search.answers import SearchAnswer
from cardproof.symbolic.evaluator import sequences
from cardproof.tools.prove import questions, run, workers
from cardproof.tools.prove.claims import REACH, Conclusion
from cardproof_proofs.answers import ProofFault
from tests.tables import ROOT

FULL_DECK = ('ranks: str = "2345"', 'ranks: str = "23456789TJQKA"', 'suits="cdh"', 'suits="cdhs"')
NO_PASS = ('or ["draw" if state.stock else "pass"]', 'or (["draw"] if state.stock else [])')
NEXT_SEAT = "STEP_LAWS = {'nobody is skipped': lambda before, move, after: after.turn != before.turn}"
# About one deal in 270,000 has this, so random games miss it.
FOUR_ACES = "def aces(state):\n    return sum(card.rank == 14 for card in state.hands[0]) == 4"


def results(ran):
    return {each["name"]: each["result"] for each in ran.json["theorems"]}


def inquiry_about(file):
    entry = find_entry(str(file))
    return entry.inquiry(entry.game.rules())


def last_words(file):
    """Of the prover alone."""
    return {each.name: each for each in workers.proofs(inquiry_about(file), monotonic() + 600)}


def test_a_sound_game_and_its_laws_are_proved(cli, game):
    file = game(more=f"LAWS = {{'a card to follow': lambda state: len(state.pile) > 0}}\n{NEXT_SEAT}")
    ran = cli("prove", file, "--json", "--smt2", "queries.smt2", "--html", "page.html")
    claims = ["progress", "crash", "conservation", "ending", "a card to follow", "nobody is skipped"]
    assert (ran.code, ran.json["ok"], results(ran)) == (0, True, dict.fromkeys(claims, "proved"))
    context = z3.Context()
    answers = z3.Z3_eval_smtlib2_string(context.ref(), Path("queries.smt2").read_text()).split()
    assert len(answers) > len(claims)
    assert set(answers) == {"unsat"}
    assert "Proved: every game ends" in Path("page.html").read_text()


def test_a_refuted_claim_is_saved_and_the_others_are_still_proved(cli, game):
    ran = cli("prove", game(*NO_PASS), "--json", "--jobs", 1)
    assert (ran.code, list(results(ran).values())) == (1, ["refuted", "proved", "proved", "proved"])
    progress = ran.json["theorems"][0]
    assert progress["witness"]["state"]["stock"] == ""
    assert cli("check", "follow.py", "--replay", progress["record"]).code == 1


def test_code_that_is_not_modelled_is_named_with_its_line(game):
    file = game("def moves(state):\n", "def moves(state):\n    id(state)\n")
    line = file.read_text().splitlines().index("    id(state)") + 1
    said = {(each.result, each.reason, each.place) for each in last_words(file).values()}
    assert said == {("unknown", "the model cannot follow a call of id", f"follow.py, line {line}")}


def test_a_proved_law_serves_as_a_lemma(game):
    """No inferred invariant speaks of parity."""
    edits = [
        *("    turn: int = 0\n", "    turn: int = 0\n    steps: int = 0\n"),
        *(
            "turn=(seat + 1) % len(state.hands))",
            "turn=(seat + 1) % len(state.hands), steps=state.steps + 1)",
        ),
        *(
            "def moves(state):\n",
            "def moves(state):\n    assert state.steps % 2 == state.turn or state.steps < 50\n",
        ),
    ]
    law = "LAWS = {'parity': lambda state: state.steps % 2 == state.turn}"
    assert {each.result for each in last_words(game(*edits, more=law)).values()} == {"proved"}


def test_a_model_that_cannot_repeat_real_games_proves_nothing(game, monkeypatch):
    monkeypatch.setattr(sequences, "without_match", lambda paths, items, matches: items)
    said = {(each.result, each.reason) for each in last_words(game()).values()}
    assert said == {("unknown", "the model cannot repeat a step of a sampled game")}


def test_a_goal_that_is_proved_out_of_reach_and_then_reached_is_a_fault(game, monkeypatch):
    proved = run.Findings({REACH: Conclusion(REACH, "proved")})
    monkeypatch.setattr(questions, "investigate", lambda *_: proved)
    ask = partial(questions.reach_in_any_deal, inquiry_about(game()), "win", 1)
    assert ask(lambda: SearchAnswer("unknown", "bounded", "")).answer == "no"
    with pytest.raises(ProofFault, match="both proved and refuted"):
        ask(lambda: SearchAnswer("yes", "witness", ""))


def test_a_claim_that_is_both_proved_and_refuted_is_a_fault(game):
    inquiry = inquiry_about(game(*NO_PASS))
    [refuted] = workers.samples(inquiry, monotonic() + 600)
    found = run.Findings({"progress": Conclusion("progress", "proved")})
    with pytest.raises(ProofFault, match="both proved and refuted"):
        run._take(inquiry, found, refuted)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["tichu.kernel", "--same-as", "follow.py"], "no FILE.py is given"),
        (["follow.py", "tichu"], "give one file"),
        (["follow.py", "--same-as", "tichu"], "not available for tichu"),
        (["follow.py", "--same-as", "missing.py"], "cannot read missing.py"),
        (["follow.py", "--timeout", 0], "--timeout is more than 0"),
        (["follow.py", "--smt2", "follow.py"], "follow.py"),
        ([ROOT / "examples/house/phoenix_bombs.py"], "which is a house rule"),
    ],
)
def test_bad_flags_are_refused(cli, game, flags, message):
    game()
    ran = cli("prove", *flags)
    assert (ran.code, message in " ".join(ran.err.split())) == (2, True)


def test_running_out_of_time_is_unknown(cli):
    ran = cli("prove", ROOT / "examples/hearts.py", "--timeout", 0.2, "--json")
    assert (ran.code, set(results(ran).values())) == (4, {"unknown"})


@pytest.mark.slow
def test_a_game_that_may_repeat_does_not_claim_to_end(cli, game):
    ran = cli("prove", game("or is_blocked(state) ", "", more="STALEMATE_LOSES = True"), "--json")
    assert (ran.code, results(ran)["ending"], ran.json["theorems"][3]["claimed"]) == (0, "unknown", False)


@pytest.mark.slow
def test_a_game_that_may_repeat_is_refuted_if_it_can_no_longer_end(cli, game):
    ran = cli("prove", game("or is_blocked(state) ", "", more="MAY_REPEAT = True"), "--json")
    assert (ran.code, results(ran)["ending"]) == (1, "refuted")


@pytest.mark.slow
def test_an_endless_game_is_refuted(cli, game):
    assert results(cli("prove", game("or is_blocked(state) ", ""), "--json"))["ending"] == "refuted"


@pytest.mark.slow
def test_cvc5_confirms_the_proofs(cli, game):
    pytest.importorskip("cvc5")
    assert cli("prove", game(), "--solver", "cvc5", "--json").json["cvc5"]["result"] == "confirmed"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("new", "code"),
    [
        ("card.suit == top.suit or not card.rank != top.rank]", 0),
        ("card.suit == top.suit or card.rank == top.rank and not aces(state)]", 1),
    ],
)
def test_a_rewrite_is_the_same_game_or_a_rare_difference_is_found(cli, game, new, code):
    shutil.copy(game(*FULL_DECK), "old.py")
    file = game(*FULL_DECK, "card.rank == top.rank or card.suit == top.suit]", new, more=FOUR_ACES)
    ran = cli("prove", file, "--same-as", "old.py", "--set", "hand=4", "--json")
    assert (ran.code, results(ran)) == (code, {"same": "refuted" if code else "proved"})


@pytest.mark.slow
def test_search_asks_the_model_about_a_full_deck(cli, game):
    file = game(*FULL_DECK, more=f"{FOUR_ACES}\n\ndef bare(state):\n    return not state.pile")
    found = cli("search", file, "--reach", "aces", "--set", "hand=4", "--json").json
    assert (found["answer"], found["witness"]["state"]["hands"].split("]")[0].count("A")) == ("yes", 4)
    found = cli("search", file, "--reach", "bare", "--json").json
    assert (found["answer"], found["evidence"]) == ("no", "proof")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["hearts", "goofspiel", "black_hole"])
def test_the_examples_are_proved(cli, name):
    assert cli("prove", ROOT / f"examples/{name}.py", "--timeout", 600).code == 0


@pytest.mark.slow
def test_thirteen_ties_in_goofspiel(cli, tmp_path):
    goal = "\n\ndef all_tied(state):\n    return len(state.prizes) == 13 and not any(state.hands)\n"
    (file := tmp_path / "ties.py").write_text((ROOT / "examples/goofspiel.py").read_text() + goal)
    assert (
        len(cli("search", file, "--reach", "all_tied", "--timeout", 600, "--json").json["witness"]["moves"])
        == 26
    )


@pytest.mark.slow
def test_the_dead_deal_of_tower_siege_has_one_rank_in_every_line(cli):
    found = cli("search", ROOT / "examples/tower_siege.py", "--dead", "--timeout", 600, "--json").json
    lines = [
        {card[0] for card in line.strip("[] ").split()}
        for line in found["witness"]["state"]["lines"].split("] [")
    ]
    assert "These 4 cards can never leave their places" in found["sentence"]
    assert (len(lines), bool(set.intersection(*lines))) == (4, True)


@pytest.mark.slow
def test_a_deal_of_black_hole_with_no_first_move(cli):
    found = cli("search", ROOT / "examples/black_hole.py", "--dead", "--timeout", 600, "--json").json
    assert found["sentence"].endswith("It is lost before the first move.")
