"""Holding an engine's answers against the spec's, by meaning."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from cardproof.tools.conform.cases import Case, Finding, Step
from cardproof.tools.conform.conformance import Dialect
from cardproof.tools.conform.protocol import Judged, Message, Moved, Reading
from cardproof.tools.conform.wire import as_json
from cardproof_spec.cards import names
from cardproof_spec.errors import Ambiguous, IllegalMove
from cardproof_spec.text import choose, within

LONG_LIST = 60  # moves


def verdicts(
    dialect: Dialect, case: Case, before: Any, step: Step, reply: Judged | Moved
) -> Iterator[Finding]:
    text, legal = step.move["text"], reply.legal
    if legal and step.refusal:
        yield Finding(
            case, "accepts", f"it accepts '{text}', but {step.refusal.reason}", before, step.refusal.rule
        )
    elif not legal and not step.refusal:
        yield Finding(case, "refuses", f"it refuses '{text}', which is legal", before, step.rule)
    elif step.refusal and dialect.conventions.cites_rules and reply.rule != step.refusal.rule:
        message = f"it refuses '{text}' by {reply.rule or 'no rule':.40}, but {step.refusal.reason}"
        yield Finding(case, "miscites", message, before, step.refusal.rule)


def states(dialect: Dialect, case: Case, before: Any, after: Any, given: Message) -> Iterator[Finding]:
    facts = dialect.facts(after)
    with within("the state in its reply"):
        found = {
            name if name in facts else choose(name, facts, "field"): value for name, value in given.items()
        }
    wrong = [
        name
        for name, value in found.items()
        if facts[name] is not ... and not dialect.agrees(name, facts[name], value)
    ]
    if wrong:
        when = f"after '{dialect.spec.write_move(case.moves[-1])}'" if case.moves else "at the start"
        pairs = (f"{name} {_brief(found[name])}, not {_brief(as_json(facts[name]))}" for name in wrong)
        yield Finding(case, "differs", f"{when} it has " + "; ".join(pairs), before, fields=tuple(wrong))


def _brief(value: Any) -> str:
    text = json.dumps(value, ensure_ascii=False).replace('", "', " ").replace('"', "")
    return text if len(text) <= 300 else text[:297] + "..."


def lists(dialect: Dialect, case: Case, entries: Sequence[Any]) -> Iterator[Finding]:
    """A move that is listed twice breaks no rule."""
    state, legal = case.start, dialect.moves_of(case.start, case.seat)
    by_gist: dict[Hashable, list[Any]] = defaultdict(list)
    for move in legal:
        by_gist[dialect.gist(move)].append(move)
    covered: set[Hashable] = {None}
    wrong = []
    for entry in entries:
        with within(f"the move {_brief(entry):.80} in its list"):
            listed = dialect.read(entry, state, case.seat)
        meant = [move for move in by_gist.get(dialect.gist(listed), ()) if dialect.means(listed, move)]
        covered.update(dialect.stands_for(state, move) for move in meant)
        if not meant or dialect.is_vague(meant):
            wrong.append(("lists", listed))
    wrong += [("omits", move) for move in legal if dialect.stands_for(state, move) not in covered]
    if case.moves:
        wrong = [(check, move) for check, move in wrong if dialect.gist(move) == dialect.gist(case.moves[0])]

    # A long list is slow to shrink, and whatever else is wrong with it shows in short ones too.
    is_long = len(legal) > LONG_LIST
    sorts = {(check, is_long or dialect.sort_of(move)): (check, move) for check, move in reversed(wrong)}
    for check, move in sorts.values():
        text, about = dialect.spec.write_move(move), replace(case, moves=(move,))
        if check == "omits":
            tally = f", and has {len(entries):,} moves of {len(legal):,}" if is_long else ""
            yield Finding(about, check, f"it does not list '{text}'{tally}", state)
        elif why := _why_not(dialect, state, move):
            yield Finding(about, check, f"it lists '{text}', but {why[1]}", state, why[0])


def is_cut_short(dialect: Dialect, shrunk: Finding) -> bool:
    """A move is missing only while the list is long, though the hand has cards to spare."""
    case = shrunk.case
    if (case.level, shrunk.check) != ("list", "omits") or not dialect.CUTS_CARDS:
        return False
    spare = len(case.start.hands[case.seat]) - len(getattr(shrunk.move, "cards", ()))
    return spare > 1 and len(dialect.moves_of(case.start, case.seat)) > LONG_LIST


def _why_not(dialect: Dialect, state: Any, move: Any) -> tuple[str, str] | None:
    """None for a legal move of a type that lists need not have."""
    try:
        after = dialect.verdict(state, move)
    except Ambiguous as doubt:
        readings = [dialect.spec.read_move(text, state, move.seat) for text in doubt.readings]
        verdicts = [dialect.verdict(state, reading) for reading in readings]
        if not all(isinstance(verdict, IllegalMove) for verdict in verdicts):
            rule = dialect.suspects(Finding(Case("list", state, (readings[0],)), "omits", "", state))[0]
            return rule, "that could be " + " or ".join(f"'{text}'" for text in doubt.readings)
        after = verdicts[0]
    return (after.rule, after.reason) if isinstance(after, IllegalMove) else None


def readings(dialect: Dialect, case: Case, given: Sequence[Reading]) -> Iterator[Finding]:
    state, [play] = case.start, case.moves
    due = {move: dialect.move(state, move, 0) for move in dialect.readings(state, play)}
    covered: set[Hashable] = {None}
    for reading in given:
        kinds = dialect.kinds(reading.kind)
        of_kind = [move for move in due if move.kind in kinds]
        stated = {"rank": reading.rank, "phoenix": reading.phoenix}
        meant = [
            m for m in of_kind if all(value in (None, due[m].get(name)) for name, value in stated.items())
        ]
        covered.update(dialect.stands_for(state, move) for move in meant or of_kind)
        said = f"it reads {names(play.cards)} as {reading.kind:.40}"
        said += "".join(f", {name} {value:g}" for name, value in stated.items() if value is not None)
        if not of_kind and (why := _why_not(dialect, state, replace(play, kind=kinds[0]))):
            yield Finding(
                case, "accepts", f"{said}, but {why[1].replace(names(play.cards), 'that')}", state, why[0]
            )
        elif not meant or dialect.is_vague(meant):
            truth = " and ".join(
                f"'{due[m]['text'].partition(' ')[2]}' of rank {due[m]['rank']:g}" for m in due
            )
            yield Finding(
                replace(case, moves=(of_kind[0],)), "misnames", f"{said}, but they are {truth}", state
            )
    for move in due:
        if dialect.stands_for(state, move) not in covered:
            text = f"it does not read {names(play.cards)} as '{due[move]['text'].partition(' ')[2]}'"
            yield Finding(replace(case, moves=(move,)), "omits", text, state)
            return
