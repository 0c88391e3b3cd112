"""Support for `conform` that the climbing games share."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Generic, Protocol, TypeVar, cast

from cardproof.base.values import changed, fields_of
from cardproof.core.parts import M, R
from cardproof.tools.conform import plain
from cardproof.tools.conform.cases import Case, with_hand
from cardproof.tools.conform.conformance import Conformance, Naming
from cardproof.tools.conform.protocol import Listed, Message
from cardproof.tools.conform.shrinker import less
from cardproof_spec.cards import Card
from cardproof_spec.climbing import Pass, Ranked
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import Spec
from cardproof_spec.text import quote

_UNORDERED = plain.UNORDERED | {"table", "played", "aside", "undealt"}


class ClimbingState(Protocol):
    @property
    def hands(self) -> Sequence[Collection[Card]]: ...

    @property
    def turn(self) -> int: ...

    @property
    def table(self) -> Ranked | None: ...


S = TypeVar("S", bound=ClimbingState)


@dataclass(frozen=True, kw_only=True)
class Climbing(Generic[R, S, M]):
    """A play is a move with `cards` and a `kind`, and perhaps a rank for its `phoenix`."""

    spec: Spec[R, S, M]
    play_type: type[M]
    # Every interpretation of a play's cards, as an explicit play and as a combination.
    readings: Callable[[S, M], Mapping[M, Ranked]]
    kinds_by_name: Mapping[str, Sequence[str]]  # keyed by the names that engines use, letters only
    means: Callable[[M, M], bool]
    spelling: Callable[[str], str]
    # A play from the names of its cards, and the rest of the engine's entry.
    read_play: Callable[[str, Message, S, int], M]
    without_table: Callable[[S], S]

    def refine(self, base: Conformance[R, S, M]) -> Conformance[R, S, M]:
        return replace(
            base,
            cases=replace(
                base.cases, cuts_cards=True, simpler=self.simpler, repair=self.repair, show=self.show
            ),
            wire=replace(
                base.wire,
                position=partial(plain.position, self.spec, _UNORDERED),
                move=self.move,
                read=self.read,
                agrees=self.agrees,
                results=("scores", "dealer", "over", "winners"),
                unordered=_UNORDERED,
            ),
            conventions=replace(base.conventions, steps=partial(plain.one_step, self.move)),
            matching=replace(
                base.matching, key=lambda move: self.spec.cards_of(move) or move, means=self.means
            ),
            naming=Naming(
                readings=lambda state, play: list(self.readings(state, play)),
                kinds=self.kinds,
                words=self.kinds_by_name,
            ),
        )

    def kinds(self, word: str) -> Sequence[str]:
        if found := self.kinds_by_name.get(re.sub("[^a-z]", "", word.lower())):
            return found
        known = dict.fromkeys(kind for kinds in self.kinds_by_name.values() for kind in kinds)
        raise BadInput(f"there is no kind {quote(word)}; choose from {', '.join(known)}")

    def move(self, state: S, move: M, order: int) -> Message:
        """A play states its combination, if it has one. Other moves keep the order of their cards."""
        if not isinstance(move, self.play_type):
            return plain.sent_move(self.spec, move, 0)
        sent = plain.sent_move(self.spec, move, order) | {"rank": None}
        meant = [each for play, each in self.readings(state, move).items() if self.means(move, play)]
        if len(meant) == 1:
            sent |= {name: getattr(meant[0], name) for name in ("kind", "rank", "phoenix") if name in sent}
        return sent

    def read(self, entry: Listed, state: S, seat: int) -> M:
        if isinstance(entry, str):
            return plain.read(self.spec, entry, state, seat)
        given: Message = entry if isinstance(entry, dict) else {"cards": entry}
        cards, kind = given.get("cards"), given.get("kind")
        if cards == [] or "pass" in (str(given.get("type")).lower(), str(kind).lower()):
            return cast(M, Pass(seat))
        if cards is None or given.get("type") == "exchange":
            return plain.read(self.spec, given, state, seat)
        if not isinstance(cards, list | str) or not isinstance(kind, str | None):
            raise BadInput("`cards` is a list of names, and `kind` a word")
        play = self.read_play(
            cards if isinstance(cards, str) else " ".join(map(str, cards)), given, state, seat
        )
        if kind is None:
            return play
        kinds, possible = self.kinds(kind), [each.kind for each in self.readings(state, play).values()]
        return changed(play, kind=next((each for each in kinds if each in possible), kinds[0]))

    def agrees(self, name: str, expected: object, found: object) -> bool:
        """A table is compared by its cards."""
        if name == "table":
            expected = fields_of(expected).get("cards", ())
            found = (found.get("cards") if isinstance(found, dict) else found) or []
        return plain.agrees(_UNORDERED, self.spelling, name, expected, found)

    def simpler(self, case: Case[S, M]) -> Iterator[Case[S, M]]:
        """No table, or both the table and the play shorter at one end."""
        state = case.start
        if not (table := state.table):
            return
        yield replace(case, start=self.without_table(state))
        for part in (slice(1), slice(-1, None), slice(2), slice(-2, None), slice(-2, -1), slice(-3, -1)):
            shorter = changed(state, table=changed(table, cards=_without_part(table.cards, part)))
            yield replace(case, start=shorter)
            if len(case.moves) == 1 and isinstance(play := case.moves[0], self.play_type):
                cards = _without_part(self.spec.cards_of(play), part)
                yield replace(case, start=shorter, moves=(changed(play, cards=cards),))

    def repair(self, case: Case[S, M], whole: Case[S, M]) -> Case[S, M]:
        moves = tuple(
            self._read_afresh(case, move)
            if isinstance(move, self.play_type) and (move not in whole.moves or case.level == "name")
            else move
            for move in case.moves
        )
        start = with_hand(case.start, 0, self.spec.cards_of(moves[0])) if case.level == "name" else case.start
        return replace(case, start=start, moves=moves)

    def _read_afresh(self, case: Case[S, M], play: M) -> M:
        """A play that has lost cards gets the highest interpretation of the rest."""
        found, said = self.readings(case.start, play), fields_of(play)
        if len(found) < 2 or case.level == "name":
            return changed(play, **dict.fromkeys({"kind", "phoenix"} & said.keys()))
        same = [each for each in found if found[each].kind == said["kind"]] or list(found)
        return max(same, key=lambda each: found[each].rank)

    def show(self, case: Case[S, M]) -> list[str]:
        """A ruling depends on one hand and the table."""
        lines, facts = plain.lines_of(self.spec, case), fields_of(case.start)
        if case.level == "name":
            return []
        if case.level in ("judge", "list"):
            seat = self.spec.seat_of(case.moves[0]) if case.moves else case.seat
            usual = seat == case.start.turn != facts.get("played_by") and facts.get("phase", "play") == "play"
            wanted = (
                f"hand {seat}",
                "table",
                "wish",
                *(() if usual else ("phase", "call", "turn", "played by")),
            )
            return ["; ".join(line for line in lines if line.startswith(wanted))]
        return ["; ".join(line for line in lines if not line.startswith(("rules", "phase: play")))]


def _without_part(cards: tuple[Card, ...], part: slice) -> tuple[Card, ...]:
    return tuple(less(cards, cards[part])) or cards
