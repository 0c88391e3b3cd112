"""The PettingZoo environments: its own tests, then the spec as the judge of moves and of secrets."""

import pickle
from copy import copy
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

from cardproof import BadInput
from cardproof.envs import env
from cardproof.games import GAMES

SETUPS = [
    ("tichu", {}),
    ("tichu", {"variant": "chaos", "flush_as_straight": True, "phoenix_as_one": True, "out_of_turn": False}),
    ("teech", {"variant": "first-draft"}),
    ("tower-siege", {"max_moves": 60}),
    ("tower-siege", {"variant": "add-up-7-any", "players": 3, "ranks": 10, "max_moves": 60}),
]
each_setup = pytest.mark.parametrize(("game", "options"), SETUPS)


def allowed(table):
    mask = table.observe(table.agent_selection)["action_mask"]
    return [table.action_names[action] for action in np.flatnonzero(mask)]


def act(table, *names):
    for name in names:
        table.step(table.action_names.index(name))


def started(game, position, **options):
    table = env(game, render_mode="ansi", **options)
    table.reset(seed=0, options={"position": position})
    return table


def random_episode(game, options, seed):
    """Yields the environment at each start of a choice."""
    table, rng = env(game, render_mode="ansi", **options), Random(seed)
    table.reset(seed=seed)
    while not any(table.last(observe=False)[2:4]):
        if not table.unwrapped._chosen:
            yield table
        act(table, rng.choice(allowed(table)))


@each_setup
@pytest.mark.filterwarnings("ignore:Observation", "ignore:Action mask numpy array is all zeros")
def test_pettingzoos_own_tests(game, options):
    api_test(env(game, **options), num_cycles=300)
    seed_test(lambda: env(game, **options), num_cycles=50)


def ends_of_choices(table):
    """The state after each way to finish this agent's choice, by the masks alone."""
    for name in allowed(table):
        twin = copy(table)
        twin._engine, twin._chosen, twin._mask = table._engine.copy(), table._chosen[:], table._mask.copy()
        twin._cumulative_rewards, twin._rng = dict(table._cumulative_rewards), copy(table._rng)
        act(twin, name)
        yield from ends_of_choices(twin) if twin._chosen else [twin._engine.state()] * (name != "wait")


@each_setup
def test_the_masks_lead_to_each_legal_move_once(game, options):
    spec = GAMES[game].spec
    for number, table in enumerate(random_episode(game, options, seed=1)):
        state, seat = spec.read_state(table.render()), table.possible_agents.index(table.agent_selection)
        if number % 3 or getattr(state, "phase", "") == "exchange":
            continue
        moves = [form for move in spec.legal_moves(state, seat) for form in spec.variations(state, move)]
        after = [spec.apply(state, move) for move in moves]
        if not any(spec.to_shuffle(each) for each in after if game == "tower-siege"):
            reached = ends_of_choices(table.unwrapped)
            assert sorted(map(spec.write_state, reached)) == sorted(map(spec.write_state, after))


def with_hidden_cards_shuffled(spec, state, seat, rng):
    """Swaps names in the text of the position; Teech's equal cards are swapped by place."""
    zones = [zone for zone in spec.zones(state) if seat not in zone.seen_by]
    hidden = [card for zone in zones for card in zone.cards]
    shuffled = rng.sample(hidden, len(hidden))
    if spec.NAME == "teech":
        hands = list(state.hands)
        hands[1 - seat] = tuple(sorted([*shuffled[6:], *hands[1 - seat][len(shuffled) - 6 :]]))
        return spec.write_state(replace(state, hands=tuple(hands), aside=tuple(sorted(shuffled[:6]))))
    names = {old.name: new.name for old, new in zip(hidden, shuffled, strict=True)}
    lines = spec.write_state(state).splitlines()
    return "\n".join(" ".join(names.get(word, word) for word in line.split()) for line in lines)


def seen_while_others_wait(table, agent):
    """Who is asked, and what one agent observes meanwhile."""
    seen = []
    while True:
        seen.append((table.agent_selection, *(part.tolist() for part in table.observe(agent).values())))
        if "wait" not in allowed(table):
            return seen
        act(table, "wait")


@each_setup
def test_no_hidden_card_shows_in_observations_masks_or_the_order_of_asking(game, options):
    spec, rng, changed = GAMES[game].spec, Random(0), 0
    for number, table in enumerate(random_episode(game, options, seed=2)):
        if number > 12 and number % 9:
            continue
        state, agent = spec.read_state(table.render()), rng.choice(table.possible_agents)
        other = with_hidden_cards_shuffled(spec, state, table.possible_agents.index(agent), rng)
        changed += spec.read_state(other) != state
        true, twin = (started(game, text, **options) for text in (table.render(), other))
        assert seen_while_others_wait(true, agent) == seen_while_others_wait(twin, agent)
        assert not any(table.infos.values())
    assert changed > 10


