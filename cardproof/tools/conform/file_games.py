"""The conformance of a user's game. Shrinking only replays games, so every example is reachable."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from random import Random

from cardproof.base.text import count
from cardproof.core.game import Game
from cardproof.core.node import Move, Step
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.spec import Rule
from cardproof.loaders.file.variants import Rules
from cardproof.tools.conform import file_cases, plain
from cardproof.tools.conform.cases import Finding, legal_steps
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.corpus import Family
from cardproof.tools.conform.file_cases import (
    FileCase,
    Fuzzed,
    card_names,
    kind_of,
    last_kind,
    own_step,
    replayed,
)
from cardproof.tools.conform.protocol import Hello, Level
from cardproof_spec.errors import BadInput, IllegalMove

_Game = Game[Rules, Position, Step]

_SHORT_GAMES, _LONGEST_SHORT_GAME = 40, 12
_MOST_CUTS = 40


def conformance(
    fuzzed: Fuzzed, game: _Game, rules: Rules, hello: Hello
) -> Conformance[Rules, Position, Step]:
    base = plain.conformance(game, rules, hello)

    def families(level: Level) -> Sequence[Family[Position, Step]]:
        at_random = [
            replace(each, make=partial(_with_first_ids, each.make)) for each in base.cases.families(level)
        ]
        return [*at_random, *file_cases.families(fuzzed, rules, level)]

    cases = replace(
        base.cases, families=families, rules=(), simpler=partial(_simpler, game), traits=_traits, gist=_gist
    )
    cases = replace(cases, under=partial(_under, game, base.cases.under))
    return replace(base, cases=cases, matching=replace(base.matching, group=kind_of))


def _with_first_ids(make: Callable[[Random], Iterable[FileCase]], rng: Random) -> Iterator[FileCase]:
    """Stored ids were made when a move that no position lists was written in lower case."""
    for case in make(rng):
        lower = (replace(m, text=m.key) if isinstance(m, Move) and m.value is None else m for m in case.moves)
        yield replace(case, moves_in_id=tuple(lower))


def _under(
    game: _Game, usual: Callable[[Rules, FileCase], FileCase], rules: Rules, case: FileCase
) -> FileCase:
    """A setting that deals other hands makes another case, which an engine may pass for no good reason."""
    other = usual(rules, case)
    old, new = (
        [(zone.place, [card.name for card in zone.cards]) for zone in game.spec.zones(each.start)]
        for each in (case, other)
    )
    is_moved = old != new
    if is_moved and (
        case.level != "round" or len(legal_steps(game.spec, other)) < len(legal_steps(game.spec, case))
    ):
        raise BadInput("the case does not arise under these settings")
    return other


def _simpler(game: _Game, case: FileCase) -> Iterator[FileCase]:
    """The disputed move, earlier in a game on the same deal."""
    steps = legal_steps(game.spec, replace(case, moves=case.moves[:-1]))
    at, last = steps[-1].after if steps else case.start, case.moves[-1:]
    start = Position(at.definition, at.rules, at.deal, watched=False)
    with suppress(GameFault):  # `check` reports it
        for earlier in chain(
            _short_games(start, at.depth), islice(_cut_games(start, at.history), _MOST_CUTS)
        ):
            moves = tuple(own_step(earlier, move) or move for move in last)
            is_alike = all(bool(own_step(earlier, move)) == bool(own_step(at, move)) for move in last)
            if earlier.turn != at.turn or not is_alike:
                continue
            if case.level == "round":
                yield replace(case, start=start, moves=(*earlier.history, *moves), deal=at.deal)
            else:
                yield replace(case, start=earlier, moves=moves)


def _short_games(start: Position, depth: int) -> Iterator[Position]:
    """Shortest first. Each kind of move is as likely, or nobody would pass."""
    rng, games = Random(0), [start] * _SHORT_GAMES
    for _ in range(min(depth, _LONGEST_SHORT_GAME)):
        yield from dict.fromkeys(games)
        steps = [file_cases.rare_move(at, rng) if at.moves else at.chance_step(rng) for at in games]
        games = [at.after(step) for at, step in zip(games, steps, strict=True) if step]


def _cut_games(start: Position, history: Sequence[Step]) -> Iterator[Position]:
    """Without a run of steps, the longest first."""
    for size in (size for size in (32, 16, 8, 6, 4, 3, 2, 1) if size <= len(history)):
        for first in range(len(history) - size, -1, -max(size, len(history) // 6)):
            yield replayed(start, [*history[:first], *history[first + size :]])


def _named_cards(at: Position, move: Step) -> list[str]:
    """By its words, since a move that is not listed has no value."""
    deck = {card.name for card in at.definition.deck(at.rules)}
    return sorted(word for word in str(move).split()[1:] if word in deck) if isinstance(move, Move) else []


def _gist(finding: Finding[Position, Step], direction: str, rule: str) -> Hashable:
    """A combination that is misread or misranked errs both ways, and may go by another name."""
    if not (move := finding.move) or direction == "differs":
        return direction, finding.fields
    if rule == Rule.TURN:
        return direction, rule
    cards = _named_cards(finding.before, move)
    if len(cards) < 2:
        return direction, rule, "" if kind_of(move) in cards else kind_of(move)
    same = (each for each in finding.before.moves.values() if sorted(card_names(each)) == cards)
    kind = kind_of(own_step(finding.before, move) or next(same, move))
    return rule, len(cards) if kind in ("", *cards) else kind


def _traits(at: Position, move: Step, after: Position | IllegalMove, previous: Step | None) -> Iterator[str]:
    cards = _named_cards(at, move)
    ranks = {card.name: card.rank for card in at.definition.deck(at.rules)}
    yield from [f"the move {kind_of(move)}"] * (kind_of(move) not in ("", *cards))
    yield count(len(cards), "card")
    yield from (f"with {name}" for name in cards)
    yield from (f"with a card of rank {ranks[name]}" for name in cards)
    if kind := last_kind(at):
        yield f"after {kind}"
    for name, value in plain.state_fields(at).items():
        if value is None or value == () or isinstance(value, bool | str):
            yield f"{name} is {value!r}"
