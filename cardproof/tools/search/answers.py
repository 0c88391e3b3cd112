"""The questions that `cardproof search` answers, each in a sentence that says how far the answer holds."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import cast

from cardproof.own import laws, searching
from cardproof.own.definition import Rules
from cardproof.own.game import OwnGame
from cardproof.own.kit import Card
from cardproof.own.position import Position
from cardproof.own.searching import Budget, OutOfBudget
from cardproof.own.values import spell
from cardproof.own.watching import Watch
from cardproof.tools.search.forcing import DEEPEST, Forcer, on_offer


@dataclass(frozen=True)
class SearchAnswer:
    answer: str
    evidence: str
    sentence: str
    witness: Position | None = None
    forced: list[list[str]] | None = None  # by seat


class Search:
    """Searches one deal, or else all. Where those outnumber the budget, random ones may give a witness."""

    def __init__(self, game: OwnGame, rules: Rules, deal: tuple[Card, ...] | None, states: int) -> None:
        self.game, self.definition, self.rules, self.deal = game, game.definition, rules, deal
        laws.play_begins(self.definition, rules, may_deal_decide=True)
        self._watch = Watch()
        self.budget = Budget(states, self._watch.examine)
        self._won: dict[tuple[Hashable, str, int], list[str]] = {}
        self.deals = 1 if deal else searching.count_orders(self.definition.deck(rules))

    def reach(self, test: str) -> SearchAnswer:
        name = self.definition.adopt(test, "state")

        has_answered = False

        def is_true(position: Position) -> bool:
            nonlocal has_answered
            found = position.ask(name)
            has_answered |= found is not None
            return bool(self.definition.call(bool, found, at=self.definition.functions[name]))

        def holds(position: Position) -> bool:
            return self._watch.asked(position, name, lambda: is_true(position))

        try:
            found = searching.reach(self._starts(), holds, self.budget)
        except OutOfBudget:
            return self._unknown(f"no state with {name}()")
        if found:
            witnessed = SearchAnswer("yes", "witness", f"Yes: {name}() holds at the end of this game.", found)
            return self._doubt(is_proof=False) or witnessed
        lacks = "" if has_answered else " It gave None each time; does it lack a return?"
        sentence = f"No: in {self._scope}, no play makes {name}() true.{lacks}"
        return self._doubt() or SearchAnswer("no", "proof", sentence)

    def dead_deal(self) -> SearchAnswer:
        try:
            found = searching.dead_deal(self._starts(), self.budget)
        except OutOfBudget:
            return self._unknown("no dead deal")
        if found:
            return self._doubt() or SearchAnswer(
                "yes", "witness", "Yes: however this deal is played, nobody wins.", found
            )
        return self._doubt() or SearchAnswer("no", "proof", f"No: some play gives a winner in {self._scope}.")

    def force(self, prizes: str) -> SearchAnswer:
        is_win = prizes.strip().lower() == "win" and not hasattr(self.definition.module, "win")
        name = None if is_win else self.definition.adopt(prizes, "state, seat")
        if self.deals > self.budget.limit:
            sentence = f"Unknown: there are over {self.budget.limit:,} deals. Pick one with --deal or --seed."
            return SearchAnswer("unknown", "bounded", sentence)
        try:
            forced = [self._forced(name, seat) for seat in range(self.rules.players)]
        except OutOfBudget:
            return self._unknown("no answer", f" and {DEEPEST} moves")
        sentence = f"What each seat can force in {self._scope}, with open cards and all others against it:"
        return self._doubt() or SearchAnswer("yes" if any(forced) else "no", "proof", sentence, forced=forced)

    def _forced(self, name: str | None, seat: int) -> list[str]:
        def can_force(prize: str) -> bool:
            forcer = Forcer(seat, lambda position: prize in self._prizes(position, name, seat), self.budget)
            return all(map(forcer.forces, self._starts()))

        if name is None:
            return ["win"] if can_force("win") else []
        reached = on_offer(next(self._starts()), seat, self.budget)
        return list(filter(can_force, sorted({p for at in reached for p in self._prizes(at, name, seat)})))

    def _prizes(self, position: Position, name: str | None, seat: int) -> list[str]:
        if name is None:
            return ["win"] if seat in (position.winners or ()) else []
        if (asked := (position.key, name, seat)) not in self._won:
            self._won[asked] = self._watch.asked(position, name, lambda: self._listed(position, name, seat))
        return self._won[asked]

    def _listed(self, position: Position, name: str, seat: int) -> list[str]:
        found = position.ask(name, seat)
        if isinstance(found, bool):
            return [name] if found else []
        return sorted(self.definition.call(list, map(spell, self.definition.as_list(name, found))))

    def _starts(self) -> Iterator[Position]:
        deals: Iterable[Sequence[object]]
        if self.deal:
            deals = [self.deal]
        elif self.deals <= self.budget.limit:
            deals = searching.orders(self.definition.deck(self.rules))
        else:
            deals = (self.game.deal(self.rules, seed) for seed in count())
        for deal in deals:
            self.budget.spend()
            self.budget.examine(
                start := Position(self.definition, self.rules, cast(tuple[Card, ...], tuple(deal)))
            )
            yield start

    def _doubt(self, is_proof: bool = True) -> SearchAnswer | None:
        """Why a finished search cannot be believed, if it cannot."""
        if name := self.definition.outside.changed():
            sentence = (
                f"Unknown: play changes `{name}`, which is outside the state, so one line of play may affect "
                "another. Keep it in the state; or if it only saves work, use functools.cache."
            )
        elif is_proof and (kind := self._watch.opaque):
            sentence = (
                f"Unknown: a state holds a {kind.__name__}, which cardproof cannot look into, so it cannot "
                "tell which states are the same. Use plain values, such as tuples and dataclasses."
            )
        else:
            return None
        return SearchAnswer("unknown", "bounded", sentence)

    @property
    def _scope(self) -> str:
        return "this deal" if self.deal else f"each of the {self.deals:,} deals"

    def _unknown(self, result: str, depth: str = "") -> SearchAnswer:
        sentence = (
            f"Unknown: the search found {result} within {self.budget.limit:,} states{depth}. "
            "Use a smaller deck, or raise --states."
        )
        return SearchAnswer("unknown", "bounded", sentence)
