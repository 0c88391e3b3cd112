"""Deciding a deal with the engine's search, and confirming the verdict on the spec."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from cardproof.games.tower_siege.conversion import cards_of, move_of, numbers_of, state_of, switches_of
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
    """The spec does not bear out what the engine found."""


@dataclass(frozen=True)
class Line:
    """A game that has been replayed on the spec."""

    deal: tuple[Card, ...]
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
    deal: Sequence[Card], rules: spec.Rules, most_nodes: int, memory: int
) -> tuple[Line | Dead | Unknown, int]:
    """The verdict, and the number of positions searched. A quarter of `memory` is left to Python itself."""
    start, spare = spec.start(deal, rules), memory * 3 // 4
    room = min(most_nodes, spare // BYTES_PER_NODE)
    try:
        solver = Solver(switches_of(rules), room)
    except MemoryError:
        raise BadInput(f"this machine cannot reserve {memory // 10**6:,} MB, so lower the limit") from None
    verdict = solver.search(numbers_of(deal))
    nodes = solver.node_count
    if verdict == "reached":
        line = replay_path(deal, rules, solver.path())
        if line.end.winner is None:
            raise SearchFault("the engine's winning line wins nothing on the spec")
        return line, nodes
    if verdict == "limit":
        return Unknown(f"the search reached its {'node' if room == most_nodes else 'memory'} limit"), nodes
    if nodes * _BYTES_PER_CHECKED_FORK > spare:
        return Unknown("the search found no win, but the spec needs more memory to confirm that"), nodes
    return confirm_dead(start, solver), nodes


def confirm_dead(start: State, solver: Solver) -> Dead:
    """After a search that ran out of positions, those positions are the certificate."""
    forks = [Fork(state_of(position), unordered) for position, unordered in solver.forks()]
    return Dead(forks, check_dead(start, forks))


def replay_path(deal: Sequence[Card], rules: spec.Rules, path: Sequence[int], any_pile: bool = False) -> Line:
    """Turn the search's draws back into whole reshuffles (and with `any_pile`, the deal's own pile)."""
    draws = iter(cards_of(cards_in(word)[0] for word in path if word & SORT_BITS == DRAW))

    def in_drawn_order(cards: Sequence[Card]) -> list[Card]:
        drawn = list(islice(draws, len(cards)))
        return drawn + [card for card in cards if card not in drawn]

    if any_pile:
        pile = spec.start(deal, rules).pile
        deal = [*deal[: len(deal) - len(pile)], *in_drawn_order(pile)]
    state, moves = spec.start(deal, rules), []
    words = (word for word in path if word & SORT_BITS != DRAW)
    try:
        while True:
            if cards := spec.to_shuffle(state):
                moves.append(spec.shuffled(in_drawn_order(cards)))
            elif word := next(words, None):
                moves.append(move_of(state.turn, word))
            else:
                return Line(tuple(deal), tuple(moves), state)
            state = spec.apply(state, moves[-1])
    except IllegalMove as refusal:
        raise SearchFault(f"the spec refuses the engine's line: {refusal}") from None
