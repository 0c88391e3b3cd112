"""What a user can see of a release. `keep.py` stores it, and the tests look at it again in the same way."""

import json
import re
import shlex
import sys
from pathlib import Path

RELEASES = sorted(folder for folder in Path(__file__).parent.iterdir() if folder.name[0].isdigit())


def holding(name):
    return [release for release in RELEASES if (release / name).exists()]


def stored(name):
    """Each entry of this file in each release, with the release's folder."""
    return [(r, *entry) for r in holding(name) for entry in json.loads((r / name).read_text()).items()]


def without_intervals(value):
    """A study's result, less what a better method may change."""
    if isinstance(value, dict):
        return {name: without_intervals(item) for name, item in value.items() if name not in ("low", "high")}
    return list(map(without_intervals, value)) if isinstance(value, list) else value


def words(line):
    return [sys.executable if word == "python" else word for word in shlex.split(line)]


def lacks(kept, found, place=""):
    """The places where what was kept is no longer found. An object may have gained fields."""
    if isinstance(kept, dict) and isinstance(found, dict):
        missing = [f"{place}.{name} is gone" for name in kept if name not in found]
        inner = (lacks(kept[name], found[name], f"{place}.{name}") for name in kept if name in found)
        return missing + [line for lines in inner for line in lines]
    if isinstance(kept, list) and isinstance(found, list) and len(kept) == len(found):
        pairs = enumerate(zip(kept, found, strict=True))
        return [line for index, pair in pairs for line in lacks(*pair, f"{place}[{index}]")]
    is_same = kept == found and isinstance(kept, bool) == isinstance(found, bool)
    return [] if is_same else [f"{place} was {kept!r:.200}, and is {found!r:.200}"]


def json_fields(value, path=""):
    """Each field's path and type. A null promises only that the field is there."""
    yield path
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from json_fields(inner, f"{path}.{name}")
    elif isinstance(value, list):
        for inner in value:
            yield from json_fields(inner, f"{path}[]")
    elif value is not None:
        yield f"{path}: {'number' if type(value) in (int, float) else type(value).__name__}"


def flags(help_text):
    """Whether each flag takes a value."""
    entries = re.findall(r"^  (?:-\w, )?(--[\w-]+)( \S)?", help_text, re.MULTILINE)
    return {flag: bool(value) for flag, value in entries}


def _round(game):
    moves = sorted(str(game.describe(move)) for move in game.legal_moves())
    return [game.board().position(), game.to_act, moves]


def _board(board):
    past = board.copy()
    while past.move_stack:
        past.pop()
    return [
        board.position(),
        past.position(),
        list(map(str, board.move_stack)),
        sorted(map(str, board.legal_moves)),
    ]


def _batch(batch):
    before = [_round(batch[number]) for number in range(len(batch))]
    batch.step(batch.random_moves())
    return [before, len(batch.play_out())]


def play_on(table, steps):
    """Takes an environment's middle legal action each time, and returns what each agent saw."""
    seen = []
    for agent in table.agent_iter(steps):
        observed, reward, terminated, truncated, _ = table.last()
        legal = observed["action_mask"].nonzero()[0].tolist()
        seen.append([agent, reward, observed["observation"].tobytes().hex(), " ".join(map(str, legal))])
        table.step(None if terminated or truncated else legal[len(legal) // 2])
    return seen


def _move(move):
    return [str(move), move.seat, move.cards, move.kind, move.rank, move.phoenix, move.wish]


_USES = {"Batch": _batch, "Board": _board, "Move": _move, "Round": _round}


def use(value):
    """What a program gets from an object of a public class."""
    found = play_on(value, 12) if hasattr(value, "agent_iter") else _USES[type(value).__name__](value)
    return json.loads(json.dumps(found))
