"""What all environments share. A move is chosen one action at a time, mostly a card at a time."""

import re
from collections.abc import Mapping, MutableSequence, Sequence
from operator import index
from random import Random

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from cardproof.base.values import HoldsModules
from cardproof.core.parts import M, R, S
from cardproof.tools.env.encoding import COMMIT, WAIT, EnvOptions
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import Spec


def read_position(spec: Spec[R, S, M], text: str, rules: R) -> S:
    """A position that names no rules is played under the environment's."""

    def amend(given: R) -> R:
        if given != rules and re.search(r"(?im)(^|;)\s*rules\s*:", text):
            raise BadInput(
                "the position's rules are not this environment's; leave out its `rules`, or match them"
            )
        return rules

    return spec.read_state(text, amend)


class BaseEnv(HoldsModules, AECEnv):  # type: ignore[misc]
    _chosen: MutableSequence[int]  # the actions so far of the move under way

    def __init__(
        self, game: str, players: int, actions: Sequence[str], features: spaces.Box, options: EnvOptions
    ) -> None:
        """An observation has `features`, and then for each action its place among those chosen."""
        super().__init__()
        name = f"{game.replace('-', '_').replace('+', '_')}_v0"
        self.metadata = {"name": name, "render_modes": ["ansi"], "is_parallelizable": False}
        self.render_mode, self.action_names = options.render_mode, tuple(actions)
        self._out_of_turn, self._max_moves, self._rng = bool(options.out_of_turn), options.max_moves, Random()
        self._mask = np.zeros(len(actions), dtype=np.int8)
        self._commit, self._wait = (
            actions.index(name) if name in actions else None for name in (COMMIT, WAIT)
        )
        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._size = features.shape[0] + len(actions)
        self.action_spaces = {agent: spaces.Discrete(len(actions)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(features.low[0], features.high[0], (self._size,), features.dtype),
                action_mask=spaces.Box(0, 1, (len(actions),), np.int8),
            )
            for agent in self.possible_agents
        }

    def _begin(self, position: str | None) -> None:
        """Sets up a position, or a random deal."""
        raise NotImplementedError

    def _settle(self) -> Sequence[float] | None:
        """Makes the chance steps that are due, and finds the seats to ask. At the end it gives rewards."""
        raise NotImplementedError

    def _next_seat(self) -> tuple[int, bool]:
        """The next seat to ask, and whether another follows it."""
        raise NotImplementedError

    def _choose(self, seat: int) -> bool:
        """Makes the move that the chosen actions settle, if they do. Else it masks those that may follow."""
        raise NotImplementedError

    def _position(self) -> str:
        raise NotImplementedError

    def observation_space(self, agent: str) -> object:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> object:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, str] | None = None) -> None:
        """The option `position` gives a start as text, to be played under this environment's rules."""
        self._rng = self._rng if seed is None else Random(index(seed))
        self._begin(options.get("position") if options else None)
        self._moves_made = 0
        self.agents = self.possible_agents[:]
        self.agent_selection = self.agents[0]
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, object]] = {agent: {} for agent in self.agents}
        self._after_move()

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
        chosen, seat = self._chosen, self._seats[agent]
        chosen.append(number)
        while not self._choose(seat):
            if self._commit is None or self._commit not in chosen or np.count_nonzero(self._mask) > 1:
                return
            chosen.append(int(self._mask.argmax()))  # after COMMIT, only real choices are asked
        self._moves_made += 1
        self._after_move()

    def render(self) -> str | None:
        """The whole position, hidden cards included."""
        return self._position() if self.render_mode else None

    def close(self) -> None:
        """There is nothing to release."""

    def _after_move(self) -> None:
        if (rewards := self._settle()) is not None:
            self.rewards = dict(zip(self.agents, map(float, rewards), strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        elif self._moves_made >= self._max_moves:
            self.truncations = dict.fromkeys(self.agents, True)
        else:
            self._ask_next()
            return
        self._chosen.clear()
        self._mask.fill(0)

    def _ask_next(self) -> None:
        seat, may_wait = self._next_seat()
        self._chosen.clear()
        self._choose(seat)
        if may_wait:
            self._mask[self._wait] = 1
        self.agent_selection = self.possible_agents[seat]
