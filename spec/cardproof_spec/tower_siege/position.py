"""A whole position as text. Cards that it does not name are out of play."""

from collections.abc import Callable
from dataclasses import replace

from cardproof_spec.cards import Card, names, repeated
from cardproof_spec.errors import BadInput
from cardproof_spec.switches import read_rules, write_rules
from cardproof_spec.text import Fields, choose, read_number, write_fields
from cardproof_spec.tower_siege.chores import awaits_pick, awaits_reshuffle
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.rules import MOST_LINES, Discarding, Guard, Rules, Strengthen, deck
from cardproof_spec.tower_siege.state import Chore, State, Task
from cardproof_spec.tower_siege.view import zones
from cardproof_spec.unseen import NEEDS_ALL, Sketch

_HANDS = [f"hand {seat}" for seat in range(4)]
_LINES = [f"line {line}" for line in range(MOST_LINES)]
_FIELDS = ["rules", *_HANDS, *_LINES, "pile", "discards", "guard", "turn", "chores", "winner"]
_FIELDS += ["starter", "next line", "revealer", "attacked", "head fell"]
MOST_CHORES = 15


def write_state(state: State) -> str:
    chores = (task if line is None else f"{task} {line}" for task, line in state.chores)
    return write_fields(
        {
            "rules": write_rules(state.rules),
            **{zone.place: names(zone.cards) for zone in zones(state)},
            "turn": state.turn,
            "chores": ", ".join(chores),
            "winner": state.winner,
            "starter": state.starter or None,
            "next line": state.next_line or None,
            "revealer": state.revealer,
            "attacked": "yes" if state.attacked else None,
            "head fell": "yes" if state.head_fell else None,
        }
    )


def read_state(text: str, amend: Callable[[Rules], Rules] = lambda rules: rules) -> State:
    return _settled(read_unsettled(text, amend))


def read_sketch(text: str, amend: Callable[[Rules], Rules] = lambda rules: rules) -> Sketch[State]:
    """A position that may have `pile: ?`, for all the cards that it does not name, in an unknown order."""
    fields = Fields(text, _FIELDS)
    gaps = fields.take_gaps(["pile"], "only the pile can be unseen").get("pile", 0)
    state = _read(fields, amend)
    if not gaps:
        return Sketch(_settled(state))
    if state.pile:
        raise BadInput("the pile is either known or unseen, so it cannot have both cards and ?")
    named = {card for zone in zones(state) for card in zone.cards}
    pile = tuple(card for card in deck(state.rules) if card not in named)
    if not pile or gaps not in (1, len(pile)):
        raise BadInput(f"the pile has {gaps} ?, but the position names all the cards except {len(pile)}")
    return Sketch(_settled(replace(state, pile=pile)), {"pile": pile})


def _settled(state: State) -> State:
    if state.chores and (not (awaits_reshuffle(state) or awaits_pick(state)) or state.winner is not None):
        raise BadInput("chores are left only while they wait for a reshuffle, or for a line to be picked")
    return state


def read_unsettled(text: str, amend: Callable[[Rules], Rules] = lambda rules: rules) -> State:
    """A position that may have chores to do straight away."""
    fields = Fields(text, _FIELDS)
    fields.take_gaps((), NEEDS_ALL.format("`solve tower-siege --position`"))
    return _read(fields, amend)


def _read(fields: Fields, amend: Callable[[Rules], Rules]) -> State:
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
        starter=fields.read("starter", read_seat, 0),
        next_line=fields.read("next line", lambda value: read_number(value, 0, rules.lines - 1, "a line"), 0),
        revealer=fields.read("revealer", read_seat, None),
        attacked=fields.read("attacked", _read_truth, False),
        head_fell=fields.read("head fell", _read_truth, False),
    )
    _check_state(state)
    return state


def _check_state(state: State) -> None:
    rules = state.rules
    if any(len(hand) > rules.hand_size for hand in state.hands):
        raise BadInput(f"a hand has at most {rules.hand_size} cards")
    if (state.revealer is not None) != (rules.guard is Guard.UNTIL_REVEALER and bool(state.guard)):
        raise BadInput("under guard=until-revealer a guard needs its revealer, and otherwise there is none")
    if state.head_fell and rules.strengthen is not Strengthen.ROUND_IF_ATTACKED:
        raise BadInput("'head fell' goes with strengthen=round-if-attacked")
    if state.attacked and rules.discard is not Discarding.IF_NO_ATTACK:
        raise BadInput("'attacked' goes with discard=if-no-attack")


def _read_truth(text: str) -> bool:
    return choose(text, ("yes", "no"), "answer") == "yes"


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
    if {Task.END_TURN, Task.NEXT_TURN}.intersection(tasks[:-1]) or Task.SET_UP in tasks[1:]:
        raise BadInput("set-up comes only first, and end-turn or next-turn only last")
    if len(chores) > MOST_CHORES:
        raise BadInput(f"there are at most {MOST_CHORES} chores")
    return tuple(chores)
