"""Theorems on the engine's own code. Each imports its claims lazily, since they load Numba."""

from cardproof_proofs.answers import Answer
from cardproof_proofs.kernels.claims import settle
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_proofs.tichu.theorems.opening import sound_from_the_deal
from cardproof_proofs.tichu.theorems.plays import options_are_plays
from cardproof_spec.cards import RANKS
from cardproof_spec.tichu import Rules


@theorem("tichu.kernel.readings", seconds=TEN_MINUTES, on_kernels=True)
def readings(rules: Rules) -> Answer:
    """Does the engine know what every set of cards is?"""
    from cardproof_proofs.tichu.kernel_claims import reading_claims

    return settle(reading_claims(), "For every set of cards it gives exactly the model's plays.")


@theorem("tichu.kernel.covers", seconds=TEN_MINUTES, on_kernels=True)
def covers(rules: Rules) -> Answer:
    """Does the engine know which play covers which?"""
    from cardproof_proofs.tichu.kernel_claims import covering_claims

    return settle(covering_claims(), "It agrees with the model on every play and every table.")


@theorem("tichu.kernel.bombs", seconds=TEN_MINUTES, on_kernels=True, rests_on=[options_are_plays])
def bombs(rules: Rules) -> Answer:
    """Does the engine know which hands hold a bomb?"""
    from cardproof_proofs.tichu.kernel_claims import bomb_claim

    return settle([bomb_claim()], "It finds a bomb in every set of cards that holds one, and in no other.")


@theorem("tichu.kernel.points", seconds=TEN_MINUTES, on_kernels=True)
def points(rules: Rules) -> Answer:
    """Does the engine count the points of any cards right?"""
    from cardproof_proofs.tichu.kernel_claims import points_claim

    return settle([points_claim()], "It gives the model's points for every set of cards.")


@theorem(
    "tichu.kernel.wishes", seconds=TEN_MINUTES, on_kernels=True, rests_on=[options_are_plays], is_slow=True
)
def wishes(rules: Rules) -> Answer:
    """Does the engine know when a hand can grant the wish?"""
    from cardproof_proofs.tichu.kernel_claims import wish_claims

    return settle(wish_claims((0, *RANKS)), "It agrees with the model on every hand, table and wish.")


@theorem("tichu.kernel.scoring", seconds=TEN_MINUTES, on_kernels=True, rests_on=[points])
def scoring(rules: Rules) -> Answer:
    """Does the engine score every finished round right, from totals within 2^30 of zero?"""
    from cardproof_proofs.tichu.scoring_claims import scoring_claims

    return settle(
        scoring_claims(),
        "From totals within 2^30 of zero it gives the model's, and ends the game when the model does.",
    )


@theorem(
    "tichu.kernel.judging",
    seconds=TEN_MINUTES,
    on_kernels=True,
    rests_on=[sound_from_the_deal, readings, covers, wishes],
)
def judging(rules: Rules) -> Answer:
    """Does the engine allow exactly the legal moves, in every well-formed state?"""
    from cardproof_proofs.tichu.step_claims import judging_claims

    return settle(
        judging_claims(),
        "Of all words and wishes, it allows each seat exactly the model's legal moves. "
        "Which rule a refusal names is not proved.",
    )


@theorem("tichu.kernel.moves", seconds=TEN_MINUTES, on_kernels=True, rests_on=[sound_from_the_deal, scoring])
def moves(rules: Rules) -> Answer:
    """Does the engine deal and make every legal move right, from totals within 2^30 of zero?"""
    from cardproof_proofs.tichu.step_claims import moving_claims

    return settle(
        moving_claims(),
        "Any deal, and any legal move in a well-formed state, leaves the model's state, "
        "if both totals were within 2^30 of zero.",
    )
