"""Laws (invariants) that hold for every game, written against the spec's interface."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random
from typing import Generic, TypeVar, cast

from cardproof.base.values import HoldsModules, changed, fields_of
from cardproof.core.parts import M, R, S
from cardproof.core.violations import Fault
from cardproof_spec.cards import Card, names, put
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import Spec
from cardproof_spec.zones import Zone

T = TypeVar("T")


@dataclass(frozen=True)
class CommonLaws(HoldsModules, Generic[R, S, M]):
    """The laws below plus the game's own. `broken` gives a rule and message for each that a step breaks."""

    spec: Spec[R, S, M]
    broken: Callable[[S, S], Iterable[tuple[str, str]]]

    def position(self, state: S, legal: Mapping[int, Sequence[M]]) -> None:
        someone_can_move(self.spec, state, legal)
        moves_are_listed_once(self.spec, legal)
        views_keep_secrets(self.spec, state, legal)
        text_reads_back(self.spec, state, [move for moves in legal.values() for move in moves[-3:]])

    def step(self, before: S, move: M, after: S) -> None:
        cards_are_conserved(self.spec, before, after)
        for rule, message in self.broken(before, after):
            raise Fault("game-law", rule, message)


@lru_cache(maxsize=16)  # the same position is counted after a move, and before each following move
def cards_in(zones: Callable[[S], list[Zone]], state: S) -> Counter[Card]:
    return Counter([card for zone in zones(state) for card in zone.cards])


def cards_are_conserved(spec: Spec[R, S, M], before: S, after: S) -> None:
    due, found = cards_in(spec.zones, before), cards_in(spec.zones, after)
    if shuffled := spec.to_shuffle(before):
        due = due | Counter(shuffled)
    if found.items() != due.items():  # a Counter's own comparison is ten times slower
        lost, gained = names(sorted(due - found)), names(sorted(found - due))
        raise Fault("conservation", None, f"a move lost [{lost}] and gained [{gained}]")


def someone_can_move(spec: Spec[R, S, M], state: S, legal: Mapping[int, Sequence[M]]) -> None:
    actor = spec.to_act(state)
    if spec.outcome(state):
        if actor is not None or spec.to_shuffle(state) or any(legal.values()):
            raise Fault("progress", None, "the game is over, but play continues")
    elif not (spec.to_shuffle(state) if actor is None else legal[actor]):
        raise Fault("progress", None, "the game is not over, but it waits for a move that nobody can make")


def moves_are_listed_once(spec: Spec[R, S, M], legal: Mapping[int, Sequence[M]]) -> None:
    for moves in legal.values():
        if len(set(moves)) < len(moves):
            twice = Counter(moves).most_common(1)[0][0]
            raise Fault("listing", None, f"the spec lists '{spec.write_move(twice)}' twice")


def rounds_end(spec: Spec[R, S, M], moves_since_shuffle: int) -> None:
    if spec.LONGEST_ROUND is not None and moves_since_shuffle > spec.LONGEST_ROUND:
        raise Fault("ending", None, f"a round has gone past its bound of {spec.LONGEST_ROUND} moves")


def views_keep_secrets(spec: Spec[R, S, M], state: S, legal: Mapping[int, Sequence[M]]) -> None:
    """Rearranging the cards that a seat cannot see changes nothing that it knows or may do."""
    if spec.outcome(state):
        return
    zones = spec.zones(state)
    for seat in spec.seats(state):
        other = rearranged(state, [zone for zone in zones if seat not in zone.seen_by], Random(seat))
        if spec.outcome(other):
            continue  # whether the game is over is public, even if a hidden card averts a stall
        if spec.view(other, seat) != spec.view(state, seat) or spec.to_act(other) != spec.to_act(state):
            raise Fault("secrecy", None, f"seat {seat}'s view depends on cards that it cannot see")
        if spec.legal_moves(other, seat) != list(legal[seat]):
            raise Fault("secrecy", None, f"seat {seat}'s moves depend on cards that it cannot see")


def text_reads_back(spec: Spec[R, S, M], state: S, moves: Sequence[M]) -> None:
    try:
        if spec.read_state(spec.write_state(state)) != state:
            raise Fault("notation", None, "the position's text reads back as another position")
        for move in moves:
            if spec.read_move(spec.write_move(move), state) != move:
                raise Fault("notation", None, f"'{spec.write_move(move)}' reads back as another move")
    except BadInput as error:
        raise Fault("notation", None, f"the spec cannot read its own text: {error}") from None


def rearranged(state: S, zones: Sequence[Zone], rng: Random) -> S:
    """The state with the cards of these zones shuffled among them."""
    cards = [card for zone in zones for card in zone.cards]
    others = rng.sample(cards, len(cards))
    if not any(zone.kept_in for zone in zones):
        return relabel(state, dict(zip(cards, others, strict=True)))
    for zone in zones:
        assert zone.kept_in, "if one hidden zone says where it is kept, all must"
        name, field = zone.kept_in[0], getattr(state, zone.kept_in[0])
        index = zone.kept_in[1] if len(zone.kept_in) == 2 else None
        staying = Counter(field if index is None else field[index]) - Counter(zone.cards)
        held = tuple(sorted([*staying.elements(), *(others.pop() for _ in zone.cards)]))
        state = changed(state, **{name: held if index is None else put(field, index, held)})
    return state


def relabel(value: T, swaps: Mapping[Card, Card]) -> T:
    """A frozen value with its cards swapped, wherever in it they are."""
    if isinstance(value, Card):
        return cast(T, swaps.get(value, value))
    if isinstance(value, tuple | frozenset) and type(value) in (tuple, frozenset):
        return cast(T, type(value)([relabel(item, swaps) for item in value]))
    inside = fields_of(value)
    return (
        changed(value, **{name: relabel(item, swaps) for name, item in inside.items()}) if inside else value
    )
