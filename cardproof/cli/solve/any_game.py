"""`cardproof solve FILE.py`."""

from random import Random
from typing import Annotated

import typer

from cardproof.base.text import count
from cardproof.cli.command import refuse_flags
from cardproof.cli.game_output import game_fields, say_fallback, write_games
from cardproof.cli.options import Html, Json, Players, Settings, Variant
from cardproof.cli.output import Exit, progress, say_moves, say_wrapped, write_json
from cardproof.cli.search_options import Deal, DealSeed, From, Memory, States, Using, compiles, opening
from cardproof.cli.solve.equilibrium import say_equilibrium
from cardproof.core.node import Node, Roll, Shuffle
from cardproof.games import find_entry
from cardproof.pages.scenes import Story
from cardproof.search.equilibrium.extensive_form import MOST_STATES
from cardproof.search.equilibrium.payoffs import PAYOFFS
from cardproof.search.equilibrium.solution import SECONDS, EquilibriumLimits
from cardproof.search.node_tree import root_of
from cardproof.search.runner import MEMORY
from cardproof.search.searcher import Limits
from cardproof.search.solver import Decision, solve, solver_for
from cardproof.search.space import SomeSpace
from cardproof.search.winnable import DEAD, UNKNOWN
from cardproof_proofs.deadline import check_timeout
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose

_MOVES_SHOWN = 200  # of a dead deal


def command(
    context: typer.Context,
    deal: Deal = None,
    seed: DealSeed = None,
    position: From = None,
    equilibrium: Annotated[
        bool,
        typer.Option(
            "--equilibrium",
            help="Find best play with hidden cards, for two players, over all deals. "
            f"--states is then {MOST_STATES:,} by default.",
        ),
    ] = False,
    payoff: Annotated[
        str | None,
        typer.Option(
            metavar="|".join(PAYOFFS),
            help="What the seats play for in an equilibrium. Default: the score, or wins if there is none.",
        ),
    ] = None,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Time limit for an equilibrium's linear program.")
    ] = SECONDS,
    states: States = None,
    memory: Memory = MEMORY,
    using: Using = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    html: Html = None,
    as_json: Json = False,
) -> Exit:
    """Decide whether anybody can win a deal or a position with open cards, or find an equilibrium.

    Example: cardproof solve examples/black_hole.py --seed 1
    """
    entry = find_entry(context.info_name or "")
    if equilibrium:
        refuse_flags(context, "an equilibrium covers every deal", "deal", "seed", "position")
        refuse_flags(context, "an equilibrium's tree is always built in Python", "using")
        check_timeout(timeout, "--timeout")
    else:
        refuse_flags(context, "there is no --equilibrium", "payoff", "timeout")
    rules, start, what = opening(entry, variant, settings, players, deal, position, seed)
    if equilibrium:
        name = None if payoff is None else choose(payoff, PAYOFFS, "payoff")
        bounds = EquilibriumLimits(states or MOST_STATES, memory, timeout)
        return say_equilibrium(entry.space, rules, name, bounds, html, as_json)
    if not start:
        raise BadInput(
            f"give --deal, --seed or --position; 'cardproof deal {context.info_name}' prints a deal"
        )
    with progress("searching"):
        limits = Limits(compiles(entry, using), states, memory)
        solver = solver_for(entry.space, rules, limits, start, say_fallback, shortens=True)
        decision = solve(solver, root_of(start), shortens=True)
    end, kept, sentence = (
        decision.win or start,
        solver.what_matters(start),
        _sentence(decision, len(entry.space.seats(rules))),
    )
    if html:
        story = _story(entry.space, decision, start, what)
        write_games(html, f"A {what} of {entry.game.name}", [sentence], [story])
    if as_json:
        found = {
            "verdict": decision.verdict,
            "states": decision.states,
            "reason": decision.reason,
            "matters": kept,
        }
        write_json({**found, **game_fields(end), "winners": end.winners})
    else:
        say_wrapped(sentence)
        if end.history:
            say_moves(map(end.write, end.history), "  ")
        for field, part in kept.items() if decision.verdict == DEAD else ():
            say_wrapped(f"In `{field}`, only this can affect play: {part}.")
    return Exit.UNKNOWN if decision.verdict == UNKNOWN else Exit.FINE


def _story(space: SomeSpace, decision: Decision, start: Node, what: str) -> Story:
    if decision.verdict != DEAD:
        return space.story("The game" if decision.win else f"The {what}", decision.win or start)
    end, rng = start, Random(0)
    while end.depth - start.depth < _MOVES_SHOWN and (step := end.random_step(rng)):
        end = end.after(step)
    return space.story(f"Random play from this {what}. No other play wins either.", end)


def _sentence(decision: Decision, players: int) -> str:
    if not decision.win:
        searched = count(decision.states or 0, "state")
        return (
            f"Unknown: {decision.reason}"
            if decision.reason
            else f"Dead. No play wins, in any of the {searched} that play can reach."
        )
    kinds = set(map(type, decision.win.history))
    luck = " and ".join(["shuffles"] * (Shuffle in kinds) + ["rolls"] * (Roll in kinds))
    seats = " and ".join(map(str, decision.win.winners or ()))
    won = f"Seat {seats} wins" if seats.isdigit() else f"Seats {seats} win"
    way = f"if play goes as below{luck and f', {luck} included'}"
    rivals = " This assumes that all seats cooperate; `search --force win` does not." * (players > 1)
    return f"Winnable. {won} {way}. Python replayed it.{rivals}"
