"""Wins by seat and length of play in a user's game, and what other rules change on the same deals."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import islice
from random import Random

from cardproof.base.intervals import Estimate, difference, mean, share
from cardproof.core.play import play
from cardproof.own import laws
from cardproof.own.calls import GameFault
from cardproof.own.definition import Rules, brief
from cardproof.own.game import OwnGame
from cardproof.own.position import Move, Position, Step
from cardproof.own.settings import split_settings, write_settings
from cardproof.own.watching import examine_game, located
from cardproof.tools.study.own_figures import OwnResult, figures
from cardproof.tools.study.pairs import Measures, OutcomeRow, add, change_of_share
from cardproof.tools.study.plan import Study, Totals
from cardproof.workers.audit import Audit
from cardproof.workers.tasks import Task
from cardproof_spec.cards import Card

_PIECE = 50
_WATCHED_FIRST, _WATCHED_EVERY = 5, 50  # deals played again under the laws, which takes several times as long


def planned(game: OwnGame, sides: Sequence[Rules], policy: str | None, deals: int) -> Study[OwnResult]:
    """The rules travel as text, since their class is known only where the file has been run."""
    definition, texts = game.definition, list(map(write_settings, sides))
    player = None if policy is None else definition.adopt(policy, "state, moves, rng")
    for rules in sides:
        laws.play_begins(definition, rules, may_deal_decide=True)
    against = texts[1] if len(sides) == 2 else None
    same_deals = len({definition.deck(rules) for rules in sides}) == 1
    code = hashlib.sha256(definition.code().encode(errors="replace")).hexdigest()
    audit = partial(_audit, [rules.players for rules in sides], definition.most_moves)

    def summarise(counts: Totals) -> OwnResult:
        rows = _rows(sides, deals, counts["games"])
        return OwnResult(
            rules=texts[0], against=against, policy=player, same_deals=same_deals, deals=deals, rows=rows
        )

    return Study(
        game.name,
        {
            "method": 1,
            "code": code,
            "rules": texts[0],
            "against": against,
            "policy": player,
            "same_deals": same_deals,
        },
        [Task("games", partial(_count, game, texts, player), deals, _PIECE, audit)],
        summarise,
        partial(figures, game.name),
    )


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
    game: OwnGame, settings: list[str], policy: str | None, seed: int, start: int, stop: int
) -> Counter[str]:
    definition = game.definition
    sides = [game.rules(None, split_settings(text)) for text in settings]
    player = policy and definition.adopt(policy, "state, moves, rng")
    counts: Counter[str] = Counter()
    for number in range(start, stop):
        results = [_play(game, rules, player, seed, number) for rules in sides]
        for side, result in enumerate(results):
            add(counts, str(side), result)
        if len(results) == 2:
            first, second = results
            changes = (
                first and second and {name: second[name] - first[name] for name in first.keys() & second}
            )
            add(counts, "change", changes)
    return counts


def _play(game: OwnGame, rules: Rules, policy: str | None, seed: int, number: int) -> Measures | None:
    """None if the game is given up. Each shuffle has its own luck, so both sides get the same later deals."""
    definition = game.definition
    luck, outside = f"{seed} {number}", definition.outside.luck()
    deck, rng, shuffles = definition.deck(rules), Random(f"{luck} play"), 0
    is_watched = number < _WATCHED_FIRST or number % _WATCHED_EVERY == 0
    at = Position(definition, rules, tuple(Random(luck).sample(deck, len(deck))), is_watched)

    def shuffler(cards: Sequence[Card]) -> list[Card]:
        nonlocal shuffles
        shuffles += 1
        return Random(f"{luck} {shuffles}").sample(cards, len(cards))

    try:
        for step in islice(
            play(game.spec, at, partial(_choose, policy, rng), shuffler), definition.most_moves
        ):
            at = step.after
        laws.someone_can_move(at)
        laws.cards_are_conserved(at)
    except GameFault:
        examine_game(at, is_first=True)  # an earlier hole may be the cause
        with located(at):
            raise
    if is_watched or outside != definition.outside.luck():
        examine_game(at, is_first=number == 0)
    if at.winners is None:
        return None
    wins = {f"seat {seat} wins": int(seat in at.winners) for seat in range(rules.players)}
    return {**wins, "shared": len(at.winners) > 1, "nobody": not at.winners, "moves": at.depth - shuffles}


def _choose(policy: str | None, rng: Random, position: Position, listed: Sequence[Step]) -> Move:
    moves = list(position.moves.values())
    if not policy:
        return rng.choice(moves)
    chosen = position.ask(policy, [move.value for move in moves], rng)
    # The very move first: `1 == True`, and a game's own `==` may overlook more.
    equals = (
        move for move in moves if position.definition.call(lambda a, b: bool(a == b), move.value, chosen)
    )
    if found := next((move for move in moves if move.value is chosen), None) or next(equals, None):
        return found
    problem = f"{policy}() must return one of the moves that it is given, not {brief(chosen)}"
    raise position.definition.fault("interface", policy, problem)


def _rows(sides: Sequence[Rules], deals: int, totals: Counter[str]) -> list[OutcomeRow]:
    seats = [f"seat {seat} wins" for seat in range(max(rules.players for rules in sides))]

    def sums(side: object, name: str) -> tuple[int, int, int]:
        return totals[f"{side} {name}"], totals[f"{side} {name} squared"], totals[f"{side} finished"]

    def change(name: str) -> Estimate | None:
        if name == "moves":  # a deal that goes another way may do so by the length of a long game
            lengths = [sums(side, name) for side in (0, 1)]
            return difference(*sums("change", name), max(squares / max(n, 1) for n, squares, _ in lengths))
        return change_of_share(*sums("change", name), deals)

    def estimate(side: int, name: str) -> Estimate | None:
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
        row = OutcomeRow(measure=name, estimate=estimate(0, name))
        if len(sides) == 2:
            row["against"] = estimate(1, name)
            is_paired = row["estimate"] and row["against"] and name != "unfinished"
            row["change"] = change(name) if is_paired else None
        rows.append(row)
    return rows
