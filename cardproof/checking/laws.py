"""Laws that hold for every game, stated once against the game interface."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass, replace
from random import Random
from typing import Any

from cardproof.checking.faults import Fault
from cardproof_spec.cards import Card, names, put
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import AnyGame
from cardproof_spec.zones import Zone

MovesBySeat = Mapping[int, Sequence[Any]]


def cards_in(game: AnyGame, state: Any) -> Counter[Card]:
    return Counter([card for zone in game.zones(state) for card in zone.cards])


def cards_are_conserved(game: AnyGame, before: Any, after: Any) -> None:
    due, found = cards_in(game, before) | Counter(game.to_shuffle(before)), cards_in(game, after)
    if found != due:
        lost, gained = names(sorted(due - found)), names(sorted(found - due))
        raise Fault("conservation", None, f"a move lost [{lost}] and gained [{gained}]")


def someone_can_move(game: AnyGame, state: Any, legal: MovesBySeat) -> None:
    actor = game.to_act(state)
    if game.outcome(state):
        if actor is not None or game.to_shuffle(state) or any(legal.values()):
            raise Fault("progress", None, "the game is over, yet play goes on")
    elif not (game.to_shuffle(state) if actor is None else legal[actor]):
        raise Fault("progress", None, "the game is not over, yet it waits for a move that nobody can make")


def moves_are_listed_once(game: AnyGame, legal: MovesBySeat) -> None:
    for moves in legal.values():
        if len(set(moves)) < len(moves):
            twice = Counter(moves).most_common(1)[0][0]
            raise Fault("listing", None, f"the spec lists '{game.write_move(twice)}' twice")


def rounds_end(game: AnyGame, moves_since_shuffle: int) -> None:
    if game.LONGEST_ROUND is not None and moves_since_shuffle > game.LONGEST_ROUND:
        raise Fault("ending", None, f"a round has gone past its bound of {game.LONGEST_ROUND} moves")


def views_keep_secrets(game: AnyGame, state: Any, legal: MovesBySeat) -> None:
    """Rearranging the cards that a seat cannot see changes nothing that it knows or may do."""
    if game.outcome(state):
        return
    zones = game.zones(state)
    for seat in game.seats(state):
        other = rearranged(state, [zone for zone in zones if seat not in zone.seen_by], Random(seat))
        if game.outcome(other):
            continue  # that the game goes on is itself public, as when a hidden card averts a stall
        if game.view(other, seat) != game.view(state, seat) or game.to_act(other) != game.to_act(state):
            raise Fault("secrecy", None, f"seat {seat}'s view depends on cards that it cannot see")
        if game.legal_moves(other, seat) != list(legal[seat]):
            raise Fault("secrecy", None, f"seat {seat}'s moves depend on cards that it cannot see")


def text_reads_back(game: AnyGame, state: Any, moves: Sequence[Any]) -> None:
    try:
        if game.read_state(game.write_state(state)) != state:
            raise Fault("notation", None, "the position's text reads back as another position")
        for move in moves:
            if game.read_move(game.write_move(move), state) != move:
                raise Fault("notation", None, f"'{game.write_move(move)}' reads back as another move")
    except BadInput as error:
        raise Fault("notation", None, f"the spec cannot read its own text: {error}") from None


def position_is_lawful(game: AnyGame, state: Any, legal: MovesBySeat) -> None:
    someone_can_move(game, state, legal)
    moves_are_listed_once(game, legal)
    views_keep_secrets(game, state, legal)
    text_reads_back(game, state, [move for moves in legal.values() for move in moves[-3:]])


def rearranged(state: Any, zones: Sequence[Zone], rng: Random) -> Any:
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
        state = replace(state, **{name: held if index is None else put(field, index, held)})
    return state


def relabel(value: Any, swaps: Mapping[Card, Card]) -> Any:
    """A frozen value with its cards swapped, wherever in it they are."""
    if isinstance(value, Card):
        return swaps.get(value, value)
    if type(value) in (tuple, frozenset):
        return type(value)([relabel(item, swaps) for item in value])
    if is_dataclass(value) and not isinstance(value, type):
        return replace(value, **{f.name: relabel(getattr(value, f.name), swaps) for f in fields(value)})
    return value
