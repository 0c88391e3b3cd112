"""A user's question on Tower Siege: on a deal, and on what moves can make of it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from cardproof_proofs.answers import Answer
from cardproof_proofs.conditions import Condition, Inquiry, evaluate
from cardproof_proofs.logic import both, either, every, exactly_one, no, same, some
from cardproof_proofs.solving import Formula, Refuted, Trail, example
from cardproof_proofs.tower_siege.model.layout import Choice, Layout, exactly, steps
from cardproof_proofs.tower_siege.model.lock import locked
from cardproof_proofs.tower_siege.witnesses import random_game, witness_of
from cardproof_proofs.typed_cards import includes
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.tower_siege.attacks import attacks
from cardproof_spec.tower_siege.lock import is_locked
from cardproof_spec.tower_siege.rules import Duplicates
from cardproof_spec.tower_siege.state import Attack, Move, State

MOST_ATTACKS, RANDOM_GAMES, GAME_LENGTH = 5, 100, 200

Typed = Sequence[Card | int]


class InModel(Layout):
    """A layout that knows its heads, and whose steps share no unknowns with another's."""

    def __init__(self, rules: spec.Rules, name: str) -> None:
        self.name = name
        super().__init__(rules, name)
        self.heads = [self.choice(f"head of {line}") for line in self.lines]

    def choice(self, name: str) -> Choice:
        return super().choice(f"{self.name}: {name}")

    def is_sound(self) -> Formula:
        headed = (
            both(self.is_head(head, line), either(self.is_empty(line), exactly_one(head.values())))
            for head, line in zip(self.heads, self.lines, strict=True)
        )
        return both(self.each_card_in_one_place(), *headed)

    def is_dealt(self) -> Formula:
        """Where duplicates are passed over, the lines and discards of a deal vary."""
        if self.rules.duplicates is Duplicates.KEEP:
            return both(self.is_sound(), self.freshly_dealt())
        return both(
            self.is_sound(), *(exactly(self.rules.hand_size, self.at[h].values()) for h in self.hands)
        )

    def meets(self, condition: Condition) -> Formula:
        return evaluate(condition, self, every, some, no)

    def _place(self, places: Sequence[str], index: int) -> Choice:
        if index >= len(places):
            raise BadInput(
                f"under these rules the last is {places[-1]}, and the question names number {index}"
            )
        return self.at[places[index]]

    def holds(self, seat: int, cards: Typed) -> Formula:
        return includes(self._place(self.hands, seat), cards)

    def line_holds(self, line: int, cards: Typed) -> Formula:
        return includes(self._place(self.lines, line), cards)

    def line_is_empty(self, line: int) -> Formula:
        return no(some(self._place(self.lines, line).values()))

    def head_is(self, line: int, card: Typed) -> Formula:
        return both(self.line_holds(line, card), includes(self.heads[line], card))

    def can_attack(self, seat: int, line: int | None) -> Formula:
        hand, lines = self._place(self.hands, seat), range(len(self.lines)) if line is None else [line]
        return some(
            both(some(self.head_is(index, [rank]) for index in lines), self.can_remove(hand, rank))
            for rank in self.ranks
        )

    def locked(self) -> Formula:
        return locked(self)


@dataclass(frozen=True)
class OnSpec:
    state: State

    def holds(self, seat: int, cards: Typed) -> bool:
        return bool(includes(dict.fromkeys(self.state.hands[seat], True), cards))

    def line_holds(self, line: int, cards: Typed) -> bool:
        return bool(includes(dict.fromkeys(self.state.lines[line], True), cards))

    def line_is_empty(self, line: int) -> bool:
        return not self.state.lines[line]

    def head_is(self, line: int, card: Typed) -> bool:
        return bool(includes(dict.fromkeys(self.state.lines[line][-1:], True), card))

    def can_attack(self, seat: int, line: int | None) -> bool:
        return any(line in (None, attack.line) for attack in attacks(self.state, seat))

    def locked(self) -> bool:
        return is_locked(self.state)


