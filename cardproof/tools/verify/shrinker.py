"""Removes the cards and moves that Hypothesis leaves in a failure, or that a bulk check had.

Hypothesis shrinks only to cases that a generator can build, so a fault at move 80 of a deal keeps all its
cards. Here the case is restarted from its last position, and words are removed from that position's text
while the fault remains.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial, reduce
from itertools import combinations

from cardproof.core.lockstep import Lockstep, Subject
from cardproof.core.minimise import minimise
from cardproof.core.parts import M, R, S
from cardproof.core.violations import Fault, History, Violation
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import Spec

_Text = list[tuple[str, list[str]]]  # each field's name and words
_FEW_TOKENS = 40  # few enough to try every pair


def shrink(subject: Subject[R, S, M], found: Violation[S, M]) -> Violation[S, M]:
    """The same fault in the smallest case found. One that depends on earlier moves is left whole."""
    spec, history = subject.game.spec, found.history
    restarted = _same_fault(
        subject, found, History(reduce(spec.apply, history.moves, history.start), (), history.offer)
    )
    if restarted is None:
        return found
    *_, smallest = minimise(restarted, lambda best: _cuts(spec, best.history), partial(_same_fault, subject))
    return smallest


def _same_fault(subject: Subject[R, S, M], original: Fault, case: History[S, M]) -> Violation[S, M] | None:
    try:
        lockstep = Lockstep(subject, case.start)
        if case.offer is None:
            lockstep.inspect()
        else:
            lockstep.offer(case.offer)
    except Violation as found:
        return found if found.check == original.check else None
    return None


def _cuts(spec: Spec[R, S, M], case: History[S, M]) -> Iterator[History[S, M]]:
    lines = (line.partition(": ") for line in spec.write_state(case.start).splitlines())
    text = [(name, value.split()) for name, _, value in lines]
    cards = {card.name for card in spec.deck(spec.rules_of(case.start))}
    has_equal_cards = len(cards) < len(spec.deck(spec.rules_of(case.start)))
    offer = [] if case.offer is None else spec.write_move(case.offer).split()
    for struck in _places_to_strike(text):
        kept = [[w for j, w in enumerate(words) if (i, j) not in struck] for i, (_, words) in enumerate(text)]
        gone = Counter(name for i, j in struck if (name := text[i][1][j].partition("=")[0]) in cards)
        try:
            state = spec.read_state(
                "\n".join(f"{n}: {' '.join(ws)}" for (n, _), ws in zip(text, kept, strict=True) if ws)
            )
        except BadInput:
            continue
        if len(spec.write_state(state).split()) >= len(spec.write_state(case.start).split()):
            continue
        # Among equal cards, the removed one may be in the offered move or a spare.
        for move in dict.fromkeys([_less(offer, gone), *([" ".join(offer)] if has_equal_cards else [])]):
            try:
                smaller = History(state, offer=spec.read_move(move, state) if offer else None)
            except BadInput:
                continue
            yield smaller


def _less(words: list[str], gone: Counter[str]) -> str:
    names = [word.partition("=")[0] for word in words]
    return " ".join(word for i, word in enumerate(words) if names[:i].count(names[i]) >= gone[names[i]])


def _places_to_strike(text: _Text) -> Iterator[set[tuple[int, int]]]:
    """The largest cuts first: similar fields, a field, most of a field, a word, two words."""
    by_field = [[(i, j) for j in range(len(words))] for i, (_, words) in enumerate(text)]
    families = [name.split()[0] for name, _ in text]
    for family in dict.fromkeys(families):
        yield {place for i, places in enumerate(by_field) if families[i] == family for place in places}
    for places in by_field:
        yield from (set(places), set(places[1:]), set(places[:-1]))
    for one, other in combinations(by_field, 2):
        yield {*one, *other}
    every = [place for places in by_field for place in places]
    yield from ({place} for place in every)
    if len(every) <= _FEW_TOKENS:
        yield from map(set, combinations(every, 2))
