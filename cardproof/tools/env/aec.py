"""One environment for any game: the engine plays it, and a move is chosen a card at a time."""

from collections.abc import Mapping
from operator import index
from random import Random
from typing import Generic, Protocol, TypeVar, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from cardproof.base.values import HoldsModules
from cardproof.core.engine import Engine
from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.tools.env.encoding import COMMIT, WAIT, Encoding
from cardproof_engine.matches import BaseMatch
from cardproof_spec.errors import BadInput

_INT8 = np.dtype(np.int8)
_S = TypeVar("_S", covariant=True)


class _OnWords(Engine[_S, M], Protocol):
    match: BaseMatch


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
        self._out_of_turn, self._max_moves, self._rng = bool(out_of_turn), max_moves, Random()
        self._kernels = encoding.kernels()
        self._chosen = bytearray()  # the actions so far of the move under way
        self._mask = np.zeros(len(self.action_names), dtype=np.int8)
        self._commit, self._wait = (
            self.action_names.index(name) if name in self.action_names else None for name in (COMMIT, WAIT)
        )

        sample = game.spec.start(game.deal(rules, 0), rules)
        self.possible_agents = [f"player_{seat}" for seat in game.spec.seats(sample)]
        choices = len(self.action_names)
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._size = len(encoding.features(game.spec.view(sample, 0), 0)) + choices
        self.action_spaces = {agent: spaces.Discrete(choices) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 127, (self._size,), np.int8),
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
            engine = self._game.load_engine()(spec.read_state(options["position"], lambda _: rules))
        else:
            engine = self._encoding.dealt(self._game.deal(rules, self._rng.getrandbits(64)), rules)
        self._engine = cast("_OnWords[S, M]", engine)
        self._start, self._moves_made = engine.copy(), 0
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self._after_move()

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        seen, words = np.zeros(self._size, _INT8), self._engine.match.words
        if agent == self.agent_selection:
            self._kernels.observe(words, self._seats[agent], self._chosen, seen)
            return {"observation": seen, "action_mask": self._mask.copy()}
        self._kernels.observe(words, self.possible_agents.index(agent), bytearray(), seen)
        return {"observation": seen, "action_mask": np.zeros_like(self._mask)}

    def step(self, action: int | None) -> None:
        agent = self.agent_selection
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        number = -1 if action is None else index(action)
        is_action = 0 <= number < len(self.action_names)
        if not (is_action and self._mask[number]):
            name = self.action_names[number] if is_action else "no such action"
            raise BadInput(f"the mask of {agent} forbids action {action} ({name})")
        if number == self._wait:
            self._ask_next()
            return
        chosen, kernels = self._chosen, self._kernels
        chosen.append(number)
        words, seat = self._engine.match.words, self._seats[agent]
        while not kernels.choose(words, seat, chosen, self._mask, kernels.buffers.moves):
            if self._commit is None or self._commit not in chosen or np.count_nonzero(self._mask) > 1:
                return
            chosen.append(self._mask.argmax())  # after COMMIT, only real choices are asked
        self._moves_made += 1
        self._after_move()

    def render(self) -> str | None:
        """The whole position, hidden cards included."""
        return self._game.spec.write_state(self._engine.state()) if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

    def _after_move(self) -> None:
        spec, engine = self._game.spec, self._engine
        while not (to_ask := self._kernels.to_ask(engine.match.words, self._out_of_turn)):
            state = engine.state()
            if (rewards := self._encoding.rewards(self._start.state, state)) is not None:
                self.rewards = dict(zip(self.agents, map(float, rewards), strict=True))
                self.terminations = dict.fromkeys(self.agents, True)
                self._accumulate_rewards()
                self._stop()
                return
            cards = spec.to_shuffle(state)
            engine.push(spec.shuffled(self._rng.sample(cards, len(cards))))
        if self._moves_made >= self._max_moves:
            self.truncations = dict.fromkeys(self.agents, True)
            self._stop()
        else:
            self._to_ask = to_ask
            self._ask_next()

    def _stop(self) -> None:
        self._chosen.clear()
        self._mask.fill(0)

    def _ask_next(self) -> None:
        seat, kernels = (self._to_ask & 7) - 1, self._kernels
        self._to_ask >>= 3
        self._chosen.clear()
        kernels.choose(self._engine.match.words, seat, self._chosen, self._mask, kernels.buffers.moves)
        if self._to_ask:
            self._mask[self._wait] = 1
        self.agent_selection = self.possible_agents[seat]
