from collections import Counter
from fractions import Fraction
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cardproof.core.laws import relabel
from cardproof.games import GAMES
from cardproof.games.tower_siege import generators
from cardproof.games.tower_siege.adapter import Adapter
from cardproof.games.tower_siege.conversion import move_of, numbers_of, position_of, state_of, switches_of
from cardproof.games.tower_siege.study_counts import chance_of_a_rank_in_every_line
from cardproof_engine.tower_siege import Match, Solver
from cardproof_engine.tower_siege.game import deal as deal_kernel
from cardproof_engine.tower_siege.playout import CUT_OFF, POLICY_NAMES, STALLED
from cardproof_engine.tower_siege.position import new_game, new_state, unpack
from cardproof_spec import tower_siege as spec
from cardproof_spec.tower_siege.state import Discard, EndTurn
from tests.drawing import drawn


def choices(state, policy, seeds=30):
    match = Adapter(spec.read_state(state) if isinstance(state, str) else state).match
    return [spec.write_move(move_of(match.to_act(), match.choose(policy, seed))) for seed in range(seeds)]


@settings(max_examples=150)
@given(drawn(generators.any_start))
def test_a_policy_sees_only_its_own_view(state):
    unseen = [card for zone in spec.zones(state) if state.turn not in zone.seen_by for card in zone.cards]
    other = relabel(state, dict(zip(unseen, reversed(unseen), strict=True)))
    if spec.to_act(state) is not None and spec.to_act(other) is not None:
        for policy in POLICY_NAMES:
            assert choices(state, policy, 3) == choices(other, policy, 3)


@pytest.mark.parametrize(
    ("position", "greedy", "keeper"),
    [
        ("hand 0: 5c 9c Kc; line 0: 2d 5d; line 1: 9d", "attack 1 9c", "attack 1 9c"),
        ("hand 0: 5c 9c; line 0: 2d 5d; line 1: Kd", "attack 0 5c", "end"),
        ("hand 0: 5c 9c Kc; line 0: 2d 5d; line 1: 9d; guard: 9h", "attack 1 9c", "attack 0 5c"),
        ("hand 0: 5c; line 0: 5d", "assault 1", "assault 1"),
        ("hand 0: 5c; line 0: 2d; guard: 9h", "end", "end"),
    ],
)
def test_what_the_policies_prefer(position, greedy, keeper):
    text = f"rules: lines=2; pile: 3c; {position}"
    assert [set(choices(text, policy)) for policy in ("greedy", "keeper")] == [
        {f"0 {greedy}"},
        {f"0 {keeper}"},
    ]


def test_random_is_uniform():
    counts = Counter(choices("rules: lines=2; pile: 3c; hand 0: 5c; line 0: 5d", "random", 900))
    assert (len(counts), min(counts.values()) > 250) == (3, True)


def stepped(deal, rules, turns, rng):
    """The ending and length of a greedy game that the spec runs, asking the engine only for each move."""
    state, turn = spec.start(deal, rules), 1
    while not (outcome := spec.outcome(state)):
        if cards := spec.to_shuffle(state):
            move = spec.shuffled(rng.sample(cards, len(cards)))
        else:
            move = move_of(state.turn, Match(position_of(state)).choose("greedy", rng.getrandbits(60)))
        state, turn = spec.apply(state, move), turn + isinstance(move, EndTurn | Discard)
        if turn > turns:
            return CUT_OFF, turns
    return (outcome.winners[0] if outcome.winners else STALLED), turn


def test_compiled_games_end_as_those_stepped_on_the_spec():
    """With one line, greedy has no real choice, and four turns need no reshuffle."""
    rules, endings = spec.Rules(players=3, lines=1, line_length=2), Counter()
    solver = Solver(switches_of(rules), 1)
    for seed in range(150):
        deal = GAMES["tower-siege"].deal(rules, seed)
        ending = solver.play(numbers_of(deal), "greedy", 4, seed)
        assert ending == stepped(deal, rules, 4, Random(seed))
        endings[ending[0]] += 1
    assert set(endings) == {0, 1, 2, CUT_OFF}


def test_the_exact_chance_of_a_rank_in_every_line():
    # With one card a line, the other three must match the first: 3/51 * 2/50 * 1/49.
    assert chance_of_a_rank_in_every_line(spec.Rules(line_length=1)) == Fraction(1, 20825)
    rules, rng = spec.Rules(hand_size=1, ranks=4), Random(0)
    deals = (rng.sample(range(16), 12) for _ in range(20_000))
    hits = sum(bool(set.intersection(*({c // 4 for c in d[i : i + 3]} for i in (0, 3, 6, 9)))) for d in deals)
    assert hits / 20_000 == pytest.approx(float(chance_of_a_rank_in_every_line(rules)), abs=0.01)


@given(drawn(generators.any_start))
def test_the_engine_refuses_a_damaged_position(state):
    sound = position_of(state)
    for damaged in (
        sound._replace(pile=[*sound.pile, 52]),
        sound._replace(discards=[0, 0]),
        sound._replace(chores=[16] * 16),
        sound._replace(chores=[40]),
        sound._replace(flags={**sound.flags, "turn": 4}),
        sound._replace(lines=[*sound.lines, []]),
    ):
        with pytest.raises(ValueError, match="cannot start"):
            Match(damaged)


@settings(max_examples=200)
@given(drawn(generators.any_rules), st.integers(0, 10**6))
def test_the_engine_sets_up_a_deal_as_the_spec_does(rules, seed):
    deal, game, state = GAMES["tower-siege"].deal(rules, seed), new_game(switches_of(rules)), new_state()
    game["order"][: len(deal)] = numbers_of(deal)
    deal_kernel(game, state)
    assert state_of(unpack(game, state)) == spec.start(deal, rules)


def test_a_guard_that_falls_after_a_reshuffle_falls_in_the_same_turn():
    rules, wins = spec.Rules(ranks=3, hand_size=2, lines=1, line_length=1, assault_ends_turn=True), 0
    solver = Solver(switches_of(rules), 1)
    for seed in range(300):
        deal = Random(seed).sample(range(12), 12)
        ending, turns = solver.play(deal, "greedy", 50, seed)
        if ending < STALLED:
            assert (turns - 1) % 2 == ending
            wins += 1
    assert wins > 100
