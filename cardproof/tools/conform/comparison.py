"""Compares an engine's answers with the spec's, by meaning rather than by spelling."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from cardproof.base.values import changed
from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case, Finding, Step, hands_of, verdict
from cardproof.tools.conform.conformance import Conformance, Naming
from cardproof.tools.conform.errors import ErrorKind
from cardproof.tools.conform.protocol import Judged, Listed, Message, Moved, Reading
from cardproof.tools.conform.wire import as_json
from cardproof_spec.cards import names
from cardproof_spec.errors import Ambiguous, IllegalMove
from cardproof_spec.text import choose, within

LONG_LIST = 60  # moves


def verdicts(
    conformance: Conformance[R, S, M], case: Case[S, M], before: S, step: Step[S], reply: Judged | Moved
) -> Iterator[Finding[S, M]]:
    text, legal = step.move["text"], reply.legal
    if legal and step.refusal:
        yield Finding(
            case, "accepts", f"it accepts '{text}', but {step.refusal.reason}", before, step.refusal.rule
        )
    elif not legal and not step.refusal:
        yield Finding(case, "refuses", f"it refuses '{text}', which is legal", before, step.rule)
    elif step.refusal and conformance.hello.cites_rules and reply.rule != step.refusal.rule:
        message = f"it refuses '{text}' by {reply.rule or 'no rule':.40}, but {step.refusal.reason}"
        yield Finding(case, "miscites", message, before, step.refusal.rule)


def states(
    conformance: Conformance[R, S, M],
    case: Case[S, M],
    before: S,
    after: S,
    given: Message,
    refused: bool = False,
) -> Iterator[Finding[S, M]]:
    wrong = _wrong_facts(conformance, after, given)
    if not wrong:
        return
    if case.level == "round":
        others = [
            _wrong_facts(conformance, each, given)
            for each in conformance.conventions.alternatives(case, after)
        ]
        wrong = min(wrong, *others, key=len) if others else wrong
    if wrong:
        has = "; ".join(
            f"{name} {_brief(found)}, not {_brief(as_json(due))}" for name, (found, due) in wrong.items()
        )
        move = conformance.spec.write_move(case.moves[-1]) if case.moves else None
        if refused:
            message = f"it refuses '{move}', as it should, but then has {has}"
            yield Finding(case, "changes", message, before, ErrorKind.CHANGED, tuple(wrong))
        else:
            when = f"after '{move}'" if move else "at the start"
            yield Finding(case, "differs", f"{when} it has {has}", before, fields=tuple(wrong))


def _wrong_facts(
    conformance: Conformance[R, S, M], state: S, given: Message
) -> dict[str, tuple[object, object]]:
    """The engine's value and the expected value, by name."""
    facts = conformance.wire.facts(state)
    with within("the state in its reply"):
        found = {
            name if name in facts else choose(name, facts, "field"): value for name, value in given.items()
        }
    return {
        name: (value, facts[name])
        for name, value in found.items()
        if facts[name] is not ... and not conformance.wire.agrees(name, facts[name], value)
    }


def _brief(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False).replace('", "', " ").replace('"', "")
    return text if len(text) <= 300 else text[:297] + "..."


def _mismatches(
    conformance: Conformance[R, S, M], case: Case[S, M], entries: Sequence[Listed]
) -> list[tuple[str, M]]:
    """The illegal moves in the list, and the legal moves missing from it. Duplicates are allowed."""
    state, legal = case.start, conformance.conventions.must_list(case.start, case.seat)
    by_key: dict[Hashable, list[M]] = defaultdict(list)
    for move in legal:
        by_key[conformance.matching.key(move)].append(move)
    covered: set[Hashable] = {None}
    wrong = []
    for entry in entries:
        with within(f"the move {_brief(entry):.80} in its list"):
            listed = conformance.wire.read(entry, state, case.seat)
        meant = [
            move
            for move in by_key.get(conformance.matching.key(listed), ())
            if conformance.matching.means(listed, move)
        ]
        covered.update(conformance.matching.stands_for(state, move) for move in meant)
        if not meant or conformance.matching.is_vague(meant):
            wrong.append(("lists", listed))
    wrong += [
        ("omits", move) for move in legal if conformance.matching.stands_for(state, move) not in covered
    ]
    return wrong


def surplus(conformance: Conformance[R, S, M], case: Case[S, M], entries: Sequence[Listed]) -> int:
    """The number of illegal moves in a list, minus the number of missing forms of legal moves."""
    return sum(
        -len(conformance.spec.variations(case.start, move))
        if check == "omits"
        else _why_not(conformance, case.start, move) is not None
        for check, move in dict.fromkeys(_mismatches(conformance, case, entries))
    )


