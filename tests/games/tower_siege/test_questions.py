"""Each question's answer, with its witness replayed here once more."""

from dataclasses import replace

import pytest
import z3

from cardproof import BadInput, catalogue
from cardproof_proofs.answers import ProofFault
from cardproof_proofs.tower_siege.model import layout as model
from cardproof_proofs.tower_siege.model import silence as silence_model
from cardproof_proofs.tower_siege.theorems import silence
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.attacks import attacks
from cardproof_spec.tower_siege.futures import explore
from cardproof_spec.tower_siege.lock import is_locked
from cardproof_spec.tower_siege.notation import read_cards


def ask(name, variant="original", **switches):
    return catalogue.questions()[f"tower-siege.{name}"](replace(spec.VARIANTS[variant], **switches))


def game_of(witness):
    """Every state of a witness's game, from the deal."""
    start = spec.read_state(witness["position"])
    states = [spec.start(read_cards(witness["deal"]), start.rules)]
    assert states == [start]
    for move in witness["moves"]:
        states.append(spec.apply(states[-1], spec.read_move(move, states[-1])))
    return states


def verdict(answer):
    return answer.answer, answer.evidence


def test_a_dead_deal_with_no_rank_in_every_line():
    answer = ask("dead-deal-no-shared-rank")
    [start] = game_of(answer.witness)
    assert (verdict(answer), is_locked(start)) == (("yes", "proof"), True)
    assert not set.intersection(*({card.rank for card in line} for line in start.lines))


def test_a_dead_deal_with_no_rank_buried():
    answer = ask("dead-deal-no-buried-rank", "per-turn")
    [start] = game_of(answer.witness)
    assert (verdict(answer), is_locked(start)) == (("yes", "proof"), False)
    assert all(fork.state.winner is None for fork in explore(start, 5000))


def test_a_deal_in_which_nobody_ever_attacks():
    answer = ask("dead-deal-nobody-plays", players=3)
    [state] = game_of(answer.witness)
    while not spec.outcome(state):
        [only_move] = spec.legal_moves(state, state.turn)
        state = spec.apply(state, only_move)
    assert (verdict(answer), state.winner, state.discards) == (("yes", "proof"), None, frozenset())


def test_silence_is_not_proved_if_laid_cards_are_forgotten(monkeypatch):
    sound = silence.silent

    def forgetful(layout, safe, hands):
        with monkeypatch.context() as patch:
            patch.setattr(silence_model, "lays_unprovoked", lambda rules: False)
            return sound(layout, safe, hands)

    monkeypatch.setattr(silence, "silent", forgetful)
    with pytest.raises(ProofFault, match="counterexample"):
        ask("dead-deal-nobody-plays", hand_size=3, lines=2, line_length=1, ranks=4)


@pytest.mark.parametrize(
    ("name", "variant", "expected"),
    [
        ("lock", "add-up", "yes"),
        ("rank-in-every-line", "original", "yes"),
        ("one-each", "original", "yes"),
        ("useless-cards", "original", "yes"),
        ("dead-deal-nobody-plays", "two-suited", "no"),
        ("never-able-to-play", "two-suited", "no"),
    ],
)
def test_proofs(name, variant, expected):
    small = {"ranks": 9} if name != "useless-cards" else {}
    assert verdict(ask(name, variant, **small)) == (expected, "proof")


@pytest.mark.parametrize("name", ["lock", "one-each", "shortest-win"])
def test_proofs_fail_on_a_model_in_which_any_card_can_vanish(monkeypatch, name):
    sound = model.steps
    monkeypatch.setattr(model, "steps", lambda *layouts: sound(*layouts) | {"anything": z3.BoolVal(True)})
    with pytest.raises(ProofFault, match="counterexample"):
        ask(name, hand_size=2, line_length=1, ranks=4)


def test_every_seat_can_win_with_four_of_a_rank():
    answer = ask("four-of-a-rank", players=4)
    assert verdict(answer) == ("no", "witness")
    for seat, witness in enumerate(answer.witness["seats"]):
        start, *_, end = game_of(witness)
        assert (sum(card.rank == 2 for card in start.hands[seat]), end.winner) == (4, seat)


def test_claims_that_two_card_attacks_refute():
    start, *_, end = game_of(ask("rank-in-every-line", "two-suited").witness)
    assert (len({line[0].rank for line in start.lines}), end.winner is None) == (1, False)
    start, *_, end = game_of(ask("one-each", "add-up").witness)
    assert all(min(hand).rank == 2 for hand in start.hands)
    assert min(end.discards).rank == 2


def test_surround_gets_past_every_rank_but_aces():
    answer = ask("surround-gets-past")
    assert (answer.answer, game_of(answer.witness)[-1].winner is None) == ("no", False)
    assert "ranks 2 3 4 5 6 7 8 9 T J Q K, but A is proved" in answer.sentence


def test_a_whole_game_without_an_attack():
    witness = ask("never-able-to-play").witness
    states = game_of(witness)
    turns = [state for state in states if spec.to_act(state) == witness["seat"]]
    assert (bool(spec.outcome(states[-1])), len(turns) > 5) == (True, True)
    assert not any(any(attacks(state, state.turn)) for state in turns)


def test_three_nines():
    state = game_of(ask("three-nines").witness)[-1]
    assert ([line[-1].rank for line in state.lines[:3]], list(attacks(state, 0))) == ([9, 9, 9], [])


def test_a_claim_about_one_variant_is_not_asked_of_another():
    with pytest.raises(BadInput, match="about the variant add-up"):
        ask("three-nines", "rotating")


def test_unremovable_heads():
    found = ask("unremovable-heads").witness["ranks"]
    assert found == {"same-suit": [], "surround": ["A"], "sum-same-suit": ["2", "A"], "sum": ["A"]}


@pytest.mark.parametrize("variant", ["original", "add-up"])
def test_the_shortest_win(variant):
    answer = ask("shortest-win", variant)
    verbs = [move.split()[1] for move in answer.witness["moves"] if "strengthen" not in move]
    assert (verbs, game_of(answer.witness)[-1].winner) == (["attack"] * 3 + ["assault"], 0)


def test_a_stall():
    assert spec.outcome(game_of(ask("stall", "add-up").witness)[-1]).winners == ()


def test_queries_written_out_give_another_solver_the_same_verdicts(cli, tmp_path):
    ran = cli("ask", "tower-siege.lock", "--set", "ranks=6", "--smt2", tmp_path / "lock.smt2")
    context = z3.Context()
    verdicts = z3.Z3_eval_smtlib2_string(context.ref(), (tmp_path / "lock.smt2").read_text())
    assert (ran.code, verdicts.split()) == (0, ["sat", "unsat", "sat", "unsat"])
