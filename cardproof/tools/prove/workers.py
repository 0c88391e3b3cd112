"""The jobs that run in child processes, each of which yields conclusions. Only this module loads Z3."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from itertools import count
from random import Random
from time import monotonic

from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.position import Position
from cardproof.symbolic import events
from cardproof.symbolic.circuit import TooLarge
from cardproof.symbolic.dead_deals import StuckCards, forced_loss
from cardproof.symbolic.events import Claim, Event
from cardproof.symbolic.induction import FOLLOWS, Induction
from cardproof.symbolic.model import GameModel, NotModelled, TimeFrame
from cardproof.symbolic.ranking import prove_ending
from cardproof.symbolic.rewrites import same_game
from cardproof.symbolic.samples import played_on, random_game
from cardproof.symbolic.solver import OutOfTime
from cardproof.symbolic.stages import established
from cardproof.symbolic.witnesses import Goal, games_with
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
_TOO_LARGE = "the model could not be built"
DEAD = "dead"


def _modelled(inquiry: Inquiry) -> tuple[GameModel, dict[str, Claim]]:
    """The claims other than conservation and ending, which have methods of their own."""
    definition = inquiry.definition
    if inquiry.old:
        old = inquiry.old.definition
        model = GameModel(old, old.rules_from(inquiry.old_rules_text), definition.call.texts())
        return model, {SAME: same_game(model, definition, inquiry.rules)}
    if inquiry.goal:
        goal = partial(events.goal_met, name=name) if (name := inquiry.goal_function) else events.win
        return GameModel(definition, inquiry.rules), {REACH: Claim(goal, is_lemma=True)}
    claims = {CRASH: Claim(events.crash, events.exception), PROGRESS: Claim(events.stuck)}
    for laws, event in ((definition.laws, events.law_broken), (definition.step_laws, events.step_law_broken)):
        claims |= {law: Claim(partial(event, name=name), is_lemma=True) for law, name in laws.items()}
    return GameModel(definition, inquiry.rules), claims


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


def _stages(
    inquiry: Inquiry, model: GameModel, claims: Mapping[str, Claim], deadline: float
) -> Iterator[Induction]:
    """Ending is tried once nothing crashes, and again whenever there is a new invariant."""
    may_end, tried = ENDING in inquiry.statements and not inquiry.definition.may_repeat, None
    for proof, is_last in established(model, claims, deadline):
        yield proof
        is_due = proof.holds(FOLLOWS) and (is_last or proof.holds(CRASH))
        if may_end and is_due and ENDING not in proof.proved and tried != (proof, len(proof.invariants)):
            tried = proof, len(proof.invariants)
            proof.proved += [ENDING] * prove_ending(proof)
            yield proof


def proofs(inquiry: Inquiry, deadline: float) -> Iterator[Conclusion]:
    """A claim may come several times as unknown, and then as proved."""
    waiting, sent = list(inquiry.claimed), set[object]()
    yield from (Conclusion(name, "unknown", _TOO_LARGE) for name in waiting)
    try:
        model, claims = _modelled(inquiry)
        yield from (Conclusion(name, "unknown", _NO_INVARIANT) for name in waiting)
        for proof in _stages(inquiry, model, claims, deadline):
            for name in list(waiting):
                if not proof.holds(name):
                    yield _unknown(proof, name)
                    continue
                new = [each for each in proof.queries if inquiry.wants_queries and each not in sent]
                sent.update(new)
                waiting.remove(name)
                yield Conclusion(name, "proved", queries=[each() for each in new])
            if not waiting:
                return
    except NotModelled as refusal:
        yield from (Conclusion(name, "unknown", *refusal.args) for name in waiting)
    except (TooLarge, RecursionError):
        yield from (Conclusion(name, "unknown", _TOO_LARGE) for name in waiting)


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
        goals = _goals(claims, waiting)
        for found in games_with(model, goals, (monotonic() + deadline) / 2):
            at = _furthest(inquiry, found)
            yield from _refuting(inquiry, waiting, [*at.line()][::-1], tries_moves=False)
            yield from _refuting(inquiry, waiting, [at], tries_moves=True)
            for seed in range(_CONTINUATIONS if inquiry.old else 0):
                yield from _refuting(inquiry, waiting, played_on(at, Random(seed)), tries_moves=False)
            for name in goals.keys() - waiting.keys():
                del goals[name]
    if inquiry.fuzz and waiting:
        ends = [each.history.start for each in inquiry.fuzz(inquiry.space, inquiry.rules)]
        found_by_fuzzing = [end for end in ends if isinstance(end, Position)]
        yield from _refuting(inquiry, waiting, found_by_fuzzing, tries_moves=True)
    yield from _sampling(inquiry, waiting, count(10**6), 10 * _SAMPLED_POSITIONS)


def _furthest(inquiry: Inquiry, found: Position) -> Position:
    """As much of the game as this file allows. It may be a game of the old one."""
    *later, start = found.line()
    for at in later:
        with suppress(GameFault, KeyError):
            return Trail.to(at).followed(inquiry.definition, inquiry.rules)
    return Trail.to(start).followed(inquiry.definition, inquiry.rules)


def _goals(claims: Mapping[str, Claim], waiting: Mapping[str, object]) -> dict[str, Goal]:
    def crash(at: TimeFrame) -> Event:
        """Where the model cannot follow, Python may well crash."""
        event = events.crash(at)
        return Event.of(
            [*event.stops, *(s for s in at.step.stops if not s.error and not s.widen)], event.axioms
        )

    every: dict[str, Goal] = {name: claim.event for name, claim in claims.items()}
    every |= {CRASH: crash, CONSERVATION: lambda at: events.lost_card(at.step)}
    return {name: goal for name, goal in every.items() if name in waiting}


def forced_losses(inquiry: Inquiry, deadline: float) -> Iterator[Conclusion]:
    with suppress(OutOfTime, NotModelled, TooLarge):
        if found := forced_loss(GameModel(inquiry.definition, inquiry.rules), deadline):
            yield Conclusion(DEAD, "proved", found.reason, trail=Trail.to(found.start))


def stuck_cards(inquiry: Inquiry, deadline: float) -> Iterator[Conclusion]:
    with suppress(OutOfTime, NotModelled, TooLarge):
        for proof, _ in established(GameModel(inquiry.definition, inquiry.rules), {}, deadline):
            if proof.holds(FOLLOWS):
                if found := StuckCards(proof).dead_deal():
                    yield Conclusion(DEAD, "proved", found.reason, trail=Trail.to(found.start))
                return
