"""Moves to offer in a position, legal and nearly so."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from random import Random

from cardproof.games.tichu.house_plays import likely_bombs
from cardproof.games.tichu.shapes import LADDERS, any_bomb, cards_of, neighbour
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANKS, Card, put
from cardproof_spec.tichu.cards import PHOENIX, SUITED
from cardproof_spec.tichu.combinations import playable, readings
from cardproof_spec.tichu.state import (
    SEATS,
    Exchange,
    Grand,
    Move,
    Pass,
    Play,
    State,
    Take,
    Tichu,
    after,
    partner,
)


def spelt(state: State, seat: int, cards: Iterable[Card], rng: Random) -> Play:
    """The play, with its interpretation stated only if it has several."""
    found = readings(ordered := tuple(sorted(cards)), state.rules, state.table)
    if len(found) < 2:
        return Play(seat, ordered)
    meant = rng.choice(found)
    return Play(seat, ordered, meant.kind, meant.phoenix)


def every_offer(state: State, rng: Random) -> Iterator[Move]:
    """Each type of move from each seat, with cards that it holds, and with cards that it does not."""
    for seat in SEATS:
        yield from (Pass(seat), Take(seat), Take(seat, after(seat)), Take(seat, partner(seat)))
        hand, table = sorted(state.hands[seat]), state.table
        others = sorted(state.undealt[seat]) or [card for card in SUITED if card not in hand]
        if spec.to_act(state) is not None:  # an engine may have dealt again, where these would be legal
            yield from (Grand(seat, True), Grand(seat, False), Tichu(seat))
            gifts, foreign = rng.sample(hand, min(3, len(hand))), rng.sample(others, 3)
            for cards in (gifts, [*gifts[:2], foreign[0]], foreign, [*gifts[:2], *gifts[:1]]):
                yield from [Exchange(seat, tuple(rng.sample(cards, 3)))] if len(cards) == 3 else []
        rank = rng.choice([card.rank for card in hand if card.rank in RANKS] or RANKS)
        bombs = likely_bombs(state.hands[seat], state.rules)
        plays = [hand[-1:], others[-1:], *(bomb.cards for bomb in bombs[:1])]
        plays += [sorted(cards_of(rng, [rank] * 4)), sorted(any_bomb(rng, state.hands[seat]))]
        if table and not table.is_bomb:
            plays.append(sorted(cards_of(rng, LADDERS[table.kind, table.length][-1])))
        yield from (spelt(state, seat, cards, rng) for cards in plays if cards)


def tempting_plays(state: State, seat: int, rng: Random) -> list[Move]:
    """Plays that are legal, or would be except for the table, the wish, the turn or one card."""
    hand, table = state.hands[seat], state.table
    part = frozenset(rng.sample(sorted(hand), min(len(hand), max(7, table.length + 1 if table else 0))))
    if table and table.length > 5:
        held = list(playable(part, replace(table, rank=0), state.rules))
    else:
        held = list(playable(part, None, state.rules))
    alike = [each for each in held if not table or each.length == table.length]
    longest = sorted(held, key=lambda each: each.length)[-2:]
    pools = [alike, alike, held, likely_bombs(hand, state.rules), longest]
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
