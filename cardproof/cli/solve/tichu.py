"""`cardproof solve tichu`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from math import inf
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from cardproof.base.files import document
from cardproof.base.output_file import write_whole
from cardproof.base.text import count
from cardproof.cli.command import refuse_flags
from cardproof.cli.compile_notice import compile_engine
from cardproof.cli.options import Html, Json, Seed, Settings, Variant, amender
from cardproof.cli.output import Exit, progress, say, say_moves, say_wrapped, write_json
from cardproof.cli.solve.seen_by import (
    REDEALS,
    SECONDS,
    Advice,
    RedealCount,
    Seconds,
    SeenBy,
    Terms,
    assuming,
)
from cardproof.games.tichu.game import GAME
from cardproof.games.tichu.page import endgame_page
from cardproof.games.tichu.rulings import describe_play
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANK_NAMES, RANKS
from cardproof_spec.errors import BadInput
from cardproof_spec.tichu.cards import DECK, points
from cardproof_spec.tichu.combinations import bombs
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.position import read_sketch
from cardproof_spec.tichu.state import SEATS, Move, Phase, Play, State, Tichu, team
from cardproof_spec.unseen import Sketch

if TYPE_CHECKING:
    from cardproof.games.tichu.conversion import SeatMove
    from cardproof.games.tichu.solver import Solution

_TEAMS = ("seats 0 and 2", "seats 1 and 3")
_BOMB_ORDER = "that before each move the other seats may bomb, in order from the one after the seat on turn"


def command(
    context: typer.Context,
    position: Annotated[Path, typer.Option(metavar="FILE", help="A position after the exchange.")],
    seen_by: SeenBy = None,
    redeals: RedealCount = REDEALS,
    seed: Seed = 0,
    time: Seconds = SECONDS,
    nodes: Annotated[
        int | None,
        typer.Option(min=1, max=10**15, metavar="N", help="Limit on the positions to search per deal."),
    ] = None,
    memory: Annotated[
        int, typer.Option(min=1, max=10**5, metavar="MB", help="Memory limit for the transposition table.")
    ] = 1000,
    variant: Variant = None,
    settings: Settings = None,
    html: Html = None,
    as_json: Json = False,
) -> Exit:
    """Find an endgame's result with best play, and every best move.

    Example: cardproof solve tichu --position endgame.txt --seen-by 0
    """
    if seen_by is None:
        refuse_flags(context, "only --seen-by redeals cards", "redeals", "seed")
    elif seen_by not in SEATS:
        raise BadInput(f"--seen-by is a seat from 0 to 3, not {seen_by}")
    amend = amender(GAME, variant, settings)
    with document(position) as text:
        sketch = Sketch(spec.read_state(text, amend)) if seen_by is None else read_sketch(text, amend)
        state = sketch.state
        if state.phase not in (Phase.PLAY, Phase.LAST_GIFT):
            raise BadInput(f"only the play of a round can be solved, and this is the {state.phase} phase")
    from cardproof.games.tichu import advice, solver
    from cardproof_engine.tichu.solver import Limits

    compile_engine(GAME)
    limits = Limits(memory * 10**6, nodes or inf, monotonic() + time)
    if seen_by is not None:
        ranked = Advice(seen_by, redeals, time, seed, html, as_json)
        return ranked.give(advice.choice_of(sketch, seen_by, limits), _terms(sketch, seen_by))
    with progress("searching"):
        solution = solver.solve(state, limits)
    _report(state, solution, "--nodes" if solution.nodes == nodes else "--time", html, as_json)
    return Exit.FINE if solution.is_complete else Exit.UNKNOWN


def _describe(state: State, seat: int, move: Move | None) -> dict[str, object]:
    text = spec.write_move(move) if move else f"{seat} wait"
    play = move and describe_play(state, move)
    fields = play.to_json() if play else {"cards": [], "kind": text.split()[1], "rank": None, "phoenix": None}
    return {"seat": seat, **fields, "wish": move.wish if isinstance(move, Play) else None, "text": text}


def _assumptions(sketch: Sketch[State]) -> list[str]:
    """The assumptions that matter in this position."""
    state = sketch.state
    callers = [str(seat) for seat in SEATS if is_legal(state, Tichu(seat))]
    named = {card for zone in spec.zones(state) for card in zone.cards}
    found = [f"that no more calls are made, though seat {' or '.join(callers)} could call"] * bool(callers)
    if sketch.spare:
        found.append("that the unseen cards which a redeal leaves over score for nobody")
    elif any(points([card], state.rules) for card in DECK if card not in named):
        found.append("that the cards which the position does not name score for nobody")
    return found


def _terms(sketch: Sketch[State], seat: int) -> Terms["SeatMove | None"]:
    sign = -1 if team(seat) else 1
    return Terms(
        "A Tichu endgame",
        f"lead of {_TEAMS[team(seat)]}",
        partial(_describe, sketch.state, seat),
        [f"that nobody bombs before seat {seat} decides", *_assumptions(sketch)],
        lambda value: {"lead": value and sign * value},
    )


def _lines(moves: Sequence[Move]) -> list[str]:
    """A line for each move, but one for all the wishes of a play."""
    wishes: dict[Move, list[int | None]] = {}
    for move in moves:
        bare, wish = (replace(move, wish=None), move.wish) if isinstance(move, Play) else (move, None)
        wishes.setdefault(bare, []).append(wish)

    def choices(ranks: list[int | None]) -> str:
        named = [RANK_NAMES[rank] for rank in ranks if rank]
        if len(named) == len(RANKS):
            return ", with any wish" + " or none" * (None in ranks)
        return f" wish {' or '.join(named)}" * bool(named) + ", or with no wish" * (
            None in ranks and bool(named)
        )

    return [spec.write_move(move) + choices(ranks) for move, ranks in wishes.items()]


def _verdict(solution: "Solution", limit: str) -> str:
    lead, stop = solution.lead, f"reached its {limit} limit after {count(solution.nodes, 'position')}"
    if lead is None:
        return (
            f"Unknown: the search {stop}. The lead of {_TEAMS[0]} is from {solution.low} to {solution.high}."
        )
    result = f"{_TEAMS[lead < 0]} win the round by {abs(lead)}" if lead else "the teams end the round level"
    more = (
        f" Whether {count(len(solution.undecided), 'more move')} may be best is unknown: the search {stop}."
    )
    return f"With open cards and best play, {result}." + more * bool(solution.undecided)


def _report(state: State, solution: "Solution", limit: str, html: Path | None, as_json: bool) -> None:
    assumes = [_BOMB_ORDER] * any(map(bombs, state.hands)) + _assumptions(Sketch(state))
    verdict, best = _verdict(solution, limit), _lines(solution.best)
    if html:
        write_whole(
            html, endgame_page([verdict, *[assuming(assumes)] * bool(assumes)], best, state, solution.line)
        )
    if as_json:
        write_json(
            {
                "verdict": "solved" if solution.is_complete else "unknown",
                "reason": None if solution.is_complete else f"the search reached its {limit} limit",
                "lead": solution.lead,
                "bounds": [solution.low, solution.high],
                "best_moves": [_describe(state, move.seat, move) for move in solution.best],
                "undecided_moves": [spec.write_move(move) for move in solution.undecided],
                "line": [spec.write_move(move) for move in solution.line],
                "nodes": solution.nodes,
                "assumes": assumes,
            }
        )
        return
    say_wrapped(verdict)
    if best:
        say("\n  ".join(["Best play begins with" + " any of" * (len(best) > 1) + ":", *best]))
    if solution.line:
        say("\nOne way to the end, which the spec has replayed:")
        say_moves(map(spec.write_move, solution.line))
    if assumes:
        say()
        say_wrapped(assuming(assumes))
