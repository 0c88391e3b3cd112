"""The model's steps are the spec's, in both directions."""

from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise
from random import Random

import pytest
import z3

from cardproof_proofs.solver import example
from cardproof_proofs.tower_siege.model import layout as model
from cardproof_proofs.tower_siege.model import lock
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege import chores, game
from cardproof_spec.tower_siege.attacks import removes
from cardproof_spec.tower_siege.lock import is_locked
from cardproof_spec.tower_siege.rules import Discarding, TwoCardAttack
from cardproof_spec.tower_siege.state import Assault, Attack, Chore, Discard, State, Task

SMALL = [spec.Rules(2, 2, 2, 1, 3), spec.Rules(3, 2, 3, 2, 5)]
SMALL_VARIANTS = [
    replace(spec.VARIANTS[name], hand_size=3, lines=2, line_length=2, ranks=5)
    for name in ("two-suited", "surround", "surround-easy", "add-up", "add-up-7-any")
]


def layout_of(state):
    return tuple(
        zone.cards if "line" in zone.place else tuple(sorted(zone.cards)) for zone in spec.zones(state)
    )


def small_steps(state, move):
    """The states that the spec passes through in one move, a card at a time."""
    passed = [state, game.act(state, move)]
    while passed[-1].chores and not (chores.awaits_reshuffle(passed[-1]) or chores.awaits_pick(passed[-1])):
        passed.append(chores.do_chore(passed[-1]))
    assert passed[-1] == spec.apply(state, move)
    return passed


@cache
def steps_in_games(rules, count):
    rng, found = Random(0), []
    while len(found) < count:
        state = spec.start(rng.sample(spec.deck(rules), 4 * rules.ranks), rules)
        for _ in range(25):
            if spec.outcome(state):
                break
            cards = spec.to_shuffle(state)
            moves = (
                [spec.shuffled(rng.sample(cards, len(cards)))]
                if cards
                else spec.legal_moves(state, state.turn)
            )
            passed = small_steps(state, rng.choice(moves))
            found += [(a, b) for a, b in pairwise(passed) if layout_of(a) != layout_of(b)]
            state = passed[-1]
    return found[:count]


def spec_successors(state: State):
    """What the spec can do from this layout, over every turn, chore and order of the pile."""
    state = replace(state, chores=(), winner=None)
    turns = [replace(state, turn=seat) for seat in spec.seats(state)]
    spending = [(now, move) for now in turns for move in spec.legal_moves(now, now.turn)]
    found = [game.act(now, move) for now, move in spending if isinstance(move, Attack | Discard)]
    found.append(chores.do_chore(replace(state, chores=(Chore(Task.DROP_GUARD),))))
    waiting = replace(state, chores=(Chore(Task.LAY, 0),))
    if chores.awaits_reshuffle(waiting):
        found.append(game.reshuffle(waiting, spec.shuffled(spec.to_shuffle(waiting))))
    for top in range(len(state.pile)):
        cut = replace(state, pile=state.pile[top:] + state.pile[:top])
        due = [replace(cut, turn=seat, chores=(Chore(Task.REFILL),)) for seat in spec.seats(state)]
        due += [replace(cut, chores=(Chore(Task.LAY, line),)) for line in range(state.rules.lines)]
        due += [
            game.assault(cut, move) for move in spec.legal_moves(cut, cut.turn) if isinstance(move, Assault)
        ]
        found += map(chores.do_chore, due)
    return {layout_of(after) for after in found} - {layout_of(state)}


class Relation:
    def __init__(self, rules, steps=model.steps):
        self.before, self.after = model.Layout(rules, "before"), model.Layout(rules, "after")
        self.solver = z3.Solver()
        self.solver.add(self.before.each_card_in_one_place(), self.after.each_card_in_one_place())
        self.solver.add(z3.Or(list(steps(self.before, self.after).values())))

    def allows(self, state, after):
        return self.solver.check(self.before.matches(state), self.after.matches(after)) == z3.sat

    def successors(self, state):
        found = set()
        self.solver.push()
        self.solver.add(self.before.matches(state))
        while self.solver.check() == z3.sat:
            places = self.after.read(self.solver.model())
            found.add(tuple(map(tuple, places.values())))
            same = [self.after.at[place][card] for place, cards in places.items() for card in cards]
            for line in self.after.lines:
                heights = [self.after.height[card] for card in places[line]]
                same += [low <= high for low, high in pairwise(heights)]
            self.solver.add(z3.Not(z3.And(same)))
        self.solver.pop()
        return found


