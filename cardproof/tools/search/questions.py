"""The questions that `cardproof search` answers, each in a sentence that says how far the answer holds."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count, takewhile
from typing import TypeVar

from cardproof.base.memory import OutOfMemory
from cardproof.core.node import Node
from cardproof.core.tree import Root
from cardproof.search import permutations, winnable
from cardproof.search.answers import SearchAnswer
from cardproof.search.node_tree import root_of
from cardproof.search.reach import DEEPEST, Progress, forces, on_offer, reaches, reaches_at_random
from cardproof.search.runner import Algorithm
from cardproof.search.searcher import COMPILED_STATES, Limits, Searcher
from cardproof.search.solver import UNCONFIRMED, confirm_dead, confirmed_win, decided, solver_for
from cardproof.search.space import SomeSpace

T = TypeVar("T")


class _OutOfStates(Exception):
    pass


def _unknown(reason: str) -> SearchAnswer:
    return SearchAnswer("unknown", "bounded", f"Unknown: {reason}")


class Search:
    """Searches from `start`, or else from every deal. Where those outnumber the states, it samples them."""

    def __init__(
        self,
        space: SomeSpace,
        rules: object,
        start: Node | None,
        limits: Limits,
        tell: Callable[[str | None], None] = lambda remark: None,
        what: str = "deal",
    ) -> None:
        self.space, self.rules, self.start = space, rules, start
        self._limits, self._tell, self._what, self.spent = limits, tell, what, 0
        self._share = 1.0
        space.check_start(rules, may_deal_decide=True)
        self.deals = 1 if start else permutations.count_orders(space.game.spec.deck(rules))

    @property
    def has_too_many_deals(self) -> bool:
        usual = COMPILED_STATES if self._limits.compiles else self.space.python_states
        return self.deals > (self._limits.states or usual)

    @contextmanager
    def limited_to(self, compiled_states: int) -> Iterator[bool]:
        """Python gets fewer in proportion. Yields whether the limit is a new one: the user's own is kept."""
        usual, self._share = self._share, 1 if self._limits.states else compiled_states / COMPILED_STATES
        try:
            yield self._share < 1
        finally:
            self._share = usual

    def _searcher_for(self, algorithms: Sequence[Algorithm], name: str | None, merges: bool) -> Searcher:
        functions = [name] if name else []
        return Searcher(
            self.space, self.rules, algorithms, self._limits, self.start, functions, merges, self._tell
        )

    def _answer(
        self, search: Callable[[], SearchAnswer], searcher: Searcher, lacking: str, limit: str = ""
    ) -> SearchAnswer:
        """`limit` names one besides the states."""
        self._searcher = searcher
        searcher.share = self._share

        def afresh() -> SearchAnswer:
            self.spent = 0
            return search()

        try:
            return searcher.whole(afresh)
        except _OutOfStates:
            within = f"{searcher.states:,} states{limit}"
            return _unknown(
                f"the search found {lacking} within {within}. Start with fewer cards, or raise --states."
            )
        except OutOfMemory:
            return _unknown(f"the search found {lacking} within {self._limits.memory:,} MB. Raise --memory.")

    def _run(
        self, algorithm: Callable[..., tuple[T, Progress]], root: Root, *more: object
    ) -> tuple[T, Progress]:
        limit = self._searcher.states
        found, progress = self._searcher.run(algorithm, root, limit - self.spent, *more)
        self.spent = limit - max(progress.left, 0)
        if progress.left < 0:
            raise _OutOfStates
        return found, progress

    def reach(self, text: str) -> SearchAnswer:
        name = self.space.goal(text, "state")
        goal = f"{name}() holds" if name else "somebody has won"

        def search() -> SearchAnswer:
            try:
                return breadth_first()
            except (_OutOfStates, OutOfMemory):
                if not self._reaches_at_random(root_of(self.start) if self.start else (), name):
                    raise
            return self._reached(name, goal, " There may be a shorter way.")

        def breadth_first() -> SearchAnswer:
            has_answered = False
            for root in self._roots(is_for_a_witness=True):
                is_found, progress = self._run(reaches, root, name)
                has_answered |= progress.has_answered
                if is_found:
                    return self._reached(name, goal)
            lacks = "" if has_answered else " It gave None each time; does it lack a return?"
            effect = f"makes {name}() true" if name else "gives a winner"
            sentence = f"No: in {self._scope()}, no play {effect}.{lacks}"
            return self._doubt() or SearchAnswer("no", "proof", sentence)

        searcher = self._searcher_for([reaches, reaches_at_random], name, merges=False)
        return self._answer(search, searcher, f"no state in which {goal}")

    def _reaches_at_random(self, root: Root, name: str | None) -> bool:
        """It may use 10% more states than the limit."""
        self._searcher.forget()
        states = self._searcher.states // 10
        is_found, progress = self._searcher.run(reaches_at_random, root, states, name)
        self.spent += (states - progress.left) * is_found
        return is_found

    def _reached(self, name: str | None, goal: str, caveat: str = "") -> SearchAnswer:
        if doubt := self._doubt(is_proof=False):
            return doubt
        end = self._searcher.noted()
        if not (
            self.space.tree(self.rules, is_replay=True).queries.holds(name, end) if name else end.winners
        ):
            self._searcher.disagree(f"`{name}`" if name else "who wins", name or "winners")
        return SearchAnswer("yes", "witness", f"Yes: {goal} at the end of this game.{caveat}", end)

    def dead_deal(self) -> SearchAnswer:
        searcher = solver_for(self.space, self.rules, self._limits, self.start, self._tell)

        def search() -> SearchAnswer:
            for visit, root in enumerate(self._roots(is_for_a_witness=True), start=1):
                verdict, spent = decided(searcher, root, searcher.states - self.spent + 1, visit)
                self.spent += spent - 1
                if verdict in (winnable.UNKNOWN, UNCONFIRMED):
                    raise _OutOfStates
                if verdict == winnable.DEAD:
                    return self._doubt() or self._dead(root)
                if visit == 1:  # later wins may end at a state that this one passed
                    confirmed_win(searcher)
            return self._doubt() or SearchAnswer(
                "no", "proof", f"No: some play gives a winner in {self._scope()}."
            )

        return self._answer(search, searcher, f"no dead {self._what}")

    def _dead(self, root: Root) -> SearchAnswer:
        confirm_dead(self._searcher, root)
        start = self.start or self.space.tree(self.rules, is_replay=True).follow(root)
        return SearchAnswer(
            "yes", "witness", f"Yes: however this {self._what} is played, nobody wins.", start
        )

    def force(self, text: str) -> SearchAnswer:
        name = self.space.goal(text, "state, seat")

        def search() -> SearchAnswer:
            if self.deals > (limit := self._searcher.states):
                return _unknown(f"there are over {limit:,} deals. Pick one with --deal or --seed.")
            moves: dict[str, str] = {}
            found = [
                {prize: self._can_force(name, seat, prize, moves) for prize in self._offered(name, seat)}
                for seat in self.space.seats(self.rules)
            ]
            for seat, verdicts in enumerate(found):
                if unsure := [prize for prize, verdict in verdicts.items() if verdict is None]:
                    return _unknown(
                        f"seat {seat} can force {unsure[0]}, but perhaps only by knowing a sealed move."
                    )
            forced = [[prize for prize, verdict in verdicts.items() if verdict] for verdicts in found]
            scope = self._scope("all")
            sentence = f"What each seat can force in {scope}, with open cards and all others against it:"
            return self._doubt() or SearchAnswer(
                "yes" if any(forced) else "no", "proof", sentence, forced=forced, forcing_moves=moves
            )

        searcher = self._searcher_for([forces] + [on_offer] * bool(name), name, merges=True)
        return self._answer(search, searcher, "no answer", f" and {DEEPEST} moves")

    def _offered(self, name: str | None, seat: int) -> list[str]:
        self._searcher.forget()
        return self._run(on_offer, next(self._roots()), name, seat)[0] if name else ["win"]

    def _can_force(self, name: str | None, seat: int, prize: str, moves: dict[str, str]) -> bool | None:
        """It adds the first move to `moves`, if there is one start and the seat is on turn there."""
        self._searcher.forget()
        is_sure = True
        for root in self._roots():
            (found, index), _ = self._run(forces, root, name, seat, prize)
            if found is False:
                return False
            if self.start and index is not None:
                moves[prize] = self.start.write(self.start.options[index])
            is_sure &= bool(found)
        return is_sure or None

    def _roots(self, is_for_a_witness: bool = False) -> Iterator[Root]:
        for root in [root_of(self.start)] if self.start else self._deals(is_for_a_witness):
            if self.spent >= self._searcher.states:
                raise _OutOfStates
            self.spent += 1
            yield root

    def _deals(self, is_for_a_witness: bool) -> Iterator[Root]:
        """Where there are many, random ones come first: those in order differ only in their last cards."""
        game, few = self.space.game, self.space.python_states
        deals = permutations.orders(game.spec.deck(self.rules))
        drawn = (tuple(game.deal(self.rules, seed)) for seed in count())
        if self.deals > self._searcher.states:
            deals = drawn
        elif is_for_a_witness and self.deals > few:
            deals = chain(takewhile(lambda _: self.spent < few, drawn), deals)
        return ((deal,) for deal in deals)

    def _doubt(self, is_proof: bool = True) -> SearchAnswer | None:
        return _unknown(reason) if (reason := self._searcher.doubt(is_proof)) else None

    def _scope(self, quantifier: str = "each") -> str:
        where = f"this {self._what}" if self.start else f"{quantifier} of the {self.deals:,} deals"
        return where if self.space.unit == "game" else f"{where}, up to the end of the {self.space.unit}"
