"""`cardproof report FILE.py`: what a file says of its game, a game of it, a check and a study."""

from pathlib import Path

from cardproof.base.figures import Figure, Table
from cardproof.base.output_file import write_whole
from cardproof.cli.game_output import say_fallback, violation_story, violation_title
from cardproof.cli.output import Exit, progress, say, write_json
from cardproof.cli.study.any_game import ORIGINAL, study_sides
from cardproof.entry import SomeEntry
from cardproof.search.playouts import played_out
from cardproof.tools.check.run import check_game
from cardproof.tools.study import wins
from cardproof.tools.study.match import MatchOptions
from cardproof.workers import Workers

_FUZZED = 20_000  # games
_MOVES_SHOWN = 200


def report_game(
    entry: SomeEntry,
    output: Path,
    variant: str | None,
    switches: list[str],
    games: int,
    deals: int | None,
    seed: int,
    jobs: int,
    as_json: bool,
) -> Exit:
    """Rules that break a law are not studied, since the figures would mean nothing."""
    from cardproof.tools.explorer.page import game_page
    from cardproof.tools.study.runner import run_tasks

    space, rules = entry.space, entry.game.rules(variant, switches)
    with progress("checking") as tell:
        checked = check_game(space, rules, games, seed, None, entry.fuzzer and entry.fuzzer(_FUZZED), tell)
        found = checked.violations
        results: dict[str, list[Figure]] = {"Check": [*checked.sentences]}
        stories = {"Check": [violation_story(space, violation_title(each), each) for each in found]}
        if found:
            results["Check"].append(
                Table(("where", "check", "what"), [(v.place, v.check, v.problem) for v in found])
            )
        else:
            tree = space.tree(rules, is_replay=True)
            end = played_out(
                tree, tree.start(tuple(entry.game.deal(rules, seed))), tree.rng(seed), _MOVES_SHOWN
            )
            results = {"A game": [f"Random play from the deal of seed {seed}."], **results}
            stories["A game"] = [space.story("Random play", end)]
            sides = study_sides(entry, variant, switches, [ORIGINAL] * bool(entry.original))
            study = wins.planned(sides, entry.match(sides, MatchOptions(deals=deals)))
            counts = run_tasks(
                study.tasks, seed, Workers(jobs), None, lambda done: tell(f"studying: {done:.0%}")
            )
            results["Study"] = list(study.figures(study.summarise(counts), seed))
        write_whole(output, game_page(entry.game.name, space.summary(rules), results, stories))
    say_fallback(checked.remark)
    failed, unknown = (
        [each.check for each in found if each.is_undecided == is_it] for is_it in (False, True)
    )
    if as_json:
        write_json({"ok": not found, "file": str(output), "asked": 0, "unknown": unknown, "failed": failed})
    else:
        say(f"Wrote {output}. {checked.sentences[0]}")
    return Exit.FOUND_WRONG if failed else Exit.UNKNOWN if unknown else Exit.FINE
