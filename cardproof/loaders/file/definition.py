"""What a game's file defines, validated when it is loaded."""

import inspect
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import cast

from cardproof.core.node import Order
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.identity import are_same
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.outside import Outside
from cardproof.loaders.file.settings import write_settings
from cardproof.loaders.file.source import Loaded, Source
from cardproof.loaders.file.variants import Rules, Variants
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote, tidy, words

REQUIRED = {
    "deck": ("rules", "returns the cards"),
    "start": ("deal, rules", "returns the first state"),
    "moves": ("state", "lists what the seat on turn may do"),
    "apply": ("state, move", "returns the next state"),
    "winners": ("state", "returns None until the game is over, and then the seats that won"),
}
SEALED = "SEALED"  # in capitals, since many games have a helper called sealed()
SCORES, RANGES = "scores", "MEASURE_RANGES"
LAWS, STEP_LAWS, REVEALS = "LAWS", "STEP_LAWS", "REVEALS"
BUILT_IN_CLAIMS = ("progress", "crash", "conservation", "ending", "same")  # a law may not take these names
OPTIONAL = {"view": "state, seat", "to_shuffle": "state", "shuffled": "state, order", SEALED: "state"}
ROLLING = {"to_roll": "state", "rolled": "state, outcome"}  # either alone is taken for a helper
AUDIENCES = ("everyone", "owner", "nobody")
Audience = str | Callable[[object, object], object]
MOST_CARDS = 1000
MOST_MOVES = 2000  # after which a game is given up, unless its file says otherwise


