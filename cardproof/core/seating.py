"""The players of one game, each told only what its seat sees."""

from collections.abc import Mapping
from hashlib import blake2b
from typing import Generic

from cardproof.core.parts import M, R, S
from cardproof.core.players import PlayerFactory
from cardproof_spec.interface import Spec


def _seed_of(seat: int, key: int) -> int:
    """A one-way hash, since the key also makes the deal."""
    return int.from_bytes(blake2b(f"{key} {seat}".encode(), digest_size=7).digest())


class Seating(Generic[R, S, M]):
    """`factories` are by seat. The other seats are played in some other way."""

    def __init__(self, spec: Spec[R, S, M], factories: Mapping[int, PlayerFactory[M]], key: int) -> None:
        self._spec = spec
        self.players = {seat: make(seat, _seed_of(seat, key)) for seat, make in factories.items()}

    def show(self, state: S) -> None:
        """Call it at the deal, and after every move, shuffle and roll."""
        turn = self._spec.to_act(state)
        for seat, player in self.players.items():
            player.see(self._spec.view(state, seat), turn)

    def ask(self, state: S, seat: int) -> M | None:
        """The move of the seat's player. None if it has none, or waits."""
        spec = self._spec
        moves = [form for move in spec.legal_moves(state, seat) for form in spec.variations(state, move)]
        may_wait = seat != spec.to_act(state)
        index = self.players[seat].choose(moves, may_wait) if moves else None
        return None if index is None else moves[index]