def disagreements(rules, relation, count=10):
    states = [state for state, _ in steps_in_games(rules, 150)[:: 150 // count]]
    return (state for state in states if relation.successors(state) != spec_successors(state))


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        (SMALL[0], 150),
        (SMALL[1], 150),
        (spec.Rules(players=4), 20),
        *((rules, 50) for rules in SMALL_VARIANTS),
    ],
)
def test_every_step_of_a_real_game_is_a_step_of_the_model(rules, count):
    relation = Relation(rules)
    assert all(relation.allows(before, after) for before, after in steps_in_games(rules, count))


@pytest.mark.parametrize("rules", [*SMALL, *SMALL_VARIANTS[3:]])
def test_the_model_has_exactly_the_specs_steps(rules):
    assert next(disagreements(rules, Relation(rules)), None) is None


@pytest.mark.parametrize("forgotten", ["attack", "draw", "lay", "turn guard", "drop guard", "reshuffle"])
def test_a_model_that_lacks_a_step_is_caught(forgotten):
    def fewer(before, after):
        return {name: step for name, step in model.steps(before, after).items() if name != forgotten}

    relation = Relation(SMALL[0], fewer)
    assert not all(relation.allows(before, after) for before, after in steps_in_games(SMALL[0], 150))


def test_a_model_that_attacks_beneath_the_head_is_caught(monkeypatch):
    def anywhere(layout, chosen, line):
        return z3.And([z3.Implies(chosen[card], layout.at[line][card]) for card in layout.cards])

    monkeypatch.setattr(model.Layout, "is_head", anywhere)
    assert next(disagreements(SMALL[1], Relation(SMALL[1]), 25), None) is not None


def test_the_spec_offers_an_assault_only_where_the_model_sees_an_open_line():
    layout = model.Layout(SMALL[0], "now")
    offered = 0
    for state, _ in steps_in_games(SMALL[0], 150):
        if any(isinstance(move, Assault) for move in spec.legal_moves(replace(state, chores=()), state.turn)):
            offered += 1
            assert example(layout.matches(state), z3.Not(layout.has_open_line())) is None
    assert offered > 10


@pytest.mark.parametrize("kind", TwoCardAttack)
def test_model_and_spec_agree_on_every_two_cards_and_every_head(kind):
    rules = spec.Rules(two_card_attack=kind)
    layout = model.Layout(rules, "now")
    paid = layout.choice("paid")
    for rank in layout.ranks:
        allowed = [z3.And(paid[a], paid[b]) for a, b in combinations(paid, 2) if removes((a, b), rank, rules)]
        assert example(layout.two_remove(paid, rank) != z3.Or(allowed)) is None


@pytest.mark.parametrize("rules", SMALL_VARIANTS[:4] + SMALL)
def test_model_and_spec_agree_on_the_lock(rules):
    layout = model.Layout(rules, "now")
    solver, locked = z3.Solver(), lock.locked(layout)
    states = [state for state, _ in steps_in_games(rules, 600)]
    for expected in (False, True):
        for state in [state for state in states if is_locked(state) == expected][::7][:8]:
            assert solver.check(layout.matches(state), locked != expected) == z3.unsat


def test_under_round_if_attacked_no_card_is_laid_before_an_attack():
    """The proof that nobody ever attacks leaves laying out for this reason."""
    rules, rng = replace(spec.VARIANTS["surround"], discard=Discarding.UP_TO_TWO), Random(0)
    state = start = spec.start(rng.sample(spec.deck(rules), 52), rules)
    for _ in range(200):
        cards = spec.to_shuffle(state)
        quiet = [move for move in spec.legal_moves(state, state.turn) if not isinstance(move, Attack)]
        state = spec.apply(state, spec.shuffled(cards) if cards else rng.choice(quiet))
    assert state.lines == start.lines
    assert state.hands != start.hands
