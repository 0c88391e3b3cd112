"""Cases for a user's game, from the games that the coverage-guided fuzzer keeps, and their near misses."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from itertools import pairwise
from random import Random
from typing import cast

from cardproof.core.node import Move, Shuffle, Step
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.position import Position, move_key
from cardproof.loaders.file.values import cards_within
from cardproof.loaders.file.variants import Rules
from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.corpus import Family, in_turn
from cardproof.tools.conform.protocol import Level
from cardproof.tools.conform.wire import as_json

FileCase = Case[Position, Step]
Fuzzed = Callable[[Rules, int], Sequence[Position]]  # the ends of the fuzzer's games, for a seed

_COUNTS = {"judge": 3000, "list": 1500, "round": 60, "score": 60}
_LONGEST_ROUND, _DEEPEST_TWIN = 400, 40  # steps
_LOOKS_BACK = 12  # steps


def families(fuzzed: Fuzzed, rules: Rules, level: Level) -> list[Family[Position, Step]]:
    """All levels use one name, and so one random seed and one run of the fuzzer."""
    return [Family("fuzzed games", _COUNTS[level], partial(_cases, fuzzed, rules, level), edition=3)]


def _cases(fuzzed: Fuzzed, rules: Rules, level: Level, rng: Random) -> Iterator[FileCase]:
    ends, sorts = _corpus(fuzzed, cast(Hashable, rules), rng.getrandbits(32))
    if level in ("round", "score"):
        return in_turn(ends, _round if level == "round" else _score)(rng)
    make = _lists if level == "list" else _offers
    return in_turn(sorts, lambda alike, rng: make(rng.choice(alike), rng))(rng)


@lru_cache(maxsize=2)
def _corpus(fuzzed: Fuzzed, rules: Rules, seed: int) -> tuple[Sequence[Position], list[list[Position]]]:
    """Also the positions by sort, so that a rare sort is asked as often as a common one."""
    ends, sorts = fuzzed(rules, seed), defaultdict[Hashable, list[Position]](list)
    for end in ends:
        for at in end.line():
            if at.moves:
                kinds = frozenset(map(kind_of, at.moves.values()))
                sorts[kinds, len(at.moves).bit_length(), last_kind(at)].append(at)
    return ends, list(sorts.values())


def card_names(move: Step) -> list[str]:
    return [card.name for card in cards_within(move.value)] if isinstance(move, Move) else []


def kind_of(move: Step) -> str:
    """Its first word, unless that is a card or a number."""
    word = str(move).split()[isinstance(move, Move)]
    return "" if word.isdigit() or word in card_names(move) else word


def last_kind(at: Position) -> str | None:
    """Of the latest move with cards."""
    recent = (node.move for node, _ in zip(at.line(), range(_LOOKS_BACK), strict=False))
    return next((kind_of(move) for move in recent if move and card_names(move)), None)


def replayed(start: Position, steps: Sequence[Step]) -> Position:
    """Leaves out the steps that are no longer legal. A move is made by whoever is on turn."""
    for step in steps:
        if own := own_step(start, step):
            start = start.after(own)
    return start


def own_step(at: Position, step: Step) -> Step | None:
    if isinstance(step, Shuffle):
        return step if at.to_shuffle == tuple(sorted(step.cards)) else None
    return at.own_option(step)


def _lists(at: Position, rng: Random) -> Iterator[FileCase]:
    """Also its twin with one card changed, whose plays the engine may still see, or now overlook."""
    yield Case("list", at, seat=at.turn or 0)
    used = card_names(rare_move(at, rng))
    if used and at.depth <= _DEEPEST_TWIN:
        deck, deal = _in_order(at), list(at.deal)
        gone = rng.choice(used)
        names = [card.name for card in deal]
        one, other = names.index(gone), names.index(_neighbour(deck, used, rng))
        deal[one], deal[other] = deal[other], deal[one]
        with suppress(GameFault):  # `check` reports it
            twin = replayed(Position(at.definition, at.rules, tuple(deal), watched=False), at.history)
            yield from [Case[Position, Step]("list", twin, seat=twin.turn or 0)] * bool(twin.moves)


def _in_order(at: Position) -> list[str]:
    return list(dict.fromkeys(card.name for card in at.definition.deck(at.rules)))


def _neighbour(deck: Sequence[str], used: Sequence[str], rng: Random) -> str:
    return deck[(deck.index(rng.choice(used)) + rng.choice([-1, 1]) * rng.randint(1, 5)) % len(deck)]


def rare_move(at: Position, rng: Random) -> Move:
    """Each kind is as likely, however few moves it has."""
    kinds = defaultdict[str, list[Move]](list)
    for move in at.moves.values():
        kinds[kind_of(move)].append(move)
    return rng.choice(rng.choice(list(kinds.values())))


def _offers(at: Position, rng: Random) -> Iterator[FileCase]:
    misses = near_misses(at, rng)
    for move in [rare_move(at, rng), *rng.sample(misses, min(4, len(misses)))]:
        yield Case("judge", at, (move,))


def near_misses(at: Position, rng: Random) -> list[Move]:
    """The seat's moves of a little earlier, and moves with one card changed for another that it could play.

    An engine may go by the cards alone, so a miss never has just the cards of a legal move.
    """
    recent = [node for node, _ in zip(at.line(), range(_LOOKS_BACK), strict=False) if node.turn == at.turn]
    spent = {
        name
        for node in at.line()
        if node.depth > recent[-1].depth and node.move
        for name in card_names(node.move)
    }
    offered = [move for node in recent for move in node.moves.values() if spent.isdisjoint(card_names(move))]
    deck, legal = _in_order(at), {tuple(sorted(card_names(move))) for move in at.moves.values()} - {()}
    held = list(dict.fromkeys(name for move in offered for name in card_names(move)))
    misses = [rare_move(node, rng) for node in recent[1:] for _ in range(2)]
    found = [(move, card_names(move)) for move in misses if spent.isdisjoint(card_names(move))]
    for move in (rare_move(at, rng) for _ in range(6)):
        if used := card_names(move):
            near = [name for name in (_neighbour(deck, used, rng) for _ in range(8)) if name in held]
            cards = _changed(used, rng.choice(near or held or deck), deck, rng)
            found += [(_with_cards(move, dict(zip(used, cards, strict=True))), cards)] * (
                len(set(cards)) == len(used)
            )
    misses = [move for move, cards in found if move.key not in at.moves and tuple(sorted(cards)) not in legal]
    return list(dict.fromkeys(misses))


def _changed(used: list[str], new: str, deck: Sequence[str], rng: Random) -> list[str]:
    """Cards that were in the deck's order stay so."""
    cards = list(used)
    cards[rng.choice([0, -1, rng.randrange(len(cards))])] = new
    return sorted(cards, key=deck.index) if used == sorted(used, key=deck.index) else cards


def _with_cards(move: Move, names: dict[str, str]) -> Move:
    def renamed(value: object) -> object:
        if isinstance(value, dict):
            return {key: renamed(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(renamed, value))
        return names.get(value, value) if isinstance(value, str) else value

    text = " ".join(names.get(word, word) for word in move.text.split())
    return Move(move.seat, move_key(text), text, renamed(as_json(move.value)))


def _round(end: Position, rng: Random) -> Iterator[FileCase]:
    line, moves = list(end.line())[::-1][: _LONGEST_ROUND + 1], list[Step]()
    for at, then in pairwise(line):
        if at.moves and rng.random() < 0.3 and (misses := near_misses(at, rng)):
            moves.append(rng.choice(misses))
        moves += filter(None, [then.move])
    yield Case("round", line[0], tuple(moves), deal=end.deal)


def _score(end: Position, rng: Random) -> Iterator[FileCase]:
    if end.before and end.move:
        yield Case("score", end.before, (end.move,))
