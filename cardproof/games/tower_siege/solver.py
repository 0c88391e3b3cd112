"""Solves a deal or position with the engine's search, and confirms the verdict on the spec."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from cardproof.games.tower_siege.conversion import cards_of, move_of, position_of, state_of, switches_of
from cardproof_engine.tower_siege import Solver
from cardproof_engine.tower_siege.game import DRAW, SORT_BITS
from cardproof_engine.tower_siege.position import cards_in
from cardproof_engine.tower_siege.solver import BYTES_PER_NODE
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.tower_siege.certificate import Doom, check_dead
from cardproof_spec.tower_siege.futures import Fork
from cardproof_spec.tower_siege.state import Move, State

_BYTES_PER_CHECKED_FORK = 6000


class SearchFault(Exception):
    """The spec does not confirm the engine's result."""


@dataclass(frozen=True)
class Line:
    """A game that has been replayed on the spec."""

    deal: tuple[Card, ...]
    moves: tuple[Move, ...]
    end: State


@dataclass(frozen=True)
class Continuation:
    """A replayed game from a position. If its pile was hidden, `start` has the order that the moves need."""

    start: State
    moves: tuple[Move, ...]
    end: State


@dataclass(frozen=True)
class Dead:
    certificate: list[Fork]
    doom: Doom


@dataclass(frozen=True)
class Unknown:
    reason: str


def solve(
    start: State, most_nodes: int, memory: int, any_pile: bool = False
) -> tuple[Continuation | Dead | Unknown, int]:
    """The verdict, and the number of positions searched. A quarter of `memory` is left to Python itself."""
    spare = memory * 3 // 4
    room = min(most_nodes, spare // BYTES_PER_NODE)
    try:
        solver = Solver(switches_of(start.rules), room)
    except MemoryError:
        raise BadInput(f"this machine cannot reserve {memory // 10**6:,} MB, so lower the limit") from None
    verdict = solver.search_from(position_of(start), any_pile=any_pile)
    nodes = solver.node_count
    if verdict == "reached":
        line = replay_from(start, solver.path(), any_pile)
        if line.end.winner is None:
            raise SearchFault("the engine's winning line wins nothing on the spec")
        return line, nodes
    if verdict == "limit":
        return Unknown(f"the search reached its {'node' if room == most_nodes else 'memory'} limit"), nodes
    if nodes * _BYTES_PER_CHECKED_FORK > spare:
        return Unknown("the search found no win, but the spec needs more memory to confirm that"), nodes
    return confirm_dead(start, solver, any_pile), nodes


def confirm_dead(start: State, solver: Solver, any_pile: bool = False) -> Dead:
    """After an exhaustive search, the visited positions are the certificate."""
    forks = [Fork(state_of(position), unordered) for position, unordered in solver.forks()]
    return Dead(forks, check_dead(start, forks, any_pile))


def replay_path(deal: Sequence[Card], rules: spec.Rules, path: Sequence[int], any_pile: bool = False) -> Line:
    """With `any_pile`, the line's deal has its pile in the order that the search drew it."""
    line = replay_from(spec.start(deal, rules), path, any_pile)
    if any_pile:
        deal = [*deal[: len(deal) - len(line.start.pile)], *line.start.pile]
        if spec.start(deal, rules) != line.start:
            raise SearchFault("no deal has the pile that the engine's line needs")
    return Line(tuple(deal), line.moves, line.end)


def replay_from(start: State, path: Sequence[int], any_pile: bool = False) -> Continuation:
    """Turn the search's draws back into whole reshuffles (and with `any_pile`, the first pile)."""
    draws = iter(cards_of(cards_in(word)[0] for word in path if word & SORT_BITS == DRAW))

    def in_drawn_order(cards: Sequence[Card]) -> list[Card]:
        drawn = list(islice(draws, len(cards)))
        return drawn + [card for card in cards if card not in drawn]

    if any_pile:
        start = replace(start, pile=tuple(in_drawn_order(start.pile)))
    state, moves = start, []
    words = (word for word in path if word & SORT_BITS != DRAW)
    try:
        while True:
            if cards := spec.to_shuffle(state):
                moves.append(spec.shuffled(in_drawn_order(cards)))
            elif word := next(words, None):
                moves.append(move_of(state.turn, word))
            else:
                return Continuation(start, tuple(moves), state)
            state = spec.apply(state, moves[-1])
    except IllegalMove as refusal:
        raise SearchFault(f"the spec refuses the engine's line: {refusal}") from None
