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
        moves, may_wait = self._moves(state, seat), seat != self._spec.to_act(state)
        index = self.players[seat].choose(moves, may_wait) if moves else None
        return None if index is None else moves[index]

    def tell(self, state: S, seat: int, move: M) -> None:
        """Tells the seat's player of a listed move that was chosen for it."""
        moves = self._moves(state, seat)
        self.players[seat].made(moves, moves.index(move))

    def _moves(self, state: S, seat: int) -> list[M]:
        spec = self._spec
        return [form for move in spec.legal_moves(state, seat) for form in spec.variations(state, move)]
