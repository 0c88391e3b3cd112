"""The flow of play in any game, as a Hypothesis state machine.

The spec and the engine each keep their own state, and a `Lockstep` gives both the same moves. It fails if one
refuses a move that the other allows, if they cite different rules, if their states differ afterwards, or if
the move breaks a law such as the conservation of cards.

Hypothesis switches some rules off in each run. So that play never stalls, every rule ends with a legal move.
"""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from cardproof.core.parts import M, R, S, Scenario
from cardproof.tools.verify.strategies import chance_moves, drawn, moves_among, near_misses
from cardproof.tools.verify.trial import Trial


def trick_flow(trial: Trial[R, S, M], scenario: Scenario[S]) -> type[RuleBasedStateMachine]:
    game, spec = trial.subject.game, trial.subject.game.spec

    class TrickFlow(RuleBasedStateMachine):
        @initialize(position=drawn(scenario.draw))
        def start(self, position: S) -> None:
            self.both, self.is_over = trial.start(position), False

        @rule(data=st.data())
        def legal_move(self, data: st.DataObject) -> None:
            """The seat on turn moves, or cards are shuffled. The next round's deal is the last move."""
            if self.is_over:
                return
            state = self.both.state
            if (seat := spec.to_act(state)) is not None:
                self.both.make_legal(
                    data.draw(moves_among(trial, state, self.both.legal[seat])), "the move list"
                )
            elif spec.to_shuffle(state):
                self.both.make_legal(data.draw(chance_moves(game, state)), "chance")
                self.is_over = spec.LONGEST_ROUND is not None
            else:
                self.is_over = True

        @rule(data=st.data())
        def near_miss(self, data: st.DataObject) -> None:
            """Spec and engine rule alike on moves that are nearly legal."""
            if not self.is_over:
                for move in data.draw(near_misses(trial.generators, self.both.state, self.both.every_move)):
                    self.both.offer(move)
                self.legal_move(data)

        @rule(data=st.data())
        def out_of_turn(self, data: st.DataObject) -> None:
            """Another seat plays a bomb or makes a call, if it can."""
            if not self.is_over and (moves := self.both.moves_out_of_turn):
                self.both.make_legal(data.draw(moves_among(trial, self.both.state, moves)), "the move list")
            else:
                self.legal_move(data)

        @precondition(lambda self: not self.is_over)
        @invariant()
        def spec_and_engine_list_the_same_moves(self) -> None:
            self.both.compare_moves()

        @precondition(lambda self: not self.is_over)
        @invariant()
        def the_laws_of_a_position_hold(self) -> None:
            self.both.check_laws()

    TrickFlow.TestCase.settings = settings(TrickFlow.TestCase.settings, stateful_step_count=scenario.steps)
    return TrickFlow
