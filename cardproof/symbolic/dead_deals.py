"""Finds a deal that nobody can win, with the reason."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import compress, pairwise
from math import inf
from time import monotonic
from typing import NamedTuple

from cardproof.base.text import count
from cardproof.loaders.file.position import Position
from cardproof.symbolic.circuit import TRUE
from cardproof.symbolic.evaluator.values import Others
from cardproof.symbolic.events import Event, win
from cardproof.symbolic.induction import FOLLOWS, Induction
from cardproof.symbolic.invariants import CaseSplit, Invariant, point_of
from cardproof.symbolic.model import GameModel
from cardproof.symbolic.solver import OutOfTime
from cardproof.symbolic.vectors import Name, Vector, fields_in
from cardproof.symbolic.witnesses import Unrolling, cards_at

_MOST_ATTEMPTS = 60
_SECONDS_TO_SIMPLIFY = 5
_PATIENCE = 10  # seconds for a forced line of one length


@dataclass(frozen=True)
class DeadDeal:
    start: Position
    reason: str


class Lodging(NamedTuple):
    """A card in a pile or a row."""

    card: int  # its id
    place: Name


def forced_loss(model: GameModel, deadline: float) -> DeadDeal | None:
    """A game in which no seat ever has a choice, and nobody wins. Python alone confirms it."""
    unrolling, circuit = Unrolling(model, deadline), model.circuit
    for depth in range(max(map(len, model.games))):
        at = unrolling.frames[-1]
        loss = Event([circuit.both(at.is_over, -win(at).ways[0])], win(at).axioms)
        if (end := unrolling.game_with(loss, patience=_PATIENCE)) and (found := _confirmed_loss(end)):
            return found
        moves = at.choices.moves
        if any(isinstance(each, Others) for each in moves.values) or not unrolling.deepen():
            return None
        unrolling.solver.add(
            [unrolling.frames[-1].is_reached, -at.is_chance, circuit.at_most_one(moves.guards)]
        )
        if depth % 8 == 0 and not unrolling.solver.can_hold():
            return None
    return None


def _confirmed_loss(end: Position) -> DeadDeal | None:
    *_, start = line = list(end.line())
    if end.winners != () or any(at.to_shuffle or len(at.moves) != 1 for at in line[1:]):
        return None
    if end is start:
        return DeadDeal(start, "It is lost before the first move.")
    return DeadDeal(start, f"There is never a choice, and it is lost after {count(end.depth, 'move')}.")


class StuckCards:
    """Looks for cards that can never leave their places, and that keep anybody from winning.

    A guess picks cards of which each, so far as is known, leaves its place only along with another of them.
    Induction then either proves that they stay, or shows another way to leave.
    """

    def __init__(self, proof: Induction) -> None:
        self.proof, self.model, self.circuit = proof, proof.model, proof.circuit
        self.names: dict[Lodging, list[Name]] = defaultdict(list)
        for each in self.model.layout.cards:
            if self.model.in_zones(each.flag):
                self.names[Lodging(id(each.card), each.place)].append(each.flag)
        self.by_card: dict[int, list[Lodging]] = defaultdict(list)
        for lodging in self.names:
            self.by_card[lodging.card].append(lodging)
        self.places = list(dict.fromkeys(lodging.place for lodging in self.names))
        self.unrolling = Unrolling(self.model, proof.deadline)
        self.picks = {lodging: self.circuit.boolean() for lodging in self.names}
        dealt = self.model.start.vector
        self.unrolling.solver.add(
            self.circuit.implies(pick, self._is_in(dealt, each)) for each, pick in self.picks.items()
        )

    def _is_in(self, vector: Vector, lodging: Lodging) -> int:
        return self.circuit.any(map(vector.flag, self.names[lodging]))

    def _learn(self, left: Sequence[Lodging]) -> None:
        """These cards left their places in one step. So each can, unless another is stuck elsewhere."""
        clauses = []
        for lodging in left:
            elsewhere = [
                self.picks[other]
                for companion in left
                for other in self.by_card[companion.card]
                if companion != lodging and _zone(other) != _zone(companion)
            ]
            alike = [each for each in self.by_card[lodging.card] if _zone(each) == _zone(lodging)]
            clauses += [self.circuit.implies(self.picks[each], self.circuit.any(elsewhere)) for each in alike]
        self.unrolling.solver.add(clauses)

    def _study_real_games(self) -> None:
        model, seen = self.model, set()
        for game in model.games:
            for before, after in pairwise(map(self._lodgings, game)):
                if (left := frozenset(before - after)) not in seen:
                    seen.add(left)
                    self._learn(list(left))

    def _lodgings(self, position: Position) -> set[Lodging]:
        state = self.model.natives.lift(position.state)
        found = {Lodging(id(card), place) for place in self.places for card in cards_at(state, place)}
        return found & self.names.keys()

    def _picks_in(self, place: Name) -> int:
        return self.circuit.any([pick for lodging, pick in self.picks.items() if lodging.place == place])

    def _guess(self, *conditions: int, until: float = inf) -> tuple[Position, list[Lodging]] | None:
        solver, model = self.unrolling.solver, self.model
        self.unrolling.watch()
        solver.watch(self.picks.values())
        if not solver.can_hold(model.start.after.is_reached, *conditions, until=until):
            return None
        stuck = list(compress(self.picks, solver.truths([*self.picks.values()])))
        return self.unrolling.latest_game(), stuck

    def _widest_guess(self) -> tuple[Position, list[Lodging]] | None:
        """A deal with such cards in as many places as can be."""
        covered, found = list[int](), self._guess()
        for place in self.places:
            if wider := self._guess(*covered, self._picks_in(place)):
                covered.append(self._picks_in(place))
                found = wider
        return found

    def _stay(self, stuck: Sequence[Lodging], learns: bool) -> list[Lodging]:
        """The most of them that stay for ever, if they start there together."""
        proof, circuit, solver = self.proof, self.circuit, self.proof.steps
        before, after = proof.frame(0).vector, proof.frame(1).vector
        leaves = {
            each: circuit.both(self._is_in(before, each), -self._is_in(after, each)) for each in self.names
        }
        stuck, checked = list(stuck), 0
        while checked < len(stuck):
            held = [self._is_in(before, each) for each in stuck]
            solver.watch(leaves.values() if learns else ())
            if not solver.can_hold(proof.enters(1), *held, leaves[stuck[checked]]):
                checked += 1
                continue
            if learns:
                self._learn(
                    [
                        each
                        for each, holds in zip(leaves, solver.truths([*leaves.values()]), strict=True)
                        if holds
                    ]
                )
            del stuck[checked]
            checked = 0
        return stuck

    def _block_a_win(self, start: Position, stuck: Sequence[Lodging]) -> bool:
        """Whether the cards are there at the start, and no state in which they still are is won."""
        proof, circuit, layout = self.proof, self.circuit, self.model.layout
        if not (dealt := self.model.vector_of(start)) or any(
            self._is_in(dealt, each) != TRUE for each in stuck
        ):
            return False
        first, now = point_of(circuit, layout, dealt), proof.frame(0)
        held = [self._is_in(now.vector, each) for each in stuck]
        invariant = Invariant(circuit, [CaseSplit([bit]) for bit in range(len(first.bits))], [first])
        if not invariant.weaken(
            proof.steps, proof.point(now), proof.point(proof.frame(1)), proof.enters(1), *held
        ):
            return False
        proof.steps.add(win(now).axioms)
        return not proof.steps.can_hold(*held, invariant.holds(proof.point(now)), *win(now).ways)

    def dead_deal(self) -> DeadDeal | None:
        if not self.proof.holds(FOLLOWS) or not self.names:
            return None
        self._study_real_games()
        for _ in range(_MOST_ATTEMPTS):
            if not (guess := self._widest_guess()):
                return None
            start, guessed = guess
            stuck = self._stay(guessed, learns=True)
            if self._block_a_win(start, stuck):
                start, stuck = self._simplest(start, self._fewest(start, stuck))
                return DeadDeal(start, self._reason(stuck))
            if len(stuck) == len(guessed):
                return None
        return None

    def _fewest(self, start: Position, stuck: list[Lodging]) -> list[Lodging]:
        with suppress(OutOfTime):
            for lodging in stuck[::-1]:
                if lodging in stuck:
                    fewer = self._stay([each for each in stuck if each != lodging], learns=False)
                    stuck = fewer if self._block_a_win(start, fewer) else stuck
        return stuck

    def _simplest(self, start: Position, stuck: list[Lodging]) -> tuple[Position, list[Lodging]]:
        """Another deal may need fewer cards in the same places."""
        covered = [self._picks_in(place) for place in {lodging.place for lodging in stuck}]
        counts, until = (
            self.circuit.at_least(self.picks.values(), len(stuck)),
            monotonic() + _SECONDS_TO_SIMPLIFY,
        )
        with suppress(OutOfTime):
            for most in range(len(covered), len(stuck)):
                while guess := self._guess(*covered, -counts[most + 1], until=until):
                    if self._stay(guess[1], learns=True) == guess[1]:
                        return guess if self._block_a_win(*guess) else (start, stuck)
        return start, stuck

    def _reason(self, stuck: Sequence[Lodging]) -> str:
        if not stuck:
            return "No play leads to a state that has a winner."
        by_place: dict[str, list[str]] = defaultdict(list)
        for lodging in sorted(stuck, key=lambda each: self.places.index(each.place)):
            zone, *entry = fields_in(lodging.place)
            place = f"`{zone}{''.join(f'[{each!r}]' for each in entry)}`"
            by_place[place].append(str(self.model.guesser.deck[lodging.card][0]))
        where = ", ".join(f"{' '.join(cards)} in {place}" for place, cards in by_place.items())
        if len(stuck) == 1:
            return f"One card can never leave its place, and nobody can win while it is there: {where}."
        blocked = "can never leave their places, and nobody can win while they are there"
        return f"These {len(stuck)} cards {blocked}: {where}."


def _zone(lodging: Lodging) -> object:
    return next(fields_in(lodging.place))
