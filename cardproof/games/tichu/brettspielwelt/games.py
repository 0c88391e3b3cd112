"""Grouping a log's events into rounds, one in memory at a time, and the rounds into games."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace

from cardproof.games.tichu.brettspielwelt.lines import SECTIONS, Event, What
from cardproof_spec.tichu.position import SCORE_LIMIT
from cardproof_spec.tichu.rules import Rules
from cardproof_spec.tichu.scoring import is_game_over

MOST_EVENTS = 2_000  # in a round; the rules allow about 300

_NO_HEADER = "the round lacks its first line, 'Gr.Tichukarten', and was not checked"


@dataclass
class RoundLines:
    first_line: int
    set_apart: bool = False  # from the round before, by a blank line or a marker
    headless: bool = False  # more than its first line is missing
    complete: bool = False
    section: int = 0
    events: list[Event] = field(default_factory=list)
    marker: int | None = None  # the first foreign line since the last line of the log

    def add(self, event: Event) -> None:
        if event.what is What.HEADING:
            self.section, before = event.numbers[0], self.section
            if self.section >= before:
                return
            heading = SECTIONS[self.section].capitalize()
            event = Event(event.line, What.UNREADABLE, trouble=f"the heading '{heading}' comes too late")
        if len(self.events) == MOST_EVENTS:
            trouble = f"the round goes on past the limit of {MOST_EVENTS} lines"
            event = Event(event.line, What.UNREADABLE, trouble=trouble)
        if len(self.events) <= MOST_EVENTS:
            self.events.append(event)


def split_rounds(events: Iterable[Event]) -> Iterator[RoundLines]:
    logged: RoundLines | None = None
    foreign: Event | None = None  # a separator if its round ends here, or else an error
    is_first, set_apart = True, False
    for event in events:
        is_text = event.what is What.FOREIGN or (event.what is What.UNREADABLE and not logged)
        if is_text or event.what is What.BLANK:
            set_apart = True
            if is_text and not (logged and foreign):
                foreign = event
                if logged:
                    logged.marker = event.line
            continue
        if event.starts_round:
            if logged:
                yield logged
            logged = RoundLines(event.line, set_apart)
        elif logged:
            if foreign:
                logged.add(replace(foreign, what=What.UNREADABLE, may_be_cut=False))
            logged.marker = None
        elif event.what is What.PASS and not is_first:
            continue  # the site logs passes after a round's end
        else:
            logged = _without_header(event, foreign, set_apart)
        logged.add(event)
        foreign, is_first, set_apart = None, False, False
        if event.is_result:
            logged.complete = not logged.headless
            yield logged
            logged = None
    if logged:
        yield logged


def _without_header(event: Event, before: Event | None, set_apart: bool) -> RoundLines:
    if event.what is not What.EIGHT:
        return RoundLines(event.line, set_apart, headless=True)
    line, trouble = event.line, _NO_HEADER
    if before and before.line == line - 1:
        line, trouble = before.line, f"{_NO_HEADER}; {before.trouble}"
    return RoundLines(line, set_apart, events=[Event(line, What.UNREADABLE, trouble=trouble)])


class RunningScore:
    """A log does not mark where a game starts, so that is inferred from the scores."""

    def __init__(self) -> None:
        self._scores = (0, 0)

    def follow(self, logged: RoundLines) -> tuple[tuple[int, int], str | None]:
        """The totals before this round, and a note if it follows a won game with no separator."""
        note = None
        if is_game_over(self._scores, Rules()) and not logged.set_apart:
            note = "a new game is assumed here, as the last was won at {} to {}".format(*self._scores)
        if note or logged.set_apart or max(map(abs, self._scores)) > SCORE_LIMIT // 2:
            self._scores = (0, 0)
        before = self._scores
        if logged.complete and (scores := logged.events[-1].numbers):
            self._scores = (self._scores[0] + scores[0], self._scores[1] + scores[1])
        elif logged.section == len(SECTIONS) - 1:  # a round abandoned before play is just redealt
            self._scores = (0, 0)
        return before, note
