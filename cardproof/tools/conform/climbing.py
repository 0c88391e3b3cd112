"""What the climbing games share when they are put to someone's engine."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.conformance import Dialect
from cardproof.tools.conform.protocol import LEVELS, Message
from cardproof.tools.conform.shrinking import without_cards
from cardproof_spec.cards import put
from cardproof_spec.climbing import Pass
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote


class ClimbingDialect(Dialect):
    LEVELS = LEVELS
    RESULTS = ("scores", "dealer", "over", "winners")
    UNORDERED = Dialect.UNORDERED | {"table", "played", "aside", "undealt"}
    CUTS_CARDS = True
    PLAY: ClassVar[Any]  # the type of a move that plays cards
    KINDS: ClassVar[Mapping[str, Sequence[Any]]]  # by engines' words for them, letters only

    def combinations(self, state: Any, move: Any) -> Sequence[Any]:
        """All that the move's cards can be."""
        raise NotImplementedError

    def as_move(self, seat: int, combination: Any) -> Any:
        return self.PLAY(seat, combination.cards, combination.kind)

    def readings(self, state: Any, move: Any) -> list[Any]:
        return [self.as_move(move.seat, each) for each in self.combinations(state, move)]

    def kinds(self, word: str) -> Sequence[str]:
        if found := self.KINDS.get(re.sub("[^a-z]", "", word.lower())):
            return found
        known = dict.fromkeys(kind for kinds in self.KINDS.values() for kind in kinds)
        raise BadInput(f"there is no kind {quote(word)}; choose from {', '.join(known)}")

    def move(self, state: Any, move: Any, order: int) -> Message:
        """A play says what its cards are, where they are anything."""
        if not isinstance(move, self.PLAY):
            return super().move(state, move, order)
        sent = super().move(state, move, order) | {"rank": None}
        meant = [c for c in self.combinations(state, move) if self.means(move, self.as_move(move.seat, c))]
        if len(meant) == 1:
            sent |= {name: getattr(meant[0], name) for name in ("kind", "rank", "phoenix") if name in sent}
        return sent

    def read(self, entry: str | list[str] | Message, state: Any, seat: int) -> Any:
        if isinstance(entry, str):
            return super().read(entry, state, seat)
        given: Message = entry if isinstance(entry, dict) else {"cards": entry}
        cards, kind = given.get("cards"), given.get("kind")
        if cards == [] or "pass" in (str(given.get("type")).lower(), str(kind).lower()):
            return Pass(seat)
        if cards is None or given.get("type") == "exchange":
            return super().read(given, state, seat)
        if not isinstance(cards, list | str) or not isinstance(kind, str | None):
            raise BadInput("`cards` is a list of names, and `kind` a word")
        move = self.read_cards(
            cards if isinstance(cards, str) else " ".join(map(str, cards)), given, state, seat
        )
        if kind is None:
            return move
        kinds, possible = self.kinds(kind), [each.kind for each in self.combinations(state, move)]
        return replace(move, kind=next((each for each in kinds if each in possible), kinds[0]))

    def read_cards(self, text: str, given: Message, state: Any, seat: int) -> Any:
        return self.spec.read_move(f"play {text}", state, seat)

    def gist(self, move: Any) -> Hashable:
        key: Hashable = getattr(move, "cards", move)
        return key

    def means(self, entry: Any, move: Any) -> bool:
        if not isinstance(entry, self.PLAY):
            return True
        return entry.kind in (None, move.kind) and getattr(entry, "phoenix", None) in (
            None,
            getattr(move, "phoenix", None),
        )

    def sort_of(self, move: Any) -> Hashable:
        return type(move).__name__, getattr(move, "kind", None), getattr(move, "phoenix", None) is None

    def agrees(self, name: str, expected: Any, found: Any) -> bool:
        if name != "table":
            return super().agrees(name, expected, found)
        cards = found.get("cards") if isinstance(found, dict) else found
        return super().agrees(name, expected.cards if expected else (), cards or [])

    def simpler(self, case: Case) -> Iterator[Case]:
        """No table, or both the table and the play shorter at one end."""
        state, play = case.start, case.moves[-1] if case.moves else None
        if not state.table:
            return
        yield replace(case, start=self.without_table(state))
        for part in (slice(1), slice(-1, None), slice(2), slice(-2, None), slice(-2, -1), slice(-3, -1)):
            shorter = replace(state, table=without_cards(state.table, state.table.cards[part]))
            yield replace(case, start=shorter)
            if isinstance(play, self.PLAY) and len(case.moves) == 1:
                yield replace(case, start=shorter, moves=(without_cards(play, play.cards[part]),))

    def without_table(self, state: Any) -> Any:
        return replace(state, table=None)

    def mended(self, case: Case, whole: Case) -> Case | None:
        """A play that has lost cards is read afresh, as the highest that they can be."""
        moves = list(case.moves)
        for index, move in enumerate(moves):
            if isinstance(move, self.PLAY) and (move not in whole.moves or case.level == "name"):
                found = self.combinations(case.start, move)
                plain = replace(move, **dict.fromkeys({"kind", "phoenix"} & vars(move).keys()))
                if len(found) > 1 and case.level != "name":
                    same = [each for each in found if each.kind == move.kind] or found
                    plain = self.as_move(move.seat, max(same, key=lambda each: each.rank))
                moves[index] = plain
        if case.level == "name":
            hands = put(case.start.hands, 0, type(case.start.hands[0])(moves[0].cards))
            case = replace(case, start=replace(case.start, hands=hands))
        return replace(case, moves=tuple(moves))

    def show(self, case: Case) -> list[str]:
        """A ruling rests on one hand and the table."""
        lines = super().show(case)
        if case.level == "name":
            return []
        if case.level in ("judge", "list"):
            seat = case.moves[0].seat if case.moves else case.seat
            usual = seat == case.start.turn and seat != getattr(case.start, "played_by", None)
            usual &= getattr(case.start, "phase", "play") == "play"
            wanted = (
                f"hand {seat}",
                "table",
                "wish",
                *(() if usual else ("phase", "call", "turn", "played by")),
            )
            return ["; ".join(line for line in lines if line.startswith(wanted))]
        return ["; ".join(line for line in lines if not line.startswith(("rules", "phase: play")))]