def test_a_half_chosen_move_shows_only_to_its_chooser():
    table = started("tichu", "hand 0: 5j 5s; hand 1: 9j; hand 2: Kp; hand 3: 3j")
    before = [table.observe(agent)["observation"].tolist() for agent in table.agents]
    act(table, "5j")
    after = [table.observe(agent)["observation"].tolist() for agent in table.agents]
    assert [one == other for one, other in zip(before, after, strict=True)] == [False, True, True, True]
    assert allowed(table) == ["5s", "commit"]


def test_a_reading_a_wish_a_bomb_out_of_turn_and_the_reward():
    hands = "hand 0: MAH 2j 3s 4j PHX; hand 1: 3j 4s 5j 6j; hand 2: 9j 9s 9p 9t; hand 3: Aj; scores: 50 0"
    table = started("tichu", hands)
    act(table, "MAH", "2j", "3s", "4j", "PHX", "commit")
    assert len(allowed(table)) == 14
    act(table, "wish 8")
    assert (table.agent_selection, allowed(table)) == ("player_2", ["9j", "wait"])
    act(table, "9j", "9s", "9p", "9t", "commit")
    assert list(table.rewards.values()) == [2, -2, 2, -2]

    table = started("tichu", "hand 0: 5j 5s 9j 9s PHX; hand 1: 3j; hand 2: 4j; hand 3: Aj")
    act(table, "5j", "5s", "9j", "9s", "PHX", "commit")
    assert allowed(table) == ["phoenix 5", "phoenix 9"]


def test_the_other_games_rewards_and_the_cut_off():
    table = started("teech", "hand 0: 5; hand 1: 9")
    act(table, "5", "commit")
    assert list(table.rewards.values()) == [1, -1]
    siege = "hand 0: 5c; hand 1: 6c; hand 2: 7c; guard: 5d; pile: 9c"
    table = started("tower-siege", siege, players=3)
    act(table, "assault 0")
    assert (list(table.rewards.values()), table.last()[2:4]) == ([1, -0.5, -0.5], (True, False))
    table = started("tower-siege", siege, players=3, max_moves=1)
    act(table, "end")
    assert table.last()[1:4] == (0, False, True)


@pytest.mark.parametrize("action", [-1, 10**6, None, 13])
def test_a_masked_action_is_refused_and_changes_nothing(action):
    table = started("teech", "hand 0: 5; hand 1: 9")
    with pytest.raises(BadInput, match="forbids action"):
        table.step(action)
    assert allowed(table) == ["5"]


@pytest.mark.parametrize(
    "options", [{"game": "chess"}, {"variant": "x"}, {"choas": True}, {"render_mode": "x"}, {"max_moves": 0}]
)
def test_bad_options(options):
    with pytest.raises(BadInput):
        env(**{"game": "tichu"} | options)


def test_calls_out_of_order_are_refused_as_pettingzoo_does():
    table = env("teech")
    for call in (table.last, lambda: table.agents, lambda: table.rewards):
        with pytest.raises(AttributeError, match="before reset"):
            call()
    with pytest.raises(AssertionError, match="reset"):
        table.step(0)
    table.reset(seed=1)
    with pytest.raises(AssertionError, match="need to call step"):
        list(table.agent_iter())
    assert str(table) == "teech_v0"


def test_an_observation_is_not_changed_by_later_steps():
    table = started("teech", "hand 0: 5 5; hand 1: 9")
    seen = table.last()[0]
    kept = {name: part.tolist() for name, part in seen.items()}
    act(table, "5", "commit")
    assert {name: part.tolist() for name, part in seen.items()} == kept


def test_a_missing_extra_names_its_command(monkeypatch):
    monkeypatch.setattr("cardproof.base.extras.find_spec", lambda module: None)
    with pytest.raises(ImportError, match=r'pip install "\.\[envs\]"'):
        env("tichu")


@each_setup
def test_a_pickled_environment_plays_on_as_the_original_does(game, options):
    table, rng = pickle.loads(pickle.dumps(env(game, **options))), Random(0)
    table.reset(seed=3)
    for _ in range(15):
        twin, name = pickle.loads(pickle.dumps(table)), rng.choice(allowed(table))
        act(table, name)
        act(twin, name)
        assert (twin.agent_selection, allowed(twin)) == (table.agent_selection, allowed(table))
        assert twin.last()[0]["observation"].tolist() == table.last()[0]["observation"].tolist()
