"""A moment in a user's game, with the way to it."""

import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from typing import NamedTuple, Self, TypeGuard

from cardproof.base.values import parts
from cardproof.core.node import Move, Node, Order, Roll, Shuffle, Step
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import SEALED, Definition, brief, called
from cardproof.loaders.file.identity import Reader, are_alike, changed_fields, key_of
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.rolls import outcomes_in, requirement, weighted
from cardproof.loaders.file.values import show, spell
from cardproof.loaders.file.variants import Rules
from cardproof_spec.cards import names
from cardproof_spec.text import words

_RESERVED = re.compile(r"[\s,;#]+")  # these set moves apart in a position's text
_MAKERS = {type(None): "start", Move: "apply", Shuffle: "shuffled", Roll: "rolled"}


class Place(NamedTuple):
    """A field of the state, or one entry of it."""

    field: str
    entry: object  # an index or a key; None for the whole field
    cards: list[Card]
    seen_by: Collection[int]

    @property
    def name(self) -> str:
        return self.field if self.entry is None else f"{self.field} {self.entry}"


def move_key(text: str) -> str:
    return (
        text
        if text.isascii() and text.replace(" ", "").isalnum() and text.islower()
        else " ".join(words(text))
    )


def key_and_text(value: object) -> tuple[str, str]:
    """Of a move."""
    text = _RESERVED.sub(" ", spell(value)).strip() or "nothing"
    return move_key(text), text


