"""Everything that can come of a position, over every choice and every shuffle.

A shuffled pile is left unordered, and each draw from it is a fork. That covers every order.
"""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from cardproof_spec.cards import Card
from cardproof_spec.tower_siege.chores import awaits_pick, awaits_reshuffle, do_chore, needs_card
from cardproof_spec.tower_siege.game import act, legal_moves, shuffled, to_shuffle
from cardproof_spec.tower_siege.lock import frozen_ranks
from cardproof_spec.tower_siege.rules import Strengthen, TwoCardAttack
from cardproof_spec.tower_siege.state import State


class Fork(NamedTuple):
    """A position in which a player or the shuffle has a choice, or the game is over."""

    state: State
    unordered: bool = False  # any card of the pile may be the next


def next_fork(state: State, unordered: bool = False) -> Fork:
    while state.chores and not awaits_pick(state):
        if awaits_reshuffle(state):
            state, unordered = act(state, shuffled(to_shuffle(state))), True
        if unordered and needs_card(state) and state.pile:
            break
        state = do_chore(state)
    return Fork(state, unordered)


def branches(fork: Fork) -> Iterator[Fork]:
    state = fork.state
    if needs_card(state):
        for top in range(len(state.pile)):
            yield next_fork(
                do_chore(replace(state, pile=state.pile[top:] + state.pile[:top])), unordered=True
            )
    else:
        for move in legal_moves(state, state.turn):
            yield next_fork(act(state, move), fork.unordered)


def essence(fork: Fork) -> Hashable | None:
    """All that can still matter, or None if the table is locked. Forks of one essence have the same fate.

    Suits are dropped unless an attack reads them. So is a line's foot, up to its last frozen card, though the
    line's length stays if strengthening reads it.
    """
    state, rules = fork.state, fork.state.rules
    frozen = frozen_ranks(state)
    feet = [
        max((i + 1 for i, card in enumerate(line) if card.rank in frozen), default=0) for line in state.lines
    ]
    if all(feet):
        return None
    suits_matter = rules.two_card_attack in (TwoCardAttack.SAME_SUIT, TwoCardAttack.SUM_SAME_SUIT)
    lengths_matter = rules.strengthen in (Strengthen.TURN_END_SHORTEST, Strengthen.TURN_START_SHORTEST)

    def faces(cards: Iterable[Card]) -> tuple[Hashable, ...]:
        return tuple([card if suits_matter else card.rank for card in cards])

    return (
        tuple([faces(sorted(hand)) for hand in state.hands]),
        tuple(
            [
                (foot if lengths_matter else foot > 0, faces(line[foot:]))
                for foot, line in zip(feet, state.lines, strict=True)
            ]
        ),
        faces(sorted(state.pile) if fork.unordered else state.pile),
        fork.unordered and bool(state.pile),
        faces(sorted(state.discards)),
        faces([state.guard] if state.guard else []),
        (state.turn, state.chores, state.winner, state.starter, state.next_line),
        (state.revealer, state.attacked, state.head_fell),
    )


def explore(start: State, limit: int) -> list[Fork] | None:
    """One fork of each essence that play can reach before the lock, or None past `limit` of them."""
    seen: set[Hashable | None] = {None}
    found: list[Fork] = []
    waiting = [next_fork(start)]
    while waiting:
        fork = waiting.pop()
        if (key := essence(fork)) not in seen:
            if len(found) == limit:
                return None
            seen.add(key)
            found.append(fork)
            waiting += branches(fork)
    return found
