"""The questions that `cardproof search` answers, each in a sentence that says how far the answer holds."""

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from cardproof.own import laws, searching
from cardproof.own.entry import OwnEntry
from cardproof.own.forcing import DEEPEST, Forcer, on_offer
from cardproof.own.kit import Card
from cardproof.own.position import Position
from cardproof.own.searching import Budget, OutOfBudget
from cardproof.own.values import spell
from cardproof.own.watching import Watch


@dataclass(frozen=True)
class Answer:
    answer: str
    evidence: str
    sentence: str
    witness: Position | None = None
    forced: list[list[str]] | None = None  # by seat


class Inquiry:
    """Searches one deal, or else all. Where those outnumber the budget, random ones may give a witness."""

    def __init__(self, entry: OwnEntry, rules: Any, deal: tuple[Card, ...] | None, states: int) -> None:
        self.entry, self.game, self.rules, self.deal = entry, entry.own.game, rules, deal
        laws.play_begins(self.game, rules, may_deal_decide=True)
        self._watch = Watch()
        self.budget = Budget(states, self._watch.examine)
        self._won: dict[tuple[Hashable, str, int], list[str]] = {}
        self.deals = 1 if deal else searching.count_orders(self.game.deck(rules))

    def reach(self, test: str) -> Answer:
        name = self.game.adopt(test, "state")

        has_answered = False

        def is_true(position: Position) -> bool:
            nonlocal has_answered
            found = position.ask(name)
            has_answered |= found is not None
            return bool(self.game.call(bool, found, at=self.game.functions[name]))

        def holds(position: Position) -> bool:
            return self._watch.asked(position, name, lambda: is_true(position))

        try:
            found = searching.reach(self._starts(), holds, self.budget)
        except OutOfBudget:
            return self._unknown(f"no state with {name}()")
        if found:
            witnessed = Answer("yes", "witness", f"Yes: {name}() holds at the end of this game.", found)
            return self._doubt(is_proof=False) or witnessed
        lacks = "" if has_answered else " It gave None each time; does it lack a return?"
        sentence = f"No: in {self._scope}, no play makes {name}() true.{lacks}"
        return self._doubt() or Answer("no", "proof", sentence)

    def dead_deal(self) -> Answer:
        try:
            found = searching.dead_deal(self._starts(), self.budget)
        except OutOfBudget:
            return self._unknown("no dead deal")
        if found:
            return self._doubt() or Answer(
                "yes", "witness", "Yes: however this deal is played, nobody wins.", found
            )
        return self._doubt() or Answer("no", "proof", f"No: some play gives a winner in {self._scope}.")

    def force(self, prizes: str) -> Answer:
        is_win = prizes.strip().lower() == "win" and not hasattr(self.game.module, "win")
        name = None if is_win else self.game.adopt(prizes, "state, seat")
        if self.deals > self.budget.limit:
            sentence = f"Unknown: there are over {self.budget.limit:,} deals. Pick one with --deal or --seed."
            return Answer("unknown", "bounded", sentence)
        try:
            forced = [self._forced(name, seat) for seat in range(self.rules.players)]
        except OutOfBudget:
            return self._unknown("no answer", f" and {DEEPEST} moves")
        sentence = f"What each seat can force in {self._scope}, with open cards and all others against it:"
        return self._doubt() or Answer("yes" if any(forced) else "no", "proof", sentence, forced=forced)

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
        return sorted(self.game.call(list, map(spell, self.game.as_list(name, found))))

    def _starts(self) -> Iterator[Position]:
        deals: Iterable[Any]
        if self.deal:
            deals = [self.deal]
        elif self.deals <= self.budget.limit:
            deals = searching.orders(self.game.deck(self.rules))
        else:
            deals = (self.entry.deal(self.rules, seed) for seed in count())
        for deal in deals:
            self.budget.spend()
            self.budget.examine(start := Position(self.game, self.rules, tuple(deal)))
            yield start

    def _doubt(self, is_proof: bool = True) -> Answer | None:
        """Why a finished search cannot be believed, if it cannot."""
        if name := self.game.outside.changed():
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
        return Answer("unknown", "bounded", sentence)

    @property
    def _scope(self) -> str:
        return "this deal" if self.deal else f"each of the {self.deals:,} deals"

    def _unknown(self, result: str, depth: str = "") -> Answer:
        sentence = (
            f"Unknown: the search found {result} within {self.budget.limit:,} states{depth}. "
            "Use a smaller deck, or raise --states."
        )
        return Answer("unknown", "bounded", sentence)
