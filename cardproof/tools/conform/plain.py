"""The default parts of a `Conformance`, which work for any game."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial

from cardproof.base.values import fields_of
from cardproof.core.game import Game
from cardproof.core.parts import LISTING, M, R, S
from cardproof.tools.conform.cases import Case, Finding, Step, verdict
from cardproof.tools.conform.conformance import Cases, Conformance, Conventions, Matching, Wire
from cardproof.tools.conform.playouts import RandomCases
from cardproof.tools.conform.protocol import Hello, Listed, Message
from cardproof.tools.conform.wire import as_json, meaning, shuffled
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.interface import Spec

UNORDERED = frozenset({"hands", "winners"})  # beside the fields that are sets


def conformance(game: Game[R, S, M], rules: R, hello: Hello) -> Conformance[R, S, M]:
    spec = game.spec
    cases = Cases[R, S, M](
        families=RandomCases(game, rules).families,
        rules=list(spec.Rule),
        any_move=RandomCases(game, rules).any_move,
        cuts_cards=False,
        simpler=lambda case: (),
        repair=lambda case, whole: case,
        under=partial(_under, spec),
        show=lambda case: lines_of(spec, case) + game.rulings.draw(case.start, ()).splitlines(),
        suspects=partial(suspects, game),
        traits=partial(traits, game),
    )
    wire = Wire[S, M](
        position=partial(position, spec, UNORDERED),
        move=lambda state, move, order: sent_move(spec, move, order),
        read=partial(read, spec),
        facts=partial(facts, spec),
        agrees=partial(agrees, UNORDERED, str),
        unscored=lambda before, after: after,
        results=("over", "winners"),
        unordered=UNORDERED,
    )
    conventions = Conventions[S, M](
        options=(("loads", False), ("cites_rules", False)),
        adapt=lambda case: case if case.level != "round" or case.deal or hello.loads else None,
        may_ask=lambda level, state, move: True,
        steps=partial(one_step, wire.move),
        must_list=spec.legal_moves,
    )
    return Conformance(
        game=game,
        rules=rules,
        hello=hello,
        cases=cases,
        wire=wire,
        conventions=conventions,
        matching=Matching(),
    )


def _under(spec: Spec[R, S, M], rules: R, case: Case[S, M]) -> Case[S, M]:
    if case.deal:
        return replace(case, start=spec.start(case.deal, rules))
    return replace(case, start=spec.read_state(spec.write_state(case.start), lambda _: rules))


def lines_of(spec: Spec[R, S, M], case: Case[S, M]) -> list[str]:
    return spec.write_state(case.start).splitlines()


def suspects(game: Game[R, S, M], finding: Finding[S, M], last_resort: str | None = None) -> list[str]:
    """The rules that decided a wrong field, and then the other rules involved."""
    rules = list(game.spec.Rule)
    if finding.rule:
        return [finding.rule]
    if finding.move is None:
        return [*game.coverage.rules_shown(finding.before), *rules][:1]
    after = verdict(game.spec, finding.before, finding.move)
    if isinstance(after, IllegalMove):
        return [after.rule]
    at_work = game.coverage.rules_at_work(finding.before, finding.move, after)
    wrong = {"turn"} if "turn" in finding.fields else set(finding.fields or [LISTING])
    deciding = [rule for rule, decided in at_work.items() if wrong.intersection(decided)]
    likeliest = rules[0] if finding.fields == ("turn",) else rules[min(1, len(rules) - 1)]
    return [*dict.fromkeys([*deciding, *at_work])] or [last_resort or likeliest]


def traits(
    game: Game[R, S, M], state: S, move: M, after: S | IllegalMove, previous: M | None
) -> Iterator[str]:
    if cards := game.spec.cards_of(move):
        yield "one card" if len(cards) == 1 else "several cards"
    yield "on turn" if game.spec.seat_of(move) == game.spec.to_act(state) else "out of turn"
    if not isinstance(after, IllegalMove):
        yield from (f"under {rule}" for rule in game.coverage.rules_at_work(state, move, after))


def type_of(move: object) -> str:
    return re.sub("(?<=.)(?=[A-Z])", "-", type(move).__name__).lower()


def state_fields(state: object) -> dict[str, object]:
    inner = getattr(state, "state", state)  # the position of a user's game wraps their own state
    found = fields_of(inner) or {name: getattr(inner, name) for name in getattr(inner, "_fields", ())}
    return {name: value for name, value in found.items() if name != "rules"}


def position(spec: Spec[R, S, M], unordered: Collection[str], state: S, order: int) -> Message:
    sent = {name: as_json(value, order, name in unordered) for name, value in state_fields(state).items()}
    return {**sent, "text": spec.write_state(state)}


def sent_move(spec: Spec[R, S, M], move: M, order: int) -> Message:
    sent = {name: as_json(value) for name, value in fields_of(move).items() if name not in ("key", "weight")}
    if "cards" in sent and spec.seat_of(move) is not None:
        sent["cards"] = shuffled([card.name for card in spec.cards_of(move)], order)
    return {"type": type_of(move), **sent, "text": spec.write_move(move)}


def read(spec: Spec[R, S, M], entry: Listed, state: S, seat: int) -> M:
    if isinstance(entry, dict):
        if not isinstance(text := entry.get("text"), str):
            raise BadInput("a move of this game is a string, or an object with its `text`")
        entry = text
    return spec.read_move(entry if isinstance(entry, str) else " ".join(entry), state, seat)


def facts(spec: Spec[R, S, M], state: S) -> dict[str, object]:
    outcome = spec.outcome(state)
    ending = {"over": outcome is not None, "winners": outcome.winners if outcome else ...}
    return {**state_fields(state), "turn": spec.to_act(state), **ending}


def agrees(
    unordered: Collection[str], spelling: Callable[[str], str], name: str, expected: object, found: object
) -> bool:
    """`spelling` gives a card's name as the spec spells it."""
    is_unordered, due = name in unordered or isinstance(expected, frozenset | set), as_json(expected)
    return due == found or meaning(due, is_unordered, str) == meaning(found, is_unordered, spelling)


def one_step(
    send: Callable[[S, M, int], Message], state: S, move: M, after: S | IllegalMove, order: int
) -> Iterator[Step[S]]:
    sent = send(state, move, order)
    yield Step(sent, after, state) if isinstance(after, IllegalMove) else Step(sent, None, after)
