"""Finds dead deals of each kind with Z3, or failing that by searching random deals."""

from collections import Counter
from dataclasses import replace
from random import Random

from cardproof.games.tower_siege import certificates
from cardproof_proofs.answers import Answer
from cardproof_proofs.solver import Trail
from cardproof_proofs.tower_siege.theorems import dead_deal as by_logic
from cardproof_proofs.tower_siege.theorems.lock import prove_lock
from cardproof_proofs.tower_siege.witnesses import dead_game, witness_of
from cardproof_spec import tower_siege as spec

DEALS, NODES = 30_000, 5000


def find_dead_deal(rules: spec.Rules, kind: by_logic.DealKind) -> Answer:
    answer = by_logic.dead_deal(rules, kind)
    if answer.answer == "unknown":
        answer = _by_search(rules, kind, answer)
    return replace(answer, sample=dead_game(answer.state)) if answer.answer == "yes" else answer


def _by_search(rules: spec.Rules, kind: by_logic.DealKind, so_far: Answer) -> Answer:
    from cardproof.games.tower_siege import conversion
    from cardproof.games.tower_siege.solver import confirm_dead
    from cardproof_engine.tower_siege import Solver

    rng, deck, verdicts = Random(0), spec.deck(rules), Counter[str]()
    solver, trail = Solver(conversion.switches_of(rules), NODES), Trail()
    for _ in range(DEALS):
        deal = rng.sample(deck, len(deck))
        verdict = solver.search(conversion.numbers_of(deal))
        verdicts[verdict] += 1
        if verdict == "exhausted" and kind.on_the_spec(start := spec.start(deal, rules)):
            with trail.step(
                "no position that play can reach from this deal, short of the lock, is won", "spec"
            ):
                dead = confirm_dead(start, solver)
            prove_lock(rules, trail)
            sentence = f"Search found this deal where Z3 did not. {certificates.explain(dead.doom)}"
            return Answer("yes", "proof", sentence, tuple(trail.steps), witness_of(deal, rules), start)
    tried = (
        f" Of {DEALS:,} random deals, search won {verdicts['reached']:,} and found no dead one of this kind."
    )
    return replace(so_far, sentence=so_far.sentence + tried)
