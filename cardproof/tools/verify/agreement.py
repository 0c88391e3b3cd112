"""Hypothesis properties of single positions, and of the engine's own random play."""

from hypothesis import given
from hypothesis import strategies as st

from cardproof.core.lockstep import Lockstep
from cardproof.core.parts import M, R, S, Scenario
from cardproof.core.violations import Fault
from cardproof.tools.verify.strategies import SEEDS, chance_moves, drawn, near_misses, some_moves
from cardproof.tools.verify.trial import HypothesisTest, Trial

_MOST_PLAYOUTS = 30  # in one game; with random Grand Tichus, Tichu Chaos goes on for ever
_MOVES_TRIED, _CHANCES_TRIED, _ROUNDS_OF_MISSES = 6, 5, 2  # in one position


def same_moves(trial: Trial[R, S, M], scenario: Scenario[S]) -> HypothesisTest:
    game = trial.subject.game

    @given(drawn(scenario.draw), st.data())
    def spec_and_engine_list_and_judge_the_same_moves(position: S, data: st.DataObject) -> None:
        both = trial.start(position)
        both.compare_moves()
        legal = both.every_move
        offers = [some_moves(game, position, legal, _MOVES_TRIED)]
        if game.is_chance_due(position):
            offers += [
                st.lists(chance_moves(game, position), min_size=_CHANCES_TRIED, max_size=_CHANCES_TRIED)
            ]
        else:
            offers += [near_misses(trial.generators, position, legal)] * _ROUNDS_OF_MISSES
        for moves in offers:
            for move in data.draw(moves):
                both.offer(move)

    return spec_and_engine_list_and_judge_the_same_moves


def legal_playouts(trial: Trial[R, S, M], scenario: Scenario[S]) -> HypothesisTest:
    @given(drawn(scenario.draw), SEEDS)
    def the_spec_accepts_the_engines_random_play(position: S, seed: int) -> None:
        _follow_engine(trial.start(position), seed)

    return the_spec_accepts_the_engines_random_play


def whole_games(trial: Trial[R, S, M], scenario: Scenario[S]) -> HypothesisTest:
    game = trial.subject.game

    @given(drawn(scenario.draw), st.data())
    def spec_and_engine_stay_in_step_from_shuffle_to_shuffle(position: S, data: st.DataObject) -> None:
        both = trial.start(position)
        for _ in range(_MOST_PLAYOUTS):
            _follow_engine(both, data.draw(SEEDS, "the engine's seed"))
            both.compare_moves()
            if not game.is_chance_due(both.state):
                return
            both.make_legal(data.draw(chance_moves(game, both.state)), "chance")

    return spec_and_engine_stay_in_step_from_shuffle_to_shuffle


def _follow_engine(both: Lockstep[R, S, M], seed: int) -> None:
    """The engine's random play is what is tested here, so Hypothesis draws its seed and not its moves."""
    assert both.engine
    played = both.engine.copy()
    with both.on_record():
        moves = played.play_out(seed)
    for move in moves:
        both.make_legal(move, "the engine's random play")
    with both.on_record():
        if played.state() != both.state or both.spec.to_act(both.state) is not None:
            raise Fault("playout", None, "the engine's random play did not end where it should")
