"""Checks that a sealed move, such as a bid, stays hidden from the other seats until it is revealed."""

from collections.abc import Hashable, Sequence
from itertools import takewhile
from random import Random

from cardproof.core.node import Move, Shuffle, Step
from cardproof.loaders.file import zones
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.secrecy import facts_of

_OTHER_MOVES, _LATEST = 3, 8  # alternatives tried per sealed move; recent sealed moves checked


def sealed_moves_stay_secret(position: Position) -> None:
    """Replacing a sealed move with another must not change what the other seats see or may do."""
    if position.winners is not None or not position.is_sealed:
        return
    later: list[Step] = []
    for at in list(takewhile(lambda each: each.is_sealed, position.line()))[:_LATEST]:
        if at.before and isinstance(move := at.move, Move):
            others = [other for other in at.before.moves.values() if other != move]
            for other in Random(position.depth).sample(others, min(_OTHER_MOVES, len(others))):
                if twin := _followed(at.before, [other, *later]):
                    _compare(position, twin, move, other)
        later[:0] = filter(None, [at.move])


def _followed(position: Position, steps: Sequence[Step]) -> Position | None:
    """None if a step cannot be made, or reveals the moves."""
    try:
        for step in steps:
            matching = step if isinstance(step, Shuffle) else position.own_option(step)
            if not matching or matching != step:
                return None
            position = position.after(matching)
        return position if position.winners is None and position.is_sealed else None
    except GameFault:
        return None


def _compare(position: Position, twin: Position, move: Move, other: Move) -> None:
    for seat in range(position.rules.players):
        if seat != move.seat:
            ours, theirs = _known_to(position, seat), _known_to(twin, seat)
            if leak := next((key for key in ours | theirs if ours.get(key) != theirs.get(key)), None):
                function, what = leak
                problem = (
                    f"{what} gives away seat {move.seat}'s sealed move to seat {seat}: "
                    f"it differs between '{move.text}' and '{other.text}'"
                )
                if function == "view" and "view" not in position.definition.functions:
                    advice = "every field outside ZONES is public, unless you write view(state, seat)"
                    function, problem = position.maker, f"{problem}; {advice}"
                raise position.definition.fault("secrecy", function, problem)


def _known_to(position: Position, seat: int) -> dict[tuple[str, str], Hashable]:
    """What the seat knows, keyed by the function to blame and a description."""
    known: dict[tuple[str, str], Hashable] = {("apply", "whose turn it is"): position.turn}
    for place in zones.places(position):
        is_seen = seat in place.seen_by
        what = f"`{place.name}`" if is_seen else f"the number of cards in `{place.name}`"
        known["ZONES", what] = tuple(place.cards) if is_seen else len(place.cards)
    known |= {("view", f"`{name}`"): fact for name, fact in facts_of(position, seat).items()}
    return known | {("moves", "the list of moves"): tuple(position.moves) if position.turn == seat else ()}
