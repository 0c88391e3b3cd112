"""The least and the greatest score of a round."""

from dataclasses import replace

from cardproof_proofs.answers import Answer
from cardproof_proofs.logic import both
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_proofs.solving import Trail, prove
from cardproof_proofs.tichu.theorems.flow import any_state, cards_are_conserved
from cardproof_proofs.tichu.whole_rounds import Story
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.cards import DOG, DRAGON, MAH_JONG, PHOENIX, SUITED
from cardproof_spec.tichu.state import Call, State

LEAST, GREATEST = -425, 400

# Each seat holds one whole suit. Seat 0 goes out at once, on a Grand Tichu that both opponents called too.
_ALL_AT_ONCE = "0 play MAH 2j 3j 4j 5j 6j 7j 8j 9j Tj Jj Qj Kj Aj"
_PARTNER_BOMBS = "2 straight-bomb: 2p 3p 4p 5p 6p 7p 8p 9p Tp Jp Qp Kp Ap"
_DOUBLE_WIN = f"{_ALL_AT_ONCE}, {_PARTNER_BOMBS}, 3 pass, 1 pass, 2 take, 2 play DRG"
_ONLY_THE_PHOENIX = (
    f"{_ALL_AT_ONCE}, 1 pass, 2 pass, 3 pass, 0 take, 1 play PHX, 2 pass, 3 pass, 1 take, "
    "1 straight-bomb: 2s 3s 4s 5s 6s 7s, 1 straight-bomb: 8s 9s Ts Js Qs Ks As, "
    f"{_PARTNER_BOMBS}, 3 pass, 2 take, 2 play DRG, 2 give 3"
)


def _story(rules: spec.Rules, moves: str) -> Story:
    specials = enumerate((MAH_JONG, PHOENIX, DRAGON, DOG))
    hands = tuple(
        frozenset([special, *(card for card in SUITED if card.suit == seat)]) for seat, special in specials
    )
    lead = State(rules, hands, calls=(Call.GRAND, Call.GRAND, Call.NONE, Call.GRAND))
    return Story(lead, [spec.read_move(move, lead) for move in moves.split(", ")])


@theorem("tichu.score-range", seconds=TEN_MINUTES, rests_on=[cards_are_conserved])
def score_range(rules: spec.Rules) -> Answer:
    """Are -425 and 400 the least and the greatest score of a round?"""
    trail = Trail()
    state, holds = any_state()
    with trail.step(f"by the invariant, a team scores from {LEAST} to {GREATEST} in any finished round"):
        scores = [state.score(team) for team in (0, 1)]
        prove(both(holds, state.is_over), both(*(both(s >= LEAST, s <= GREATEST) for s in scores)))
    witness = {
        "greatest": _story(rules, _DOUBLE_WIN).check(
            f"a double win with a Grand Tichu scores {GREATEST}",
            lambda states: GREATEST in states[-1].scores,
            trail,
        ),
        "least": _story(rules, _ONLY_THE_PHOENIX).check(
            f"two lost Grand Tichus, and no card but the Phoenix, score {LEAST}",
            lambda states: LEAST in states[-1].scores,
            trail,
        ),
    }
    return replace(
        trail.proved(f"A team scores from {LEAST} to {GREATEST}, and both ends are reached."), witness=witness
    )
