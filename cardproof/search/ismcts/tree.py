"""What the player needs from a game, and what it remembers of one."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from cardproof.core.digests import digest_of, mixed, text_digest
from cardproof.core.node import Order
from cardproof.core.parts import M, S
from cardproof.core.tree import Arena
from cardproof_spec.cards import Card

Pile = tuple[Sequence[Card], int]  # the cards that a seat sees in one place, and the number that it does not
Sight = tuple[Sequence[Pile], Mapping[str, object]]  # a `View`: its places, and its facts
Parts = dict[int, int]  # the digest of each part of a sight, by that of the path to it
Group = tuple[int, int, object, object]  # a move's cards of one rank: a digest, their number, rank and suit
# A move's digest, that of its verb, its cards, their groups, and the digest of all but its cards.
Description = tuple[int, int, Order, tuple[Group, ...], int]


class SeatTree(Protocol[S, M]):
    """A game with what each seat sees of it. The methods that a `GameTree` has too mean the same."""

    @property
    def arena(self) -> Arena: ...

    def seats(self) -> int: ...

    def deck(self) -> Order: ...

    def start(self, deal: Order) -> S: ...

    def winners(self, state: S) -> tuple[int, ...] | None:
        """In a game of several rounds they may be those of a round, after which a shuffle is due."""

    def scores(self, state: S, since: S) -> Sequence[float] | None:
        """By seat, once there are winners. None if there are none. `since` is earlier in the round."""

    def to_shuffle(self, state: S) -> Order: ...

    def shuffled(self, state: S, order: Order) -> S: ...

    def actor(self, state: S) -> int:
        """The seat on turn; or CHANCE at a roll, at a shuffle and at the end."""

    def moves(self, state: S) -> Sequence[M]:
        """The moves or rolls that a playout chooses among."""

    def moves_of(self, state: S, seat: int) -> Sequence[M]:
        """All those of a seat, in or out of turn; or for CHANCE, the outcomes of a roll."""

    def weights(self, moves: Sequence[M]) -> Sequence[int]: ...

    def apply(self, state: S, move: M) -> S: ...

    def sight(self, state: S, seat: int) -> Sight: ...

    def hand(self, state: S, seat: int) -> Sequence[Card]:
        """The cards that the seat sees and some other seat does not."""

    def described(self, move: M) -> Description:
        """Equal for the same move in different states."""


class Observation(NamedTuple):
    """What a seat saw after one step of a game, or at the deal."""

    digest: int  # of its sight, and whose turn it was
    move: int  # the digest of the seat's own move, if that was the step; otherwise 0
    listed: int  # the digest of its legal moves, if it was asked to move next; otherwise 0
    # These show how near a world comes. They are left empty for the steps that a world reproduces already.
    cards: Order  # all that are in view
    new: Order  # those that came into view
    parts: Parts


def description(digest: int, verb: int, cards: Order, form: int) -> Description:
    groups: list[Group] = []
    for card in cards:
        if not any(card.rank == rank for _, _, rank, _ in groups):
            number = len([other for other in cards if other.rank == card.rank])
            groups.append((mixed(mixed(verb, number), digest_of(card.rank)), number, card.rank, card.suit))
    return digest, verb, cards, tuple(groups), form


def sight_digest(sight: Sight, actor: int, parts: Parts | None = None) -> int:
    places, facts = sight
    found = mixed(digest_of(facts, 0, parts), digest_of(actor, 1, parts))
    for number, (cards, hidden) in enumerate(places):
        digest = size = (len(cards) << 16) + hidden
        for card in cards:
            digest = mixed(digest, text_digest(card.name))
        if parts is not None:
            parts[2 * number + 2], parts[2 * number + 3] = size, digest
        found = mixed(found, digest)
    return found


def is_a_size(path: int) -> bool:
    """Whether this part of a sight is the size of a place. The path to a fact is a large number."""
    return 0 < path < 1 << 16 and path % 2 == 0


def cards_in(sight: Sight) -> list[Card]:
    return [card for cards, _ in sight[0] for card in cards]


def list_digest(tree: SeatTree[S, M], moves: Sequence[M]) -> int:
    return mixed(len(moves), sum([tree.described(move)[0] for move in moves]))


def excess(cards: Sequence[Card], others: Sequence[Card]) -> list[Card]:
    """The difference of two multisets, in the order of the first."""
    left, found = list(others), []
    for card in cards:
        if card in left:
            left.remove(card)
        else:
            found.append(card)
    return found
