"""A game's decisions as plain data: what the seat knew, what it could do, what it did and what came of it."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence, Set
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from cardproof.base.values import parts
from cardproof.core.game import Game
from cardproof.core.judge import Standing
from cardproof.core.parts import M, R, S
from cardproof.core.seat_view import known_in
from cardproof.loaders.file import kit
from cardproof_spec.cards import Card, names
from cardproof_spec.interface import Spec
from cardproof_spec.zones import View

_MANY_ORDERS = 1000  # from this many on, the moves that list the same cards in every order are one pattern


class MoveMade(NamedTuple):
    step: int  # the index of its move
    round: int  # counted from 1 in these moves
    fields: Mapping[str, object]


def decisions(
    game: Game[R, S, M], states: Sequence[S], moves: Sequence[M], unordered: Collection[int] = ()
) -> Iterator[MoveMade]:
    """`states` has the one before each move, and the last. A move in `unordered` may really have come before
    the previous one, so its seat is not shown that move.
    """
    spec, first, seen = game.spec, 0, states[0]
    for number, (last, result) in enumerate(_rounds(game, states), start=1):
        for step in range(first, last):
            seen = seen if step in unordered else states[step]
            if (seat := spec.seat_of(moves[step])) is not None:
                legal = spec.legal_moves(seen, seat)
                fields = {
                    "seat": seat,
                    "may_wait": seat != spec.to_act(states[step]),
                    "view": _view(spec.view(seen, seat)),
                    "legal_moves": list(_written(spec, seen, legal)),
                    "move": spec.write_move(_as_listed(spec, seen, legal, moves[step])),
                    "result": result,
                }
                yield MoveMade(step, number, fields)
        first = last


def _rounds(game: Game[R, S, M], states: Sequence[S]) -> Iterator[tuple[int, Mapping[str, object] | None]]:
    """The index of each round's last state, and its result. The last round may have none."""
    first = 0
    for last in range(1, len(states)):
        if game.spec.to_act(states[last]) is None:
            standing = Standing.after(game, states[last - 1 : last + 1])
            if standing.is_an_end:
                yield last, _result(game, states[first], states[last], standing)
                first = last
    yield len(states) - 1, None


def _result(game: Game[R, S, M], start: S, end: S, standing: Standing) -> Mapping[str, object]:
    points = totals = None
    if (score := standing.score) and (opening := game.rulings.score(start, start)):
        sides = sorted((seat, side) for side, seats in enumerate(score.sides) for seat in seats)
        totals = [score.after[side] for _, side in sides]
        points = [score.after[side] - opening.after[side] for _, side in sides]
    final = game.final_scores(end) or None
    return {"points": _plain(points), "totals": _plain(totals), "scores": final, "winners": standing.winners}


def _written(spec: Spec[R, S, M], state: S, legal: Sequence[M]) -> Iterator[str]:
    for _, run in groupby(legal, type):
        if pattern := _pattern(spec, alike := list(run)):
            yield pattern
        else:
            yield from (spec.write_move(form) for move in alike for form in spec.variations(state, move))


def _pattern(spec: Spec[R, S, M], moves: Sequence[M]) -> str | None:
    """Such as `0 exchange ? ? ?`, if the moves are every ordered choice of so many of their cards."""
    if len(moves) < _MANY_ORDERS or not (first := spec.cards_of(moves[0])):
        return None
    choices = set(map(spec.cards_of, moves))
    is_whole = len(moves) == len(choices) == math.perm(len(set().union(*choices)), len(first))
    start, found, rest = spec.write_move(moves[0]).rpartition(names(first))
    return start + " ".join("?" * len(first)) if is_whole and found and not rest else None


def _as_listed(spec: Spec[R, S, M], state: S, legal: Sequence[M], move: M) -> M:
    """A record may leave out what the cards make plain, such as the kind of a play."""
    if move in legal:
        return move
    cards, after = sorted(spec.cards_of(move)), spec.apply(state, move)
    alike = (each for each in legal if sorted(spec.cards_of(each)) == cards)
    forms = [form for each in alike for form in spec.variations(state, each)]
    return move if move in forms else next((form for form in forms if spec.apply(state, form) == after), move)


def _view(view: View) -> Mapping[str, object]:
    places = {
        name: {"known": [card.name for card in known_in(name, glimpse)], "hidden": glimpse.hidden}
        for name, glimpse in view.places.items()
    }
    facts = {name: _plain(value) for name, value in view.facts.items() if name != "rules"}
    return {"places": places, "facts": facts}


def _plain(value: object) -> object:
    """What JSON can hold. A user's view may contain any value."""
    if isinstance(value, Card | kit.Card):
        return value.name
    if isinstance(value, Enum):
        return value.value if isinstance(value, str) else value.name.lower()
    if value is None or isinstance(value, int | str) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping):
        return {str(_plain(key)): _plain(item) for key, item in value.items()}
    if isinstance(value, Set):
        return sorted(map(_plain, value), key=str)
    if inside := parts(value):
        return _plain(inside)
    return list(map(_plain, value)) if isinstance(value, Collection) else str(value)
