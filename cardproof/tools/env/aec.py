"""The environment of a built-in game, on its engine's kernels."""

from collections.abc import Sequence
from typing import Generic, Protocol, TypeVar, cast

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from cardproof.core.engine import Engine
from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.tools.env.base import BaseEnv, read_position
from cardproof.tools.env.encoding import Encoding, EnvOptions
from cardproof_engine.matches import BaseMatch

_INT8 = np.dtype(np.int8)
_S = TypeVar("_S", covariant=True)


class _MatchEngine(Engine[_S, M], Protocol):
    match: BaseMatch


class CardEnv(BaseEnv, Generic[R, S, M]):
    _chosen: bytearray

    def __init__(
        self, game: Game[R, S, M], rules: R, encoding: Encoding[R, S, M], options: EnvOptions
    ) -> None:
        sample = game.spec.start(game.deal(rules, 0), rules)
        features = spaces.Box(0, 127, (len(encoding.features(game.spec.view(sample, 0), 0)),), np.int8)
        super().__init__(game.name, len(game.spec.seats(sample)), encoding.actions(rules), features, options)
        self._game, self._rules, self._encoding = game, rules, encoding
        self._kernels, self._chosen = encoding.kernels(), bytearray()

    def observe(self, agent: str) -> dict[str, NDArray[np.int8]]:
        seen, words = np.zeros(self._size, _INT8), self._engine.match.words
        if agent == self.agent_selection:
            self._kernels.observe(words, self._seats[agent], self._chosen, seen)
            return {"observation": seen, "action_mask": self._mask.copy()}
        self._kernels.observe(words, self.possible_agents.index(agent), bytearray(), seen)
        return {"observation": seen, "action_mask": np.zeros_like(self._mask)}

    def _begin(self, position: str | None) -> None:
        game, rules = self._game, self._rules
        if position is None:
            engine = self._encoding.dealt(game.deal(rules, self._rng.getrandbits(64)), rules)
        else:
            engine = game.load_engine()(read_position(game.spec, position, rules))
        self._engine, self._start = cast("_MatchEngine[S, M]", engine), engine.copy()

    def _settle(self) -> Sequence[float] | None:
        engine = self._engine
        while not (to_ask := self._kernels.to_ask(engine.match.words, self._out_of_turn)):
            state = engine.state()
            if (rewards := self._encoding.rewards(self._start.state, state)) is not None:
                return rewards
            engine.push(self._game.chance_move(state, self._rng))
        self._to_ask = to_ask
        return None

    def _next_seat(self) -> tuple[int, bool]:
        self._to_ask, digit = divmod(self._to_ask, 8)
        return digit - 1, bool(self._to_ask)

    def _choose(self, seat: int) -> bool:
        kernels = self._kernels
        return kernels.choose(self._engine.match.words, seat, self._chosen, self._mask, kernels.buffers.moves)

    def _position(self) -> str:
        return self._game.spec.write_state(self._engine.state())
