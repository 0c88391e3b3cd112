"""`cardproof check` on a house rule."""

import shlex
from dataclasses import asdict
from pathlib import Path

from cardproof.base.files import document
from cardproof.base.text import count
from cardproof.cli.output import Exit, progress, say, say_moves, say_wrapped, write_json
from cardproof.cli.own_output import saved
from cardproof.core.records import read_record
from cardproof.loaders.house.checking import LONGEST_WALK, Breach, Inspector, Outdated
from cardproof.loaders.house.game import HouseGame

_MOST_HOLES = 5
_Outcome = tuple[list[Breach], dict[str, object], list[str]]


def check_house(
    game: HouseGame,
    typed: str,
    rules: object,
    games: int,
    seed: int,
    failures: Path,
    replay: Path | None,
    as_json: bool,
) -> Exit:
    found, fields, summary = _replay(game, replay) if replay else _hunt(game, rules, games, seed)
    paths = [replay or saved(breach.record, failures) for breach in found]
    if as_json:
        write_json({"ok": not found, **fields, "failures": list(map(_fields, found, paths))})
    else:
        for breach, path in zip(found, paths, strict=True):
            _say_breach(breach, typed, path)
        for sentence in summary:
            say_wrapped(sentence)
    return Exit.FOUND_WRONG if found else Exit.FINE


def _hunt(game: HouseGame, rules: object, games: int, seed: int) -> _Outcome:
    inspector, played = Inspector(game), 0
    smallest: dict[tuple[str, str], Breach] = {}
    with progress("checking") as update:
        for played in range(1, games + 1):
            update(f"{played:,} of {games:,} games")
            if breach := inspector.play(rules, seed, played - 1):
                kind = breach.check, breach.place
                smallest[kind] = min(smallest.get(kind, breach), breach, key=_size)
                if len(smallest) == _MOST_HOLES or breach.check == "time-limit":
                    break
    verdict = f"Found {count(len(smallest), 'hole')}" if smallest else "Found no hole"
    summary = [
        f"{verdict} in {count(played, 'game')} ({count(inspector.positions, 'position')}, seed {seed})."
    ]
    if first := inspector.first_difference:
        where = count(inspector.differing, "position")
        summary.append(f"The house rule made a difference in {where}, first on '{first.move}'.")
    elif not smallest:
        summary.append("The house rule made no difference in any of them, so it was not put to the test.")
    if inspector.cut_off:
        cut = count(inspector.cut_off, "game")
        summary.append(f"Play need not end in {game.spec.NAME}: {cut} stopped at {LONGEST_WALK} moves.")
    if game.waived:
        summary.append(
            f"Not checked, since the house rule replaces it: the law of {' and '.join(game.waived)}."
        )
    fields: dict[str, object] = {
        "seed": seed,
        "games": played,
        "positions": inspector.positions,
        "differing_positions": inspector.differing,
        "first_difference": first and asdict(first),
        "cut_off": inspector.cut_off,
        "waived": game.waived,
    }
    return list(smallest.values()), fields, summary


def _size(breach: Breach) -> int:
    return len(" ".join(breach.record.position + breach.record.moves))


def _replay(game: HouseGame, path: Path) -> _Outcome:
    try:
        with document(path) as text:
            breach = Inspector(game).replay(read_record(text))
    except Outdated as reason:
        return [], {"stopped": str(reason)}, [f"Found no hole, but {reason}."]
    if breach:
        return [breach], {"stopped": None}, ["The saved game still fails."]
    return [], {"stopped": None}, ["Found no hole in the saved game."]


def _fields(breach: Breach, path: Path | None) -> dict[str, object]:
    return {
        "check": breach.check,
        "place": breach.place,
        "message": breach.problem,
        "position": "\n".join(breach.record.position),
        "moves": breach.record.moves,
        "record": path and str(path),
    }


def _say_breach(breach: Breach, typed: str, path: Path | None) -> None:
    say(f"{breach.place}: {breach.check}")
    say_wrapped(breach.problem, "  ")
    say_wrapped("; ".join(breach.record.position), "  ", "position: ")
    if breach.record.moves:
        say_moves(breach.record.moves, "  ")
    if path:
        say(f"  again: {shlex.join(['cardproof', 'check', typed, '--replay', str(path)])}")
    say()
