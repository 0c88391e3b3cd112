"""Reading the lines of a Brettspielwelt log as events.

Names may be empty, change, or look like anything, so lines are read by their seat number and from the right.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from enum import Enum, auto
from typing import IO

from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote
from cardproof_spec.tichu.cards import DOG, DRAGON, MAH_JONG, PHOENIX, SUITED

Line = tuple[int, str]  # with its number

LONGEST_LINE = 10_000
SECTIONS = ("gr.tichukarten", "startkarten", "schupfen", "rundenverlauf")

_OVERLONG = "(overlong line)\n"
_RANKS = {**{str(rank): rank for rank in range(2, 11)}, "b": 11, "d": 12, "k": 13, "a": 14}
CARDS = {"ma": MAH_JONG, "hu": DOG, "ph": PHOENIX, "dr": DRAGON} | {
    "gsbr"[card.suit or 0] + name: card
    for card in SUITED
    for name, rank in _RANKS.items()
    if rank == card.rank
}
WISHES = _RANKS | {"t": 10, "j": 11, "q": 12}

_NEW_ROUND = re.compile(r"(?:^|---) ?gr\. ?tichukarten ?-*$")
_KEYWORDS = (*SECTIONS, "grosses tichu", "drache an", "wunsch", "ergebnis")
_SECTION = re.compile(r"-* ?(startkarten|schupfen|rundenverlauf) ?[-:]*")
_SEAT_LINE = re.compile(r"\(([0-3])\)(.*)")
_ANNOUNCEMENT = re.compile(r"(grosses tichu|tichu|drache an) ?: ?\(([0-3])\).*")
_WISH = re.compile(r"wunsch ?: ?(.*)")
_RESULT = re.compile(r"ergebnis ?: ?(-?[0-9]{1,6}) ?- ?(-?[0-9]{1,6})")
_GIFT = re.compile(r": ?(\w{2,3}) ?(?:-(?= |$)|$)")
_TYPOGRAPHY = str.maketrans({"\ufeff": "", "\u200b": "", "\x1a": "", "\0": "", "\u2013": "-", "\u2212": "-"})


class What(Enum):
    HEADING = auto()
    EIGHT = auto()
    FOURTEEN = auto()
    GRAND = auto()
    TICHU = auto()
    GIFTS = auto()
    PLAY = auto()
    PASS = auto()
    WISH = auto()
    DRAGON = auto()
    RESULT = auto()
    UNREADABLE = auto()  # a damaged line of a log
    FOREIGN = auto()  # nothing like a line of a log
    BLANK = auto()


_ANNOUNCED = {"grosses tichu": What.GRAND, "tichu": What.TICHU, "drache an": What.DRAGON}


@dataclass(frozen=True)
class Event:
    line: int
    what: What
    seat: int = 0
    cards: tuple[Card, ...] = ()  # for gifts, every card that the line may mean
    numbers: tuple[int, ...] = ()  # a wish's rank, the two scores, or a heading's place in SECTIONS
    trouble: str = ""
    may_be_cut: bool = False  # the line has no line end
    name: str = ""  # of a hand or a pass
    is_result: bool = False  # readable or not

    @property
    def starts_round(self) -> bool:
        return self.what is What.HEADING and self.numbers == (0,)

    @property
    def name_ends_in_a_card(self) -> bool:
        """If so, the hand may instead have one card too many."""
        return " " in self.name and self.name.split()[-1] in CARDS

    @property
    def name_looks_like_a_gift(self) -> bool:
        return any(word in CARDS for word in _GIFT.findall(f": {self.name}:"))


def plain(text: str) -> str:
    return " ".join(text.translate(_TYPOGRAPHY).casefold().split())


def read_lines(text: IO[str]) -> Iterator[Line]:
    return enumerate(_lines(text), start=1)


def read_events(lines: Iterable[Line]) -> Iterator[Event]:
    """An event for each line but `BOMBE`, which only repeats what the hands show."""
    section: str | None = None
    for number, raw in lines:
        line = plain(raw)
        header = _NEW_ROUND.search(line)
        if header:  # perhaps glued to the broken-off line of another game
            raw = line = line[: header.start()].rstrip("- ")
        if (line or not header) and not line.startswith("bombe:"):
            event = _read_event(number, line, raw, section)
            if event.what is What.HEADING:
                section = SECTIONS[event.numbers[0]]
            elif event.is_result:
                section = None
            yield event if raw.endswith("\n") else replace(event, may_be_cut=True)
        if header:
            section = SECTIONS[0]
            yield Event(number, What.HEADING, numbers=(0,))


def _lines(text: IO[str]) -> Iterator[str]:
    """An overlong line is cut to the limit, and so never read as an event."""
    while line := text.readline(LONGEST_LINE):
        rest = line
        while len(rest) == LONGEST_LINE and not rest.endswith("\n"):
            line, rest = _OVERLONG, text.readline(LONGEST_LINE)
        yield line


def _read_event(number: int, line: str, raw: str, section: str | None) -> Event:
    if raw is _OVERLONG:
        trouble = f"the line is past the limit of {LONGEST_LINE:,} characters"
        return Event(number, What.FOREIGN, trouble=trouble)
    if not line:
        return Event(number, What.BLANK)
    try:
        if found := _SEAT_LINE.fullmatch(line):
            what, cards, name = _read_seat_line(found[2], section or _section_of(found[2]))
            return Event(number, what, int(found[1]), cards, name=name)
        if found := _SECTION.fullmatch(line):
            return Event(number, What.HEADING, numbers=(SECTIONS.index(found[1]),))
        if found := _ANNOUNCEMENT.fullmatch(line):
            return Event(number, _ANNOUNCED[found[1]], int(found[2]))
        if (found := _WISH.fullmatch(line)) and found[1] in WISHES:
            return Event(number, What.WISH, numbers=(WISHES[found[1]],))
        if found := _RESULT.fullmatch(line):
            return Event(number, What.RESULT, numbers=(int(found[1]), int(found[2])), is_result=True)
        raise BadInput("it is not a valid log line")
    except BadInput as error:
        return Event(
            number,
            What.UNREADABLE if _resembles_a_log(line) else What.FOREIGN,
            trouble=f"cannot read {quote(raw.strip())}: {error}",
            is_result=line.startswith("ergebnis:") and raw.endswith("\n"),
        )


def _resembles_a_log(line: str) -> bool:
    start = line.partition(":")[0].strip("- ")[:30]
    has_a_seat = re.search(r"^.?\d\)|^\(\d|: ?\(\d\)|passt\.$", line)
    return bool(has_a_seat or get_close_matches(start, _KEYWORDS, cutoff=0.8))


def _section_of(rest: str) -> str:
    """For a line under no heading."""
    if " gibt:" in rest and rest.endswith("-"):
        return "schupfen"
    last = rest.split()[-14:]
    if ":" in rest or rest.endswith(("passt.", "passt")):
        return "rundenverlauf"
    return SECTIONS[len(last) == 14 and last[0] in CARDS]


def _read_seat_line(rest: str, section: str) -> tuple[What, tuple[Card, ...], str]:
    if section in SECTIONS[:2]:
        what, count = (What.EIGHT, 8) if section == SECTIONS[0] else (What.FOURTEEN, 14)
        words = rest.split(" ")
        if len(words) < count or words[-count] not in CARDS:
            raise BadInput(f"it should end in {count} cards")
        return what, _read_cards(words[-count:]), " ".join(words[:-count])
    if section == "schupfen":
        gifts = tuple(CARDS[word] for word in _GIFT.findall(rest) if word in CARDS)
        if "gibt" not in rest or not 3 <= len(gifts) <= 7:
            raise BadInput("it should give three cards")
        return What.GIFTS, gifts, ""
    if rest.endswith(("passt.", "passt")):
        return What.PASS, (), rest.rpartition("passt")[0].rstrip()
    _, colon, played = rest.rpartition(":")
    if not colon or not played:
        raise BadInput("it is neither a play nor a pass")
    return What.PLAY, _read_cards(played.split()), ""


def _read_cards(words: list[str]) -> tuple[Card, ...]:
    for word in words:
        if word not in CARDS:
            raise BadInput(f"{quote(word.upper())} is not a card")
    return tuple(CARDS[word] for word in words)
