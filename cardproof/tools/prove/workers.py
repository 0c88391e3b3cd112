"""The jobs that run in child processes, each of which yields conclusions. Only this module loads Z3."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from random import Random
from time import monotonic

from cardproof.loaders.file.position import Position
from cardproof.symbolic.circuit import TooLarge
from cardproof.symbolic.dead_deals import StuckCards, forced_loss
from cardproof.symbolic.induction import FOLLOWS, Claim, Induction, established
from cardproof.symbolic.model import Event, Frame, GameModel, NotModelled
from cardproof.symbolic.ranking import prove_ending
from cardproof.symbolic.rewrites import Rewrite
from cardproof.symbolic.samples import played_on, random_game
from cardproof.symbolic.solver import OutOfTime
from cardproof.symbolic.witnesses import games_with
from cardproof.tools.prove.claims import (
    CONSERVATION,
    CRASH,
    ENDING,
    PROGRESS,
    REACH,
    SAME,
    Conclusion,
    Inquiry,
    Trail,
)
from cardproof.tools.prove.evidence import refutations

_SAMPLED_POSITIONS = 1500
_CONTINUATIONS = 10  # random games from a position in which two files' states may differ
_NO_INVARIANT = "no invariant was found that implies it"
DEAD = "dead"


def _modelled(inquiry: Inquiry) -> tuple[GameModel, dict[str, Claim]]:
    """The claims other than conservation and ending, which have methods of their own."""
    definition = inquiry.definition
    if inquiry.old:
        old = inquiry.old.definition
        model = GameModel(old, old.rules_from(inquiry.old_rules_text), definition.call.texts())
        return model, {SAME: Rewrite(model, definition, inquiry.rules)}
    model = GameModel(definition, inquiry.rules)
    if inquiry.goal:
        return model, {REACH: lambda at: at.answer(name, True) if (name := inquiry.goal_function) else at.win}
    claims: dict[str, Claim] = {CRASH: lambda at: at.crash, PROGRESS: lambda at: at.stuck}
    claims |= {law: partial(Frame.answer, name=name, wanted=False) for law, name in definition.laws.items()}
    return model, claims | {
        law: partial(Frame.breaks_step_law, name=name) for law, name in definition.step_laws.items()
    }


def _unknown(proof: Induction, name: str) -> Conclusion:
    needed = [FOLLOWS, *[CONSERVATION] * proof.trusts_cards, name]
    blamed = next((each for each in needed if each not in proof.proved), name)
    if blamed == CONSERVATION != name:
        return Conclusion(name, "unknown", "it could not be proved that no card is lost")
    if blamed in proof.timed_out:
        return Conclusion(name, "unknown", "Z3 did not finish")
    if name == ENDING and blamed == name:
        return Conclusion(name, "unknown", "no quantity was found that keeps falling")
    if not (stop := proof.obstacles.get(blamed)):
        return Conclusion(name, "unknown", _NO_INVARIANT)
    if stop.error or stop.widen:
        return Conclusion(name, "unknown", f"no invariant was found that rules out {stop.reason}", stop.place)
    return Conclusion(name, "unknown", f"the model cannot follow {stop.reason}", stop.place)


def proofs(inquiry: Inquiry, deadline: float) -> Iterator[Conclusion]:
    """A claim may come several times as unknown, and then as proved."""
    waiting, sent, tried = list(inquiry.statements), set[object](), None
    try:
        model, claims = _modelled(inquiry)
        laws = [name for name in claims if name not in (CRASH, PROGRESS, SAME)]
        for proof, is_last in established(model, claims, laws, deadline):
            for stage in ("claims", ENDING):
                is_due = is_last or {CRASH, PROGRESS} <= set(proof.proved)
                if stage == ENDING and ENDING in waiting and proof.holds(FOLLOWS) and is_due:
                    if (
                        tried != (tried := (proof, len(proof.invariants)))
                        and not inquiry.definition.may_repeat
                        and prove_ending(proof)
                    ):
                        proof.proved.append(ENDING)
                for name in list(waiting):
                    if proof.holds(name):
                        new = (
                            [each for each in proof.queries if each not in sent]
                            if inquiry.wants_queries
                            else []
                        )
                        sent.update(new)
                        waiting.remove(name)
                        yield Conclusion(name, "proved", queries=[each() for each in new])
                    else:
                        yield _unknown(proof, name)
            if not waiting or (waiting == [ENDING] and inquiry.definition.may_repeat):
                return
    except NotModelled as refusal:
        yield from (Conclusion(name, "unknown", *refusal.args) for name in waiting)
    except TooLarge:
        yield from (Conclusion(name, "unknown", "the model is too large") for name in waiting)


def _refuting(
    inquiry: Inquiry, waiting: dict[str, object], positions: Iterable[Position], tries_moves: bool
) -> Iterator[Conclusion]:
    for at in positions:
        for name, violation in refutations(inquiry, at, tries_moves):
            if name in waiting:
                del waiting[name]
                yield Conclusion(name, "refuted", trail=Trail.to(violation.history.start))
        if not waiting:
            return


def _sampling(
    inquiry: Inquiry, waiting: dict[str, object], seeds: Iterator[int], positions: int
) -> Iterator[Conclusion]:
    while waiting and positions > 0:
        game = list(random_game(inquiry.definition, inquiry.rules, Random(f"refute {next(seeds)}")))
        positions -= len(game)
        yield from _refuting(inquiry, waiting, game[:-1], tries_moves=False)
        yield from _refuting(inquiry, waiting, game[-1:], tries_moves=True)


def samples(inquiry: Inquiry, deadline: float) -> Iterator[Conclusion]:
    return _sampling(inquiry, dict.fromkeys(inquiry.statements), count(), _SAMPLED_POSITIONS)


def searches(inquiry: Inquiry, deadline: float, names: Iterable[str]) -> Iterator[Conclusion]:
    """Z3 looks for short games, and then the fuzzer or more random games look for long ones."""
    waiting: dict[str, object] = dict.fromkeys(names)
    with suppress(OutOfTime, NotModelled, TooLarge):
        model, claims = _modelled(inquiry)
        goals = _goals(model, claims, waiting)
        for found in games_with(model, goals, (monotonic() + deadline) / 2):
            at = (
                Trail.to(found).followed(inquiry.definition, inquiry.rules)
                if found.depth == 0 or not inquiry.old
                else _furthest(inquiry, found)
            )
            yield from _refuting(inquiry, waiting, [*at.line()][::-1], tries_moves=False)
            yield from _refuting(inquiry, waiting, [at], tries_moves=True)
            for seed in range(_CONTINUATIONS if inquiry.old else 0):
                yield from _refuting(inquiry, waiting, played_on(at, Random(seed)), tries_moves=False)
            for name in goals.keys() - waiting.keys():
                del goals[name]
    if inquiry.fuzz and waiting:
        found_by_fuzzing = (each.history.start for each in inquiry.fuzz(inquiry.space, inquiry.rules))
        yield from _refuting(inquiry, waiting, found_by_fuzzing, tries_moves=True)
    yield from _sampling(inquiry, waiting, count(10**6), 10 * _SAMPLED_POSITIONS)


def _furthest(inquiry: Inquiry, found: Position) -> Position:
    """As much of a game of the old file as the new one allows."""
    for at in found.line():
        with suppress(Exception):
            return Trail.to(at).followed(inquiry.definition, inquiry.rules)
    raise NotModelled("the deal fails")


def _goals(model: GameModel, claims: Mapping[str, Claim], waiting: Mapping[str, object]) -> dict[str, Claim]:
    def crash(at: Frame) -> Event:
        """Where the model cannot follow, Python may well crash."""
        stops = [*at.crash.stops, *(stop for stop in at.step.stops if not stop.error and not stop.widen)]
        return Event([stop.guard for stop in stops], at.crash.axioms)

    every: dict[str, Claim] = {**claims, CRASH: crash, CONSERVATION: lambda at: at.step.lost_card}
    return {name: goal for name, goal in every.items() if name in waiting}


def forced_losses(inquiry: Inquiry, deadline: float) -> Iterator[Conclusion]:
    with suppress(OutOfTime, NotModelled, TooLarge):
        if found := forced_loss(GameModel(inquiry.definition, inquiry.rules), deadline):
            yield Conclusion(DEAD, "proved", found.reason, trail=Trail.to(found.start))


def stuck_cards(inquiry: Inquiry, deadline: float) -> Iterator[Conclusion]:
    with suppress(OutOfTime, NotModelled, TooLarge):
        for proof, _ in established(GameModel(inquiry.definition, inquiry.rules), {}, (), deadline):
            if proof.holds(FOLLOWS):
                if found := StuckCards(proof).dead_deal():
                    yield Conclusion(DEAD, "proved", found.reason, trail=Trail.to(found.start))
                return
