"""Tichu's moves and states, as engines write them."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import cast

from cardproof.tools.conform import plain
from cardproof.tools.conform.climbing_games import Climbing
from cardproof.tools.conform.protocol import Message
from cardproof_spec import tichu as spec
from cardproof_spec.cards import Cards, names
from cardproof_spec.errors import BadInput
from cardproof_spec.tichu.cards import DECK, DOG, PHOENIX
from cardproof_spec.tichu.combinations import BOMBS, Combination, Kind, readings
from cardproof_spec.tichu.notation import read_cards, read_rank
from cardproof_spec.tichu.state import Move, Phase, Play, State

_BY_NAME = {card.name: card for card in DECK}
_KIND_ALIASES = {
    (Kind.SINGLE, Kind.DOG): "single",
    (Kind.TRIPLE,): "trio three threeofakind",
    (Kind.STAIRS,): "stair steps pairs pairseq pairsequence consecutivepairs",
    (Kind.STRAIGHT,): "street run sequence",
    (Kind.FOUR_BOMB,): "fourofakind fourofakindbomb squarebomb",
    (Kind.STRAIGHT_BOMB,): "straightflush straightflushbomb bombstraight",
    BOMBS: "bomb",
}
# Engines reset fields at different moments, so each field is compared only in the phases that need it.
_COUNTING = {
    Phase.GRAND: ("hands", "undealt"),
    Phase.PLAY: ("turn", "hands", "table", "wish", "out", "tricks", "calls"),
    Phase.LAST_GIFT: ("turn",),
    Phase.SCORED: ("turn", "scores", "over"),
    Phase.OVER: ("turn", "scores", "over", "winners"),
}


def _readings(state: State, move: Move) -> Mapping[Move, Combination]:
    if not isinstance(move, Play):
        return {}
    found = readings(move.cards, state.rules, state.table)
    return {Play(move.seat, each.cards, each.kind, each.phoenix): each for each in found}


def _means(entry: Move, move: Move) -> bool:
    """If a straight of one suit need not be a bomb, it counts as one unless the entry says otherwise."""
    if not isinstance(entry, Play) or not isinstance(move, Play):
        return type(entry) is type(move)
    if (entry.kind, move.kind) == (None, Kind.STRAIGHT) and len({card.suit for card in move.cards}) == 1:
        return False
    return entry.kind in (None, move.kind) and entry.phoenix in (None, move.phoenix)


def _spelling(name: str) -> str:
    return name if name in _BY_NAME else names(read_cards(name))


def _read_play(text: str, given: Message, state: State, seat: int) -> Move:
    try:
        play = Play(seat, tuple(sorted(_BY_NAME[name] for name in text.split())))
    except KeyError:
        play = cast(Play, spec.read_move(f"play {text}", state, seat))
    phoenix = given.get("phoenix")
    if not phoenix or PHOENIX not in play.cards:
        return play
    if isinstance(phoenix, str):
        phoenix = cast(Play, spec.read_move(f"PHX={phoenix}", state, seat)).phoenix
    elif not isinstance(phoenix, int | float):
        raise BadInput("`phoenix` is a rank")
    return replace(play, phoenix=phoenix)


CLIMBING = Climbing[spec.Rules, State, Move](
    spec=spec,
    play_type=Play,
    readings=_readings,
    kinds_by_name={
        **{kind.replace("-", ""): [kind] for kind in Kind},
        **{word: kinds for kinds, words in _KIND_ALIASES.items() for word in words.split()},
    },
    means=_means,
    spelling=_spelling,
    read_play=_read_play,
    without_table=lambda state: replace(state, table=None, played_by=None, beneath=frozenset()),
)


def group(move: Move) -> Hashable:
    return (move.kind, move.phoenix is None) if isinstance(move, Play) else type(move).__name__


def unscored(before: State, after: State) -> State:
    return replace(after, scores=before.scores, phase=Phase.SCORED)


def facts(state: State) -> dict[str, object]:
    counting = _COUNTING.get(state.phase, ())
    return {name: value if name in counting else ... for name, value in plain.facts(spec, state).items()}


def agrees(name: str, expected: object, found: object) -> bool:
    """The Dog may lie anywhere once it is played."""
    if name == "wish":
        return expected == (read_rank(found) if isinstance(found, str) and found else found or None)
    if name == "calls":
        calls = [str(call or "none").lower() for call in found] if isinstance(found, list) else found
        return list(cast(Sequence[str], expected)) == calls
    if name == "tricks" and isinstance(found, list) and all(isinstance(pile, list) for pile in found):
        piles = [[card for card in pile if _spelling(str(card)) != DOG.name] for pile in found]
        return CLIMBING.agrees("hands", [pile - {DOG} for pile in cast(Sequence[Cards], expected)], piles)
    if name == "table" and not expected and CLIMBING.agrees(name, readings((DOG,), spec.Rules())[0], found):
        return True
    return CLIMBING.agrees(name, expected, found)