class Position(Node):
    """The user's functions are asked about a position once, and their answers checked for shape.

    If `watched`, each call is also checked to leave the state as it was.
    """

    _found_alike: tuple[Hashable, Hashable] | None = None

    def __init__(self, definition: Definition, rules: Rules, deal: Order, watched: bool = True) -> None:
        self.definition, self.rules, self.deal, self.watched = definition, rules, deal, watched
        self.places: list[Place] | None = None  # kept here by `zones.places`
        self.seen: Sequence[frozenset[str]] | None = None  # kept here by `information_sets`
        self.twins: Sequence[Position] | None = None  # kept here by `hash_order`
        self.opaque: type | None = None  # the class of a value in the state that `key` cannot look into

    @cached_property
    def state(self) -> object:
        """A start is made on first use, so that a deal on which it fails can still be written down."""
        return self._as_state("start", self.definition.result("start", self.deal, self.rules))

    @property
    def has_state(self) -> bool:
        try:
            return self.state is not None
        except GameFault:
            return False

    @cached_property
    def key(self) -> Hashable:
        """The state as it was when first looked at. Equal only if the game cannot tell the states apart."""
        return self._snapshot()

    def _snapshot(self) -> Hashable:
        reader = Reader(self.definition.outside.constants, trusts_frozen=not self.definition.outside.may_thaw)
        key: Hashable = self.definition.call(reader.key, self.state, at=self.definition.functions[self.maker])
        self.opaque = reader.opaque
        return key

    @property
    def maker(self) -> str:
        """The function that made the state."""
        return _MAKERS[type(self.move)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Position) and self.rules == other.rules and self.key == other.key

    def __hash__(self) -> int:
        return self.fingerprint

    @cached_property
    def fingerprint(self) -> int:
        return hash(self.key)

    @cached_property
    def winners(self) -> tuple[int, ...] | None:
        found = self.ask("winners")
        if found is None:
            return None
        seats = list(found) if isinstance(found, Iterable) else [found]
        if not all(map(self.is_seat, seats)):
            due = f"None while play goes on, and then a list of seats from 0 to {self.rules.players - 1}"
            raise self.definition.fault(
                "interface", "winners", f"winners() must return {due}, not {brief(found)}"
            )
        return tuple(sorted(set(filter(self.is_seat, seats))))

    @cached_property
    def to_shuffle(self) -> Order:
        if "to_shuffle" not in self.definition.functions or self.winners is not None:
            return ()
        found = self.ask("to_shuffle") or ()
        if not isinstance(found, Iterable) or not all(isinstance(card, Card) for card in found):
            problem = f"to_shuffle() must return a list of cards, not {brief(found)}"
            raise self.definition.fault("interface", "to_shuffle", problem)
        return tuple(sorted(found))

    @property
    def rolls(self) -> dict[str, Roll]:
        return self._rolls if self.definition.has_rolls else {}

    @cached_property
    def _rolls(self) -> dict[str, Roll]:
        if self.winners is not None or self.to_shuffle:
            return {}
        found = self.ask("to_roll")
        if (pairs := self.definition.call(weighted, found, at=self.definition.functions["to_roll"])) is None:
            problem = f"to_roll() must return {requirement(found)}, not {brief(found)}"
            raise self.definition.fault("interface", "to_roll", problem)
        return self.keyed_rolls(pairs)

    def keyed_rolls(self, pairs: list[tuple[object, int]]) -> dict[str, Roll]:
        """From the game's own outcomes and their weights, in the order of the keys. Repeats add up."""
        found: dict[str, Roll] = {}
        named = self._named("to_roll", outcomes_in(pairs))
        for (key, text, value), (_, weight) in zip(named, pairs, strict=True):
            earlier = found[key].weight if (key := f"roll {key}".rstrip()) in found else 0
            found[key] = Roll(key, f"roll {text}", value, earlier + weight)
        return dict(sorted(found.items()))

    @cached_property
    def turn(self) -> int | None:
        if self.winners is not None or self.to_shuffle or self.rolls:
            return None
        turn: object = self.definition.call(
            getattr, self.state, "turn", 0 if self.rules.players == 1 else None
        )
        if not self.is_seat(turn):
            seats = f"a seat from 0 to {self.rules.players - 1}, as Rules.players is {self.rules.players}"
            problem = f"the state's `turn` must be {seats}, but {self.maker}() made it {brief(turn)}"
            if not hasattr(self.state, "turn"):
                problem = "the state needs a field `turn`, with the seat that is to move"
            raise self.definition.fault("interface", self.maker, problem)
        return turn

    @cached_property
    def moves(self) -> dict[str, Move]:
        """By key, and in its order, so that nothing depends on the order of a set."""
        if self.turn is None:
            return {}
        return self.keyed(self.definition.as_list("moves", self.ask("moves")))

    def keyed(self, values: Sequence[object]) -> dict[str, Move]:
        """The moves of the seat on turn, from the game's own values."""
        seat = self.turn or 0
        found = {key: Move(seat, key, text, value) for key, text, value in self._named("moves", values)}
        return dict(sorted(found.items()))

    def _named(self, name: str, values: Sequence[object]) -> Iterator[tuple[str, str, object]]:
        """The key and the text of each value that the function listed. A repeat stands for the first."""
        lister, found = self.definition.functions[name], dict[str, tuple[str, str, object]]()
        texts: list[tuple[str, str]] = self.definition.call(list, map(key_and_text, values), at=lister)
        for value, (key, text) in zip(values, texts, strict=True):
            first = (named := found.setdefault(key, (key, text, value)))[2]
            if first is not value and not are_alike(
                *self.definition.call(list, map(key_of, (first, value)), at=lister)
            ):
                problem = f"{brief(first)} and {brief(value)} are both written '{text}'; add a word to one"
                raise self.definition.fault("notation", name, problem)
            yield named

    @cached_property
    def is_sealed(self) -> bool:
        """Whether a move has been made that the other seats must not know yet."""
        functions = self.definition.functions
        return SEALED in functions and self.definition.call(bool, self.ask(SEALED), at=functions[SEALED])

    def is_seat(self, value: object) -> TypeGuard[int]:
        return isinstance(value, int) and not isinstance(value, bool) and 0 <= value < self.rules.players

    def after(self, move: Step, /) -> Self:
        following = self.holding(None)
        following.before, following.move, following.depth = self, move, self.depth + 1
        try:
            made = self.ask(following.maker, move.cards if isinstance(move, Shuffle) else move.value)
        except GameFault as fault:
            if fault.check != "refusal" or not isinstance(move, Move):
                raise
            problem = f"moves() lists '{move.text}', but apply() refuses it: {fault.problem}"
            raise GameFault("listing", fault.place, problem) from None
        following.state = self._as_state(following.maker, made)
        return following

    def restart(self, deal: Order = ()) -> Self:
        return type(self)(self.definition, self.rules, deal or self.deal)

    def unchecked(self) -> Self:
        other = copy(self)
        other.watched = False
        return other

    def origin(self) -> dict[str, str]:
        return {"rules": self.definition.write_rules(self.rules), "deal": names(self.deal)}

    def shed(self) -> None:
        self.state, self.places, self.twins = None, None, ()
        for name in ("key", "moves", "_rolls"):
            vars(self).pop(name, None)

    def holding(self, state: object) -> Self:
        other = type(self)(self.definition, self.rules, self.deal, self.watched)
        other.state = state
        return other

    def _as_state(self, maker: str, state: object) -> object:
        if not all(hasattr(state, zone) for zone in self.definition.zones):
            if not parts(state):
                lacks = "; does it lack a return?" if state is None else ""
                problem = f"{maker}() must return a state, which is a dataclass, not {brief(state)}{lacks}"
                raise self.definition.fault("interface", maker, problem)
            zone = next(zone for zone in self.definition.zones if not hasattr(state, zone))
            problem = f"ZONES names `{zone}`, but the fields of the state are {', '.join(parts(state))}"
            raise self.definition.fault("interface", "ZONES", problem)
        return state

    def ask(self, name: str, *arguments: object) -> object:
        """What the game's function `name` gives for this state."""
        key = self.key if self.watched else None
        result = self.definition.result(name, self.state, *arguments)
        if self.watched:
            self.require_unchanged(key, name)
        return result

    def require_unchanged(self, key: Hashable, name: str) -> None:
        """`key` is from before the call of the function `name`."""
        now = self._snapshot()
        if now is key or now == key or (key, now) == self._found_alike:
            return
        if not are_alike(key, now):
            changed = ", ".join(f"`{field}`" for field in changed_fields(key, now)) or "a part"
            problem = (
                f"{called(name)} changes {changed} of the state that it was given; change a copy instead"
            )
            raise self.definition.fault("in-place", name, problem)
        self._found_alike = key, now  # a filled cache stays filled, and `are_alike` is slow

    def describe(self) -> dict[str, str]:
        """The state's fields as text. Nothing, if it could not be made or has since been changed."""
        try:
            if not are_alike(self.key, self._snapshot()):
                return {}
            named = parts(self.state).items()
            return {
                name: self.definition.call(show, value) for name, value in named if value is not self.rules
            }
        except GameFault:
            return {}
