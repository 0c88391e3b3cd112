"""A whole position as text. Cards that it does not name are out of play."""

from collections.abc import Callable, Mapping
from dataclasses import replace

from cardproof_spec.cards import names
from cardproof_spec.errors import BadInput
from cardproof_spec.switches import read_rules, write_rules
from cardproof_spec.teech.cards import DECK, WILD, WILD_SHARE, pile, without
from cardproof_spec.teech.consistency import check_state
from cardproof_spec.teech.game import next_dealer
from cardproof_spec.teech.notation import read_pile, read_seat, read_table
from cardproof_spec.teech.reading import spell
from cardproof_spec.teech.rules import Rules
from cardproof_spec.teech.state import SEATS, State, other
from cardproof_spec.text import Fields, read_number, words, write_fields
from cardproof_spec.unseen import NEEDS_ALL, Sketch, stand_in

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
    return _read(fields, fields.take_gaps((), NEEDS_ALL.format("`solve teech --seen-by SEAT`")), amend).state


def read_sketch(text: str, amend: Callable[[Rules], Rules] = lambda rules: rules) -> Sketch[State]:
    """A position that may have a `?` for each unseen card in one hand, and among the cards left out."""
    fields = Fields(text, _FIELDS)
    gaps = fields.take_gaps(("hand 0", "hand 1", "aside"), "only cards in a hand or aside can be unseen")
    if {"hand 0", "hand 1"} <= gaps.keys():
        raise BadInput("both hands have a ?, but a player sees one of them")
    return _read(fields, gaps, amend)


def _read(fields: Fields, gaps: Mapping[str, int], amend: Callable[[Rules], Rules]) -> Sketch[State]:
    rules = amend(fields.read("rules", lambda value: read_rules(value, Rules()), Rules()))
    hands = tuple(fields.read(f"hand {seat}", read_pile, ()) for seat in SEATS)
    scores = fields.read("scores", _read_scores, (0, 0))
    empty = [seat for seat in SEATS if not hands[seat] and f"hand {seat}" not in gaps]
    dealer = fields.read("dealer", read_seat, next_dealer(scores, empty[0] if empty else 1, rules))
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
    sketch = _filled(state, gaps) if gaps else Sketch(state)
    check_state(sketch.state)
    return sketch


def _filled(state: State, gaps: Mapping[str, int]) -> Sketch[State]:
    """No wild card is left out of the deal [deal], so those that are not named lie in the unseen hand."""
    on_table = state.table.cards if state.table else ()
    unnamed = without(DECK, sum(state.hands, on_table + state.played + state.aside))
    wilds = tuple(card for card in unnamed if card in WILD)
    hands, gaps = list(state.hands), dict(gaps)
    for seat in SEATS:
        if (place := f"hand {seat}") in gaps:
            held = [card for card in hands[seat] if card in WILD]
            if wilds and (len(wilds) > gaps[place] or without([*held, *wilds], WILD_SHARE)):
                raise BadInput(
                    f"the wild cards {names(wilds)} are not named, and {place} cannot have them all; "
                    "write those that are gone under 'played'"
                )
            hands[seat], gaps[place] = hands[seat] + wilds, gaps[place] - len(wilds)
    stand_ins, spare = stand_in(gaps, without(unnamed, wilds))
    hands = [pile(hand + stand_ins.get(f"hand {seat}", ())) for seat, hand in enumerate(hands)]
    state = replace(state, hands=tuple(hands), aside=pile(state.aside + stand_ins.get("aside", ())))
    return Sketch(state, stand_ins, spare)


def _read_scores(text: str) -> tuple[int, ...]:
    scores = tuple(read_number(word, 0, 99, "a score") for word in words(text))
    if len(scores) != len(SEATS):
        raise BadInput("scores are two numbers: for seat 0, then for seat 1")
    return scores
