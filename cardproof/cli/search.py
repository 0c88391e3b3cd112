"""`cardproof search`."""

from typing import Annotated

import typer

from cardproof.cli.options import Json, OwnGameName, Players, Settings, Variant, find_own, rules_from
from cardproof.cli.output import Exit, progress, say_wrapped, write_json
from cardproof.cli.own_output import game_fields, say_game
from cardproof.tools.search.answers import Search
from cardproof_spec.errors import BadInput
from cardproof_spec.text import within

Reach = Annotated[str | None, typer.Option(metavar="NAME", help="Can play make NAME(state) true?")]
Dead = Annotated[bool, typer.Option("--dead", help="Is there a deal that nobody can win?")]
Force = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="Which of NAME(state, seat) can each seat force? Or: --force win."),
]
States = Annotated[int, typer.Option(min=1, max=10**7, metavar="N", help="Give up after so many states.")]


def search(
    game: OwnGameName,
    reach: Reach = None,
    dead: Dead = False,
    force: Force = None,
    deal: Annotated[str | None, typer.Option(metavar="CARDS", help="Search only this deal.")] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="Search only this seed's deal.")] = None,
    states: States = 200_000,
    variant: Variant = None,
    settings: Settings = None,
    players: Players = None,
    as_json: Json = False,
) -> Exit:
    """Try every deal and every play of your own game, on a small deck.

    Example: cardproof search examples/hollywood.py --variant one-round --force places --seed 0
    """

    if (reach is not None) + dead + (force is not None) != 1:
        raise BadInput("ask one question: --reach NAME, --dead or --force NAME")
    if deal is not None and seed is not None:
        raise BadInput("--deal and --seed each pick a deal, so give only one")
    entry = find_own(game, "search")
    rules, cards = rules_from(entry, variant, settings, players), None
    if deal is not None:
        with within("--deal"):
            cards = entry.own.start(entry.own.read_cards(deal, rules), rules).deal
    elif seed is not None:
        cards = entry.own.start(entry.deal(rules, seed), rules).deal
    searcher = Search(entry, rules, cards, states)
    with progress("searching"):
        if reach is not None:
            found = searcher.reach(reach)
        else:
            found = searcher.dead_deal() if force is None else searcher.force(force)
    if as_json:
        witness = found.witness and game_fields(found.witness, found.witness.history)
        write_json({**vars(found), "witness": witness, "states": searcher.budget.spent})
    else:
        say_wrapped(found.sentence)
        if found.witness:
            say_game(found.witness, found.witness.history)
        for seat, prizes in enumerate(found.forced or ()):
            say_wrapped(", ".join(prizes) or "nothing", "  ", f"seat {seat}: ")
    return Exit.UNKNOWN if found.answer == "unknown" else Exit.FINE
