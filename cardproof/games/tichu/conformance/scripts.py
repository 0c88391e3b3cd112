"""Scripted players that steer towards rare situations, and try illegal moves on the way."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from random import Random

from cardproof.games.tichu.conformance.offers import spelt, tempting_plays
from cardproof.games.tichu.house_plays import likely_bombs
from cardproof.games.tichu.shapes import SPECIALS
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANKS, Cards
from cardproof_spec.tichu.cards import DECK, DOG, DRAGON, MAH_JONG
from cardproof_spec.tichu.combinations import Combination, playable, readings
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.state import (
    SEATS,
    Exchange,
    Grand,
    Move,
    Pass,
    Phase,
    Play,
    State,
    Take,
    Tichu,
    after,
    partner,
    team,
)
from cardproof_spec.tichu.trick import dragon_on_top, dragon_receivers
from cardproof_spec.tichu.wish import grants, may_wish, must_grant, satisfies_wish


@dataclass(frozen=True)
class PlayStyle:
    """How a round is played. A round ends at the engine's first fault, so many rounds omit each habit."""

    calls: bool
    wishes: bool
    bombs_off_turn: bool
    any_reading: bool  # or only plays that have one
    hoards: bool  # keeps the Dog and the Dragon until last
    idle_team: int | None  # it seldom covers, which makes double wins

    @classmethod
    def drawn(cls, rng: Random) -> "PlayStyle":
        return cls(
            calls=rng.random() < 0.4,
            wishes=rng.random() < 0.7,
            bombs_off_turn=rng.random() < 0.4,
            any_reading=rng.random() < 0.2,
            hoards=rng.random() < 0.6,
            idle_team=rng.choice([None, None, None, 0, 1]),
        )


def script(state: State, rng: Random, style: PlayStyle | None = None) -> Iterator[Move]:
    style = style or PlayStyle.drawn(rng)
    while spec.to_act(state) is not None:
        yield from (move for move in _temptations(state, style, rng) if not is_legal(state, move))
        yield (move := choice(state, style, rng))
        state = spec.apply(state, move)


def any_move(state: State, rng: Random) -> Move:
    return choice(state, PlayStyle(True, True, True, any_reading=True, hoards=False, idle_team=None), rng)


def _temptations(state: State, style: PlayStyle, rng: Random) -> Iterator[Move]:
    """The rarer the situation, the more moves are offered in it."""
    turn, seat = state.turn, rng.choice([seat for seat in SEATS if state.hands[seat]])
    hand = sorted(state.hands[seat])
    if state.table and state.table.cards == (DRAGON,) and state.played_by == turn:
        yield from (Take(turn), Take(turn, turn), Take(turn, partner(turn)), Take(seat, after(seat)))
        yield from (Take(turn, out) for out in state.out if team(out) != team(turn))
    if not state.table and seat != turn and rng.random() < 0.5:
        yield from (
            Play(seat, bomb.cards)
            for bomb in likely_bombs(state.hands[seat], state.rules)[:1]
            if bomb.length == 4
        )
    if state.hands[turn] and state.phase is Phase.PLAY and rng.random() < (0.7 if state.wish else 0.08):
        yield from (Pass(turn), *tempting_plays(state, turn, rng)[:2])
    if rng.random() < (0.15 if state.phase is Phase.PLAY else 0.6):
        card, other = rng.choice(hand), rng.choice(DECK)
        moves: list[Move] = [Pass(seat), Take(seat), Take(turn, after(turn)), Play(seat, (card,))]
        moves += [Play(seat, (card,), wish=rng.choice([1, 15]) if card == MAH_JONG else 8)]
        moves += [Tichu(seat), Grand(seat, True)] if style.calls else []
        if state.phase in (Phase.GRAND, Phase.EXCHANGE):
            gifts = rng.choice([(card, card, hand[0]), (other, *hand[:2]), tuple(hand[:3])])
            moves += [Grand(seat, False), Exchange(seat, gifts), Exchange(seat, gifts)]
        yield rng.choice(moves)
    if MAH_JONG in state.hands[turn] and not state.table and rng.random() < 0.2:
        yield Play(turn, (MAH_JONG,), wish=rng.choice([1, 15]))


def choice(state: State, style: PlayStyle, rng: Random) -> Move:
    seat, other = spec.to_act(state) or 0, rng.choice(SEATS)
    if state.phase is Phase.GRAND:
        called = style.calls and rng.random() < 0.15 and is_legal(state, Grand(seat, True))
        return Grand(seat, called or not is_legal(state, Grand(seat, False)))
    if style.calls and rng.random() < 0.06 and is_legal(state, Tichu(other)):
        return Tichu(other)
    if state.phase is Phase.EXCHANGE:
        bombed = {card for bomb in likely_bombs(state.hands[seat], state.rules) for card in bomb.cards}
        spare = sorted(state.hands[seat], key=lambda card: (card in bombed, card))[:7]
        return Exchange(seat, tuple(rng.sample(spare, 3)))
    if style.bombs_off_turn and state.phase is Phase.PLAY and (other != seat or seat == state.played_by):
        for bomb in likely_bombs(state.hands[other], state.rules, state.table):
            move = Play(other, bomb.cards, bomb.kind)
            if rng.random() < (0.9 if grants(bomb, state.wish) else 0.2) and is_legal(state, move):
                return move
    if seat == state.played_by:
        return Take(seat, rng.choice(dragon_receivers(state)) if dragon_on_top(state) else None)
    return _on_turn(state, style, rng)


def _on_turn(state: State, style: PlayStyle, rng: Random) -> Move:
    seat, hand, bound = state.turn, state.hands[state.turn], must_grant(state, state.turn)
    if state.table and not bound and rng.random() < (0.9 if team(seat) == style.idle_team else 0.25):
        return Pass(seat)
    plays = list(playable(hand if state.table else _some_of(hand, state.wish, rng), state.table, state.rules))
    plays = [play for play in plays if not bound or satisfies_wish(state, play)]
    wanted = [play for play in plays if _suits_style(state, play, style)]
    if not wanted and state.table and not bound:
        return Pass(seat)
    [play] = rng.choices(wanted or plays, [weight(play, style) for play in wanted or plays])
    move = spelt(state, seat, play.cards, rng)
    move = replace(move, kind=play.kind, phoenix=play.phoenix) if move.kind else move
    if style.wishes and may_wish(move, state.rules):
        held = Counter(card.rank for hand in state.hands for card in sorted(hand) if card.rank in RANKS)
        fours = [bomb.cards[0].rank for hand in state.hands for bomb in likely_bombs(hand, state.rules)]
        move = replace(move, wish=rng.choice(rng.choice([fours or RANKS, list(held) or RANKS])))
    return move


def _some_of(hand: Cards, wish: int | None, rng: Random) -> Cards:
    """The spec tries every subset for a lead, so it is given only a slice of the hand."""
    cards = sorted(hand)
    first = rng.randint(0, max(0, len(cards) - 7))
    wished = [card for card in cards if card.rank == wish][:1]
    return frozenset([*cards[first : first + 7], *wished, *hand.intersection(SPECIALS)])


def _suits_style(state: State, play: Combination, style: PlayStyle) -> bool:
    if style.hoards and play.cards in ((DOG,), (DRAGON,)) and state.hands[state.turn] - {DOG, DRAGON}:
        return False
    return style.any_reading or len(readings(play.cards, state.rules)) == 1


def weight(play: Combination, style: PlayStyle) -> float:
    if play.is_bomb:
        return 0.05 if style.bombs_off_turn else 1
    return 10 if play.cards[0] in (MAH_JONG, DOG) else play.length**2
