"""A whole position as text. Cards that it does not name are out of play."""

from collections.abc import Callable, Mapping

from cardproof_spec.cards import RANK_NAMES, Card, names
from cardproof_spec.errors import BadInput
from cardproof_spec.switches import read_rules, write_rules
from cardproof_spec.text import Fields, choose, read_number, within, words, write_fields
from cardproof_spec.tichu.cards import DECK
from cardproof_spec.tichu.consistency import check_state
from cardproof_spec.tichu.notation import (
    TypedCards,
    read_cards,
    read_loose_cards,
    read_seat,
    read_typed,
    read_wish,
    table_of,
)
from cardproof_spec.tichu.reading import spell
from cardproof_spec.tichu.rules import Rules
from cardproof_spec.tichu.state import SEATS, Call, Phase, State, after
from cardproof_spec.tichu.suits import give_suits
from cardproof_spec.unseen import NEEDS_ALL, Sketch, stand_in

SCORE_LIMIT = 1_000_000

_FIELDS = [
    *("rules", "phase", "scores", "turn", "table", "played by", "beneath", "wish", "out"),
    *(f"{name} {seat}" for name in ("hand", "undealt", "call", "gifts", "tricks") for seat in SEATS),
]


def write_state(state: State) -> str:
    unsaid = Call.UNDECIDED if state.phase is Phase.GRAND else Call.NONE
    return write_fields(
        {
            "rules": write_rules(state.rules),
            "phase": state.phase,
            "scores": "{} {}".format(*state.scores) if any(state.scores) else None,
            **{f"hand {seat}": names(sorted(state.hands[seat])) for seat in SEATS},
            **{f"undealt {seat}": names(sorted(state.undealt[seat])) for seat in SEATS},
            **{f"call {seat}": call for seat, call in enumerate(state.calls) if call is not unsaid},
            **{f"gifts {seat}": names(state.gifts[seat]) for seat in SEATS},
            "turn": state.turn if state.phase in (Phase.PLAY, Phase.LAST_GIFT) else None,
            "table": state.table and spell(state.table),
            "played by": state.played_by,
            "beneath": names(sorted(state.beneath)),
            "wish": state.wish and RANK_NAMES[state.wish],
            **{f"tricks {seat}": names(sorted(state.tricks[seat])) for seat in SEATS},
            "out": " ".join(map(str, state.out)),
        }
    )


def read_state(text: str, amend: Callable[[Rules], Rules] = lambda rules: rules) -> State:
    fields = Fields(text, _FIELDS)
    return _read(fields, fields.take_gaps((), NEEDS_ALL.format("`solve tichu --seen-by SEAT`")), amend).state


def read_sketch(text: str, amend: Callable[[Rules], Rules] = lambda rules: rules) -> Sketch[State]:
    """A position whose hands may have a `?` for each unseen card."""
    fields = Fields(text, _FIELDS)
    hands = [f"hand {seat}" for seat in SEATS]
    return _read(fields, fields.take_gaps(hands, "only cards in a hand can be unseen"), amend)


def _read(fields: Fields, gaps: Mapping[str, int], amend: Callable[[Rules], Rules]) -> Sketch[State]:
    rules = amend(fields.read("rules", lambda value: read_rules(value, Rules()), Rules()))
    phase = fields.read("phase", lambda value: Phase(choose(value, list(Phase), "phase")), Phase.PLAY)
    unsaid = Call.UNDECIDED if phase is Phase.GRAND else Call.NONE

    def by_seat(name: str) -> list[tuple[Card, ...]]:
        return [fields.read(f"{name} {seat}", read_cards, ()) for seat in SEATS]

    undealt, tricks, beneath = by_seat("undealt"), by_seat("tricks"), fields.read("beneath", read_cards, ())
    typed_hands = [fields.read(f"hand {seat}", read_loose_cards, ()) for seat in SEATS]
    typed_table = fields.read("table", read_typed, TypedCards(()))
    elsewhere = [card for pile in (*undealt, *tricks, beneath) for card in pile]
    *hands, on_table = give_suits([*typed_hands, typed_table.cards], rules, taken=elsewhere)
    named = set(elsewhere).union(on_table, *hands)
    stand_ins, spare = stand_in(gaps, [card for card in DECK if gaps and card not in named])
    hands = [hand + stand_ins.get(f"hand {seat}", ()) for seat, hand in enumerate(hands)]

    turn = fields.read("turn", read_seat, 0)
    empty = tuple(seat for seat in SEATS if not hands[seat])
    with within("table"):
        table = table_of(on_table, typed_table, rules) if on_table else None
    state = State(
        rules,
        hands=tuple(map(frozenset, hands)),
        phase=phase,
        scores=fields.read("scores", _read_scores, (0, 0)),
        undealt=tuple(map(frozenset, undealt)),
        calls=tuple(fields.read(f"call {seat}", _read_call, unsaid) for seat in SEATS),
        gifts=tuple(by_seat("gifts")),
        turn=turn,
        table=table,
        played_by=fields.read("played by", read_seat, after(turn, -1) if table else None),
        beneath=frozenset(beneath),
        wish=fields.read("wish", read_wish, None),
        tricks=tuple(map(frozenset, tricks)),
        out=fields.read("out", _read_seats, empty if len(empty) == 1 else ()),
    )
    check_state(state)
    return Sketch(state, stand_ins, spare)


def _read_scores(text: str) -> tuple[int, int]:
    scores = [read_number(word, -SCORE_LIMIT, SCORE_LIMIT, "a score") for word in words(text)]
    if len(scores) != 2:
        raise BadInput("scores are two numbers: for seats 0 and 2, then for 1 and 3")
    return scores[0], scores[1]


def _read_call(text: str) -> Call:
    return Call(choose(text, list(Call), "call"))


def _read_seats(text: str) -> tuple[int, ...]:
    return tuple(read_seat(word) for word in words(text))
