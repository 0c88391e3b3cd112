"""Moves that are nearly legal."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from cardproof.games.tichu.house_plays import likely_bombs
from cardproof_spec.cards import Card
from cardproof_spec.tichu import to_act
from cardproof_spec.tichu.cards import DECK, PHOENIX
from cardproof_spec.tichu.combinations import Kind, playable
from cardproof_spec.tichu.state import SEATS, Deal, Exchange, Grand, Move, Pass, Play, State, Take, Tichu


def near_misses(state: State, legal: Sequence[Move], rng: Random) -> list[Move]:
    actor = to_act(state) or 0
    seat = rng.choice([actor, actor, *SEATS])
    hand = sorted(state.hands[seat])
    pool = hand * 10 + list(DECK[:: 1 if not hand else 7])
    wrong_time: list[Move] = [
        Grand(seat, called=rng.random() < 0.3),
        Tichu(seat),
        Exchange(seat, tuple(rng.choices(pool, k=3))),
        Deal(DECK),
    ]
    moves: list[Move] = [Pass(seat), Take(seat, rng.choice([None, None, *SEATS])), *rng.sample(wrong_time, 2)]

    # Plays that the hand holds, with the turn, the table or the wish ignored.
    card = rng.choice(pool)
    moves += [
        Play(seat, (card,)),
        Play(seat, tuple(c for c in hand if c.rank == card.rank or c == PHOENIX) or (card,)),
    ]
    held = [*likely_bombs(state.hands[seat], state.rules)]
    if state.table and state.wish:
        held += playable(state.hands[seat], state.table, state.rules)
    moves += [Play(seat, p.cards, p.kind, p.phoenix) for p in rng.sample(held, min(3, len(held)))]

    plays = [move for move in legal if isinstance(move, Play)]
    return moves + [_spoil(play, pool, rng) for play in rng.sample(plays, min(3, len(plays)))]


def _spoil(play: Play, pool: Sequence[Card], rng: Random) -> Play:
    kept = rng.sample(play.cards, len(play.cards) - 1)
    other_cards = [[*play.cards, rng.choice(pool)], [*kept, rng.choice(pool)], kept or play.cards]
    spoilt = [
        *(Play(play.seat, tuple(sorted(cards))) for cards in other_cards),
        replace(play, seat=rng.choice(SEATS)),
        replace(play, kind=rng.choice(list(Kind))),
        replace(play, wish=rng.choice([1, 15, rng.randint(2, 14)])),
    ]
    if play.phoenix:
        spoilt += [replace(play, phoenix=None), replace(play, phoenix=rng.randint(2, 30) / 2)]
    return rng.choice(spoilt)
