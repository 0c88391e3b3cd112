"""What a game supplies so that users can put their own questions to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from cardproof.core.parts import M, R, S
from cardproof.tools.ask.recordings import Recorder
from cardproof_proofs.deck import Dealing
from cardproof_proofs.questions import Answerer
from cardproof_proofs.round_model import RoundModel
from cardproof_spec.cards import Card


@dataclass(frozen=True)
class RoundPredicates(Generic[R, S, M]):
    """Each predicate on a move is implemented three times: in the Z3 model, the spec and the engine."""

    model: Callable[[R], RoundModel[Any]]
    on_spec: Callable[[S, M, S], object]
    recorder: Callable[[], Recorder[R, S, M]]  # lazy, since it loads Numba
    opening: Callable[[S], tuple[Sequence[Card], Sequence[M]]]  # a deal and the moves to this first lead

    def compile(self) -> None:
        """Call it before the clock of a time limit starts."""
        self.recorder()
        from cardproof_engine.jit import compile_imported

        compile_imported()


@dataclass(frozen=True)
class Vocabulary(Generic[R, S, M]):
    answer: Answerer  # of a question on one position or deal
    dealing: Callable[[R], Dealing]
    rounds: RoundPredicates[R, S, M] | None = None
