import threading

import numpy as np
import pytest

from cardproof import BadInput, IllegalMove
from cardproof.tichu import Batch, Board, Round
from cardproof_engine.tichu.bots import batches


@pytest.mark.parametrize("merged", [False, True])
def test_a_batch_keeps_step_with_its_rounds(merged):
    batch, rng = Batch(8, seed=1, variant="chaos"), np.random.default_rng(0)
    games = list(batch)
    assert len({game.hand(0) for game in games}) == 8
    while (batch.to_act >= 0).any():
        anyone = rng.integers(4, size=8)
        has_moves = np.diff(batch.legal_moves(anyone)[1]) > 0
        seats = np.where(has_moves, anyone, -1)
        listed, starts = batch.legal_moves(seats, merged=merged)
        moves, wishes = np.zeros((2, 8), dtype=int)
        for number, (game, own) in enumerate(zip(games, np.split(listed, starts[1:-1]), strict=True)):
            seat = None if seats[number] < 0 else seats[number]
            assert own.tolist() == game.legal_moves(seat, merged=merged).tolist()
            if len(own):
                moves[number] = move = rng.choice(own)
                described = game.describe(move, seat=seat)
                wishes[number] = 9 if described.kind and "MAH" in described.cards else 0
                game.push(move, wishes[number], seat)
        batch.step(moves, wishes, seats)
        assert (batch.states == [game.state for game in games]).all()
        assert batch.to_act.tolist() == [-1 if game.to_act is None else game.to_act for game in games]
        assert batch.hands.tolist() == [[game.hand(seat) for seat in range(4)] for game in games]
        assert (batch.tables != 0).tolist() == [bool(game.board().table) for game in games]
    assert batch.scores.tolist() == batch.play_out().tolist() == [list(game.scores) for game in games]
    assert "chaos=on" in batch[0].board().position()


def test_only_finished_rounds_start_again():
    batch = Batch(50, seed=2)
    while (batch.to_act < 0).sum() < 10:
        batch.step(batch.random_moves())
    before, over = batch.states.copy(), batch.to_act < 0
    assert set(batch.play_out().sum(axis=1).tolist()) == {100, 200}
    batch.restart_finished()
    assert (batch.states[~over] == before[~over]).all()
    assert {(batch[n].board().phase, batch[n].scores) for n in np.flatnonzero(over)} == {("grand", (0, 0))}


def test_a_seed_repeats_a_batch():
    first, again, other = (Batch(20, seed=seed).play_out().tolist() for seed in (1, 1, 2))
    assert first == again != other
    assert (Batch(0).legal_moves()[1].tolist(), Batch(0).play_out().shape) == ([0], (0, 2))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda batch: batch.step([*batch.random_moves()[:2], 0]), IllegalMove, "round 2 of the batch"),
        (lambda batch: batch.step(batch.random_moves()[:2]), BadInput, "one integer or 3 of them"),
        (lambda batch: batch.step(batch.random_moves() / 1), BadInput, "not float64"),
        (lambda batch: batch.step(batch.random_moves(), seats=[0, 4, 0]), BadInput, "not 4"),
        (lambda batch: batch.redeal(-2), BadInput, "not -2"),
        (lambda batch: Batch(-1), BadInput, "-1 rounds"),
        (lambda batch: Batch(1, choas=True), BadInput, "choas"),
        (lambda batch: Batch.repeat(Board(), 1), TypeError, "a Round"),
    ],
)
def test_a_failed_call_changes_nothing(call, error, message):
    batch = Batch(3, seed=0)
    with pytest.raises(error, match=message):
        call(batch)
    assert (batch.states == Batch(3, seed=0).states).all()


def test_python_runs_on_while_a_batch_is_played(monkeypatch):
    """Were the GIL held, this thread could never see the scores half written."""
    kernel, written = batches.play_out_all, []

    def watched(*arguments):
        arguments[-1][:] = 7777
        written.append(arguments[-1])
        kernel(*arguments)

    monkeypatch.setattr(batches, "play_out_all", watched)
    worker, seen = threading.Thread(target=Batch.repeat(Round(Board(seed=0)), 50_000).play_out), set()
    worker.start()
    while worker.is_alive():
        seen.update(tuple(scores[[0, -1], 0] == 7777) for scores in written)
    assert (False, True) in seen
