"""Predicates that build a condition on a round from events. An event is a condition on one move."""

from collections.abc import Iterable

from cardproof.questions.checks import whole_number
from cardproof_proofs.conditions import Condition, Scope, game_of, predicates_of, spread
from cardproof_spec.errors import BadInput

MOST_EVENTS = 56

Events = Condition | Iterable[Condition]


def _occurs(scope: Scope, *given: Events) -> Condition:
    if not 1 <= len(events := spread(given)) <= MOST_EVENTS:
        raise BadInput(f"name from 1 to {MOST_EVENTS} events, not {len(events)}")
    game = game_of(*events)
    predicates = [
        predicate for event in events if isinstance(event, Condition) for predicate in predicates_of(event)
    ]
    if any(predicate.subject in ("round", "deal") for predicate in predicates):
        raise BadInput(
            "an event is one move, so it cannot use a predicate on the whole round or the deal: combine "
            "those outside it"
        )
    return Condition(game, "occurs", (scope, *events), "round")


def ever(event: Condition, times: int = 1) -> Condition:
    """At least the given number of moves in the round match the event."""
    return _occurs("round", [event] * whole_number(times, MOST_EVENTS, "times", least=1))


def never(event: Condition) -> Condition:
    return ~ever(event)


def in_order(*events: Events) -> Condition:
    """Each happens at a later move than the one before."""
    return _occurs("round", *events)


def in_one_trick(*events: Events) -> Condition:
    """In order, and all within some trick."""
    return _occurs("trick", *events)


def in_the_last_trick(*events: Events) -> Condition:
    """In order, and all within the trick that ends the round."""
    return _occurs("last trick", *events)
