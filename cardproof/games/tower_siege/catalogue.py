"""All Tower Siege questions. The first ones may need the engine's search to find what Z3 cannot.

Those that always search import their answers lazily, since the engine loads Numba.
"""

from cardproof.games.tower_siege.dead_deals import find_dead_deal
from cardproof_proofs.answers import Answer
from cardproof_proofs.questions import question, theorem
from cardproof_proofs.tower_siege import catalogue as by_logic
from cardproof_proofs.tower_siege.theorems.dead_deal import ANY, NO_BURIED_RANK, NO_SHARED_RANK
from cardproof_spec.tower_siege import Rules


@theorem("tower-siege.dead-deal")
def dead_deal(rules: Rules) -> Answer:
    """Is there a deal that nobody can win, however they play and the shuffles fall?"""
    return find_dead_deal(rules, ANY)


@question("tower-siege.dead-deal-no-shared-rank")
def dead_deal_no_shared_rank(rules: Rules) -> Answer:
    """Is there a dead deal in which no rank lies in every line?"""
    return find_dead_deal(rules, NO_SHARED_RANK)


@theorem("tower-siege.dead-deal-no-buried-rank")
def dead_deal_no_buried_rank(rules: Rules) -> Answer:
    """Is there a dead deal in which no rank has all four cards in the lines?"""
    return find_dead_deal(rules, NO_BURIED_RANK)


@question("tower-siege.rank-in-every-line")
def rank_in_every_line(rules: Rules) -> Answer:
    """If the four cards of a rank lie one in each line, is the deal dead?"""
    from cardproof.games.tower_siege import search_answers

    return search_answers.rank_in_every_line(rules)


@question("tower-siege.four-of-a-rank")
def four_of_a_rank(rules: Rules) -> Answer:
    """Is a player who is dealt four of a rank unable to win?"""
    from cardproof.games.tower_siege import search_answers

    return search_answers.four_of_a_rank(rules)


@question("tower-siege.surround-gets-past")
def surround_gets_past(rules: Rules) -> Answer:
    """Does surround get past a rank wholly in the lines, yet seldom get won?"""
    from cardproof.games.tower_siege import search_answers

    return search_answers.surround_gets_past(rules)


@question("tower-siege.stall")
def stall(rules: Rules) -> Answer:
    """Can the game stall?"""
    from cardproof.games.tower_siege import search_answers

    return search_answers.stall(rules)


QUESTIONS = (
    dead_deal,
    dead_deal_no_shared_rank,
    dead_deal_no_buried_rank,
    rank_in_every_line,
    four_of_a_rank,
    surround_gets_past,
    stall,
    *by_logic.QUESTIONS,
)
