"""Teech's support for `conform`."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from random import Random

from cardproof.core.game import Game
from cardproof.games.teech import coverage, generators
from cardproof.games.teech.rulings import facing
from cardproof.tools.conform import plain
from cardproof.tools.conform.cases import Case, Finding
from cardproof.tools.conform.climbing_games import Climbing
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.corpus import Family, repeatedly
from cardproof.tools.conform.playouts import RandomCases
from cardproof.tools.conform.protocol import Hello, Level
from cardproof_spec import teech as spec
from cardproof_spec.cards import names
from cardproof_spec.climbing import Pass
from cardproof_spec.teech import Rule, Rules
from cardproof_spec.teech.combinations import Combination, Kind, leads, readings
from cardproof_spec.teech.notation import read_cards
from cardproof_spec.teech.state import Move, Play, State

_KINDS = {
    **{kind.replace("-", ""): [kind] for kind in Kind},
    **{word: [Kind.SET] for word in ("single", "pair", "triple")},
    **{word: [Kind.SEQUENCE] for word in ("run", "straight")},
}


def conformance(
    game: Game[Rules, State, Move], rules: Rules, hello: Hello
) -> Conformance[Rules, State, Move]:
    base = Climbing[Rules, State, Move](
        spec=spec,
        play_type=Play,
        readings=_readings,
        kinds_by_name=_KINDS,
        means=lambda entry, move: _kind(entry) in (None, _kind(move)),
        spelling=lambda name: names(read_cards(name)),
        read_play=lambda text, given, state, seat: spec.read_move(f"play {text}", state, seat),
        without_table=lambda state: replace(state, table=None),
    ).refine(plain.conformance(game, rules, hello))
    in_play = RandomCases(game, rules, generators.weight, _near_misses, _may_ask)
    untested = [Rule.DECK, Rule.DEAL, *[Rule.MULTIPLE_SEQUENCE] * (not rules.multiple_sequences)]
    return replace(
        base,
        cases=replace(
            base.cases,
            rules=[rule for rule in Rule if rule not in untested],
            families=partial(_families, in_play),
            suspects=partial(_suspects, game),
        ),
        wire=replace(base.wire, facts=_facts, unscored=_unscored),
        conventions=replace(base.conventions, may_ask=_may_ask),
        matching=replace(base.matching, group=_group),
    )


def _readings(state: State, move: Move) -> Mapping[Move, Combination]:
    if not isinstance(move, Play):
        return {}
    return {Play(move.seat, each.cards, each.kind): each for each in readings(move.cards, state.rules)}


def _kind(move: Move) -> Kind | None:
    return move.kind if isinstance(move, Play) else None


def _group(move: Move) -> Hashable:
    return type(move).__name__, _kind(move)


def _may_ask(level: Level, state: State, move: Move) -> bool:
    return level != "judge" or spec.seat_of(move) == state.turn


def _near_misses(state: State, legal: Sequence[Move], rng: Random) -> list[Move]:
    """An engine need not check a kind that the cards do not have, so none is offered."""
    moves = generators.near_misses(state, legal, rng)
    plays = [Play(move.seat, move.cards) for move in moves if isinstance(move, Play)]
    return [Pass(state.turn), *(each for play in plays for each in _readings(state, play) or [play])]


def _families(in_play: RandomCases[Rules, State, Move], level: Level) -> Sequence[Family[State, Move]]:
    rules = in_play.rules
    if level == "name":
        return [Family("groups", 1500, repeatedly(partial(_named_group, rules)))]
    found = in_play.families(level, partial(_endgame, rules), "endgames")
    found += in_play.families(level) if level != "score" else []
    if level in ("judge", "list"):
        found.append(Family(f"{level} rivals", 1500, repeatedly(partial(_rivals, rules, level))))
    return found


def _named_group(rules: Rules, rng: Random) -> Iterator[Case[State, Move]]:
    cards = generators.named_groups(rng)[0].hands[0]
    yield Case("name", facing(rules, cards), (Play(0, cards),))


def ruled(rules: Rules, state: State) -> State:
    """Moves a state to these rules, since the generators pick their own."""
    table = state.table if state.table and state.table in readings(state.table.cards, rules) else None
    scores = tuple(score % rules.points_to_win for score in state.scores)
    return replace(state, rules=rules, table=table, scores=scores)


def _rivals(rules: Rules, level: Level, rng: Random) -> Iterator[Case[State, Move]]:
    state = ruled(rules, generators.rival_plays(rng, type(rules))[0])
    if level == "list":
        yield Case(level, state)
    elif table := state.table:
        near = sorted(leads(state.hands[0], rules), key=lambda play: abs(len(play.cards) - len(table.cards)))
        for play in near[:3]:
            yield Case(level, state, (Play(0, play.cards, play.kind),))


def _endgame(rules: Rules, rng: Random) -> Case[State, Move]:
    scores = tuple(rng.randrange(rules.points_to_win) for _ in range(2))
    return Case("round", replace(ruled(rules, generators.endgame(rng, type(rules))), scores=scores))


def _unscored(before: State, after: State) -> State:
    return replace(after, scores=before.scores, dealer=before.dealer)


def _facts(state: State) -> dict[str, object]:
    unsettled = ["table", "played"] * state.hand_is_over + ["dealer"] * state.game_is_over
    return plain.facts(spec, state) | dict.fromkeys(unsettled, ...)


def _suspects(game: Game[Rules, State, Move], finding: Finding[State, Move]) -> list[str]:
    move = finding.move
    if finding.rule or move is None:
        return [finding.rule or Rule.LEAD_FIRST]
    if finding.fields and set(finding.fields) <= {"over", "winners"}:
        return [Rule.GAME_END]
    if finding.check == "differs" and "turn" in finding.fields and isinstance(move, Play):
        return [Rule.HAND_END]
    if finding.check != "differs" and isinstance(move, Play):
        at_work = coverage.rules_at_work(finding.before, move, spec.apply(finding.before, move))
        return [rule for rule in at_work if rule not in (Rule.HAND_END, Rule.NEXT_DEALER, Rule.GAME_END)]
    return plain.suspects(game, finding)