class Definition:
    def __init__(self, source: Source, loaded: Loaded | None = None) -> None:
        self.source = source
        self.module, self.call = loaded or source.load()
        self.file = self.call.file
        self.functions: dict[str, Callable[..., object]] = {}
        self.functions |= {name: self._required(name) for name in REQUIRED}
        for name, parameters in OPTIONAL.items():
            if callable(getattr(self.module, name, None)):
                self.functions[name] = self.function(name, parameters)
        if ("to_shuffle" in self.functions) != ("shuffled" in self.functions):
            raise BadInput(f"{self.file}: a shuffle needs both to_shuffle(state) and shuffled(state, order)")
        self.has_rolls = all(callable(getattr(self.module, name, None)) for name in ROLLING)
        if self.has_rolls:
            self.functions |= {name: self.function(name, parameters) for name, parameters in ROLLING.items()}
        self.zones, self.measures = self._zones(), self._measures()
        self.ranges = self._ranges()
        self.laws = self._laws(LAWS, "state", taken=())
        self.step_laws = self._laws(STEP_LAWS, "before, move, after", taken=self.laws)
        self.reveals = self._reveals()
        self._decks: dict[str, Order] = {}
        self.stalemate_loses = bool(getattr(self.module, "STALEMATE_LOSES", False))
        self.may_repeat = bool(getattr(self.module, "MAY_REPEAT", False)) or self.stalemate_loses
        self.most_moves = getattr(self.module, "MOST_MOVES", MOST_MOVES)
        if type(self.most_moves) is not int or not 1 <= self.most_moves <= 10 * MOST_MOVES:
            problem = f"MOST_MOVES is a whole number from 1 to {10 * MOST_MOVES:,}"
            raise self.fault("interface", "MOST_MOVES", problem)
        variants = Variants(self.module, self.call, self.fault)
        self.default_rules, self.variants = variants.default, variants.by_name
        self.amend, self.write_rules, self.rules_from = variants.amend, variants.write, variants.read
        self.outside = Outside(self.module, self.call)

    def code(self) -> str:
        """The text of the game's file, if it has one."""
        return self.call.texts().get(self.file, "")

    def fault(self, check: str, name: str, problem: str, rule: str | None = None) -> GameFault:
        """An error located where the file defines `name`."""
        return GameFault(check, self.place(name), problem, rule)

    def place(self, name: str) -> str:
        """An entry of a dict, such as `LAWS['fair']`, is placed at its function, or else at the dict."""
        if "[" in name and self._defines(entry := self.functions.get(name)):
            return self.call.place_of(entry)
        name = name.partition("[")[0]
        if inspect.isfunction(value := getattr(self.module, name, None)):
            return self.call.place_of(value)
        for number, line in enumerate(self.code().split("\n"), start=1):
            if line.removeprefix("class ").replace(":", " ").replace("=", " ").split(" ")[0] == name:
                return f"{self.file}, line {number}"
        return self.file

    def function(self, name: str, parameters: str) -> Callable[..., object]:
        """A function of the file, which must take these parameters."""
        found = getattr(self.module, name, None)
        if not callable(found):
            defined = [n for n, f in vars(self.module).items() if inspect.isfunction(f) and self._defines(f)]
            spare = [other for other in defined if other not in REQUIRED | OPTIONAL | ROLLING]
            close = get_close_matches(name, spare, n=1)
            hint = f"; it has {close[0]}()" if close else ""
            raise BadInput(f"{self.file} has no function {name}({parameters}){hint}")
        self._require_parameters(name, found, parameters)
        return cast(Callable[..., object], found)

    def _require_parameters(self, name: str, function: Callable[..., object], parameters: str) -> None:
        try:
            inspect.signature(function).bind(*parameters.split(", "))
        except (TypeError, ValueError):
            raise self.fault("interface", name, f"{called(name)} must take ({parameters})") from None

    def takes(self, name: str, parameters: str) -> bool:
        """Whether the file has such a function."""
        try:
            return inspect.isfunction(self.function(name, parameters))
        except BadInput:
            return False

    def _defines(self, function: object) -> bool:
        return self.call.place_of(function) != self.file

    def _required(self, name: str) -> Callable[..., object]:
        parameters, purpose = REQUIRED[name]
        try:
            return self.function(name, parameters)
        except GameFault:
            raise
        except BadInput as error:
            raise BadInput(f"{error}. A game needs one that {purpose}") from None

    def _zones(self) -> dict[str, Audience]:
        zones = getattr(self.module, "ZONES", None)
        if not isinstance(zones, Mapping) or not zones:
            example = 'ZONES = {"hands": "owner", "stock": "nobody", "pile": "everyone"}'
            problem = f"say which fields of the state hold cards, and who sees them: {example}"
            raise self.fault("interface", "ZONES", problem)
        for name, seen_by in zones.items():
            if not callable(seen_by) and seen_by not in AUDIENCES:
                problem = f"{name} is seen by 'everyone', 'owner' or 'nobody', not {quote(str(seen_by))}"
                raise self.fault("interface", "ZONES", problem)
        return dict(zones)

    def _entries(
        self, table: str, given: str, is_function: Callable[[object], bool] = callable
    ) -> Iterator[tuple[object, str]]:
        """Registers a dict of functions of what is `given`, and yields each label with its registered name.

        A value that is no such dict is ignored, since a game may use the name for something else.
        """
        defined = getattr(self.module, table, None)
        if isinstance(defined, Mapping) and any(map(is_function, defined.values())):
            for label, function in defined.items():
                name = f"{table}[{label!r}]"
                if not callable(function):
                    problem = f"{name} must be a function of {given}, not {brief(function)}"
                    raise self.fault("interface", table, problem)
                self.functions[name] = function
                yield label, name

    def _measures(self) -> dict[str, str]:
        """Maps function names to labels."""
        return {name: " ".join(str(label).split()) for label, name in self._entries("MEASURES", "the state")}

    def _laws(self, table: str, parameters: str, taken: Collection[str]) -> dict[str, str]:
        """Maps each law's name to its key in `functions`."""
        found = {}
        for law, name in self._entries(table, f"({parameters})", _may_be_a_law):
            if not isinstance(law, str) or not law.strip() or not law.isprintable():
                problem = f"the name of a law is one line of text, not {brief(law)}"
            elif law in BUILT_IN_CLAIMS:
                problem = f"{quote(law)} is the name of a built-in check; give the law another name"
            elif law in taken:
                problem = f"{LAWS} and {STEP_LAWS} both have a law {quote(law)}; rename one"
            else:
                self._require_parameters(name, self.functions[name], parameters)
                found[law] = name
                continue
            raise self.fault("interface", name, problem)
        return found

    def _reveals(self) -> frozenset[str] | None:
        """The public fields that are meant to depend on hidden cards, if the file has a list of them."""
        given = getattr(self.module, REVEALS, None)
        is_list = isinstance(given, list | tuple | set | frozenset) and all(isinstance(n, str) for n in given)
        return frozenset(cast(Iterable[str], given)) if is_list else None

    def _ranges(self) -> dict[str, tuple[float, float]]:
        """The minimum and maximum of each measure, by label."""
        given, found = getattr(self.module, RANGES, {}), {}
        for label, ends in given.items() if isinstance(given, Mapping) else [("", None)]:
            name = "score" if label == SCORES else " ".join(str(label).split())
            match ends:
                case [int() | float() as least, int() | float() as most] if -1e9 <= least < most <= 1e9:
                    found[name] = least, most
                case _:
                    raise self.fault("interface", RANGES, f'{RANGES} is a dict such as {{"score": (0, 26)}}')
            if name not in ("score", *self.measures.values()):
                raise self.fault("interface", RANGES, f"there is no measure {quote(name)} in MEASURES")
        return found

    def adopt(self, name: str, parameters: str) -> str:
        """Registers another function of the file for `result`, and returns its registered name."""
        name = name.strip().removesuffix("()").replace("-", "_")
        self.functions[name] = self.function(name, parameters)
        return name

    def result(self, name: str, *arguments: object) -> object:
        """What a function returns, or a list of what it yields."""
        function = self.functions[name]
        found = self.call(function, *arguments)
        return self.call(list, found, at=function) if isinstance(found, Iterator) else found

    def as_list(self, name: str, result: object) -> list[object]:
        if isinstance(result, str) or not isinstance(result, Iterable):
            lacks = "; does it lack a return?" if result is None else ""
            raise self.fault("interface", name, f"{name}() must return a list, not {brief(result)}{lacks}")
        return list(result)

    def deck(self, rules: Rules) -> Order:
        if (key := self.write_rules(rules)) not in self._decks:
            self._decks[key] = self._checked_deck(rules)
        return self._decks[key]

    def _checked_deck(self, rules: Rules) -> Order:
        cards = self.as_list("deck", self.result("deck", rules))
        if not 1 <= len(cards) <= MOST_CARDS:
            problem = (
                f"a deck has 1 to {MOST_CARDS:,} cards, and with {write_settings(rules)} it has {len(cards)}"
            )
            raise self.fault("interface", "deck", problem)
        by_name: dict[str, Card] = {}
        for card in cards:
            if not isinstance(card, Card):
                problem = f'a deck holds cards such as Card("7h", rank=7, suit="h"), not {brief(card)}'
            elif not isinstance(card.name, str) or words(card.name) != [tidy(card.name)] or "#" in card.name:
                problem = f"a card's name is one word, without commas, brackets or quotes, not {card.name!r}"
            elif not self.call(_are_copies, by_name.setdefault(tidy(card.name), card), card):
                problem = f"two different cards are both called {card.name}"
            else:
                continue
            raise self.fault("interface", "deck", problem)
        deck = cast(Order, tuple(cards))
        try:
            sorted(deck), hash(tuple((card.rank, card.suit) for card in deck))
        except TypeError:
            raise self.fault(
                "interface", "deck", "each card's rank is a number, and its suit a string"
            ) from None
        return deck


def _may_be_a_law(value: object) -> bool:
    return callable(value) and not isinstance(value, type)


def _are_copies(one: Card, other: Card) -> bool:
    """A search tries only one order of equal cards."""
    return one == other and are_same(one, other)


def called(name: str) -> str:
    """A registered function, as a message names it."""
    return f"{name}()" if name.isidentifier() else name


def brief(value: object) -> str:
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."
