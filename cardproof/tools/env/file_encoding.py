"""How a user's game looks to a learner. Its file says nothing of that, so it is learnt from random games."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from itertools import count, islice
from numbers import Real
from random import Random
from typing import TYPE_CHECKING, TypeVar, cast
from zlib import crc32

from cardproof.base.values import parts
from cardproof.core.node import Move
from cardproof.loaders.file import zones
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.position import Position, move_key
from cardproof.loaders.file.space import FileSpace
from cardproof.loaders.file.values import spell
from cardproof.loaders.file.variants import Rules

if TYPE_CHECKING:
    from cardproof.tools.env.encoding import Floats

T = TypeVar("T")

_SAMPLED, _LONGEST_GAME = 2000, 300  # positions
_MOST_WORDS, _MOST_FEATURES = 500, 4000  # the commonest are kept
_ENDS = 12  # of a long list, so many items at each end are shown
_LARGEST = 1e9
_SPARE = 64  # features, into which all that no sampled game showed are hashed
# These end a move, and spell a word that has no action of its own in hexadecimal. No word has a space.
_END, _END_OF_WORD, _DIGITS = "end of move", "end of word", [f"digit {digit:x}" for digit in range(16)]

_Feature = tuple[str, str]  # a path into the state, and the name of a card or nothing


def _features(value: object, path: str) -> Iterator[tuple[_Feature, float]]:
    if isinstance(value, Card):
        yield (path, value.name), 1
    elif isinstance(value, Real) and not isinstance(value, Enum):
        yield (path, ""), float(max(-_LARGEST, min(cast(float, value), _LARGEST)))
    elif isinstance(value, Mapping):
        for key, item in value.items():
            yield from _features(item, f"{path}[{spell(key)}]")
    elif inside := parts(value):
        for name, item in inside.items():
            yield from _features(item, f"{path}.{name}")
    elif isinstance(value, set | frozenset):
        yield (f"len({path})", ""), len(value)
        for item in value:
            yield (path, item.name) if isinstance(item, Card) else (f"{spell(item)} in {path}", ""), 1
    elif isinstance(value, Sequence) and not isinstance(value, str):
        yield (f"len({path})", ""), len(value)
        yield from _items(list(value), path)
    else:
        yield (f"{path} == {spell(value)}", ""), 1


def _items(items: Sequence[object], path: str) -> Iterator[tuple[_Feature, float]]:
    if all(isinstance(item, Card) for item in items):
        cards = cast(Sequence[Card], items)
        yield from (((path, card.name), 1) for card in cards)
        depths = {card.name: len(cards) - place for place, card in enumerate(cards)}
        yield from (((f"depth in {path}", name), depth) for name, depth in depths.items())
        return
    for index in (*range(min(len(items), _ENDS)), *range(-_ENDS, 0)[: _ENDS * (len(items) > _ENDS)]):
        yield from _features(items[index], f"{path}[{index}]")


def _seen_by(position: Position, seat: int) -> Iterator[tuple[_Feature, float]]:
    """The zones that the seat sees, the number of cards in the others, and the facts of its view."""
    yield (f"seat == {seat}", ""), 1
    for place in zones.places(position):
        path = place.field if place.entry is None else f"{place.field}[{spell(place.entry)}]"
        if seat in place.seen_by:
            held = getattr(position.state, place.field)
            yield from _features(held if place.entry is None else held[place.entry], path)
        else:
            yield (f"len({path})", ""), len(place.cards)
    for name, fact in zones.facts(position, seat).items():
        if not isinstance(fact, type(position.rules)):
            yield from _features(fact, name)


def _sample(space: FileSpace, rules: Rules) -> Iterator[Position]:
    for rng in map(Random, count()):
        at = space.random_start(rules, rng).unchecked()
        yield at
        while at.depth < _LONGEST_GAME and (step := at.random_step(rng)):
            yield (at := at.after(step))


class FileEncoding:
    """A move is spelt word by word, and is made as soon as only one legal move fits."""

    bounds = -_LARGEST, _LARGEST, "float32"

    def __init__(self, space: FileSpace, rules: Rules) -> None:
        space.check_start(rules)
        words, features = Counter[str](), Counter[_Feature]()
        for number, position in enumerate(islice(_sample(space, rules), _SAMPLED)):
            words.update(word for key in position.moves for word in key.split())
            for seat in {position.turn or 0, number % rules.players}:
                features.update({(path, card and "*") for (path, card), _ in _seen_by(position, seat)})
        cards = list(dict.fromkeys(card.name for card in space.definition.deck(rules)))
        known = [*map(move_key, cards), *sorted(_commonest(words, _MOST_WORDS))]
        # The prefix keeps a game's own word from being taken for an action with a meaning, such as `wait`.
        self.actions = [*(f"word {word}" for word in dict.fromkeys(known)), _END, _END_OF_WORD, *_DIGITS]
        self._numbers = {name: number for number, name in enumerate(self.actions)}
        named = [
            (path, card)
            for path, has_cards in sorted(_commonest(features, _MOST_FEATURES))
            for card in (cards if has_cards else [""])
        ]
        self._places = {feature: place for place, feature in enumerate(named)}
        self.feature_names = (
            *(f"{path}: {card}" if card else path for path, card in named),
            *["other"] * _SPARE,
        )
        self.size = len(self.feature_names)

    def _spell(self, move: Move) -> Iterator[int]:
        for word in move.key.split():
            if (name := f"word {word}") in self._numbers:
                yield self._numbers[name]
            else:
                yield from (self._numbers[f"digit {digit}"] for digit in word.encode(errors="replace").hex())
                yield self._numbers[_END_OF_WORD]
        yield self._numbers[_END]

    def spelled(self, moves: Sequence[object]) -> dict[tuple[int, ...], object]:
        whole = {tuple(self._spell(cast(Move, move))): move for move in moves}
        shared = Counter(actions[:length] for actions in whole for length in range(1, len(actions) + 1))
        return {
            next(actions[:length] for length in count(1) if shared[actions[:length]] == 1): move
            for actions, move in whole.items()
        }

    def observe(self, state: object, seat: int, seen: "Floats") -> None:
        for feature, number in _seen_by(cast(Position, state), seat):
            place = self._places.get(feature)
            seen[self.size - 1 - crc32(ascii(feature).encode()) % _SPARE if place is None else place] += (
                number
            )

    def may_interrupt(self, state: object, actor: int) -> Sequence[int]:
        return ()

    def rewards(self, start: object, state: object) -> Sequence[float] | None:
        """1 for a winner, and -1 for the others if anybody has won."""
        end = cast(Position, state)
        if end.winners is None:
            return None
        return [1 if seat in end.winners else -bool(end.winners) for seat in range(end.rules.players)]


def _commonest(counts: Counter[T], most: int) -> list[T]:
    """Ties are broken by the item, so that the result does not depend on the order of a set."""
    return [item for item, _ in sorted(counts.items(), key=lambda pair: (-pair[1], str(pair[0])))[:most]]
