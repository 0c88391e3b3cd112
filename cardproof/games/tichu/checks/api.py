"""Checks `Board`, `Round`, `Batch` and the public kernels against the spec at every move of a round."""

from collections.abc import Callable, Iterable, Sequence
from random import Random

import numpy as np

from cardproof.core.assertions import Expect
from cardproof.core.parts import Check
from cardproof.games.tichu import card_sets, generators
from cardproof.games.tichu.adapter import Adapter, word_of
from cardproof.games.tichu.board import Board
from cardproof.games.tichu.checks.rounds import Moment, batch_of, moments
from cardproof.games.tichu.conversion import mask_of
from cardproof.games.tichu.move import Move as BoardMove
from cardproof.games.tichu.round import Round
from cardproof_engine.tichu import Refused
from cardproof_engine.tichu.bots import rows
from cardproof_engine.tichu.cards import points
from cardproof_engine.tichu.legality import KIND_NAMES
from cardproof_spec import tichu as spec
from cardproof_spec.cards import Card
from cardproof_spec.errors import Ambiguous, IllegalMove
from cardproof_spec.tichu import cards as spec_cards
from cardproof_spec.tichu.reading import combination_of
from cardproof_spec.tichu.scoring import STAKES
from cardproof_spec.tichu.state import SEATS, Deal, Exchange, Move, Play, State, Take, team

_Expect = Expect[State, Move]


def _names(cards: Iterable[Card]) -> tuple[str, ...]:
    return tuple(card.name for card in sorted(cards))


def _or_nobody(seat: int | None) -> int:
    return -1 if seat is None else seat


def _board_shows(board: Board, state: State, seat: int, expect: _Expect) -> None:
    outcome, table, places = spec.outcome(state), board.table, spec.view(state, seat).places
    shown = {
        "position": (board.position(), spec.write_state(state)),
        "phase": (board.phase, state.phase),
        "to_act": (board.to_act, spec.to_act(state)),
        "scores": (board.scores, state.scores),
        "wish": (board.wish, state.wish),
        "calls": (board.calls, state.calls),
        "out": (board.out, state.out),
        "winners": (board.winners, outcome.winners if outcome else ()),
        "is_game_over": (board.is_game_over(), bool(outcome)),
        "hand": (board.hand(seat), _names(state.hands[seat])),
        "tricks": (board.tricks(seat), _names(state.tricks[seat])),
        "known_cards": (
            {place: set(names) for place, names in board.known_cards(seat).items()},
            {place: set(_names(seen.known)) for place, seen in places.items() if seen.known},
        ),
        "table": (
            table and (table.seat, table.cards, table.rank),
            state.table and (state.played_by, _names(state.table.cards), state.table.rank),
        ),
    }
    for name, (found, due) in shown.items():
        expect.equal(f"Board.{name}", found, due)


def _kernels_show(at: Moment, seat: int, expect: _Expect) -> None:
    state, row = at.state, at.game.state
    played = [
        card
        for move in at.history.moves
        if isinstance(move, Play) and move.seat == seat
        for card in move.cards
    ]
    start = at.history.start
    played += start.table.cards if start.table and start.played_by == seat else ()
    table, owner = rows.table(row)
    shown = {
        "to_act": (rows.to_act(row), _or_nobody(spec.to_act(state))),
        "hand": (card_sets.card_names(rows.hand(row, seat)), _names(state.hands[seat])),
        "played": (rows.played(row, seat), mask_of(played)),
        "tricks": (rows.tricks(row, seat), mask_of(state.tricks[seat])),
        "points": (points(mask_of(state.tricks[seat])), spec_cards.points(state.tricks[seat], state.rules)),
        "call": (rows.call(row, seat), STAKES.get(state.calls[seat], 0)),
        "score": (rows.score(row, seat), state.scores[team(seat)]),
        "wish": (rows.wish(row), state.wish or 0),
        "table": (
            (rows.cards_of(table), owner),
            (mask_of(state.table.cards if state.table else ()), _or_nobody(state.played_by)),
        ),
    }
    for name, (found, due) in shown.items():
        expect.equal(f"the kernel `{name}` for seat {seat}", found, due)
    expect.equal(
        "a Round's seat to act, scores and hand",
        (at.game.to_act, at.game.scores, at.game.hand(seat)),
        (spec.to_act(state), state.scores, mask_of(state.hands[seat])),
    )
    expect.equal("Round.board()", at.game.board()._state(), state)


def _move_shows(at: Moment, shown: BoardMove, expect: _Expect) -> None:
    move, word = at.move, at.word
    play = combination_of(move, at.state.rules, at.state.table) if isinstance(move, Play) else None
    cards = move.cards if isinstance(move, Play | Exchange) else ()
    expect.equal(
        f"the Move '{shown}'",
        (shown.cards, shown.kind, shown.rank, shown.phoenix, shown.is_bomb, shown.wish, shown.give_to),
        (
            tuple(card.name for card in cards),
            *((play.kind, play.rank, play.phoenix, play.is_bomb) if play else (None, None, None, False)),
            at.wish or None,
            move.give_to if isinstance(move, Take) else None,
        ),
    )
    read = rows.cards_of(word), rows.kind_of(word), rows.rank_of(word), rows.is_bomb(word)
    due = play and (mask_of(cards), KIND_NAMES.index(play.kind), int(play.rank), play.is_bomb)
    expect.equal(f"what the kernels read in '{shown}'", read, due or (0, -1, -1, False))
    expect.equal("the kernel `size_of`", rows.size_of(mask_of(cards)), len(cards))


