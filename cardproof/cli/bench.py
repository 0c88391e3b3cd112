"""`cardproof bench`."""

from dataclasses import asdict

from cardproof.cli.compiling import load_engine
from cardproof.cli.options import Json
from cardproof.cli.output import progress, say, write_json
from cardproof.games.tichu.entry import GAME
from cardproof.tools.bench.timing import REPEATS


def bench(as_json: Json = False) -> None:
    """Measure the Tichu engine on this machine, on one thread.

    Example: cardproof bench --json
    """
    load_engine(GAME)
    from cardproof.games.tichu.speed import measure

    with progress("measuring"):
        speed = measure()
    if as_json:
        write_json(asdict(speed))
        return
    say(f"The Tichu engine on one thread, median of {REPEATS} runs:")
    say(f"{speed.leads_ns_per_hand:>11,.0f} ns to list the {speed.leads_per_hand} leads of an average hand")
    say(f"{speed.rounds_per_s:>11,.0f} random rounds a second, of {speed.moves_per_round} moves each")
