"""Checks redeals against rejection sampling: shuffle the unseen cards, and keep deals that fit the round."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cardproof.core.assertions import Expect, is_plausible
from cardproof.core.parts import Check
from cardproof.games.tichu import generators
from cardproof.games.tichu.batch import Batch
from cardproof.games.tichu.checks.rounds import Moment, moments, piles_of, records_of
from cardproof.games.tichu.conversion import NUMBERS, cards_of, mask_of
from cardproof_engine.jit import Rows
from cardproof_engine.tichu.bots import rows
from cardproof_engine.tichu.oracle.draws import mark_granting
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANKS, Card, names
from cardproof_spec.tichu.cards import DECK, MAH_JONG
from cardproof_spec.tichu.opening import received
from cardproof_spec.tichu.reading import combination_of
from cardproof_spec.tichu.state import SEATS, Move, Pass, Phase, Play, State, after, is_on_turn
from cardproof_spec.tichu.wish import satisfies_wish

_Expect = Expect[State, Move]

_REDEALS = 1000


class _Denial(NamedTuple):
    """A seat did not grant the wish, so the cards that it holds or has played since cannot grant it."""

    seat: int
    table: int
    wish: int
    played_since: int


def _denials(past: Sequence[Moment]) -> list[_Denial]:
    found, played = [], [0] * len(SEATS)
    for at in reversed(past):
        state, move = at.state, at.move
        if at.wish:
            break
        if not isinstance(move, Play | Pass):
            continue
        play = combination_of(move, state.rules, state.table) if isinstance(move, Play) else None
        played[move.seat] |= mask_of(spec.cards_of(move))
        if state.wish and is_on_turn(state, move.seat) and not (play and satisfies_wish(state, play)):
            found.append(_Denial(move.seat, rows.table(at.game.state)[0], state.wish, played[move.seat]))
    return found


def _unseen(playout: Sequence[Moment], seat: int) -> list[Card]:
    """The first lead shows who holds the Mah Jong."""
    states = [at.state for at in playout if at.state.phase is Phase.PLAY]
    shown = [MAH_JONG] if states and sum(map(len, states[0].hands)) == len(DECK) else []
    zones = spec.zones(playout[-1].state)
    return [card for zone in zones if seat not in zone.seen_by for card in zone.cards if card not in shown]


def _shuffled(piles: Sequence[int], unseen: Sequence[Card], count: int, rng: Random) -> Rows:
    bits = np.array([mask_of([card]) for card in unseen], dtype=np.int64)
    orders = np.random.default_rng(rng.getrandbits(64)).permuted(np.tile(bits, (count, 1)), axis=1)
    hidden = mask_of(unseen)
    shares = np.split(orders, np.cumsum([(pile & hidden).bit_count() for pile in piles])[:-1], axis=1)
    return np.stack(
        [pile & ~hidden | share.sum(axis=1) for pile, share in zip(piles, shares, strict=True)], axis=1
    )


def _misfits(deals: Rows, denials: Sequence[_Denial]) -> NDArray[np.bool_]:
    """Uses the kernel `can_grant`, which is proved correct."""
    marks = np.zeros(len(deals), dtype=np.int64)
    for denial in denials:
        mark_granting(deals[:, denial.seat] | denial.played_since, denial.table, denial.wish, marks)
    return marks.astype(np.bool_)


def _holders(deals: Rows) -> Counter[str]:
    """How often each card lies in each pile."""
    bits = np.unpackbits(deals.view(np.uint8), axis=1, bitorder="little").sum(axis=0).reshape(-1, 64)
    return Counter(
        {
            f"{card} in pile {pile}": int(bits[pile, NUMBERS[card]])
            for card in DECK
            for pile in range(8)
            if bits[pile, NUMBERS[card]]
        }
    )


def _try_redeals(playout: Sequence[Moment], seat: int, rng: Random) -> int:
    now, expect = playout[-1], _Expect("redeal", playout[-1].history)
    batch = Batch.repeat(now.game, _REDEALS, seed=rng.getrandbits(64))
    batch.redeal(-1 if seat == spec.to_act(now.state) else seat)
    drawn, denials, unseen = piles_of(batch), _denials(playout[:-1]), _unseen(playout, seat)
    piles, hidden = [*map(mask_of, now.state.hands + now.state.undealt)], mask_of(unseen)
    what = f"a redeal for seat {seat}"
    is_sound = (drawn & ~hidden == np.array(piles) & ~hidden).all() and (
        drawn.sum(axis=1) == sum(piles)
    ).all()
    is_sound = is_sound and (np.bitwise_count(drawn) == np.bitwise_count(piles)).all()
    expect.that(is_sound, f"{what} moves a card that it knows, or changes the size of a hand")
    expect.that(not _misfits(drawn, denials).any(), f"{what} lets a seat grant a wish that it left ungranted")

    plain = _shuffled(piles, unseen, _REDEALS * (3 if denials else 1), rng)
    plain = plain[~_misfits(plain, denials)]
    tally = _whole_deals if len(unseen) <= 6 else _holders
    ours, theirs = tally(drawn), tally(plain)
    for outcome in ours | theirs:  # with equal distributions, hits split in the ratio of the draws
        if not is_plausible(
            ours[outcome], ours[outcome] + theirs[outcome], len(drawn) / (len(drawn) + len(plain))
        ):
            due = f"a shuffle {theirs[outcome]:,} in {len(plain):,}"
            expect.fail(f"{what} has {outcome} {ours[outcome]:,} times in {len(drawn):,}, and {due}")
    _try_guess(playout, seat, batch, expect)
    return _REDEALS


def _whole_deals(deals: Rows) -> Counter[str]:
    counts = Counter(map(tuple, deals[:, :4].tolist()))
    return Counter(
        {" / ".join(names(sorted(cards_of(hand))) for hand in deal): n for deal, n in counts.items()}
    )


def _try_guess(playout: Sequence[Moment], seat: int, batch: Batch, expect: _Expect) -> None:
    """Checks what a redeal changes apart from the hands."""
    true, guess, state = playout[-1].game.copy(), batch[0], playout[-1].state
    guessed = guess.board()._state()
    expect.equal(f"seat {seat}'s view after a redeal", spec.view(guessed, seat), spec.view(state, seat))
    gifts = [card for given in guessed.gifts for card in given]
    expect.equal("the number of different gifts after a redeal", len(set(gifts)), sum(map(len, state.gifts)))
    for other in SEATS:
        if state.phase is Phase.EXCHANGE:
            cards, held = guessed.gifts[other], mask_of(guessed.hands[other])
        else:
            cards, held = tuple(received(guessed, other).values()), rows.played(guess.state, other)
            held |= mask_of(guessed.hands[other]) | _played_earlier(playout[0].state)
        expect.that(not mask_of(cards) & ~held, f"after a redeal a gift is not with seat {other}")
    true.redeal(seat, 0)
    guess.redeal(seat, 0)
    expect.that((true.state == guess.state).all(), f"the true deal shows through a redeal for seat {seat}")
    if state.phase is Phase.EXCHANGE or (all(state.gifts) and not _played_earlier(playout[0].state)):
        _gifts_are_uniform(state, seat, batch, expect)


def _played_earlier(start: State) -> int:
    return mask_of(frozenset(DECK).difference(*start.hands, *start.undealt))


def _gifts_are_uniform(state: State, seat: int, batch: Batch, expect: _Expect) -> None:
    """A gift that the seat has not seen is uniform over its giver's cards, or later its receiver's."""
    gifts, hands = records_of(batch)["gifts"][:, 0].astype(np.int64), batch.hands
    for giver, steps in product(SEATS, (1, 2, 3)):
        holder = giver if state.phase is Phase.EXCHANGE else after(giver, steps)
        if seat in (giver, holder) or not state.gifts[giver]:
            continue
        held = hands[:, holder] | rows.played(batch.states[0], holder)
        held &= ~mask_of(state.gifts[seat])
        places = np.bitwise_count(held & (1 << (gifts[:, giver] >> 8 * (steps - 1) & 63)) - 1)
        what = f"the place in seat {holder}'s cards of a redrawn gift"
        expect.uniform(what, Counter(places.tolist()), range(int(held[0]).bit_count()))


def _with_wish(rng: Random) -> State:
    """Early in a round, with a wish that a few seats can fail to grant on the table's shape."""
    for at in moments(generators.new_round(rng), rng):
        state = at.state
        if state.table and len(state.table.cards) > 1 and not any(MAH_JONG in hand for hand in state.hands):
            break
    return replace(state, wish=rng.choice(RANKS)) if state.table else _with_wish(rng)


def _try_at_the_end(end: Moment, rng: Random) -> None:
    for seat in SEATS:
        (guess := end.game.copy()).redeal(seat, rng.getrandbits(32))
        is_kept = (guess.state == end.game.state).all()
        _Expect("redeal", end.history).that(is_kept, "a redeal changes a round that is over")


def _run(number: int, rng: Random) -> int:
    count = 0
    for make in (generators.new_round, *[_with_wish, generators.endgame] * 4):
        *playout, end = moments(make(rng), rng)
        _try_at_the_end(end, rng)
        stops = rng.sample(range(len(playout)), 1 + len(playout) // 12)
        for stop in stops + (
            [rng.randrange(4), rng.randrange(4, 12)] if make is generators.new_round else []
        ):
            count += _try_redeals(playout[: stop + 1], rng.choice(SEATS), rng)
    return count


REDEALS = Check(
    "redeals",
    "a redeal keeps what a seat knows, ungranted wishes included, and is uniform over the rest",
    "redeal",
    _run,
    jobs=6,
)