def lists(
    conformance: Conformance[R, S, M], case: Case[S, M], entries: Sequence[Listed]
) -> Iterator[Finding[S, M]]:
    state, legal = case.start, conformance.conventions.must_list(case.start, case.seat)
    wrong = _mismatches(conformance, case, entries)
    if case.moves:
        wrong = [
            (check, move)
            for check, move in wrong
            if conformance.matching.key(move) == conformance.matching.key(case.moves[0])
        ]

    # A long list is slow to shrink, and its other errors show up in short lists too.
    is_long = len(legal) > LONG_LIST
    sorts = {
        (check, is_long or conformance.matching.group(move)): (check, move) for check, move in reversed(wrong)
    }
    for check, move in sorts.values():
        text, about = conformance.spec.write_move(move), replace(case, moves=(move,))
        if check == "omits":
            tally = f", and has {len(entries):,} moves of {len(legal):,}" if is_long else ""
            yield Finding(about, check, f"it does not list '{text}'{tally}", state)
        elif why := _why_not(conformance, state, move):
            yield Finding(about, check, f"it lists '{text}', but {why[1]}", state, why[0])


def is_cut_short(conformance: Conformance[R, S, M], shrunk: Finding[S, M]) -> bool:
    """Whether a move is missing only while the list is long, which suggests truncation."""
    case = shrunk.case
    if (case.level, shrunk.check) != ("list", "omits") or not conformance.cases.cuts_cards:
        return False
    spare = len(hands_of(case.start)[case.seat]) - len(conformance.spec.cards_of(case.moves[-1]))
    return spare > 1 and len(conformance.conventions.must_list(case.start, case.seat)) > LONG_LIST


def _why_not(conformance: Conformance[R, S, M], state: S, move: M) -> tuple[str, str] | None:
    """None for a legal move of a type that lists need not have."""
    try:
        after = verdict(conformance.spec, state, move)
    except Ambiguous as doubt:
        readings = [
            conformance.spec.read_move(text, state, conformance.spec.seat_of(move)) for text in doubt.readings
        ]
        verdicts = [verdict(conformance.spec, state, reading) for reading in readings]
        if not all(isinstance(each, IllegalMove) for each in verdicts):
            rule = conformance.cases.suspects(
                Finding(Case("list", state, (readings[0],)), "omits", "", state)
            )[0]
            return rule, "that could be " + " or ".join(f"'{text}'" for text in doubt.readings)
        after = verdicts[0]
    return (after.rule, after.reason) if isinstance(after, IllegalMove) else None


def readings(
    conformance: Conformance[R, S, M], naming: Naming[S, M], case: Case[S, M], given: Sequence[Reading]
) -> Iterator[Finding[S, M]]:
    state, [play] = case.start, case.moves
    cards = names(conformance.spec.cards_of(play))
    due = {move: conformance.wire.move(state, move, 0) for move in naming.readings(state, play)}
    covered: set[Hashable] = {None}
    for reading in given:
        kinds = naming.kinds(reading.kind)
        of_kind = [move for move in due if due[move]["kind"] in kinds]
        stated = {"rank": reading.rank, "phoenix": reading.phoenix}
        meant = [
            m for m in of_kind if all(value in (None, due[m].get(name)) for name, value in stated.items())
        ]
        covered.update(conformance.matching.stands_for(state, move) for move in meant or of_kind)
        said = f"it reads {cards} as {reading.kind:.40}"
        said += "".join(f", {name} {value:g}" for name, value in stated.items() if value is not None)
        if not of_kind and (why := _why_not(conformance, state, changed(play, kind=kinds[0]))):
            yield Finding(case, "accepts", f"{said}, but {why[1].replace(cards, 'that')}", state, why[0])
            return  # the missing correct interpretation is the same fault
        elif not meant or conformance.matching.is_vague(meant):
            truth = " and ".join(
                f"'{due[m]['text'].partition(' ')[2]}' of rank {due[m]['rank']:g}" for m in due
            )
            yield Finding(
                replace(case, moves=(of_kind[0],)), "misnames", f"{said}, but they are {truth}", state
            )
    for move in due:
        if conformance.matching.stands_for(state, move) not in covered:
            text = f"it does not read {cards} as '{due[move]['text'].partition(' ')[2]}'"
            yield Finding(replace(case, moves=(move,)), "omits", text, state)
            return
