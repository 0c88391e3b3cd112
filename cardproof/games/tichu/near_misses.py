"""Moves that are nearly legal."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from cardproof.games.tichu.house_plays import likely_bombs
from cardproof_spec.cards import Card
from cardproof_spec.tichu import to_act
from cardproof_spec.tichu.cards import DECK, PHOENIX
from cardproof_spec.tichu.combinations import Kind, playable
from cardproof_spec.tichu.state import (
    SEATS,
    Deal,
    Exchange,
    Grand,
    Move,
    Pass,
    Phase,
    Play,
    State,
    Take,
    Tichu,
)


def near_misses(state: State, legal: Sequence[Move], rng: Random) -> list[Move]:
    actor = to_act(state) or 0
    seat = rng.choice([actor, actor, *SEATS])
    hand = sorted(state.hands[seat])
    pool = hand * 6 + list(DECK[:: 1 if not hand else 11])
    untimely: list[Move] = [Tichu(seat), Grand(seat, called=False), Grand(seat, called=True), Deal(DECK)]
    moves = [Pass(seat), Take(seat, rng.choice([None, None, *SEATS])), *rng.sample(untimely, 2)]
    if state.phase is Phase.EXCHANGE or rng.random() < 0.1:
        moves.append(Exchange(seat, tuple(rng.choices(pool, k=3))))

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
    flaw = rng.choice(
        ["more", "fewer", "other", "seat", "kind", "wish", *["phoenix"] * 2 * bool(play.phoenix)]
    )
    match flaw:
        case "seat":
            return replace(play, seat=rng.choice(SEATS))
        case "kind":
            return replace(play, kind=rng.choice(list(Kind)))
        case "wish":
            return replace(play, wish=rng.choice([1, 15, 0]) or rng.randint(2, 14))
        case "phoenix":
            return replace(play, phoenix=rng.randint(2, 30) / 2 if rng.random() < 0.5 else None)
    cards = list(play.cards)
    if flaw != "more":
        cards.pop(rng.randrange(len(cards)))
    if flaw != "fewer":
        cards.append(rng.choice(pool))
    return Play(play.seat, tuple(sorted(cards)) or play.cards)
