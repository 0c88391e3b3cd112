"""The least and the greatest score of a round."""

from dataclasses import replace

from cardproof_proofs.answers import Answer
from cardproof_proofs.logic import both
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_proofs.solver import Trail, prove
from cardproof_proofs.tichu.model.cards import any_switches
from cardproof_proofs.tichu.model.round import Round
from cardproof_proofs.tichu.theorems.flow import cards_are_conserved
from cardproof_proofs.tichu.whole_rounds import Story
from cardproof_spec import tichu as spec
from cardproof_spec.tichu.cards import DOG, DRAGON, MAH_JONG, PHOENIX, SUITED
from cardproof_spec.tichu.rules import HOUSE_RULES
from cardproof_spec.tichu.state import Call, State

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
    call = Call.TICHU if rules.no_grand else Call.GRAND
    lead = State(rules, hands, calls=(call, call, Call.NONE, Call.NONE if rules.one_call_a_team else call))
    made = moves.removesuffix(", 2 give 3") if rules.last_dragon_kept else moves
    return Story(lead, [spec.read_move(move, lead) for move in made.split(", ")])


def _ends(rules: spec.Rules) -> tuple[int, int]:
    stake = 100 if rules.no_grand else 200
    return -25 - stake * (1 if rules.one_call_a_team else 2), stake + max(rules.double_win, 125)


@theorem("tichu.score-range", seconds=TEN_MINUTES, rests_on=[cards_are_conserved])
def score_range(rules: spec.Rules) -> Answer:
    """Are -425 and 400 the least and the greatest score of a round?"""
    trail, (least, greatest) = Trail(), _ends(rules)
    house = {name: getattr(rules, name) for name in HOUSE_RULES}
    state = Round.unknown("state", {**any_switches(), **house})
    holds = both(state.is_sound(), state.has_every_card_once(), state.keeps_house_rules())
    with trail.step(f"by the invariant, a team scores from {least} to {greatest} in any finished round"):
        scores = [state.score(team) for team in (0, 1)]
        prove(both(holds, state.is_over), both(*(both(s >= least, s <= greatest) for s in scores)))
    best, how = (
        (_DOUBLE_WIN, "a double win") if rules.double_win >= 125 else (_ONLY_THE_PHOENIX, "125 in cards")
    )
    witness = {
        "greatest": _story(rules, best).check(
            f"{how} with the highest call scores {greatest}",
            lambda states: greatest in states[-1].scores,
            trail,
        ),
        "least": _story(rules, _ONLY_THE_PHOENIX).check(
            f"every call lost, and no card but the Phoenix, score {least}",
            lambda states: least in states[-1].scores,
            trail,
        ),
    }
    proved = trail.proved(f"A team scores from {least} to {greatest}, and both ends are reached.")
    return replace(proved, answer="yes" if (least, greatest) == (-425, 400) else "no", witness=witness)
