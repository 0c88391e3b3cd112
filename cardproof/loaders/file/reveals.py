"""Public fields that depend on hidden cards. Some are rules and some are leaks, and `REVEALS` says which."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from random import Random

from cardproof.loaders.file import zones
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import REVEALS
from cardproof.loaders.file.information_sets import Reordering, last_step_redealt, order_of, random_reordering
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.values import show, snapshot
from cardproof.search.space import Reveal
from cardproof_spec.cards import names

# The steps spent, on average, on replaying other games for one position: usually, and if a quick test
# suggests that its last step revealed something.
_STEPS, _STEPS_IF_SUSPECT = 0.5, 500
_TRIES_AT_START, _MOST_TRIES = 4, 12


def only_declared_fields_reveal(position: Position) -> None:
    if (declared := position.definition.reveals) is None:
        return
    if found := next(reveals_at(position, lambda field: field not in declared), None):
        problem = f"{found.sentence}; if that is intended, add {found.field!r} to {REVEALS}"
        # One field is one mistake, whichever step shows it.
        raise position.definition.fault("secrecy", REVEALS, problem, found.field)


def reveals_at(position: Position, is_wanted: Callable[[str], bool]) -> Iterator[Reveal]:
    """The sample depends only on the game so far, so a saved game gives the same result again.

    A finished game may reveal anything.
    """
    if position.winners is not None:
        return
    rng = Random(f"{names(position.deal)} {position.depth} {position.move}")
    seat, found = rng.randrange(position.rules.players), set[str]()
    if not zones.hidden_from(position, seat):
        return

    def differences(other: Position | None) -> list[str]:
        return [field for field in _differences(position, other, seat) if is_wanted(field)]

    # Where two games first differ, a field has changed in one of them. Passing the turn on does not count.
    changed = differences(before := position.before)
    if before and before.turn is not None:
        is_usual = position.turn == (before.turn + 1) % position.rules.players
        changed = [field for field in changed if field != "turn"] + ["turn"] * (
            not is_usual and is_wanted("turn")
        )
    is_suspect = changed and differences(last_step_redealt(position, seat, rng))
    tries = (
        (_STEPS_IF_SUSPECT if is_suspect else _STEPS) / (position.depth + 1) if before else _TRIES_AT_START
    )
    for _ in range(min(int(tries + rng.random()), _MOST_TRIES)):
        if reordering := random_reordering(position, seat, rng):
            for field in differences(reordering.played()):
                if field not in found and (reveal := _example(reordering, field)):
                    found.add(field)
                    yield reveal


def _facts(position: Position, seat: int) -> dict[str, object]:
    """Every seat knows whose turn it is, even if its view leaves that out."""
    return {"turn": position.turn} | zones.facts(position.unchecked(), seat)


def _differences(position: Position, other: Position | None, seat: int) -> list[str]:
    if other:
        with suppress(GameFault):
            return position.definition.call(_unequal, _facts(position, seat), _facts(other, seat))
    return []


def _unequal(ours: dict[str, object], theirs: dict[str, object]) -> list[str]:
    pairs = ((field, ours.get(field), theirs.get(field)) for field in ours | theirs)
    return [field for field, one, other in pairs if one is not other and snapshot(one) != snapshot(other)]


def _example(reordering: Reordering, field: str) -> Reveal | None:
    """None if the field differs even when the same game is replayed, as an object without `==` does."""
    end, seat, real = reordering.end, reordering.seat, order_of(reordering.chance)
    if field in _differences(end, replace(reordering, order=real).played(), seat):
        return None
    for each in (*reordering.single_swaps(), reordering):
        if (other := each.played()) and field in _differences(end, other, seat):
            values = _value(end, seat, field), _value(other, seat, field)
            sentence = (
                f"`{field}` depends on cards hidden from seat {seat}: it is {values[0]} in this game, "
                f"but {values[1]} after the same moves if {_change(each)}"
            )
            is_declared = field in (end.definition.reveals or ())
            return Reveal(field, seat, (end, other), values, sentence, is_declared)
    return None


def _value(position: Position, seat: int, field: str) -> str:
    facts = _facts(position, seat)
    return (position.definition.call(show, facts[field]) or "empty") if field in facts else "absent"


def _change(reordering: Reordering) -> str:
    chance = reordering.chance
    what = f"the shuffle at move {chance.depth}" if chance.before else "the deal"
    moved = [card for card, other in zip(order_of(chance), reordering.order, strict=True) if card != other]
    if len(moved) == 2 and all(order_of(chance).count(card) == 1 for card in moved):
        return f"{moved[0].name} and {moved[1].name} change places in {what}"
    return f"{what} is {names(reordering.order)}"
