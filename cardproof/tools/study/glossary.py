"""What the words of a study or a match mean, for its page."""

import re
from collections.abc import Iterable

from cardproof.base.figures import Definitions
from cardproof.core.policy import Lineup, Policy

ESTIMATES = {
    "intervals": "The brackets after an estimate hold its 95% confidence interval: the values that these "
    "deals do not rule out. More deals make it narrower.",
    "seed": "The number from which the deals and all other chance are drawn. The same seed gives the same "
    "result.",
}
_SETTINGS = "The settings that the game is played with, each as `NAME=VALUE`. The others have their defaults."
SIDES = {
    "rules": _SETTINGS,
    "B - A": "What changes from the rules A to the rules B, taken deal by deal. An interval that leaves "
    "out 0 shows a real difference. A change of a share is in percentage points.",
    "two sides": "The two sets of rules that are compared, A and B. Each deal is played under both.",
}
WINS = {
    "wins": "The share of the deals that a seat or a team won. Seats count from 0.",
    "the win is shared": "More than one seat won. Such a deal counts as a win for each of them.",
    "nobody wins": "Play ended without a winner.",
    "unfinished": "Play reached the limit on moves, and was stopped.",
    "moves": "The mean number of moves.",
    "points": "The mean of the points that a seat or a team gained.",
    "ranges": "The least and the most that a measure is taken to be. Unless the game declares them, they "
    "are twice as far from 0 as any value that was seen.",
}
SWEEP = {
    "rules": "The settings that all columns share, each as `NAME=VALUE`. Each column is played with the "
    "setting or the variant in its heading. A dash stands where a measure does not apply.",
    "share of wins": "Of the deals that somebody won, the share that this seat or team won.",
    "unfairness": "The largest share of wins minus the smallest. It is 0 if all seats have the same chance.",
    "hold together": "There is a 95% chance that all of these intervals are right at once, so it is safe to "
    "pick out the best or the worst.",
    "deal by deal": "Each deal's result is compared with the same deal's under the first setting. An "
    "interval that leaves out 0 shows a real difference. A change of a share is in percentage points.",
}
BREAKDOWN = {
    "hold together": SWEEP["hold together"],
    "card held": "A seat holds a card if it is in the seat's hand at any time.",
    "card played": "A seat plays a card if one of its moves names the card.",
    "kind of move": "The first word of a move, or the number of its cards if it begins with a card.",
    "how often": "The share of the seats, over all finished deals, that did so at least once.",
    "association": "Under `wins` is the share of wins of the seats that did so minus that of the others, in "
    "percentage points. Under `score` is the same difference in the mean score.",
}
MATCH = {
    "rules": _SETTINGS,
    "A - B": "The lead of policy A over policy B, taken deal by deal. An interval that leaves out 0 shows a "
    "real difference. A lead in wins is in percentage points.",
    "wins": "How often a seat won when this policy played it.",
    "score": "The mean score of a seat or a team when this policy played it.",
    "lead": "A's score minus B's, on one deal.",
    "ranges": WINS["ranges"],
}
WINNABLE = {
    "open cards": "The solver sees every card, and all seats work together.",
    "winnable": "Some way of playing the deal ends with a winner.",
    "dead": "No way of playing the deal ends with a winner.",
    "unknown": "The search reached its limit before it could tell.",
}


def policy_terms(policies: Iterable[Policy[object, object]], shown: str) -> Definitions:
    """`shown` has their names as the result gives them, in which `search` has its budget."""
    meanings = {}
    for policy in policies:
        full = re.search(rf"(?<![^=, ]){re.escape(policy.name)}:\d+", shown)
        meanings[full[0] if full else policy.name] = policy.meaning
    return Definitions(meanings, are_all_shown=True)


def lineup_terms(lineup: Lineup[object, object], shown: str) -> Definitions:
    """Of the policies, and of the text that gives seats their own."""
    meanings = policy_terms(lineup.policies, shown).meanings
    if own := re.findall(r"(?:^|,)(\d+)=([^,]+)", shown):
        seated = [f"Seat {seat} plays by `{name}`." for seat, name in own]
        if others := lineup.of_others:
            seated.append(f"A seat that is not named plays by `{others.name}`.")
        meanings = {shown: " ".join(seated), **meanings}
    return Definitions(meanings, are_all_shown=True)
