"""How one game is put to one engine. This much serves any game, and a game's `dialect.py` refines it."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import fields, is_dataclass, replace
from random import Random
from typing import Any

from cardproof.core.game import SomeGame
from cardproof.core.parts import LISTING
from cardproof.tools.conform import playouts
from cardproof.tools.conform.cases import Case, Finding, Step
from cardproof.tools.conform.corpus import Family
from cardproof.tools.conform.protocol import LEVELS, VERSION, Hello, Level, Message
from cardproof.tools.conform.wire import as_json, meaning, shuffled
from cardproof_spec.errors import BadInput, IllegalMove


class Dialect:
    LEVELS: tuple[Level, ...] = ("judge", "list", "round", "score")
    # Those that matter in this game, with each value that might explain a difference.
    CONVENTIONS: tuple[tuple[str, object], ...] = (
        ("loads", False),
        ("cites_rules", False),
    )
    RESULTS: tuple[str, ...] = ("over", "winners")  # a reply to `score` needs the first
    UNORDERED = frozenset({"hands", "winners"})  # beside the fields that are sets
    CUTS_CARDS = False  # whether a position with cards struck out is still one

    def __init__(self, game: SomeGame, rules: Any, conventions: Hello) -> None:
        self.game, self.spec, self.rules, self.conventions = game, game.spec, rules, conventions

    # The cases

    def families(self, level: Level) -> Sequence[Family]:
        return playouts.families(self, level)

    def weight(self, state: Any, move: Any) -> float:
        return 1

    def near_misses(self, state: Any, legal: Sequence[Any], rng: Random) -> list[Any]:
        return []

    def moves_of(self, state: Any, seat: int) -> Sequence[Any]:
        """The legal moves that a list must have."""
        return self.spec.legal_moves(state, seat)

    def begin(self, case: Case) -> Case | None:
        """The case as this engine can take it, if it can."""
        return case if case.level != "round" or case.deal or self.conventions.loads else None

    def fits(self, level: Level, state: Any, move: Any) -> bool:
        """Whether the engine's conventions let it be asked about this move."""
        return True

    def simpler(self, case: Case) -> Iterator[Case]:
        """Changes that shrinking should try, beside striking out cards and moves."""
        return iter(())

    def mended(self, case: Case, whole: Case) -> Case | None:
        """A case cut from the whole one, with what the cuts broke put right."""
        return case

    def verdict(self, state: Any, move: Any) -> Any:
        """The next state, or the refusal."""
        try:
            return self.spec.apply(state, move)
        except IllegalMove as refusal:
            return refusal

    # What is sent

    def fields_of(self, state: Any) -> dict[str, Any]:
        inner = getattr(state, "state", state)  # the position of a user's game wraps their own state
        names = (
            [field.name for field in fields(inner)] if is_dataclass(inner) else getattr(inner, "_fields", ())
        )
        return {name: getattr(inner, name) for name in names if name != "rules"}

    def position(self, state: Any, order: int) -> Message:
        sent = {
            name: as_json(value, order, name in self.UNORDERED)
            for name, value in self.fields_of(state).items()
        }
        return {**sent, "text": self.spec.write_state(state)}

    def hand(self, position: Message, seat: int) -> list[str]:
        hands = position.get("hands")
        return hands[seat] if isinstance(hands, list) and seat < len(hands) else []

    def move(self, state: Any, move: Any, order: int) -> Message:
        sent = as_json(move)
        if hasattr(move, "seat") and "cards" in sent:
            sent["cards"] = shuffled(sent["cards"], order)
        sent.pop("key", None)
        kind = re.sub("(?<=.)(?=[A-Z])", "-", type(move).__name__).lower()
        return {"type": kind, **sent, "text": self.spec.write_move(move)}

    def steps(self, state: Any, move: Any, after: Any, order: int) -> Iterator[Step]:
        sent = self.move(state, move, order)
        yield Step(sent, after) if isinstance(after, IllegalMove) else Step(sent, None, after)

    def unscored(self, before: Any, after: Any) -> Any:
        """The state that a `score` request shows."""
        return after

    # What comes back

    def facts(self, state: Any) -> dict[str, Any]:
        """What an engine may report of a state. Ellipsis stands for a value that is its own affair."""
        outcome = self.spec.outcome(state)
        ending = {"over": outcome is not None, "winners": outcome.winners if outcome else ...}
        return {**self.fields_of(state), "turn": self.spec.to_act(state), **ending}

    def results(self, state: Any) -> dict[str, Any]:
        facts = self.facts(state)
        return {name: facts[name] for name in self.RESULTS if name in facts}

    def card(self, name: str) -> str:
        """A card's name as the spec spells it."""
        return name

    def agrees(self, name: str, expected: Any, found: Any) -> bool:
        unordered = name in self.UNORDERED or isinstance(expected, frozenset | set)
        return bool(meaning(as_json(expected), unordered, str) == meaning(found, unordered, self.card))

    def read(self, entry: str | list[str] | Message, state: Any, seat: int) -> Any:
        """A move from an engine's list."""
        if isinstance(entry, dict):
            if not isinstance(entry.get("text"), str):
                raise BadInput("a move of this game is a string, or an object with its `text`")
            entry = entry["text"]
        return self.spec.read_move(entry if isinstance(entry, str) else " ".join(entry), state, seat)

    def gist(self, move: Any) -> Hashable:
        """Equal for a move of the engine's and each legal move that it may mean."""
        key: Hashable = move
        return key

    def means(self, entry: Any, move: Any) -> bool:
        return True

    def is_vague(self, meant: Sequence[Any]) -> bool:
        """Whether the engine had to say which of these it means."""
        return False

    def stands_for(self, state: Any, move: Any) -> Hashable:
        """A list needs one move for each of these keys, and none for the key None."""
        key: Hashable = move
        return key

    def sort_of(self, move: Any) -> Hashable:
        """One wrong move of each sort is reported from a list."""
        return type(move).__name__

    def readings(self, state: Any, move: Any) -> list[Any]:
        """For the `name` level: the move as each combination that its cards make."""
        raise NotImplementedError

    def kinds(self, word: str) -> Sequence[str]:
        """The kinds of combination that an engine's word may mean."""
        raise NotImplementedError

    # The report

    def suspects(self, finding: Finding) -> list[str]:
        """The rules that may be to blame, likeliest first. That is sure only once the case is shrunk."""
        if finding.rule:
            return [finding.rule]
        if finding.move is None:
            return [*self.game.coverage.rules_shown(finding.before), *self.spec.Rule][:1]
        after = self.verdict(finding.before, finding.move)
        at_work = self.game.coverage.rules_at_work(finding.before, finding.move, after)
        wrong = {"turn"} if "turn" in finding.fields else set(finding.fields or [LISTING])
        deciding = [rule for rule, decided in at_work.items() if wrong.intersection(decided)]
        return [*dict.fromkeys([*deciding, *at_work])] or [self.last_resort(finding)]

    def last_resort(self, finding: Finding) -> str:
        rules = list(self.spec.Rule)
        return rules[0] if finding.fields == ("turn",) else rules[min(1, len(rules) - 1)]

    def show(self, case: Case) -> list[str]:
        """The lines of the position that matter."""
        lines = self.spec.write_state(case.start).splitlines()
        drawn = [] if self.CUTS_CARDS else self.game.rulings.draw(case.start, ()).splitlines()
        return lines + drawn

    def under(self, rules: Any, case: Case) -> Case:
        """The same case under other rules."""
        if case.deal:
            return replace(case, start=self.spec.start(case.deal, rules))
        return replace(case, start=self.spec.read_state(self.spec.write_state(case.start), lambda _: rules))


def fullest_dialect(kind: type[Dialect], game: SomeGame, rules: Any) -> Dialect:
    """With the conventions that leave no case out."""
    return kind(game, rules, Hello(VERSION, LEVELS, loads=True, phoenix="stated", out_of_turn=True))
