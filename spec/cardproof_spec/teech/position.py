"""A whole position as text. Cards that it does not name are out of play."""

from collections.abc import Callable

from cardproof_spec.cards import names
from cardproof_spec.errors import BadInput
from cardproof_spec.switches import read_rules, write_rules
from cardproof_spec.teech.consistency import check_state
from cardproof_spec.teech.game import next_dealer
from cardproof_spec.teech.notation import read_pile, read_seat, read_table
from cardproof_spec.teech.reading import spell
from cardproof_spec.teech.rules import Rules
from cardproof_spec.teech.state import SEATS, State, other
from cardproof_spec.text import Fields, read_number, words, write_fields

_FIELDS = ["rules", "scores", "dealer", "hand 0", "hand 1", "turn", "table", "played", "aside"]


def write_state(state: State) -> str:
    return write_fields(
        {
            "rules": write_rules(state.rules),
            "scores": "{} {}".format(*state.scores) if any(state.scores) else None,
            "dealer": state.dealer,
            **{f"hand {seat}": names(state.hands[seat]) for seat in SEATS},
            "turn": None if state.hand_is_over else state.turn,
            "table": state.table and spell(state.table),
            "played": names(state.played),
            "aside": names(state.aside),
        }
    )


def read_state(text: str, amend: Callable[[Rules], Rules] = lambda rules: rules) -> State:
    fields = Fields(text, _FIELDS)
    rules = amend(fields.read("rules", lambda value: read_rules(value, Rules()), Rules()))
    hands = tuple(fields.read(f"hand {seat}", read_pile, ()) for seat in SEATS)
    scores = fields.read("scores", _read_scores, (0, 0))
    dealer = fields.read("dealer", read_seat, next_dealer(scores, 1 if all(hands) else hands.index(())))
    state = State(
        rules,
        hands,
        scores,
        dealer,
        turn=fields.read("turn", read_seat, other(dealer)),
        table=fields.read("table", lambda value: read_table(value, rules), None),
        played=fields.read("played", read_pile, ()),
        aside=fields.read("aside", read_pile, ()),
    )
    check_state(state)
    return state


def _read_scores(text: str) -> tuple[int, ...]:
    scores = tuple(read_number(word, 0, 99, "a score") for word in words(text))
    if len(scores) != len(SEATS):
        raise BadInput("scores are two numbers: for seat 0, then for seat 1")
    return scores
