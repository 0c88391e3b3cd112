"""Plays to offer in a position, legal and nearly so."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from cardproof.games.tichu.shapes import neighbour
from cardproof_spec.cards import Card, put
from cardproof_spec.tichu.cards import PHOENIX
from cardproof_spec.tichu.combinations import bombs, playable, readings
from cardproof_spec.tichu.state import Move, Play, State


def spelt(state: State, seat: int, cards: Iterable[Card], rng: Random) -> Play:
    """A play that says which reading it means, only if it has several."""
    found = readings(ordered := tuple(sorted(cards)), state.rules, state.table)
    if len(found) < 2:
        return Play(seat, ordered)
    meant = rng.choice(found)
    return Play(seat, ordered, meant.kind, meant.phoenix)


def tempting_plays(state: State, seat: int, rng: Random) -> list[Move]:
    """Plays that are legal, or would be but for the table, the wish, the turn or one card."""
    hand, table = state.hands[seat], state.table
    part = frozenset(rng.sample(sorted(hand), min(len(hand), max(7, table.length + 1 if table else 0))))
    if table and table.length > 5:
        held = list(playable(part, replace(table, rank=0), state.rules))
    else:
        held = list(playable(part, None, state.rules))
    alike = [each for each in held if not table or each.length == table.length]
    pools = [alike, alike, held, bombs(hand), sorted(held, key=lambda each: each.length)[-2:]]
    picks = [rng.choice(pool).cards for pool in rng.sample(pools, 3) if pool] or [(min(hand),)]
    plays = [spelt(state, seat, cards, rng) for cards in picks]
    spoilt, chance = picks[0], rng.random()
    if chance < 0.1:
        plays.append(Play(seat, tuple(sorted(put(spoilt, 0, spoilt[-1]) + spoilt[: len(spoilt) == 1]))))
    elif chance < 0.2:
        plays.append(spelt(state, seat, [*spoilt[1:], neighbour(rng, frozenset(spoilt), hand)], rng))
    elif chance < 0.5 and PHOENIX in spoilt and len(spoilt) > 1:
        plays.append(
            Play(seat, spoilt, phoenix=rng.choice([1, 14, 15, spoilt[-2].rank + 1, spoilt[0].rank - 1]) or 2)
        )
    elif chance < 0.7:
        plays.append(spelt(state, seat, {*spoilt, rng.choice(sorted(hand))}, rng))
    return list(plays)
