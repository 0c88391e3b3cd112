"""Wins by seat and length of play in a user's game, and what other rules change on the same deals."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from random import Random
from typing import Any

from cardproof.own import laws
from cardproof.own.calls import GameFault
from cardproof.own.definition import Definition, brief
from cardproof.own.entry import OwnEntry
from cardproof.own.position import Move, Position
from cardproof.own.settings import split_settings, write_settings
from cardproof.own.watching import examine_game, located
from cardproof.studies.audit import Audit
from cardproof.studies.intervals import Estimate, difference, mean, share
from cardproof.studies.tasks import Task

_PIECE = 50
_WATCHED_FIRST, _WATCHED_EVERY = 5, 50  # deals played again under the laws, which takes several times as long
Figures = dict[str, int]


def task(game: OwnEntry, sides: Sequence[Any], policy: str | None, deals: int) -> Task:
    """The rules travel as text, since their class is known only where the file has been run."""
    for rules in sides:
        laws.play_begins(game.own.game, rules, may_deal_decide=True)
    work = partial(_count, game, list(map(write_settings, sides)), policy)
    audit = partial(_audit, [rules.players for rules in sides], game.own.game.most_moves)
    return Task("games", work, deals, _PIECE, audit)


def _audit(players: Sequence[int], most_moves: int, audit: Audit) -> None:
    finished = [audit.tally(f"{side} finished") for side in range(len(players))]
    for side, games in enumerate(finished):
        *wins, shared, nobody = (
            audit.sums(f"{side} {name}", games, 0, 1) for name in _outcomes(players[side])
        )
        won = games - nobody
        is_possible = max(shared, *wins) <= won and won + shared <= sum(wins) <= won + shared * (
            len(wins) - 1
        )
        audit.require(is_possible, "the wins do not add up to the games")
        audit.sums(f"{side} moves", games, 0, most_moves)
    if len(players) == 2:
        both = audit.tally("change finished", min(finished), sum(finished) - audit.deals)
        for name in (*_outcomes(min(players)), "moves"):
            most = most_moves if name == "moves" else 1
            change = audit.sums(f"change {name}", both, -most, most)
            gap = audit.counts[f"1 {name}"] - audit.counts[f"0 {name}"]
            is_possible = abs(change - gap) <= most * (max(finished) - both)
            audit.require(is_possible, f"'change {name}' is not the difference of the two sides")


def _outcomes(players: int) -> list[str]:
    return [*(f"seat {seat} wins" for seat in range(players)), "shared", "nobody"]


def _count(
    entry: OwnEntry, settings: list[str], policy: str | None, seed: int, start: int, stop: int
) -> Counter[str]:
    game = entry.own.game
    sides = [entry.rules(None, split_settings(text)) for text in settings]
    player = policy and game.adopt(policy, "state, moves, rng")
    counts: Counter[str] = Counter()
    for number in range(start, stop):
        results = [_play(game, rules, player, seed, number) for rules in sides]
        for side, result in enumerate(results):
            _add(counts, str(side), result)
        if len(results) == 2:
            first, second = results
            changes = (
                first and second and {name: second[name] - first[name] for name in first.keys() & second}
            )
            _add(counts, "change", changes)
    return counts


def _add(counts: Counter[str], side: str, figures: Figures | None) -> None:
    counts[f"{side} finished"] += figures is not None
    for name, value in (figures or {}).items():
        counts[f"{side} {name}"] += value
        counts[f"{side} {name} squared"] += value * value


def _play(game: Definition, rules: Any, policy: str | None, seed: int, number: int) -> Figures | None:
    """None if the game is given up. Each shuffle has its own luck, so both sides get the same later deals."""
    luck, outside = f"{seed} {number}", game.outside.luck()
    deck, rng, shuffles = game.deck(rules), Random(f"{luck} play"), 0
    is_watched = number < _WATCHED_FIRST or number % _WATCHED_EVERY == 0
    at = Position(game, rules, tuple(Random(luck).sample(deck, len(deck))), is_watched)
    try:
        while at.winners is None and at.depth < game.most_moves:
            laws.someone_can_move(at)
            if at.to_shuffle:
                shuffles += 1
                at = at.after(at.shuffle(Random(f"{luck} {shuffles}")))
            else:
                at = at.after(_choose(at, policy, rng))
        laws.cards_are_conserved(at)
    except GameFault:
        examine_game(at, is_first=True)  # an earlier hole may be the cause
        with located(at):
            raise
    if is_watched or outside != game.outside.luck():
        examine_game(at, is_first=number == 0)
    if at.winners is None:
        return None
    wins = {f"seat {seat} wins": int(seat in at.winners) for seat in range(rules.players)}
    return {**wins, "shared": len(at.winners) > 1, "nobody": not at.winners, "moves": at.depth - shuffles}


def _choose(position: Position, policy: str | None, rng: Random) -> Move:
    moves = list(position.moves.values())
    if not policy:
        return rng.choice(moves)
    chosen = position.ask(policy, [move.value for move in moves], rng)
    # The very move first: `1 == True`, and a game's own `==` may overlook more.
    equals = (move for move in moves if position.game.call(lambda a, b: bool(a == b), move.value, chosen))
    if found := next((move for move in moves if move.value is chosen), None) or next(equals, None):
        return found
    problem = f"{policy}() must return one of the moves that it is given, not {brief(chosen)}"
    raise position.game.fault("interface", policy, problem)


def summarise(sides: Sequence[Any], deals: int, counts: Mapping[str, Counter[str]]) -> dict[str, Any]:
    totals = counts["games"]
    seats = [f"seat {seat} wins" for seat in range(max(rules.players for rules in sides))]

    def sums(side: object, name: str) -> tuple[int, int, int]:
        return totals[f"{side} {name}"], totals[f"{side} {name} squared"], totals[f"{side} finished"]

    def change(name: str) -> Estimate | None:
        if name == "moves":  # a deal that goes another way may do so by the length of a long game
            lengths = [sums(side, name) for side in (0, 1)]
            return difference(*sums("change", name), max(squares / max(n, 1) for n, squares, _ in lengths))
        if not (found := difference(*sums("change", name))):
            return None
        unfinished = 1 - totals["change finished"] / deals  # these might have gone either way
        low, high = max(found.low, -1), min(found.high, 1)
        return Estimate(found.value, low - unfinished * (1 + low), high + unfinished * (1 - high))

    def estimate(side: int, name: str) -> Any:
        unfinished = deals - totals[f"{side} finished"]
        if name in seats[sides[side].players :]:
            return None
        if name == "unfinished":
            return share(unfinished, deals)
        return (
            mean(*sums(side, name)) if name == "moves" else share(totals[f"{side} {name}"], deals, unfinished)
        )

    rows = []
    for name in (*seats, "shared", "nobody", "unfinished", "moves"):
        row = {"measure": name, "estimate": estimate(0, name)}
        if len(sides) == 2:
            row["against"] = estimate(1, name)
            is_paired = row["estimate"] and row["against"] and name != "unfinished"
            row["change"] = change(name) if is_paired else None
        rows.append(row)
    return {"deals": deals, "rows": rows}
