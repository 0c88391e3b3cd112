"""A user's question on Tower Siege: on a deal, and on what moves can make of it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from random import Random

from cardproof_proofs.answers import Answer
from cardproof_proofs.conditions import Condition, Inquiry, all_of, evaluate, predicates_of
from cardproof_proofs.logic import same
from cardproof_proofs.solver import Formula, Refuted, Trail, example
from cardproof_proofs.tower_siege.invariants import never_follows
from cardproof_proofs.tower_siege.model.layout import steps
from cardproof_proofs.tower_siege.predicates import InModel, OnSpec
from cardproof_proofs.tower_siege.witnesses import random_game, witness_of
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import Card
from cardproof_spec.tower_siege.state import Attack, Move, State

MOST_ATTACKS, RANDOM_GAMES, GAME_LENGTH, SEARCHED_DEALS, SWAPS = 5, 100, 200, 10, 300

Game = tuple[Sequence[Card], Sequence[Move]]  # a deal, and moves from it
Winner = Callable[[Sequence[Card], spec.Rules], Game | None]  # it may reorder the pile to win


def answer(inquiry: Inquiry, win: Winner = lambda deal, rules: None) -> Answer:
    rules, start, goal = inquiry.rules, inquiry.condition, inquiry.then
    trail, first = Trail(), InModel(rules, "deal")
    with trail.step("all deals were searched"):
        if goal is not None:
            first.meets(goal)  # a line or seat that does not exist is reported, whatever the answer
        is_possible = example(first.is_dealt(), first.meets(start)) is not None
    if not is_possible:
        return Answer("no", "proof", "There is no such deal.", tuple(trail.steps))
    if goal is not None:
        with suppress(Refuted):
            with trail.step("an invariant of every such deal, which no step breaks, rules it out"):
                if not never_follows(first, start, goal):
                    raise Refuted
            return Answer(
                "no", "proof", "No moves or shuffles lead there from such a deal.", tuple(trail.steps)
            )

    for deal, moves in _candidates(first, start, goal, win):
        if (length := _moves_needed(spec.start(deal, rules), moves, start, goal)) is not None:
            with trail.step("the spec plays it from the deal, and agrees", "spec"):
                witness = witness_of(deal, rules, moves[:length])
            sentence = f"It happens at move {length} of this game." if length else "Here is such a deal."
            return Answer("yes", "witness", sentence, tuple(trail.steps), witness, spec.start(deal, rules))
    sentence = (
        f"Induction does not rule it out. No example was found in a first turn of up to {MOST_ATTACKS} "
        f"attacks, in the games that the solver won, or in {RANDOM_GAMES} random games."
    )
    return Answer("unknown", "bounded", sentence, tuple(trail.steps))


def _moves_needed(
    state: State, moves: Iterable[Move], start: Condition, goal: Condition | None
) -> int | None:
    if not evaluate(start, OnSpec(state)):
        return None
    states = enumerate(accumulate(moves, spec.apply, initial=state))
    return next((number for number, each in states if goal is None or evaluate(goal, OnSpec(each))), None)


def _deal(first: InModel, *facts: Formula) -> list[Card]:
    if (model := example(first.is_sound(), first.freshly_dealt(), *facts)) is None:
        return []
    found = first.read(model)
    return [card for place in (*first.hands, *first.lines, "guard", "pile") for card in found[place]]


def _candidates(first: InModel, start: Condition, goal: Condition | None, win: Winner) -> Iterator[Game]:
    """Games that may be examples: first turns that Z3 finds, shortest first; won games; random games."""
    if not (any_deal := _deal(first, first.meets(start))):
        return
    if goal is None:
        yield any_deal, ()
        return
    yield from _first_turns(first, start, goal)
    rules, rng = first.rules, Random(0)
    for premise in _steering(start, goal, rules):
        deal = _deal(first, first.meets(premise))
        for _ in range(SEARCHED_DEALS if deal else 0):
            if game := win(deal := _stirred(deal, premise, rules, rng), rules):
                yield game
    for _ in range(RANDOM_GAMES):
        yield any_deal, [move for _, move, _ in random_game(spec.start(any_deal, rules), rng, GAME_LENGTH)]


def _first_turns(first: InModel, start: Condition, goal: Condition) -> Iterator[Game]:
    rules, before, facts = first.rules, first, [first.meets(start)]
    for count in range(min(MOST_ATTACKS, rules.hand_size) + 1):
        if deal := _deal(first, *facts, before.meets(goal)):
            yield from ((deal, turn) for turn in _attack_runs(spec.start(deal, rules), count))
        after = InModel(rules, f"attack {count}")
        others_wait = (
            same(before.at[h][card], after.at[h][card]) for h in first.hands[1:] for card in first.cards
        )
        facts += [after.is_sound(), steps(before, after)["attack"], *others_wait]
        before = after


def _steering(start: Condition, goal: Condition, rules: spec.Rules) -> Iterator[Condition]:
    """A win needs an empty line. If all other lines are blocked, it must be one that the goal names."""
    for line in {
        predicate.arguments[0] for predicate in predicates_of(goal) if predicate.name == "line_is_empty"
    }:
        shut = [Condition(start.game, "line_is_shut", (number,)) for number in range(rules.lines)]
        yield all_of(start, ~shut[line], *shut[:line], *shut[line + 1 :])
    yield start


def _stirred(deal: list[Card], premise: Condition, rules: spec.Rules, rng: Random) -> list[Card]:
    """Z3's deals are far from random, and are often dead for reasons unrelated to the question."""
    for _ in range(SWAPS):
        other, (one, two) = list(deal), rng.sample(range(len(deal)), 2)
        other[one], other[two] = other[two], other[one]
        deal = other if evaluate(premise, OnSpec(spec.start(other, rules))) else deal
    return deal


def _attack_runs(state: State, count: int) -> Iterator[tuple[Move, ...]]:
    if not count:
        yield ()
    for move in spec.legal_moves(state, 0) if count else ():
        if isinstance(move, Attack):
            yield from ((move, *rest) for rest in _attack_runs(spec.apply(state, move), count - 1))
