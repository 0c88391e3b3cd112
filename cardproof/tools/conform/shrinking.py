"""Cutting a difference down to the fewest moves and cards. What is left is what the difference needs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import fields, replace
from typing import Any

from cardproof.tools.conform.cases import Case, Finding
from cardproof.tools.conform.conformance import Dialect
from cardproof.tools.conform.examining import course
from cardproof_spec.cards import Card, put
from cardproof_spec.errors import BadInput, IllegalMove

Attempt = Callable[[Case], list[Finding]]


class Spent(Exception):
    """An attempt raises this when there is no time or restart left for it."""


def shrink(dialect: Dialect, finding: Finding, attempt: Attempt) -> tuple[Finding, bool]:
    """The smallest case found that shows the same difference, and whether the search ran to its end."""
    tried = {finding.case}
    try:
        while True:
            for cut in _cuts(dialect, finding.case):
                if (case := _sound(dialect, cut, finding.case)) and case not in tried:
                    tried.add(case)
                    if same := next((other for other in attempt(case) if _is_same(finding, other)), None):
                        finding = same
                        break
            else:
                return finding, True
    except Spent:
        return finding, False


def _is_same(one: Finding, other: Finding) -> bool:
    alike = not one.fields or not set(one.fields).isdisjoint(other.fields)
    return alike and (one.check, one.rule, type(one.move)) == (other.check, other.rule, type(other.move))


def _sound(dialect: Dialect, cut: Case, whole: Case) -> Case | None:
    """A changed position must read back. Only the last move may turn from legal to illegal."""
    try:
        case = dialect.mended(cut, whole)
        if case and case.start is not whole.start:
            case = replace(case, start=dialect.spec.read_state(dialect.spec.write_state(case.start)))
        if case and case.level != "list":
            steps = list(course(dialect, case))
            if _refusals(steps[:-1]) > _refusals(list(course(dialect, whole))[:-1]):
                case = replace(case, moves=_legal_only(steps))
        return case
    except BadInput:
        return None


def _refusals(steps: Sequence[tuple[Any, Any, Any]]) -> int:
    return sum(isinstance(after, IllegalMove) for _, _, after in steps)


def _legal_only(steps: Sequence[tuple[Any, Any, Any]]) -> tuple[Any, ...]:
    return (*(move for _, move, after in steps[:-1] if not isinstance(after, IllegalMove)), steps[-1][1])


def _cuts(dialect: Dialect, case: Case) -> Iterator[Case]:
    """The largest first."""
    if len(case.moves) > 1:
        yield from _fewer_moves(dialect, case)
    if dialect.CUTS_CARDS and (dialect.conventions.loads or not case.deal):
        case = replace(case, deal=None)
        yield from dialect.simpler(case)
        yield from _fewer_cards(case)
    else:
        yield from dialect.simpler(case)
    if case.order:
        yield replace(case, order=0)


def _fewer_moves(dialect: Dialect, case: Case) -> Iterator[Case]:
    steps = list(course(dialect, case))
    if dialect.conventions.loads:
        for skipped in range(len(steps) - 1, 0, -1)[:12]:
            yield replace(case, start=steps[skipped][0], moves=case.moves[skipped:], deal=None)
    yield replace(case, moves=_legal_only(steps))
    for size in (16, 10, 5, 4, 1):
        for first in range(0, len(steps) - size, 1 + size // 8):
            yield replace(case, moves=case.moves[:first] + case.moves[first + size :])


def _fewer_cards(case: Case) -> Iterator[Case]:
    piles = list(_piles(case.start))
    played = Counter(card for move in case.moves for card in getattr(move, "cards", ()))
    for name in dict.fromkeys(name for name, _, _ in piles):
        family = [pile for pile in piles if pile[0] == name]
        for keep in (0, 1):
            state = case.start
            for _, index, cards in family:
                spare = list((Counter(cards) - played).elements())
                state = _without(state, name, index, spare if len(spare) < len(cards) else spare[keep:])
            yield replace(case, start=state)
    for name, index, cards in piles:
        half = len(cards) // 2
        for gone in (cards, cards[:half], cards[half:], *([card] for card in cards)):
            smaller = replace(case, start=_without(case.start, name, index, gone))
            yield smaller
            if played.keys() & set(gone):
                yield replace(smaller, moves=tuple(without_cards(move, gone) for move in case.moves))


def _piles(state: Any) -> Iterator[tuple[str, int | None, list[Card]]]:
    for field in fields(state):
        value = getattr(state, field.name)
        places = [(None, value), *enumerate(value)] if type(value) is tuple else [(None, value)]
        for index, pile in places:
            if type(pile) in (tuple, frozenset) and pile and all(isinstance(card, Card) for card in pile):
                yield field.name, index, sorted(pile) if isinstance(pile, frozenset) else list(pile)


def _less(pile: Any, gone: Sequence[Card]) -> Any:
    kept = list(pile)
    for card in gone:
        if card in kept:
            kept.remove(card)
    return type(pile)(kept)


def _without(state: Any, name: str, index: int | None, gone: Sequence[Card]) -> Any:
    value = getattr(state, name)
    return replace(
        state, **{name: _less(value, gone) if index is None else put(value, index, _less(value[index], gone))}
    )


def without_cards(move: Any, gone: Sequence[Card]) -> Any:
    """A move keeps its cards rather than lose them all."""
    return replace(move, cards=_less(move.cards, gone) or move.cards) if hasattr(move, "cards") else move