def _lists_agree(at: Moment, board: Board, seat: int, expect: _Expect) -> None:
    """Compares with the engine's own list, which other checks compare with the spec."""
    due = Adapter(at.state).match.legal_moves(seat)
    lists = {
        "Board": [move._parts()[1] for move in board.legal_moves_of(seat)],
        "Round": at.game.legal_moves(seat).tolist(),
    }
    if seat == spec.to_act(at.state):
        lists["a Round with no seat given"] = at.game.legal_moves().tolist()
    for name, found in lists.items():
        expect.that(found == due, f"the moves that {name} gives seat {seat} are not the engine's")


def _verdict(act: Callable[[], object]) -> str | None:
    try:
        act()
    except IllegalMove as refusal:
        return refusal.rule
    return None


def _judged_alike(at: Moment, board: Board, offer: Move, expect: _Expect) -> None:
    """Covers only the offered moves that the engine can encode."""
    if isinstance(offer, Deal) or spec.to_act(at.state) is None:
        return
    try:
        word, wish = word_of(Adapter(at.state).match, offer)
    except (Refused, Ambiguous):
        return
    game, batch, twin = at.game.copy(), batch_of([at.game] * 2, 0), board.copy()
    due = _verdict(lambda: spec.apply(at.state, offer))
    ways: list[tuple[str, Callable[[], object], Callable[[], Board]]] = [
        ("Board", lambda: twin.push(BoardMove(offer.seat, word, wish)), lambda: twin),
        ("Round", lambda: game.push(word, wish, offer.seat), game.board),
        ("Batch", lambda: batch.step(word, wish, offer.seat), lambda: batch[1].board()),
    ]
    for name, push, now in ways:
        expect.equal(f"the rule by which a {name} refuses '{spec.write_move(offer)}'", _verdict(push), due)
        expect.equal(f"the {name} after it", now()._state(), at.state if due else spec.apply(at.state, offer))


def _batch_agrees(playout: Sequence[Moment], rng: Random) -> None:
    """Each position of the round is a row."""
    batch, seats = batch_of([at.game for at in playout], 0), [rng.choice([-1, *SEATS]) for _ in playout]
    merged = rng.random() < 0.5
    listed, starts = batch.legal_moves(seats, merged=merged)
    shown = zip(
        *(part.tolist() for part in (batch.to_act, batch.hands, batch.tables, batch.scores)), strict=True
    )
    for at, seat, found, moves in zip(playout, seats, shown, np.split(listed, starts[1:-1]), strict=True):
        state, expect = at.state, _Expect("batch", at.history)
        hands, table = [*map(mask_of, state.hands)], rows.table(at.game.state)[0]
        expect.equal("a Batch's row", found, (_or_nobody(spec.to_act(state)), hands, table, [*state.scores]))
        due = at.game.legal_moves(None if seat < 0 else seat, merged)
        expect.that(moves.tolist() == due.tolist(), "a Batch lists other moves than a Round")
    actors = [at.move.seat if at.move and at.move.seat != spec.to_act(at.state) else -1 for at in playout]
    batch.step([at.word for at in playout], [at.wish for at in playout], actors)
    for at, row in zip([*playout[1:], playout[-1]], batch.states, strict=True):
        _Expect("batch", at.history).that((row == at.game.state).all(), "a Batch steps unlike a Round")


def _try_round(start: State, rng: Random) -> int:
    board, playout = Board.from_position(spec.write_state(start)), list(moments(start, rng))
    for at in playout:
        expect, seat = _Expect("api", at.history), rng.choice([*SEATS, spec.to_act(at.state) or 0])
        _board_shows(board, at.state, seat, expect)
        _kernels_show(at, seat, expect)
        _lists_agree(at, board, seat, expect)
        misses = generators.near_misses(at.state, [at.move] if at.move else [], rng)
        _judged_alike(at, board, rng.choice(misses), expect)
        if at.move:
            made = board.push(spec.write_move(at.move))
            expect.equal("Round.describe", at.game.describe(at.word, at.wish, at.move.seat), made)
            _move_shows(at, made, expect)
    expect.that(
        (Round(board).state == playout[-1].game.state).all(), "a Round made from a Board forgets its past"
    )
    _batch_agrees(playout, rng)
    for at in reversed(playout[:-1]):
        board.pop()
        _Expect("api", at.history).equal("the Board after `pop`", board._state(), at.state)
    return len(playout)


def _run(number: int, rng: Random) -> int:
    makers = [generators.new_round] * 2 + [generators.endgame, generators.last_play] * 8
    return sum(_try_round(make(rng), rng) for make in makers)


API = Check(
    "api",
    "Board, Round, Batch and the public kernels show, list, refuse and step as the spec does",
    "position",
    _run,
    jobs=4,
)
