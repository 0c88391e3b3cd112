"""`cardproof solve FILE.py --equilibrium`."""

from pathlib import Path

from cardproof.base.output_file import write_whole
from cardproof.cli.output import Exit, progress, say_figures, say_wrapped, write_json
from cardproof.pages.results import result_page
from cardproof.search.equilibrium.figures import EquilibriumReport
from cardproof.search.equilibrium.solution import EquilibriumLimits, Unsolved, solve_equilibrium
from cardproof.search.space import SomeSpace

_ROWS_SHOWN = 30  # for each seat


def say_equilibrium(
    space: SomeSpace,
    rules: object,
    payoff: str | None,
    limits: EquilibriumLimits,
    html: Path | None,
    as_json: bool,
) -> Exit:
    try:
        with progress("solving"):
            solved = solve_equilibrium(space, rules, payoff, limits)
            report = EquilibriumReport(solved)
    except Unsolved as reason:
        if as_json:
            write_json({"value": None, "reason": str(reason)})
        else:
            say_wrapped(f"Unknown: {reason}.")
        return Exit.UNKNOWN
    if html:
        write_whole(html, result_page(f"An equilibrium of {space.game.name}", report.figures()))
    if as_json:
        write_json(report.fields())
    else:
        say_figures(report.figures(_ROWS_SHOWN))
    return Exit.FINE if solved.is_exact else Exit.UNKNOWN
