"""A fast filter for the rounds that the engine can confirm without the spec.

Only rounds in the site's exact format are tried. Anything unusual, damaged or wrong is passed on unchanged to
the full reader and the spec, so nothing here ever reports a problem.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from cardproof.games.tichu.brettspielwelt.games import MOST_EVENTS
from cardproof.games.tichu.brettspielwelt.lines import CARDS, WISHES, Line, plain
from cardproof.games.tichu.conversion import NUMBERS
from cardproof_engine.tichu import logs

_HEADER, _HANDS, _PLAY = (
    f"---------------{title}------------------\n"
    for title in ("Gr.Tichukarten", "Startkarten", "Rundenverlauf")
)
_EXCHANGE = "Schupfen:\n"
_RESULT = re.compile(r"Ergebnis: (-?[0-9]{1,4}) - (-?[0-9]{1,4})\n?")
_GIFTS = re.compile(r"(\(\d\))([^:]*) gibt:" + r" ([^:]*): (\w+) -" * 3 + r" ?\n")

_NUMBERS = {name.capitalize(): NUMBERS[card] for name, card in CARDS.items()}
_NUMBERS |= {name.upper(): number for name, number in _NUMBERS.items()}
_BITS = {name: 1 << number for name, number in _NUMBERS.items()}
_SEATS = {f"({seat})": seat << logs.SEAT_SHIFT for seat in range(4)}
_WISHES = {f"Wunsch:{name.upper()}\n": logs.WISHES | rank for name, rank in WISHES.items()}
_ANNOUNCED = {"Tichu": logs.CALLS, "Drache an": logs.GETS_DRAGON}


class _Odd(LookupError):
    """Unusual input. It is handled like a failed lookup of a card or a seat."""


def drop_confirmed(lines: Iterable[Line], confirmed: set[int]) -> Iterator[Line]:
    """Reduces each confirmed round to its headings and score, and records its first line number."""
    held: list[Line] = []
    first_line = 0  # of the round whose other lines are held
    try:
        for line in lines:
            if line[1] == _HEADER:
                yield from held
                held, first_line = [], line[0]
                yield line
            elif not first_line:
                yield line
            elif line[1][0] != "E" and len(held) < MOST_EVENTS // 2:
                held.append(line)
            else:
                if _is_confirmed([raw for _, raw in held], line[1]):
                    confirmed.add(first_line)
                    held = [(held[-1][0], _PLAY)]
                yield from held
                held, first_line = [], 0
                yield line
    except Exception:  # what came before a damaged part of the file is still read
        yield from held
        raise
    yield from held


def _is_confirmed(lines: list[str], last: str) -> bool:
    try:
        result, exchange, play = _RESULT.fullmatch(last), lines.index(_EXCHANGE), lines.index(_PLAY)
        if not (result and lines[4] == _HANDS and 9 <= exchange < play):
            return False
        eights = [_hand(line, seat, 8) for seat, line in enumerate(lines[:4])]
        hands = [_hand(line, seat, 14) for seat, line in enumerate(lines[5:9])]
        grands, steps = 0, []
        for line in lines[9:exchange]:
            if line.startswith("Grosses Tichu: "):
                grands |= 1 << (_announcer(line) >> logs.SEAT_SHIFT)
            else:
                steps.append(_call(line))
        for line in lines[exchange + 1 : play]:
            if line.startswith("BOMBE: "):
                _announcer(line)
            else:
                steps.append(_gifts(line) if line[0] == "(" else _call(line))
        steps += map(_step, lines[play + 1 :])
    except (LookupError, ValueError):
        return False
    return logs.reaches_score(eights, hands, grands, steps, (int(result[1]), int(result[2])))


@lru_cache(maxsize=64)
def _require_plain(name: str) -> None:
    """The full reader has rules for names that look like cards or headings."""
    words = re.findall(r"\w+", plain(name))
    if any(word in CARDS or "tichukarten" in word for word in words):
        raise _Odd


def _cards(names: list[str]) -> int:
    cards = sum(map(_BITS.__getitem__, names))
    if cards.bit_count() != len(names):
        raise _Odd
    return cards


def _hand(line: str, seat: int, size: int) -> int:
    holder, *names = line.rsplit(None, size)
    if _SEATS[line[:3]] != seat << logs.SEAT_SHIFT:
        raise _Odd
    _require_plain(holder[3:])
    return _cards(names)


def _announcer(line: str) -> int:
    player = line.partition(": ")[2]
    _require_plain(player[3:])
    return _SEATS[player[:3]]


def _call(line: str) -> int:
    if not line.startswith("Tichu: "):
        raise _Odd
    return logs.CALLS | _announcer(line)


def _gifts(line: str) -> int:
    if not (found := _GIFTS.fullmatch(line)):
        raise _Odd
    seat, giver, first_name, first, second_name, second, third_name, third = found.groups()
    for name in (giver, first_name, second_name, third_name):
        _require_plain(name)
    return logs.GIVES | _SEATS[seat] | _NUMBERS[first] | _NUMBERS[second] << 8 | _NUMBERS[third] << 16


@lru_cache(maxsize=256)
def _step(line: str) -> int:
    """Over half the lines are passes, and they repeat verbatim within a game."""
    if line[0] != "(":
        return _WISHES.get(line) or _ANNOUNCED[line.partition(": ")[0]] | _announcer(line)
    if line.endswith(" passt.\n"):
        return logs.PASSES | _SEATS[line[:3]]
    return logs.PLAYS | _SEATS[line[:3]] | _cards(line[line.rindex(":") + 1 :].split())
