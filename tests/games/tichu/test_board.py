import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from cardproof import Ambiguous, BadInput, IllegalMove
from cardproof.games.tichu import generators
from cardproof.tichu import Board, Move, random_rounds
from cardproof_spec import tichu as spec
from tests.drawing import drawn

POSITION = "hand 0: MAH 5j 5s 9j 9s PHX; hand 1: DRG; hand 2: 3j; hand 3: 4j"


class BoardBesideSpec(RuleBasedStateMachine):
    """Whatever is called, in whatever order, the board shows what the spec does."""

    @initialize(start=drawn(generators.any_start))
    def begin(self, start):
        self.board = Board.from_position(spec.write_state(start))
        self.states = [start]

    @precondition(lambda self: not self.board.is_round_over())
    @rule(rng=st.randoms(use_true_random=True))
    def push_a_legal_move(self, rng):
        move = self.board.push(rng.choice(self.board.legal_moves))
        self.states.append(spec.apply(self.states[-1], spec.read_move(str(move), self.states[-1])))

    @rule(rng=st.randoms(use_true_random=True))
    def push_a_near_miss(self, rng):
        move = rng.choice(
            [move for move in generators.near_misses(self.states[-1], [], rng) if hasattr(move, "seat")]
        )
        try:
            self.states.append(spec.apply(self.states[-1], move))
        except (IllegalMove, Ambiguous) as refusal:
            with pytest.raises(type(refusal)):
                self.board.push(spec.write_move(move))
        else:
            self.board.push(spec.write_move(move))

    @rule(seat=st.integers(-2, 5), word=st.integers(), wish=st.integers())
    def push_a_forged_move(self, seat, word, wish):
        forged = Move(seat, word, wish)
        try:
            self.board.push(forged)
        except (ValueError, OverflowError):
            return
        assert self.board.pop() in self.board.legal_moves_of(seat)

    @precondition(lambda self: len(self.states) > 1)
    @rule()
    def pop(self):
        self.board.pop()
        self.states.pop()

    @rule(clone=st.sampled_from([Board.copy, copy.deepcopy, lambda board: pickle.loads(pickle.dumps(board))]))
    def go_on_with_a_copy_and_spoil_the_original(self, clone):
        original, self.board = self.board, clone(self.board)
        original.play_out(1)
        for move in original.legal_moves[:1]:
            original.push(move)

    @invariant()
    def agrees(self):
        assert self.board.position() == spec.write_state(self.states[-1])
        assert len(self.board.move_stack) == len(self.states) - 1


TestBoardBesideSpec = BoardBesideSpec.TestCase
TestBoardBesideSpec.settings = settings(max_examples=30, stateful_step_count=40)


def test_a_move_describes_itself():
    board = Board.from_position(POSITION)
    move = board.parse_move("5 5 9 9 phoenix=9")
    assert (move.seat, move.action, move.kind, move.rank, move.phoenix) == (0, "play", "full-house", 9, 9)
    assert (move.cards, move.is_bomb, move.wish) == (("5j", "5s", "9j", "9s", "PHX"), False, None)
    assert move in board.legal_moves
    assert board.parse_move(str(move)) == move


def test_a_trick_from_wish_to_gift():
    board = Board.from_position(POSITION)
    board.push(board.parse_move("MAH").with_wish("K"))
    assert (board.wish, board.to_act, str(board.table)) == (13, 1, "0 single: MAH")
    for move in ("dragon", "pass", "pass", "pass"):
        board.push(move)
    assert sorted(move.give_to for move in board.legal_moves) == [0, 2]
    board.push("give 2")
    assert (board.out, board.tricks(2), board.table) == ((1,), ("MAH", "DRG"), None)
    assert board.known_cards(3) == {"tricks 2": ("MAH", "DRG"), "hand 3": ("4j",)}


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda board: board.push("5x"), BadInput),
        (lambda board: board.push("5 5 9 9 PHX"), Ambiguous),
        (lambda board: board.push("5 9"), IllegalMove),
        (lambda board: board.parse_move("pass"), IllegalMove),
        (lambda board: board.push(7), TypeError),
        (lambda board: board.pop(), IndexError),
        (lambda board: board.hand(-1), BadInput),
        (lambda board: board.legal_moves_of(4), BadInput),
        (lambda board: board.next_round(seed=1), IllegalMove),
        (lambda board: board.parse_move("5j").with_wish(8), BadInput),
        (lambda board: Board("2j 3j"), BadInput),
        (lambda board: Board(choas=True), BadInput),
        (lambda board: random_rounds(-1), BadInput),
    ],
)
def test_a_failed_call_changes_nothing(call, error):
    board = Board.from_position(POSITION)
    with pytest.raises(error):
        call(board)
    assert (board, board.move_stack) == (Board.from_position(POSITION), [])


def test_a_game_to_1000():
    board = Board(seed=0)
    for seed in range(1, 60):
        while not board.is_round_over():
            board.push(next(move for move in board.legal_moves if move.action not in ("grand", "tichu")))
        if board.is_game_over():
            break
        board = board.next_round(seed=seed)
    assert board.scores[board.winners[0]] >= 1000


def test_a_seed_gives_the_same_deal_as_the_command(cli):
    assert Board(seed=7) == Board(cli("deal", "tichu", "--seed", 7).out) != Board(seed=8)


def test_threads_do_not_share_a_buffer():
    boards = [Board.from_position(POSITION), Board(seed=1)] * 200
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda board: board.legal_moves, boards)) == [b.legal_moves for b in boards]


def test_random_rounds_are_seeded_and_make_no_calls():
    rounds = random_rounds(30_000, seed=1)
    assert (rounds == random_rounds(30_000, seed=1)).all()
    assert (rounds != random_rounds(30_000, seed=2)).any()
    assert set(rounds.sum(axis=1).tolist()) == {100, 200}
    assert set(random_rounds(1000, seed=1, variant="chaos").sum(axis=1).tolist()) == {100, 200, -300, -200}
