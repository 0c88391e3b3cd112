"""A whole position as text. Cards that it does not name are out of play."""

from collections.abc import Callable

from cardproof_spec.cards import Card, names, repeated
from cardproof_spec.errors import BadInput
from cardproof_spec.switches import read_rules, write_rules
from cardproof_spec.text import Fields, choose, read_number, write_fields
from cardproof_spec.tower_siege.chores import awaits_reshuffle
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.rules import MOST_LINES, Rules, deck
from cardproof_spec.tower_siege.state import Chore, State, Task
from cardproof_spec.tower_siege.view import zones

_HANDS = [f"hand {seat}" for seat in range(4)]
_LINES = [f"line {line}" for line in range(MOST_LINES)]
_FIELDS = ["rules", *_HANDS, *_LINES, "pile", "discards", "guard", "turn", "chores", "winner"]


def write_state(state: State) -> str:
    chores = (task if line is None else f"{task} {line}" for task, line in state.chores)
    return write_fields(
        {
            "rules": write_rules(state.rules),
            **{zone.place: names(zone.cards) for zone in zones(state)},
            "turn": state.turn,
            "chores": ", ".join(chores),
            "winner": state.winner,
        }
    )


def read_state(text: str, amend: Callable[[Rules], Rules] = lambda rules: rules) -> State:
    fields = Fields(text, _FIELDS)
    rules = amend(fields.read("rules", lambda value: read_rules(value, Rules()), Rules()))

    def cards(place: str) -> tuple[Card, ...]:
        return fields.read(place, read_cards, ())

    def read_seat(value: str) -> int:
        return read_number(value, 0, rules.players - 1, "a seat")

    for place in _HANDS[rules.players :] + _LINES[rules.lines :]:
        if cards(place):
            raise BadInput(f"these rules have no {place}")
    _check_cards(
        [card for place in (*_HANDS, *_LINES, "pile", "discards", "guard") for card in cards(place)], rules
    )
    if len(cards("guard")) > 1:
        raise BadInput("there is only one guard")
    state = State(
        rules,
        hands=tuple(frozenset(cards(place)) for place in _HANDS[: rules.players]),
        lines=tuple(cards(place) for place in _LINES[: rules.lines]),
        pile=cards("pile"),
        discards=frozenset(cards("discards")),
        guard=next(iter(cards("guard")), None),
        turn=fields.read("turn", read_seat, 0),
        chores=fields.read("chores", lambda value: _read_chores(value, rules), ()),
        winner=fields.read("winner", read_seat, None),
    )
    if any(len(hand) > rules.hand_size for hand in state.hands):
        raise BadInput(f"a hand has at most {rules.hand_size} cards")
    if state.chores and (not awaits_reshuffle(state) or state.winner is not None):
        raise BadInput("chores are left only while they wait for a reshuffle")
    return state


def _check_cards(cards: list[Card], rules: Rules) -> None:
    if twice := repeated(cards):
        raise BadInput(f"{names(twice)} appears twice, and the deck has one of each card")
    if foreign := set(cards) - set(deck(rules)):
        raise BadInput(f"a deck of {rules.ranks} ranks has no {names(sorted(foreign))}")


def _read_chores(text: str, rules: Rules) -> tuple[Chore, ...]:
    chores = []
    for chore in text.split(","):
        name, _, line = chore.strip().partition(" ")
        task = Task(choose(name, list(Task), "chore"))
        on_line = task in (Task.LAY, Task.FACE_GUARD)
        chores.append(Chore(task, read_number(line, 0, rules.lines - 1, "a line") if on_line else None))
    tasks = [chore.task for chore in chores]
    if Task.FACE_GUARD in tasks and tasks != [Task.TURN_GUARD, Task.FACE_GUARD]:
        raise BadInput("face-guard comes only straight after turn-guard")
    return tuple(chores)
