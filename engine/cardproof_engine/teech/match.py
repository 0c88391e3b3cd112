"""One game in progress, behind methods that check every argument before a kernel sees it."""

from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cardproof_engine.chance import generator
from cardproof_engine.matches import BaseMatch, MoveBuffer
from cardproof_engine.refusals import Refused
from cardproof_engine.teech import game
from cardproof_engine.teech.cards import (
    CARD_BITS,
    DECK,
    FULL_HAND,
    PLAIN_SHARE,
    RANKS,
    SPARE_BITS,
    TWO_RANK,
    WILD_SHARE,
    contains,
    size_of,
)
from cardproof_engine.teech.combinations import reading
from cardproof_engine.teech.moves import ANY_KIND, KIND_SHIFT, SET, TRIPLE_SEQUENCE
from cardproof_engine.teech.plays import MOST_MOVES

_KINDS = range(SET, TRIPLE_SEQUENCE + 1)
_buffers = MoveBuffer(MOST_MOVES)


class Position(NamedTuple):
    """The words of a state, in their order."""

    hand_0: int
    hand_1: int
    score_0: int = 0
    score_1: int = 0
    dealer: int = 1
    turn: int = 0
    table: int = 0
    played: int = 0
    aside: int = 0
    target: int = 3
    multiples: int = 0


def group_of(ranks: Sequence[int]) -> int:
    """A count saturates at seven, which is still more than the deck has."""
    return sum(min(ranks.count(rank), 7) << 4 * rank for rank in range(RANKS))


def check_cards(hands: Sequence[int], table: int, multiples: bool, elsewhere: Sequence[int] = ()) -> None:
    left = DECK
    for cards in (*hands, table & CARD_BITS, *elsewhere):
        if cards & ~(CARD_BITS ^ SPARE_BITS) or not contains(left, cards):
            raise ValueError("the cards must all come from one deck")
        left -= cards
    if max(map(size_of, hands)) > FULL_HAND:
        raise ValueError(f"a hand has at most {FULL_HAND} cards")
    kind = table >> KIND_SHIFT
    if table and (kind not in _KINDS or reading(table & CARD_BITS, kind, multiples) != table):
        raise ValueError("the table must be a play")


class Match(BaseMatch):
    """Moves are the words of `moves.py`, and groups of cards those of `cards.py`."""

    __slots__ = ()

    def __init__(self, position: Position) -> None:
        check_cards(position[:2], position.table, bool(position.multiples), (position.played, position.aside))
        if not {position.dealer, position.turn} <= {0, 1}:
            raise ValueError("a seat is 0 or 1")
        self.words = np.array(position, dtype=np.int64)

    def position(self) -> Position:
        return Position(*self.words.tolist())

    def to_act(self) -> int | None:
        return self.words.item(game.TURN) if game.in_play(self.words) else None

    def listed(self, seat: int) -> "array[int]":
        out, plain = _buffers.both_ways
        return plain[: game.list_turn(self.words, out) if seat == self.to_act() else 0]

    def readings(self, seat: int, ranks: Sequence[int], kind: int = ANY_KIND) -> list[int]:
        """The plays that a seat could mean by cards of these ranks."""
        at, cards = self.position(), group_of(ranks)
        _require(game.LEGAL if seat == self.to_act() else game.WRONG_PHASE)
        _require(game.LEGAL if contains(at[seat], cards) else game.NOT_HELD)
        plays = [reading(cards, each, bool(at.multiples)) for each in _KINDS if kind in (each, ANY_KIND)]
        _require(game.LEGAL if any(plays) else game.NO_COMBINATION)
        return [play for play in plays if play]

    def refusal(self, seat: int, move: int) -> str | None:
        """The id of the rule that a move breaks, if any."""
        return game.RULE_IDS[game.judge(self.words, seat, move)] or None

    def push(self, seat: int, move: int) -> None:
        _require(game.judge(self.words, seat, move))
        game.make_move(self.words, move)

    def deal(self, ranks: Sequence[int]) -> None:
        """Start the next hand from the ranks of the 36 cards."""
        at = self.position()
        due = not game.in_play(self.words) and max(at.score_0, at.score_1) < at.target
        _require(game.LEGAL if due else game.WRONG_PHASE)
        if group_of(ranks) != DECK:
            raise ValueError("a deal is the whole deck")
        plain = [rank for rank in ranks if rank < TWO_RANK]
        first, second, aside = (group_of(plain[place:][:PLAIN_SHARE]) for place in (0, PLAIN_SHARE, 24))
        hands = (first, second) if at.dealer else (second, first)
        dealt = at._replace(hand_0=hands[0] + WILD_SHARE, hand_1=hands[1] + WILD_SHARE, played=0, aside=aside)
        self.words = np.array(dealt, dtype=np.int64)

    def play_out(self, seed: int) -> list[tuple[int, int]]:
        """Finish the hand at random, and return each move as seat and word."""
        rng, out, moves = generator(seed), _buffers.moves, []
        while (seat := self.to_act()) is not None:
            move = game.random_move(self.words, rng, out)
            game.make_move(self.words, move)
            moves.append((seat, move))
        return moves


def _require(verdict: int) -> None:
    if verdict != game.LEGAL:
        raise Refused(game.RULE_IDS[verdict])
