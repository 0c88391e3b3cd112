"""The environment of a user's game or a house rule, on its spec."""

from collections.abc import Sequence

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cardproof.search.space import SomeSpace
from cardproof.tools.env.base import BaseEnv, read_position
from cardproof.tools.env.encoding import EnvOptions, StateEncoding
from cardproof_spec.errors import BadInput

_MOST_CHANCE_STEPS = 1000  # in a row


class SpecEnv(BaseEnv):
    def __init__(self, space: SomeSpace, rules: object, encoding: StateEncoding, options: EnvOptions) -> None:
        low, high, dtype = encoding.bounds
        features = spaces.Box(low, high, (encoding.size,), np.dtype(dtype).type)
        super().__init__(space.game.name, len(space.seats(rules)), encoding.actions, features, options)
        self.feature_names = encoding.feature_names
        self._space, self._rules, self._encoding = space, space.write_rules(rules), encoding
        self._chosen = []
        self._states: list[object] = []  # the first of the episode, and the present one
        self._spelled: dict[tuple[int, ...], object] | None = None  # the moves of the seat that is asked

    def observe(self, agent: str) -> dict[str, NDArray[np.generic]]:
        low, high, dtype = self._encoding.bounds
        seen, is_asked = np.zeros(self._size), agent == self.agent_selection
        self._encoding.observe(self._states[-1], self._seats[agent], seen)
        for place, action in enumerate(self._chosen if is_asked else (), start=1):
            seen[self._encoding.size + action] = place
        mask = self._mask.copy() if is_asked else np.zeros_like(self._mask)
        return {"observation": np.nan_to_num(seen).clip(low, high).astype(dtype), "action_mask": mask}

    def _begin(self, position: str | None) -> None:
        game, rules = self._space.game, self._space.read_rules(self._rules)
        if position is None:
            start = game.spec.start(game.deal(rules, self._rng.getrandbits(64)), rules)
        else:
            start = read_position(game.spec, position, rules)
        self._states = [start, start]

    def _settle(self) -> Sequence[float] | None:
        spec = self._space.game.spec
        for _ in range(_MOST_CHANCE_STEPS):
            if (rewards := self._encoding.rewards(*self._states)) is not None:
                return rewards
            if (actor := spec.to_act(state := self._states[-1])) is not None:
                self._to_ask = [
                    *(self._encoding.may_interrupt(state, actor) if self._out_of_turn else ()),
                    actor,
                ]
                return None
            self._states[-1] = spec.apply(state, self._space.game.chance_move(state, self._rng))
        raise BadInput(
            f"{self._space.game.name} asks for over {_MOST_CHANCE_STEPS:,} shuffles or rolls in a row"
        )

    def _next_seat(self) -> tuple[int, bool]:
        self._spelled = None
        return self._to_ask.pop(0), bool(self._to_ask)

    def _choose(self, seat: int) -> bool:
        spec, state, chosen = self._space.game.spec, self._states[-1], tuple(self._chosen)
        if self._spelled is None:
            self._space.prepare(state)
            moves = [form for move in spec.legal_moves(state, seat) for form in spec.variations(state, move)]
            if not moves and not self._to_ask:
                self._space.examine(self._space.node_of(state))  # it names the line at fault
            self._spelled = self._encoding.spelled(moves)
        if chosen in self._spelled:
            self._states[-1] = spec.apply(state, self._spelled[chosen])
            return True
        self._mask.fill(0)
        self._mask[[each[len(chosen)] for each in self._spelled if each[: len(chosen)] == chosen]] = 1
        return False

    def _position(self) -> str:
        return self._space.game.spec.write_state(self._states[-1])

    def __getstate__(self) -> dict[str, object]:
        """States are kept as text, since a user's may not pickle."""
        states = list(map(self._space.game.spec.write_state, self._states))
        return super().__getstate__() | {"_states": states, "_spelled": None}

    def __setstate__(self, fields: dict[str, object]) -> None:
        for name, value in fields.items():
            setattr(self, name, value)
        self._states = [self._space.game.spec.read_state(str(text)) for text in self._states]
