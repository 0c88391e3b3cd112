"""`cardproof solve FILE.py`."""

import typer

from cardproof.base.text import count
from cardproof.cli.options import Html, Json, Players, Settings, Variant, find_own, rules_from
from cardproof.cli.output import Exit, progress, say_moves, say_wrapped, write_json
from cardproof.cli.own_options import Deal, DealSeed, Memory, States, Using, chosen_deal, compiles
from cardproof.cli.own_output import game_fields, say_handed_back, write_games
from cardproof.loaders.file.position import Position, Shuffle
from cardproof.loaders.file.winnable import DEAD, UNKNOWN
from cardproof.native.running import MEMORY
from cardproof.native.solver import Decision, solve, solver_for
from cardproof_spec.errors import BadInput


def command(
    context: typer.Context,
    deal: Deal = None,
    seed: DealSeed = None,
    states: States = None,
    memory: Memory = MEMORY,
    using: Using = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    html: Html = None,
    as_json: Json = False,
) -> Exit:
    """Decide whether anybody can win a deal of your own game, with all cards open.

    Example: cardproof solve examples/black_hole.py --seed 1
    """
    game = find_own(context.info_name or "", "solve")
    rules = rules_from(game, variant, settings, players)
    if not (cards := chosen_deal(game, rules, deal, seed)):
        raise BadInput(f"give --deal or --seed; 'cardproof deal {context.info_name}' prints a deal")
    with progress("searching"):
        solver = solver_for(game.definition, rules, compiles(using), states, memory, say_handed_back)
        decision = solve(solver, cards)
    start = Position(game.definition, rules, cards)
    end, kept, sentence = decision.win or start, solver.what_matters(start.state), _sentence(decision)
    write_games(
        html, f"A deal of {game.name}", [sentence], [("The game" if decision.win else "The deal", end, None)]
    )
    if as_json:
        found = {
            "verdict": decision.verdict,
            "states": decision.states,
            "reason": decision.reason,
            "matters": kept,
        }
        write_json({**found, **game_fields(end, end.history), "winners": end.winners})
    else:
        say_wrapped(sentence)
        if end.history:
            say_moves(list(map(str, end.history)), "  ")
        for field, part in kept.items() if decision.verdict == DEAD else ():
            say_wrapped(f"By the rules, what can matter of `{field}` is {part}.")
    return Exit.UNKNOWN if decision.verdict == UNKNOWN else Exit.FINE


def _sentence(decision: Decision) -> str:
    if not decision.win:
        searched = count(decision.states or 0, "state")
        return (
            f"Unknown: {decision.reason}"
            if decision.reason
            else f"Dead. No play wins, in all {searched} within reach."
        )
    is_lucky = any(isinstance(step, Shuffle) for step in decision.win.history)
    seats = " and ".join(map(str, decision.win.winners or ()))
    won = f"Seat {seats} wins" if seats.isdigit() else f"Seats {seats} win"
    return f"Winnable. {won} if play goes as below{', shuffles included' * is_lucky}. Python replayed it."
