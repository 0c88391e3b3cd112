from dataclasses import replace

import pytest
import z3

from cardproof_proofs.answers import ProofFault
from cardproof_proofs.solver import Trail, prove
from cardproof_proofs.tower_siege.model import lock as lock_model
from cardproof_proofs.tower_siege.theorems import dead_deal, lock
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.rules import DECK

SMALL = spec.Rules(2, 2, 2, 2, 4)


@pytest.mark.parametrize("players", [3])
def test_the_command_proves_a_deal_dead(cli, players):
    ran = cli("ask", "tower-siege.dead-deal", "--players", players, "--json")
    assert (ran.code, ran.json["answer"], ran.json["evidence"]) == (0, "yes", "proof")
    state = spec.start(read_cards(ran.json["witness"]["deal"]), spec.Rules(players))
    assert set.intersection(*({card.rank for card in line} for line in state.lines))


def test_the_deal_is_drawn_as_on_a_table(cli):
    out = cli("ask", "tower-siege.dead-deal", "--set", "ranks=6").out
    rows = out[out.index("the tower") :].splitlines()[1:4]
    assert (rows[0].split()[0], rows[2].split()[0], "".join(rows).count("*")) == ("foot", "head", 8)


def test_a_deadline_gives_unknown(cli):
    ran = cli("ask", "tower-siege.dead-deal", "--timeout", 0.01, "--json")
    assert (ran.code, ran.json["answer"], ran.json["witness"]) == (4, "unknown", None)


def test_no_locked_deal_is_not_taken_for_a_no():
    assert dead_deal.dead_deal(replace(spec.VARIANTS["two-suited"], ranks=6)).answer == "unknown"


def test_a_lock_that_play_can_break_is_not_proved(monkeypatch):
    def three_of_four(layout, also=None):
        return {
            r: z3.AtLeast(*(layout.in_any(layout.lines, c) for c in cs), 3) for r, cs in layout.ranks.items()
        }

    monkeypatch.setattr(lock_model, "buried_ranks", three_of_four)
    with pytest.raises(ProofFault, match="counterexample"):
        lock.prove_lock(SMALL, Trail())


def test_contradictory_premises_prove_nothing():
    with pytest.raises(ProofFault, match="contradict"):
        prove(z3.BoolVal(False), z3.BoolVal(False))


def test_a_witness_that_is_not_locked_on_the_spec_is_never_shown(monkeypatch):
    monkeypatch.setattr(dead_deal, "locked_deal", lambda rules, condition: list(DECK[:16:2] + DECK[1:16:2]))
    with pytest.raises(ProofFault, match="unlocked"):
        dead_deal.dead_deal(SMALL)
