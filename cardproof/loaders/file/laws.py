"""The laws of a user's game. A position includes its history, so each law takes just one position."""

from collections import Counter
from collections.abc import Callable
from functools import partial
from random import Random

from cardproof.core.node import Move, Option
from cardproof.loaders.file import hash_order, zones
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import Definition, brief, called
from cardproof.loaders.file.identity import are_alike
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.variants import Rules

_OPENINGS = 100  # deals that must all be over at once for winners() to be blamed
_NO_CHANCE = (
    "take all randomness from the deal, to_shuffle() or to_roll(), and keep nothing outside the state"
)


def play_begins(definition: Definition, rules: Rules, may_deal_decide: bool = False) -> None:
    """With `may_deal_decide`, a game may need no move, if it has winners and they depend on the deal."""
    hash_order.deck_is_steady(definition, rules)
    deck, results = definition.deck(rules), set()
    for number in range(_OPENINGS):
        results.add(Position(definition, rules, tuple(Random(number).sample(deck, len(deck)))).winners)
        if None in results:
            return
    if not (may_deal_decide and len(results) > 1 and all(results)):
        problem = "every game is over before its first move; winners() must return None until the game ends"
        raise definition.fault("interface", "winners", problem)


def cards_are_conserved(position: Position) -> None:
    definition, places = position.definition, zones.places(position)
    due = Counter(card.name for card in definition.deck(position.rules))
    found = Counter([card.name for place in places for card in place.cards])
    if found.items() == due.items():
        return
    problems = []
    if lost := " ".join((due - found).elements()):
        problems.append(f"loses {lost}, which none of the ZONES holds")
    for name in found - due:
        where = " and ".join(f"`{p.name}`" for p in places if any(card.name == name for card in p.cards))
        problems.append(f"doubles {name}, now in {where}" if name in due else f"makes up {name}, in {where}")
    raise definition.fault("conservation", position.maker, f"{_step(position)} {'; '.join(problems[:3])}")


def step_is_repeatable(position: Position) -> None:
    definition, key = position.definition, position.key

    def is_same_again() -> bool:
        if position.before and position.move:
            return are_alike(key, position.before.after(position.move).key)
        return are_alike(key, Position(definition, position.rules, position.deal).key)

    if not _is_repeatable(definition, is_same_again):
        problem = f"{_step(position)} gives a different state when it is repeated; {_NO_CHANCE}"
        raise definition.fault("determinism", position.maker, problem)


def answers_are_repeatable(position: Position) -> None:
    def answer(at: Position, name: str) -> object:
        if name == "to_roll":
            return [(roll.key, roll.weight) for roll in at.rolls.values()]
        return getattr(at, name).keys() if name == "moves" else getattr(at, name)

    def are_same_again(*names: str) -> bool:
        again = position.holding(position.state)
        again.watched = False
        return all(answer(position, name) == answer(again, name) for name in names)

    definition, names = position.definition, ("winners", "to_shuffle", "to_roll", "moves")
    for name in names:
        answer(position, name)
    if _is_repeatable(definition, partial(are_same_again, *names)):
        return
    # Randomness may not show on every try.
    tries = (
        name
        for name in names
        for _ in range(50)
        if not _is_repeatable(definition, partial(are_same_again, name))
    )
    raise unsteady(definition, next(tries, "moves"))


def question_is_repeatable(definition: Definition, name: str, is_same_again: Callable[[], bool]) -> None:
    """For a function of the game's that a search asks about."""
    if not _is_repeatable(definition, is_same_again):
        raise unsteady(definition, name)


def unsteady(definition: Definition, name: str) -> GameFault:
    problem = f"{called(name)} gives a different answer when it is repeated; {_NO_CHANCE}"
    return definition.fault("determinism", name, problem)


def _is_repeatable(definition: Definition, is_same_again: Callable[[], bool]) -> bool:
    """Drawing a random number also fails, since a second try could match by chance.

    The draw might come from another thread, so it counts only if it happens every time.
    """
    for _ in range(5):
        rng_state = definition.outside.rng_state()
        if not is_same_again():
            return False
        if rng_state == definition.outside.rng_state():
            return True
    return False


def someone_can_move(position: Position) -> None:
    if position.turn is not None and not position.moves:
        problem = f"seat {position.turn} is on turn and has no legal move, but winners() returns None"
        raise position.definition.fault("progress", "moves", problem)


def own_laws_hold(position: Position) -> None:
    """The file's `LAWS` on the position, and its `STEP_LAWS` on the move that led to it."""
    state_laws_hold(position)
    step_laws_hold(position)


def state_laws_hold(position: Position) -> None:
    for law in position.definition.laws:
        own_law_holds(position, law)


def step_laws_hold(position: Position) -> None:
    for law in position.definition.step_laws:
        own_law_holds(position, law)


def own_law_holds(position: Position, law: str) -> None:
    if name := position.definition.laws.get(law):
        _require_true(position, law, name, position.ask(name))
    elif position.before and isinstance(position.move, Move):
        name, key = position.definition.step_laws[law], position.key if position.watched else None
        result = position.before.ask(name, position.move.value, position.state)
        if position.watched:
            position.require_unchanged(key, name)
        _require_true(position, law, name, result)


def is_verdict(result: object) -> bool:
    """A list or generator of conditions is true even if they are all false. Compiled code calls this too."""
    return result is not None and not (
        isinstance(result, tuple | list) and any(isinstance(each, bool) for each in result)
    )


def _require_true(position: Position, law: str, name: str, result: object) -> None:
    definition = position.definition
    if not is_verdict(result):
        lacks = "a return" if result is None else "all()"
        problem = f"{name} must return True or False, not {brief(result)}; does it lack {lacks}?"
        raise definition.fault("interface", name, problem, law)
    if result is not True and not definition.call(bool, result, at=definition.functions[name]):
        raise definition.fault("law", name, f"{_step(position)} breaks the law '{law}'", law)


def _step(position: Position) -> str:
    if isinstance(position.move, Option):
        return f"'{position.move.text}'"
    return f"{position.maker}()"
