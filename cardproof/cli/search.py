"""`cardproof search`."""

from functools import partial
from typing import Annotated

import typer

from cardproof.cli.command import refuse_flags
from cardproof.cli.game_output import game_fields, say_fallback, say_game, write_games
from cardproof.cli.options import GameName, Html, Json, Players, Settings, Variant
from cardproof.cli.output import Exit, progress, say_wrapped, write_json
from cardproof.cli.search_options import Deal, DealSeed, From, Memory, States, Using, compiles, opening
from cardproof.games import find_entry
from cardproof.search.runner import MEMORY
from cardproof.search.searcher import Limits
from cardproof.tools.prove.questions import any_dead_deal, reach_in_any_deal
from cardproof.tools.search.every_deal import with_a_model
from cardproof.tools.search.questions import Search
from cardproof_proofs.deadline import check_timeout
from cardproof_spec.errors import BadInput

Reach = Annotated[
    str | None,
    typer.Option(
        metavar="NAME",
        help="Is there a reachable state where your function NAME(state) is true? For a built-in game, "
        "write FILE.py:NAME. "
        "`--reach win` asks whether anybody can win.",
    ),
]
Dead = Annotated[bool, typer.Option("--dead", help="Is there a deal that nobody can win?")]
Force = Annotated[
    str | None,
    typer.Option(
        metavar="NAME", help="Which results of your NAME(state, seat) can each seat force? Or: --force win."
    ),
]


def search(
    context: typer.Context,
    game: GameName,
    reach: Reach = None,
    dead: Dead = False,
    force: Force = None,
    deal: Deal = None,
    seed: DealSeed = None,
    position: From = None,
    states: States = None,
    memory: Memory = MEMORY,
    timeout: Annotated[
        float, typer.Option(metavar="SECONDS", help="Time limit for Z3, where the deals are too many to try.")
    ] = 60,
    using: Using = None,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    html: Html = None,
    as_json: Json = False,
) -> Exit:
    """Search all lines of play from a position, a deal or every deal.

    Example: cardproof search examples/hollywood.py --variant one-round --force places --seed 0
    """

    if (reach is not None) + dead + (force is not None) != 1:
        raise BadInput("ask one question: --reach NAME, --dead or --force NAME")
    entry = find_entry(game)
    rules, start, what = opening(entry, variant, settings, players, deal, position, seed)
    searcher = Search(
        entry.space, rules, start, Limits(compiles(entry, using), states, memory), say_fallback, what
    )
    ask = (
        partial(searcher.reach, reach)
        if reach is not None
        else partial(searcher.force, force)
        if force is not None
        else searcher.dead_deal
    )
    check_timeout(timeout, "--timeout")
    with progress("searching"):
        if force is None and entry.inquiry and searcher.has_too_many_deals:
            inquiry = entry.inquiry(rules)
            question = (
                partial(any_dead_deal, inquiry)
                if reach is None
                else partial(reach_in_any_deal, inquiry, reach)
            )
            found = with_a_model(searcher, ask, partial(question, timeout))
        else:
            refuse_flags(
                context, "Z3 is asked only about all the deals of a large game of your own", "timeout"
            )
            found = ask()
    forced = {
        f"seat {seat}: ": ", ".join(prizes) or "nothing" for seat, prizes in enumerate(found.forced or ())
    }
    by_move: dict[str, list[str]] = {}
    for prize, move in (found.forcing_moves or {}).items():
        by_move.setdefault(move, []).append(prize)
    forced |= {f"first move for {', '.join(prizes)}: ": move for move, prizes in by_move.items()}
    witnesses = (entry.space.story("The witness", end) for end in [found.witness] if end)
    write_games(
        html,
        f"A search of {entry.game.name}",
        [found.sentence, *map("".join, forced.items())],
        witnesses,
    )
    if as_json:
        witness = found.witness and game_fields(found.witness)
        write_json({**vars(found), "witness": witness, "states": searcher.spent})
    else:
        say_wrapped(found.sentence)
        if found.witness:
            say_game(found.witness)
        for label, prizes in forced.items():
            say_wrapped(prizes, "  ", label)
    return Exit.UNKNOWN if found.answer == "unknown" else Exit.FINE
