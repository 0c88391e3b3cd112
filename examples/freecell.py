"""FreeCell, with one card moved at a time.

    cardproof solve examples/freecell.py --seed 1
    cardproof study examples/freecell.py --solve --deals 100

Build each suit up from its Ace at home. A card may also go on a card of the other colour that is one rank
higher, into an empty column, or into a free cell.
"""

from dataclasses import dataclass, replace

from cardproof import Card, put

MAY_REPEAT = True
RANKS, SUITS = "A23456789TJQK", "cdhs"


@dataclass(frozen=True)
class Rules:
    players: int = 1
    ranks: int = 13
    columns: int = 8
    cells: int = 4


@dataclass(frozen=True)
class State:
    columns: tuple[tuple[Card, ...], ...]
    cells: tuple[Card, ...]
    homes: tuple[tuple[Card, ...], ...]
    room: int  # the number of cells


ZONES = {"columns": "everyone", "cells": "everyone", "homes": "everyone"}
INTERCHANGEABLE = ["columns"]


def deck(rules):
    return [Card(RANKS[r] + suit, rank=r + 1, suit=suit) for r in range(rules.ranks) for suit in SUITS]


def start(deal, rules):
    columns = tuple(deal[i :: rules.columns] for i in range(rules.columns))
    return State(columns, (), ((),) * 4, rules.cells)


def is_red(card):
    return card.suit in "dh"


def moves(state):
    tops = [column[-1] for column in state.columns if column]
    for card in tops + list(state.cells):
        if len(state.homes[SUITS.index(card.suit)]) == card.rank - 1:
            yield (card, "home")
        for top in tops:
            if top.rank == card.rank + 1 and is_red(top) != is_red(card):
                yield (card, "on", top)
        if len(tops) < len(state.columns):
            yield (card, "space")
        if card in tops and len(state.cells) < state.room:
            yield (card, "cell")


def apply(state, move):
    card, where = move[:2]
    columns = tuple(column[:-1] if column[-1:] == (card,) else column for column in state.columns)
    state = replace(state, columns=columns, cells=tuple(c for c in state.cells if c != card))
    if where == "home":
        i = SUITS.index(card.suit)
        return replace(state, homes=put(state.homes, i, (*state.homes[i], card)))
    if where == "cell":
        return replace(state, cells=tuple(sorted((*state.cells, card))))
    i = columns.index(()) if where == "space" else [c[-1:] for c in columns].index((move[2],))
    return replace(state, columns=put(columns, i, (*columns[i], card)))


def winners(state):
    if not state.cells and not any(state.columns):
        return [0]
    return None if any(True for _ in moves(state)) else []


def HINT(state):
    """Lower is nearer to a win: few cards away from home, few on top of lower ones, and room to move."""
    cost = 5 * len(state.cells)
    for column in state.columns:
        cost += 4 * len(column) + 2 * bool(column)
        lowest = len(RANKS)
        for card in column:
            cost += 3 * (card.rank > lowest)
            lowest = min(lowest, card.rank)
    return cost
