"""The seats that play together in a match, and each seat's result."""

from collections.abc import Iterator, Sequence

from cardproof.tools.study.match import KIND_BITS, UNIT, Match, MatchTerms, PlayedDeals
from cardproof_spec.errors import BadInput
from cardproof_spec.text import read_number, words

Teams = Sequence[Sequence[int]]

WINS, SCORE = "wins", "score"
_TRIAL_DEALS = 40


def results_by_seat(terms: MatchTerms, run: PlayedDeals) -> Iterator[dict[str, Sequence[float]]]:
    """For each deal, the seats' wins, and their scores if they have any. Nobody wins an unfinished game."""
    order = [team for _, team in sorted((seat, n) for n, team in enumerate(terms.teams) for seat in team)]

    def score(name: str, deal: int) -> float | None:
        if name in run.measures:
            return (code >> KIND_BITS) / UNIT if (code := int(run.measures[name][deal])) else None
        return int(run.totals.numbers[name][deal]) if run.totals.has[deal] else None

    for deal, is_finished in enumerate(run.wins.has):
        wins = [int(is_finished and run.wins.numbers[terms.outcomes[0][team]][deal]) for team in order]
        scores = [each for name in terms.scores if (each := score(name, deal)) is not None]
        yield {WINS: wins} | (
            {SCORE: [scores[team] for team in order]} if len(scores) == len(terms.teams) else {}
        )


def teams_of(match: Match) -> Teams:
    """Where a game does not declare them, seats are a team if they fare alike in some random games."""
    if match.terms.declares_teams:
        return match.terms.teams
    games = [
        game for (run,) in match.play(False, 0, 0, _TRIAL_DEALS) for game in results_by_seat(match.terms, run)
    ]
    found: dict[object, list[int]] = {}
    for seat in range(len(match.terms.teams)):
        results = tuple(values[seat] for game in games for values in game.values())
        found.setdefault(results if any(results) else seat, []).append(seat)
    if len(found) > 1 and all(isinstance(key, int) for key in found):
        raise BadInput(
            f"nobody won or scored in {_TRIAL_DEALS} random games, so the teams are unknown: pass --team "
            f"{','.join(map(str, found))} if all seats play together, or else one --team for each team"
        )
    return list(found.values())


def read_teams(texts: Sequence[str], players: int) -> Teams:
    """Each text has the seats of one team. The seats that are left out are one more."""
    teams = [
        [read_number(word, 0, players - 1, "a seat") for word in words(text.replace("+", " "))]
        for text in texts
    ]
    named = [seat for team in teams for seat in team]
    if not all(teams):
        raise BadInput("a team needs a seat, as in --team 0,2")
    if twice := [seat for seat in named if named.count(seat) > 1]:
        raise BadInput(f"seat {twice[0]} is named twice")
    return sorted(filter(None, [*map(sorted, teams), [seat for seat in range(players) if seat not in named]]))
