"""One environment for any game: the engine plays it, and a move is chosen a card at a time."""

from collections.abc import Mapping
from operator import index
from random import Random
from typing import Generic

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from cardproof.base.values import HoldsModules
from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.tools.env.encoding import COMMIT, WAIT, Encoding, places
from cardproof_spec.errors import BadInput


class CardEnv(HoldsModules, AECEnv, Generic[R, S, M]):  # type: ignore[misc]
    def __init__(
        self,
        game: Game[R, S, M],
        rules: R,
        encoding: Encoding[R, S, M],
        out_of_turn: bool,
        max_moves: int,
        render_mode: str | None,
    ) -> None:
        super().__init__()
        self._game, self._rules, self._encoding = game, rules, encoding
        self.metadata = {
            "name": f"{game.name.replace('-', '_')}_v0",
            "render_modes": ["ansi"],
            "is_parallelizable": False,
        }
        self.render_mode, self.action_names = render_mode, tuple(encoding.actions(rules))
        self._out_of_turn, self._max_moves, self._rng = out_of_turn, max_moves, Random()
        self._chosen: list[str] = []  # the actions so far of the move under way
        self._options: dict[tuple[str, ...], M | None] = {}  # the legal moves that begin so, by their actions
        self._features: dict[int, list[int]] = {}  # by seat, until the next move

        sample = game.spec.start(game.deal(rules, 0), rules)
        self.possible_agents = [f"player_{seat}" for seat in game.spec.seats(sample)]
        choices = len(self.action_names)
        size = len(encoding.features(game.spec.view(sample, 0), 0)) + choices
        self.action_spaces = {agent: spaces.Discrete(choices) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 127, (size,), np.int8),
                action_mask=spaces.Box(0, 1, (choices,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> object:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> object:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, str] | None = None) -> None:
        """The option `position` gives a start as text, to be played under this environment's rules."""
        spec, rules = self._game.spec, self._rules
        self._rng = self._rng if seed is None else Random(index(seed))
        if options and "position" in options:
            start = spec.read_state(options["position"], lambda _: rules)
        else:
            start = spec.start(self._game.deal(rules, self._rng.getrandbits(64)), rules)
        self._start, self._engine, self._moves_made = start, self._game.load_engine()(start), 0
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self._after_move()

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        seat, is_choosing = self.possible_agents.index(agent), agent == self.agent_selection
        if seat not in self._features:
            self._features[seat] = self._encoding.features(self._game.spec.view(self._state, seat), seat)
        chosen, allowed = (self._chosen, self._next_actions()) if is_choosing else ([], set())
        return {
            "observation": np.array(self._features[seat] + places(chosen, self.action_names), dtype=np.int8),
            "action_mask": np.array([name in allowed for name in self.action_names], dtype=np.int8),
        }

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        name = dict(enumerate(self.action_names)).get(-1 if action is None else index(action))
        if name not in self._next_actions():
            raise BadInput(
                f"the mask of {self.agent_selection} forbids action {action} ({name or 'no such action'})"
            )
        self._choose(name)
        while COMMIT in self._chosen and len(self._options) > 1 and len(forced := self._next_actions()) == 1:
            self._choose(*forced)
        spelling, move = next(iter(self._options.items()))
        if len(self._options) > 1 or (COMMIT not in self._chosen and len(self._chosen) < len(spelling)):
            return
        if move is None:  # the seat waits
            self._ask_next()
            return
        self._engine.push(move)
        self._moves_made += 1
        self._after_move()

    def render(self) -> str | None:
        """The whole position, hidden cards included."""
        return self._game.spec.write_state(self._state) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

    def _next_actions(self) -> set[str]:
        return {spelling[len(self._chosen)] for spelling in self._options}

    def _choose(self, name: str) -> None:
        place = len(self._chosen)
        self._options = {
            spelling: move for spelling, move in self._options.items() if spelling[place] == name
        }
        self._chosen.append(name)

    def _after_move(self) -> None:
        spec = self._game.spec
        self._state, self._features, self._chosen, self._options = self._engine.state(), {}, [], {}
        while (rewards := self._encoding.rewards(self._start, self._state)) is None:
            if (actor := self._engine.to_act()) is not None:
                break
            cards = spec.to_shuffle(self._state)
            self._engine.push(spec.shuffled(self._rng.sample(cards, len(cards))))
            self._state = self._engine.state()
        if rewards is not None:
            self.rewards = dict(zip(self.agents, map(float, rewards), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif self._moves_made >= self._max_moves:
            self.truncations = dict.fromkeys(self.agents, True)
        else:
            assert actor is not None
            others = self._encoding.may_interrupt(spec.view(self._state, actor)) if self._out_of_turn else []
            self._to_ask = [*others, actor]
            self._ask_next()

    def _ask_next(self) -> None:
        seat = self._to_ask.pop(0)
        listed = self._engine.legal_moves(seat)
        moves = [form for move in listed for form in self._game.spec.variations(self._state, move)]
        self._options = {self._encoding.spell(move): move for move in moves}
        if self._to_ask:
            self._options[WAIT,] = None
        self._chosen, self.agent_selection = [], self.possible_agents[seat]
