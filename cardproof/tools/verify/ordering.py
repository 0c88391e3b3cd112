"""How the combinations of a climbing game are ordered, as Hypothesis properties.

`Lockstep.offer` asks both the spec and the engine to rule on a move, and fails if they differ. So each law of
the ordering is tested on both.
"""

from collections.abc import Sequence
from itertools import permutations

from hypothesis import given
from hypothesis import strategies as st

from cardproof.core.lockstep import Refusal
from cardproof.core.parts import ClimbingCases, M, R, Rival, S
from cardproof.core.violations import Fault
from cardproof.tools.verify.strategies import drawn
from cardproof.tools.verify.trial import HypothesisTest, Trial
from cardproof_spec.cards import names


def ordering_properties(trial: Trial[R, S, M], game: ClimbingCases[S, M]) -> dict[str, HypothesisTest]:
    def plays(count: int, *, spread: int) -> st.SearchStrategy[Sequence[Rival[S, M]]]:
        """Plays with no card in common: mostly of one shape, and up to `spread` ranks apart."""
        return drawn(lambda rng: game.rivals(rng, count, spread))

    def covers(play: Rival[S, M], table: Rival[S, M]) -> bool:
        return not isinstance(trial.start(table.facing(play.cards)).offer(play.move), Refusal)

    @given(drawn(game.card_sets.draw))
    def spec_and_engine_agree_on_what_cards_are(case: tuple[S, Sequence[M]]) -> None:
        position, leads = case
        both = trial.start(position)
        for lead in leads:
            both.offer(lead)

    @given(drawn(game.answers.draw))
    def spec_and_engine_agree_on_what_covers_the_table(case: tuple[S, Sequence[M]]) -> None:
        position, answers = case
        both = trial.start(position)
        for answer in answers:
            both.offer(answer)

    @given(plays(2, spread=0))
    def covering_is_irreflexive(pair: Sequence[Rival[S, M]]) -> None:
        a, b = pair
        if (a.shape, a.rank) == (b.shape, b.rank):
            require(not covers(a, b), "{} covers {}, which is its equal", a, b)

    @given(plays(2, spread=3))
    def covering_is_asymmetric(pair: Sequence[Rival[S, M]]) -> None:
        a, b = pair
        require(not (covers(a, b) and covers(b, a)), "{} and {} cover each other", a, b)

    @given(plays(3, spread=6))
    def covering_is_transitive(three: Sequence[Rival[S, M]]) -> None:
        for a, b, c in permutations(three):
            if covers(a, b) and covers(b, c):
                require(covers(a, c), "{0} covers {1}, which covers {2}, but {0} does not", a, b, c)

    @given(plays(2, spread=12))
    def covering_is_total_within_a_shape(pair: Sequence[Rival[S, M]]) -> None:
        a, b = pair
        if a.shape == b.shape and a.rank != b.rank:
            require(covers(a, b) or covers(b, a), "neither of {} and {} covers the other", a, b)

    return {
        "card-sets": spec_and_engine_agree_on_what_cards_are,
        "covering": spec_and_engine_agree_on_what_covers_the_table,
        "irreflexive": covering_is_irreflexive,
        "asymmetric": covering_is_asymmetric,
        "transitive": covering_is_transitive,
        "total": covering_is_total_within_a_shape,
    }


def require(holds: bool, problem: str, *plays: Rival[S, M]) -> None:
    if not holds:
        raise Fault("ordering", None, problem.format(*(f"'{names(play.cards)}'" for play in plays)))