def answer(inquiry: Inquiry) -> Answer:
    rules, start, goal = inquiry.rules, inquiry.condition, inquiry.then
    trail, first = Trail(), InModel(rules, "deal")
    with trail.step("all deals were searched"):
        if goal is not None:
            first.meets(goal)  # a line or seat that does not exist is reported, whatever the answer
        is_possible = example(first.is_dealt(), first.meets(start)) is not None
    if not is_possible:
        return Answer("no", "proof", "There is no such deal.", tuple(trail.steps))
    if goal is not None and _never_follows(first, start, goal, trail):
        return Answer("no", "proof", "No moves or shuffles lead there from such a deal.", tuple(trail.steps))

    for deal, moves in _candidates(first, start, goal):
        states = [spec.start(deal, rules)]
        for move in moves:
            states.append(spec.apply(states[-1], move))
        if evaluate(start, OnSpec(states[0])) and (goal is None or evaluate(goal, OnSpec(states[-1]))):
            with trail.step("the spec plays it from the deal, and agrees", "spec"):
                witness = witness_of(deal, rules, moves)
            sentence = f"It happens at move {len(moves)} of this game." if moves else "Here is such a deal."
            return Answer("yes", "witness", sentence, tuple(trail.steps), witness, states[0])
    sentence = (
        f"Induction does not rule it out. No example was found in a first turn of up to {MOST_ATTACKS} "
        f"attacks, or in {RANDOM_GAMES} random games."
    )
    return Answer("unknown", "bounded", sentence, tuple(trail.steps))


def _never_follows(first: InModel, start: Condition, goal: Condition, trail: Trail) -> bool:
    """Is there an invariant, made of the two conditions, that excludes the goal?"""
    before, after = InModel(first.rules, "before"), InModel(first.rules, "after")
    if example(first.is_dealt(), first.meets(start & goal)) is not None:
        return False
    moves = steps(before, after).values()
    for invariant in (start & ~goal, ~goal):
        held = both(before.is_sound(), after.is_sound(), before.meets(invariant))
        kept = after.meets(invariant)
        with suppress(Refuted), trail.step("no step makes it true, so by induction no game does"):
            if any(example(held, step, no(kept)) is not None for step in moves):
                raise Refuted
            return True
    return False


def _candidates(
    first: InModel, start: Condition, goal: Condition | None
) -> Iterator[tuple[list[Card], Sequence[Move]]]:
    """Games that may be examples: first turns that Z3 finds, shortest first, and then random games."""
    rules, layouts = first.rules, [first]
    facts = [first.is_sound(), first.freshly_dealt(), first.meets(start)]

    def dealt(*more: Formula) -> list[Card]:
        if (model := example(*facts, *more)) is None:
            return []
        found = first.read(model)
        return [card for place in (*first.hands, *first.lines, "guard", "pile") for card in found[place]]

    if not (any_deal := dealt()):
        return
    if goal is None:
        yield any_deal, ()
        return
    for count in range(min(MOST_ATTACKS, rules.hand_size) + 1):
        if deal := dealt(layouts[-1].meets(goal)):
            yield from ((deal, turn) for turn in _attack_runs(spec.start(deal, rules), count))
        before, after = layouts[-1], InModel(rules, f"attack {count}")
        others_wait = (
            same(before.at[h][card], after.at[h][card]) for h in first.hands[1:] for card in first.cards
        )
        facts += [after.is_sound(), steps(before, after)["attack"], *others_wait]
        layouts.append(after)
    rng = Random(0)
    for _ in range(RANDOM_GAMES):
        moves = []
        for _, move, state in random_game(spec.start(any_deal, rules), rng, GAME_LENGTH):
            moves.append(move)
            if evaluate(goal, OnSpec(state)):
                yield any_deal, moves


def _attack_runs(state: State, count: int) -> Iterator[tuple[Move, ...]]:
    if not count:
        yield ()
    for move in spec.legal_moves(state, 0) if count else ():
        if isinstance(move, Attack):
            yield from ((move, *rest) for rest in _attack_runs(spec.apply(state, move), count - 1))
