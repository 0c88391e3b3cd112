"""Shrinks a difference to the fewest moves and cards that still show it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from cardproof.base.values import changed, fields_of
from cardproof.core.minimise import minimise
from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case, Finding, course
from cardproof.tools.conform.conformance import Attempt, Conformance
from cardproof.tools.conform.errors import IN_STEP
from cardproof_spec.cards import Card, put
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.interface import Spec

_PARTICULARS = re.compile(
    r"""'[^']*'|"[^"]*"|\[.*\]|\b(?<!line )\d\w*|\b[TJQKA][a-z]\b|\b[A-Z]{3}\b"""
    r"|(?<!failed)(?<!Error)(?<!Exception): \w+$"  # the value that a message ends with
)


class Spent(Exception):
    """Raised by an attempt when the budget of time or restarts is used up."""


def shrink(
    conformance: Conformance[R, S, M], finding: Finding[S, M], attempt: Attempt[S, M]
) -> tuple[Finding[S, M], bool]:
    """The smallest case found that shows the same difference, and whether the search ran to its end."""
    tried = {finding.case}

    def still_differs(best: Finding[S, M], cut: Case[S, M]) -> Finding[S, M] | None:
        if not (case := _sound(conformance, cut, best.case)) or case in tried:
            return None
        tried.add(case)
        if best.check == "trouble" and _is_refused(conformance, case) > _is_refused(conformance, best.case):
            return None  # or the example would suggest that only illegal moves cause it
        return next((other for other in attempt(case) or () if is_same(best, other)), None)

    try:
        for smaller in minimise(finding, lambda best: _cuts(conformance, best.case), still_differs):
            finding = smaller
    except Spent:
        return finding, False
    return finding, True


def is_same(one: Finding[S, M], other: Finding[S, M]) -> bool:
    if one.check == "changes":  # however the change was detected
        return other.check == "changes"
    alike = not one.fields or not set(one.fields).isdisjoint(other.fields)
    alike &= error_signature(one) == error_signature(other)
    return alike and (one.check, one.rule, type(one.move)) == (other.check, other.rule, type(other.move))


def error_signature(finding: Finding[S, M]) -> str:
    """An engine's error message without its cards and numbers."""
    return _PARTICULARS.sub("", finding.message) if finding.rule in IN_STEP else ""


def _sound(conformance: Conformance[R, S, M], cut: Case[S, M], whole: Case[S, M]) -> Case[S, M] | None:
    """A changed position must survive writing and reading. Only the last move may become illegal."""
    try:
        case = conformance.cases.repair(cut, whole)
        if case and case.start is not whole.start:
            case = replace(case, start=conformance.spec.read_state(conformance.spec.write_state(case.start)))
        if case and case.level != "list":
            steps = list(course(conformance.spec, case))
            if _refusals(steps[:-1]) > _refusals(list(course(conformance.spec, whole))[:-1]):
                case = replace(case, moves=_legal_only(steps))
        return case
    except BadInput:
        return None


def _is_refused(conformance: Conformance[R, S, M], case: Case[S, M]) -> bool:
    return case.level in ("judge", "round") and bool(_refusals(list(course(conformance.spec, case))[-1:]))


def _refusals(steps: Sequence[tuple[S, M, S | IllegalMove]]) -> int:
    return sum(isinstance(after, IllegalMove) for _, _, after in steps)


def _legal_only(steps: Sequence[tuple[S, M, S | IllegalMove]]) -> tuple[M, ...]:
    return (*(move for _, move, after in steps[:-1] if not isinstance(after, IllegalMove)), steps[-1][1])


def _cuts(conformance: Conformance[R, S, M], case: Case[S, M]) -> Iterator[Case[S, M]]:
    """The largest first."""
    if len(case.moves) > 1:
        yield from _fewer_moves(conformance, case)
    if conformance.cases.cuts_cards and (conformance.hello.loads or not case.deal):
        case = replace(case, deal=None)
        yield from conformance.cases.simpler(case)
        yield from _fewer_cards(conformance.spec, case)
    else:
        yield from conformance.cases.simpler(case)
    if case.order:
        yield replace(case, order=0)


def _fewer_moves(conformance: Conformance[R, S, M], case: Case[S, M]) -> Iterator[Case[S, M]]:
    steps = list(course(conformance.spec, case))
    if conformance.hello.loads:
        for skipped in range(len(steps) - 1, 0, -1)[:12]:
            yield replace(case, start=steps[skipped][0], moves=case.moves[skipped:], deal=None)
    yield replace(case, moves=_legal_only(steps))
    for size in (16, 10, 5, 4, 1):
        for first in range(0, len(steps) - size, 1 + size // 8):
            yield replace(case, moves=case.moves[:first] + case.moves[first + size :])


def _fewer_cards(spec: Spec[R, S, M], case: Case[S, M]) -> Iterator[Case[S, M]]:
    piles = list(_piles(case.start))
    played = Counter(card for move in case.moves for card in spec.cards_of(move))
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
        ranks = (
            [*alike] for _, alike in groupby(cards, lambda card: card.rank)
        )  # stairs lose a pair at once
        for gone in (cards, cards[:half], cards[half:], *([card] for card in cards), *ranks):
            smaller = replace(case, start=_without(case.start, name, index, gone))
            yield smaller
            if played.keys() & set(gone):
                yield replace(smaller, moves=tuple(_without_cards(spec, move, gone) for move in case.moves))


def _piles(state: object) -> Iterator[tuple[str, int | None, list[Card]]]:
    for name, value in fields_of(state).items():
        places = [(None, value), *enumerate(value)] if type(value) is tuple else [(None, value)]
        for index, pile in places:
            if isinstance(pile, tuple | frozenset) and pile and all(isinstance(card, Card) for card in pile):
                yield name, index, sorted(pile) if isinstance(pile, frozenset) else list(pile)


def less(pile: Iterable[Card], gone: Sequence[Card]) -> list[Card]:
    kept = list(pile)
    for card in gone:
        if card in kept:
            kept.remove(card)
    return kept


def _without(state: S, name: str, index: int | None, gone: Sequence[Card]) -> S:
    value = getattr(state, name)
    pile = value if index is None else value[index]
    kept = type(pile)(less(pile, gone))
    return changed(state, **{name: kept if index is None else put(value, index, kept)})


def _without_cards(spec: Spec[R, S, M], move: M, gone: Sequence[Card]) -> M:
    """A move that would lose all of its cards keeps them."""
    kept = less(spec.cards_of(move), gone)
    return changed(move, cards=tuple(kept)) if kept else move
