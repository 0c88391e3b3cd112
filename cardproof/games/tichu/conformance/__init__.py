"""Tichu's support for `conform`, adapted to the engine's conventions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from cardproof.core.game import Game
from cardproof.games.tichu.conformance import (
    blame,
    card_sets,
    classes,
    conventions,
    cuts,
    gists,
    guesses,
    positions,
    rounds,
    scripts,
    stages,
    traits,
    wire,
)
from cardproof.tools.conform import plain
from cardproof.tools.conform.cases import Case, legal_steps
from cardproof.tools.conform.conformance import Conformance, Conventions
from cardproof.tools.conform.corpus import Family
from cardproof.tools.conform.protocol import Hello, Level
from cardproof_spec import tichu as spec
from cardproof_spec.cards import names
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.state import Move, State


def conformance(
    game: Game[Rules, State, Move], rules: Rules, hello: Hello
) -> Conformance[Rules, State, Move]:
    base = wire.CLIMBING.refine(plain.conformance(game, rules, hello))
    return replace(
        base,
        cases=replace(
            base.cases,
            families=partial(_families, rules),
            any_move=scripts.any_move,
            simpler=_simpler,
            repair=_repair,
            under=_under,
            show=_show,
            suspects=partial(blame.suspects, hello),
            traits=traits.traits,
            decoys=traits.decoys,
            gist=gists.gist,
            roots=gists.roots,
        ),
        wire=replace(base.wire, facts=wire.facts, agrees=wire.agrees, unscored=wire.unscored),
        conventions=Conventions(
            options=(*conventions.OPTIONS, *base.conventions.options),
            adapt=partial(conventions.adapt, hello),
            may_ask=partial(conventions.may_ask, hello),
            steps=partial(conventions.steps, hello),
            must_list=partial(conventions.must_list, hello),
            alternatives=partial(conventions.alternatives, hello),
            guesses=guesses.guesses,
        ),
        matching=replace(
            base.matching,
            is_vague=partial(conventions.is_vague, hello),
            stands_for=partial(conventions.stands_for, hello),
            group=wire.group,
        ),
    )


def _families(rules: Rules, level: Level) -> Sequence[Family[State, Move]]:
    if level == "name":
        return card_sets.families(rules)
    make = rounds.families if level in ("round", "score") else positions.families
    added = (
        stages.families(rules)
        if level == "round"
        else []
        if level == "score"
        else classes.families(rules, level)
    )
    return [*make(rules, level), *rounds.moments(rules, level), *added]


def _under(rules: Rules, case: Case[State, Move]) -> Case[State, Move]:
    if case.deal and case.start.phase in conventions.OPENING:
        return replace(case, start=spec.start(case.deal, rules))
    return replace(case, start=replace(case.start, rules=rules))


def _simpler(case: Case[State, Move]) -> Iterator[Case[State, Move]]:
    yield from cuts.plainer_moves(case)
    if not case.deal:
        yield from cuts.plainer_starts(case)
        yield from wire.CLIMBING.simpler(case)


def _repair(case: Case[State, Move], whole: Case[State, Move]) -> Case[State, Move] | None:
    repaired = wire.CLIMBING.repair(case, whole)
    return repaired if repaired.start is whole.start else cuts.reachable(repaired, whole)


def _show(case: Case[State, Move]) -> list[str]:
    if case.deal and case.start.phase in conventions.OPENING:
        return [f"deal: {names(case.deal)}"]
    if case.level == "round" and not any(step.after.phase in blame.ENDED for step in legal_steps(spec, case)):
        case = replace(case, start=replace(case.start, tricks=(frozenset(),) * 4))
    return wire.CLIMBING.show(case)
