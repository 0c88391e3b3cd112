"""What Python itself says of a position. No claim is refuted on any other evidence."""

import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from functools import partial
from itertools import takewhile

from cardproof.core.node import Shuffle, Step
from cardproof.core.violations import History, Violation
from cardproof.loaders.file import laws, measures, secrecy, termination, zones
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import SCORES, Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.variants import Rules
from cardproof.tools.prove.claims import CONSERVATION, CRASH, ENDING, PROGRESS, REACH, SAME, Inquiry

Shown = tuple[str, Violation[Position, Step]]  # the claim that it refutes
_twins: dict[int, Position | None] = {}  # by the id of a position that still exists
_CRASHES = ("crash", "listing", "refusal", "interface", "in-place")


def refutations(inquiry: Inquiry, at: Position, tries_moves: bool = True) -> Iterator[Shown]:
    """In this position, and if it `tries_moves`, one step further."""
    if inquiry.old:
        yield from _differences(inquiry, at, tries_moves)
    elif inquiry.goal:
        with suppress(GameFault):
            if at.ask(name) if (name := inquiry.goal_function) else at.winners:
                yield REACH, Violation(GameFault(REACH, None, "the goal is reached"), History(at))
    else:
        yield from _violations(at, tries_moves)


def _violations(at: Position, tries_moves: bool) -> Iterator[Shown]:
    definition = at.definition
    checks: list[Callable[[Position], object]] = [
        laws.someone_can_move,
        laws.cards_are_conserved,
        measures.can_be_taken,
        termination.play_ends,
        lambda at: at.is_sealed,
        *(partial(laws.own_law_holds, law=law) for law in (*definition.laws, *definition.step_laws)),
    ]
    if "view" in definition.functions:
        checks += [partial(secrecy.facts_of, seat=seat) for seat in range(at.rules.players)]
    for check in checks:
        try:
            check(at)
        except GameFault as fault:
            law = check.keywords.get("law") if isinstance(check, partial) else None
            if (
                fault.check != "interface" or law or check is laws.someone_can_move
            ):  # no other result is claimed
                yield from _blamed(fault, History(at), law)
    for step in _steps_from(at) if tries_moves else ():
        try:
            yield from _violations(at.after(step), tries_moves=False)
        except GameFault as fault:
            yield from _blamed(fault, History(at, offer=step), None)


def _steps_from(at: Position) -> list[Step]:
    try:
        return list(at.steps)
    except GameFault:
        return []


def _blamed(fault: GameFault, history: History[Position, Step], law: str | None) -> Iterator[Shown]:
    if law and not fault.is_undecided and history.start.has_state:
        yield law, Violation(fault, history)
    elif fault.check in (PROGRESS, CONSERVATION, ENDING, *_CRASHES):
        yield CRASH if fault.check in _CRASHES else fault.check, Violation(fault, history)


def _twin_of(at: Position, definition: Definition, rules: Rules) -> Position | None:
    """The same deal and steps in another file, if it allows them."""
    unknown = list(takewhile(lambda each: id(each) not in _twins, at.line()))
    for each in reversed(unknown):
        if each.before and each.move:
            before = _twins[id(each.before)]
            twin = before and _after(before, each.move)
        else:
            twin = Position(definition, rules, each.deal, watched=False)
        _twins[id(each)] = twin
        weakref.finalize(each, _twins.pop, id(each))
    return _twins[id(at)]


def _observations(at: Position) -> Iterator[tuple[str, str, object]]:
    """What does not depend on the form of the states, each with the function that decides it."""
    yield "winners", "the winners", at.winners
    if at.winners is not None and SCORES in measures.labels_of(at.definition, at.rules):
        yield (
            SCORES,
            "the scores",
            measures.read_values(at.definition, {SCORES: "score"}, [at.ask(SCORES)], at.rules.players),
        )
    yield "to_shuffle", "the cards to shuffle", at.to_shuffle
    total = sum(roll.weight for roll in at.rolls.values())
    yield (
        "to_roll",
        "the roll",
        ", ".join(f"{r} ({Fraction(r.weight, total)})" for r in at.rolls.values()) or "none",
    )
    yield at.maker, "the seat on turn", at.turn
    yield "moves", "the moves", set(at.moves)
    for place in zones.places(at):
        yield at.maker, f"the cards of `{place.name}`", sorted(place.cards)


def _seen(at: Position) -> dict[str, tuple[str, object]]:
    found: dict[str, tuple[str, object]] = {"whether it crashes": (at.maker, False)}
    try:
        found |= {what: (function, value) for function, what, value in _observations(at)}
    except GameFault:
        found["whether it crashes"] = at.maker, True
    return found


def _differences(inquiry: Inquiry, at: Position, tries_moves: bool) -> Iterator[Shown]:
    assert inquiry.old
    old = inquiry.old.definition
    if not (twin := _twin_of(at, old, old.rules_from(inquiry.old_rules_text))):
        return
    ours, theirs = _seen(at), _seen(twin)
    for what, (function, value) in ours.items():
        if what in theirs and (other := theirs[what][1]) != value:
            if isinstance(value, set) and isinstance(other, set):
                move = min(value ^ other)
                problem = f"only {at.definition.file if move in value else old.file} allows '{move}'"
            else:
                problem = f"the files differ on {what}: {value} here, and {other} in {old.file}"
            yield SAME, Violation(at.definition.fault(SAME, function, problem), History(at))
            return
    for step in _steps_from(at) if tries_moves else ():
        ends = [_after(each, step) for each in (at, twin)]
        if (ends[0] is None) != (ends[1] is None):
            problem = f"this step crashes only in {old.file if ends[0] else at.definition.file}"
            yield SAME, Violation(at.definition.fault(SAME, "apply", problem), History(at, offer=step))
        elif ends[0]:
            yield from _differences(inquiry, ends[0], tries_moves=False)


def _after(at: Position, step: Step) -> Position | None:
    try:
        own = step if isinstance(step, Shuffle) else at.own_option(step)
        return at.after(own) if own else None
    except GameFault:
        return None
