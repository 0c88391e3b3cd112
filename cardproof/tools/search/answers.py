"""The questions that `cardproof search` answers, each in a sentence that says how far the answer holds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, takewhile
from typing import TypeVar, cast

from cardproof.base.memory import OutOfMemory
from cardproof.loaders.file import laws, permutations, winnable
from cardproof.loaders.file.game import OwnGame
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.walker import Order, PlainWalker
from cardproof.native.running import MEMORY
from cardproof.native.solver import confirm_dead, confirmed_win
from cardproof.native.walking import PLAIN_STATES, Searcher
from cardproof.tools.search.walks import DEEPEST, Progress, forces, on_offer, reaches

T = TypeVar("T")


@dataclass(frozen=True)
class SearchAnswer:
    answer: str
    evidence: str
    sentence: str
    witness: Position | None = None
    forced: list[list[str]] | None = None  # by seat


class _OutOfStates(Exception):
    pass


def _unknown(reason: str) -> SearchAnswer:
    return SearchAnswer("unknown", "bounded", f"Unknown: {reason}")


class Search:
    """Searches one deal, or else all. Where those outnumber the states, random ones may give a witness."""

    def __init__(
        self,
        game: OwnGame,
        rules: Rules,
        deal: Order | None,
        states: int | None,
        compiles: bool = True,
        memory: int = MEMORY,
        tell: Callable[[str | None], None] = lambda remark: None,
    ) -> None:
        self.game, self.definition, self.rules, self.deal = game, game.definition, rules, deal
        self._limits = compiles, states, memory
        laws.play_begins(self.definition, rules, may_deal_decide=True)
        self.spent, self._tell = 0, tell
        self.deals = 1 if deal else permutations.count_orders(self.definition.deck(rules))

    def _answer(
        self,
        search: Callable[[], SearchAnswer],
        walks: Sequence[Callable[..., object]],
        name: str | None,
        lacking: str,
        merges: bool = False,
    ) -> SearchAnswer:
        self._searcher = searcher = Searcher(
            self.definition, self.rules, walks, *self._limits, [name] if name else [], merges, self._tell
        )

        def afresh() -> SearchAnswer:
            self.spent = 0
            return search()

        try:
            return searcher.whole(afresh)
        except _OutOfStates:
            within = f"{searcher.states:,} states" + f" and {DEEPEST} moves" * (forces in walks)
            return _unknown(
                f"the search found {lacking} within {within}. Use a smaller deck, or raise --states."
            )
        except OutOfMemory:
            return _unknown(f"the search found {lacking} within {searcher.memory:,} MB. Raise --memory.")

    def _walk(
        self, walk: Callable[..., tuple[T, Progress]], deal: Order, *more: object
    ) -> tuple[T, Progress]:
        limit = self._searcher.states
        found, progress = self._searcher.walk(walk, deal, limit - self.spent, *more)
        self.spent = limit - max(progress.left, 0)
        if progress.left < 0:
            raise _OutOfStates
        return found, progress

    def reach(self, test: str) -> SearchAnswer:
        name = self.definition.adopt(test, "state")

        def search() -> SearchAnswer:
            has_answered = False
            for deal in self._deals(is_for_a_witness=True):
                is_found, progress = self._walk(reaches, deal, name)
                has_answered |= progress.has_answered
                if is_found:
                    return self._doubt(is_proof=False) or self._reached(name)
            lacks = "" if has_answered else " It gave None each time; does it lack a return?"
            sentence = f"No: in {self._scope}, no play makes {name}() true.{lacks}"
            return self._doubt() or SearchAnswer("no", "proof", sentence)

        return self._answer(search, [reaches], name, f"no state with {name}()")

    def _reached(self, name: str) -> SearchAnswer:
        end = self._searcher.noted()
        if not PlainWalker(self.definition, self.rules).holds(name, end):
            self._searcher.disagree(f"`{name}`", name)
        return SearchAnswer("yes", "witness", f"Yes: {name}() holds at the end of this game.", end)

    def dead_deal(self) -> SearchAnswer:
        def search() -> SearchAnswer:
            searcher = self._searcher
            for visit, deal in enumerate(self._deals(is_for_a_witness=True), start=1):
                verdict, spent = searcher.walk(winnable.decide, deal, searcher.states - self.spent + 1, visit)
                self.spent += spent - 1
                if verdict == winnable.UNKNOWN:
                    raise _OutOfStates
                if verdict == winnable.DEAD:
                    return self._doubt() or self._dead(deal)
                if visit == 1:  # later wins may end at a state that this one passed
                    confirmed_win(searcher)
            return self._doubt() or SearchAnswer(
                "no", "proof", f"No: some play gives a winner in {self._scope}."
            )

        return self._answer(search, [winnable.decide], None, "no dead deal", merges=True)

    def _dead(self, deal: Order) -> SearchAnswer:
        confirm_dead(self._searcher, deal)
        start = Position(self.definition, self.rules, deal)
        return SearchAnswer("yes", "witness", "Yes: however this deal is played, nobody wins.", start)

    def force(self, prizes: str) -> SearchAnswer:
        is_win = prizes.strip().lower() == "win" and not hasattr(self.definition.module, "win")
        name = None if is_win else self.definition.adopt(prizes, "state, seat")

        def search() -> SearchAnswer:
            if self.deals > (limit := self._searcher.states):
                return _unknown(f"there are over {limit:,} deals. Pick one with --deal or --seed.")
            found = [
                {p: self._can_force(name, s, p) for p in self._offered(name, s)}
                for s in range(self.rules.players)
            ]
            for seat, verdicts in enumerate(found):
                if unsure := [prize for prize, verdict in verdicts.items() if verdict is None]:
                    return _unknown(
                        f"seat {seat} can force {unsure[0]}, but perhaps only by knowing a sealed move."
                    )
            forced = [[prize for prize, verdict in verdicts.items() if verdict] for verdicts in found]
            sentence = (
                f"What each seat can force in {self._scope}, with open cards and all others against it:"
            )
            return self._doubt() or SearchAnswer(
                "yes" if any(forced) else "no", "proof", sentence, forced=forced
            )

        return self._answer(search, [forces] + [on_offer] * bool(name), name, "no answer")

    def _offered(self, name: str | None, seat: int) -> list[str]:
        self._searcher.forget()
        return self._walk(on_offer, next(self._deals()), name, seat)[0] if name else ["win"]

    def _can_force(self, name: str | None, seat: int, prize: str) -> bool | None:
        self._searcher.forget()
        is_sure = True
        for deal in self._deals():
            if (found := self._walk(forces, deal, name, seat, prize)[0]) is False:
                return False
            is_sure &= bool(found)
        return is_sure or None

    def _deals(self, is_for_a_witness: bool = False) -> Iterator[Order]:
        """Where there are many, random ones come first: those in order differ only in their last cards."""
        deals: Iterator[Sequence[object]] = permutations.orders(self.definition.deck(self.rules))
        drawn = (self.game.deal(self.rules, seed) for seed in count())
        if self.deal:
            deals = iter([self.deal])
        elif self.deals > self._searcher.states:
            deals = drawn
        elif is_for_a_witness and self.deals > PLAIN_STATES:
            deals = chain(takewhile(lambda _: self.spent < PLAIN_STATES, drawn), deals)
        for deal in deals:
            if self.spent >= self._searcher.states:
                raise _OutOfStates
            self.spent += 1
            yield cast(Order, tuple(deal))

    def _doubt(self, is_proof: bool = True) -> SearchAnswer | None:
        return _unknown(reason) if (reason := self._searcher.doubt(is_proof)) else None

    @property
    def _scope(self) -> str:
        return "this deal" if self.deal else f"each of the {self.deals:,} deals"
