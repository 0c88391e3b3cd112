"""Each rule with its code and its examples. A game's `showcase.toml` has these, and the spec judges."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.pages.scenes import Row, Scene, changes, in_use, scene_of
from cardproof.tools.explorer.excerpts import Excerpt, excerpts
from cardproof_spec.cards import names
from cardproof_spec.errors import Ambiguous, IllegalMove, Rulebook

_SEED = 1  # of the deal that an example without a position starts from


class Listing(msgspec.Struct, forbid_unknown_fields=True):
    """One rule in `showcase.toml`. Moves are set apart by commas, and `{deal}` stands for a deal."""

    legal: str
    illegal: str = ""  # the last of these moves is refused
    wrong: str = ""  # for a rule that forbids no move: a field that the legal moves do not lead to
    position: str = ""  # laid over the game's `background`; without it, a deal
    illegal_position: str = ""  # if it is another
    setup: str = ""  # moves that lead to the position shown
    only: list[str] = []  # the places to draw, of a position that is too large
    theorems: list[str] = []


class _Showcase(msgspec.Struct, forbid_unknown_fields=True):
    about: str
    rules: dict[str, Listing]
    background: str = ""
    synonyms: dict[str, str] = {}  # a word or phrase that readers search for, and the rulebook's words for it


@dataclass(frozen=True)
class Illustration:
    before: Sequence[Row]
    moves: Sequence[str]
    after: Sequence[Row]  # what the moves changed
    objection: str = ""  # the spec's; none for a legal example
    refused_by: Rulebook | None = None
    is_wrong_result: bool = False
    at_work: frozenset[str] = frozenset()  # the rules that shaped the legal moves


@dataclass(frozen=True)
class ShownRule:
    rule: Rulebook
    code: Sequence[Excerpt]
    legal: Illustration
    illegal: Illustration
    theorems: Sequence[str]


@dataclass(frozen=True)
class Book:
    game: str
    title: str
    about: str
    rules: Sequence[ShownRule]
    key: str
    synonyms: Mapping[str, str]


def book_of(game: Game[R, S, M], showcase_file: Path) -> Book:
    text = showcase_file.read_text(encoding="utf-8")
    showcase = msgspec.convert(tomllib.loads(text), _Showcase)
    shown = [show_rule(game, rule, showcase.rules[rule], showcase.background) for rule in game.spec.Rule]
    title = game.name.replace("-", " ").title()
    return Book(game.name, title, showcase.about, shown, game.rulings.KEY, showcase.synonyms)


def show_rule(game: Game[R, S, M], rule: Rulebook, listing: Listing, background: str = "") -> ShownRule:
    """Raises ValueError if the spec does not bear an example out."""

    def example(position: str, moves: str, wrong: str = "") -> Illustration:
        return _example(game, _start(game, background, position, listing.setup), moves, wrong, listing.only)

    legal = example(listing.position, listing.legal)
    illegal = example(
        listing.illegal_position or listing.position, listing.illegal or listing.legal, listing.wrong
    )
    if legal.objection or not illegal.objection:
        problem = (
            f"refuses the legal example ({legal.objection})" if legal.objection else "allows the illegal one"
        )
        raise ValueError(f"{game.name} {rule}: the spec {problem}")
    theorems = [f"{game.name}.{name}" for name in listing.theorems]
    return ShownRule(rule, excerpts(rule), legal, illegal, theorems)


def _fields(position: str) -> Mapping[str, str]:
    return {field.partition(":")[0].strip(): field for field in position.split(";") if field.strip()}


def _texts(game: Game[R, S, M], moves: str) -> list[str]:
    deal = names(game.deal(game.rules(), _SEED))
    return [text.strip().format(deal=deal) for text in moves.split(",") if text.strip()]


def _start(game: Game[R, S, M], background: str, position: str, setup: str) -> S:
    spec, rules = game.spec, game.rules()
    if position:
        state = spec.read_state(";".join({**_fields(background), **_fields(position)}.values()))
    else:
        state = spec.start(game.deal(rules, _SEED), rules)
    for text in _texts(game, setup):
        state = spec.apply(state, spec.read_move(text, state))
    return state


def _example(game: Game[R, S, M], state: S, moves: str, wrong: str, only: Sequence[str]) -> Illustration:
    def drawn(scene: Scene) -> list[Row]:
        return [row for row in scene.values() if not only or row.cards is None or row.name in only]

    spec, written, at_work = game.spec, list[str](), set(game.coverage.rules_shown(state))
    start = dict(scene_of(game, state))
    before = dict(in_use(start))
    for text in _texts(game, moves):
        move = spec.read_move(text, state)
        written.append(spec.write_move(move))
        if (hand := f"hand {spec.seat_of(move)}") in before:
            played = [face.name for face in before[hand].cards or () if face.marked]
            before[hand] = before[hand].marking([*played, *map(str, spec.cards_of(move))])
        try:
            after = spec.apply(state, move)
        except IllegalMove as refusal:
            return Illustration(drawn(before), written, (), refusal.reason, refusal.rule)
        except Ambiguous as doubt:
            return Illustration(drawn(before), written, (), str(doubt))
        at_work.update(game.coverage.rules_at_work(state, move, after))
        state = after
    end = scene_of(game, state)
    if wrong:
        objection = _contradiction(spec.write_state(state), wrong)
        return Illustration(drawn(before), written, (), objection, is_wrong_result=True)
    return Illustration(drawn(before), written, drawn(changes(start, end)), at_work=frozenset(at_work))


def _contradiction(position: str, wrong: str) -> str:
    name = wrong.partition(":")[0]
    right = _fields(position.replace("\n", ";"))[name]
    return "" if right == wrong else f"“{wrong}” breaks the rule: the spec has “{right}”"
