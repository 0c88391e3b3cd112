"""`cardproof search`."""

from typing import Annotated

import typer

from cardproof.cli.options import Html, Json, OwnGameName, Players, Settings, Variant, find_own, rules_from
from cardproof.cli.output import Exit, progress, say_wrapped, write_json
from cardproof.cli.own_options import Deal, DealSeed, Memory, States, Using, chosen_deal, compiles
from cardproof.cli.own_output import game_fields, say_game, say_handed_back, write_games
from cardproof.native.running import MEMORY
from cardproof.tools.search.answers import Search
from cardproof_spec.errors import BadInput

Reach = Annotated[str | None, typer.Option(metavar="NAME", help="Can play make NAME(state) true?")]
Dead = Annotated[bool, typer.Option("--dead", help="Is there a deal that nobody can win?")]
Force = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Which of NAME(state, seat) can each seat force? Or: --force win."),
]


def search(
    game: OwnGameName,
    reach: Reach = None,
    dead: Dead = False,
    force: Force = None,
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
    """Try every deal and every play of your own game.

    Example: cardproof search examples/hollywood.py --variant one-round --force places --seed 0
    """

    if (reach is not None) + dead + (force is not None) != 1:
        raise BadInput("ask one question: --reach NAME, --dead or --force NAME")
    entry = find_own(game, "search")
    rules = rules_from(entry, variant, settings, players)
    searcher = Search(
        entry, rules, chosen_deal(entry, rules, deal, seed), states, compiles(using), memory, say_handed_back
    )
    with progress("searching"):
        if reach is not None:
            found = searcher.reach(reach)
        else:
            found = searcher.dead_deal() if force is None else searcher.force(force)
    forced = {
        f"seat {seat}: ": ", ".join(prizes) or "nothing" for seat, prizes in enumerate(found.forced or ())
    }
    witnesses = [("The witness", found.witness, None)] if found.witness else []
    write_games(html, f"A search of {entry.name}", [found.sentence, *map("".join, forced.items())], witnesses)
    if as_json:
        witness = found.witness and game_fields(found.witness, found.witness.history)
        write_json({**vars(found), "witness": witness, "states": searcher.spent})
    else:
        say_wrapped(found.sentence)
        if found.witness:
            say_game(found.witness, found.witness.history)
        for label, prizes in forced.items():
            say_wrapped(prizes, "  ", label)
    return Exit.UNKNOWN if found.answer == "unknown" else Exit.FINE
