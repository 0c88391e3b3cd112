"""Tichu, as it is put to someone's engine under that engine's conventions."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any, cast

from cardproof.games.tichu.conformance import blame, cuts, naming, positions, rounds
from cardproof.tools.conform.cases import Case, Finding, Step
from cardproof.tools.conform.climbing import ClimbingDialect
from cardproof.tools.conform.corpus import Family
from cardproof.tools.conform.examining import course
from cardproof.tools.conform.protocol import Level, Message
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANK_NAMES, names
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.tichu.cards import DECK, DOG, PHOENIX
from cardproof_spec.tichu.combinations import BOMBS, Combination, Kind, readings
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.notation import read_cards, read_rank
from cardproof_spec.tichu.state import Move, Pass, Phase, Play, State, Take
from cardproof_spec.tichu.trick import dragon_on_top
from cardproof_spec.tichu.wish import may_wish

_BY_NAME = {card.name: card for card in DECK}
_OTHER_WORDS = {
    (Kind.SINGLE, Kind.DOG): "single",
    (Kind.TRIPLE,): "trio three threeofakind",
    (Kind.STAIRS,): "stair steps pairs pairseq pairsequence consecutivepairs",
    (Kind.STRAIGHT,): "street run sequence",
    (Kind.FOUR_BOMB,): "fourofakind fourofakindbomb squarebomb",
    (Kind.STRAIGHT_BOMB,): "straightflush straightflushbomb bombstraight",
    BOMBS: "bomb",
}


@lru_cache(maxsize=1 << 13)
def _legal_moves(state: State, seat: int) -> list[Move]:
    return spec.legal_moves(state, seat)


def _is_won(state: State) -> bool:
    """The trick waits to be taken."""
    return state.phase is Phase.PLAY and state.turn == state.played_by


class GameDialect(ClimbingDialect):
    CONVENTIONS = (
        *(("phoenix", value) for value in ("omitted", "highest", "stated")),
        *((name, True) for name in ("merges_suits", "spares_phoenix", "takes_tricks", "wish_step")),
        *((name, False) for name in ("out_of_turn", "lists_all", "skips_opening")),
        *ClimbingDialect.CONVENTIONS,
    )
    PLAY = Play
    KINDS = {  # noqa: RUF012
        **{kind.replace("-", ""): [kind] for kind in Kind},
        **{word: kinds for kinds, words in _OTHER_WORDS.items() for word in words.split()},
    }

    def families(self, level: Level) -> Sequence[Family]:
        if level == "name":
            return naming.families(self.rules)
        make = rounds.families if level in ("round", "score") else positions.families
        return [*make(self.rules, level), *rounds.moments(self.rules, level)]

    def combinations(self, state: State, move: Play | Combination) -> list[Combination]:
        return readings(move.cards, state.rules, state.table)

    def as_move(self, seat: int, combination: Combination) -> Play:
        return Play(seat, combination.cards, combination.kind, combination.phoenix)

    def moves_of(self, state: State, seat: int) -> Sequence[Move]:
        return [
            m for m in _legal_moves(state, seat) if self.conventions.lists_all or isinstance(m, Play | Pass)
        ]

    def under(self, rules: spec.Rules, case: Case) -> Case:
        return replace(case, start=replace(case.start, rules=rules))

    # What the engine's conventions let it be asked

    def begin(self, case: Case) -> Case | None:
        if case.level == "round" and self.conventions.skips_opening and case.start.phase is not Phase.PLAY:
            for done, (state, _, _) in enumerate(course(self, case)):
                if state.phase is Phase.PLAY:
                    deal = tuple(card for hand in state.hands for card in sorted(hand))
                    return replace(
                        case, start=replace(state, gifts=((),) * 4), moves=case.moves[done:], deal=deal
                    )
            return None
        state = case.start
        if case.level == "round" and not case.deal:
            plain = state.phase is Phase.PLAY and not (self.conventions.takes_tricks and _is_won(state))
            if not plain or not self.conventions.loads:
                return None
        if case.level == "list":
            plain = state.phase is Phase.PLAY and self._may_ask(state, case.seat)
            if not plain and not (
                self.conventions.lists_all
                and (self.conventions.out_of_turn or case.seat == spec.to_act(state))
            ):
                return None
        return case if not state.table or self._has_reading(state, state.table, lasting=True) else None

    def fits(self, level: Level, state: State, move: Move) -> bool:
        if level in ("name", "score"):
            return True
        if isinstance(move, Play) and not self._has_reading(state, move, lasting=level == "round"):
            return False
        if level == "judge":
            return isinstance(move, Play | Pass) and self._may_ask(state, move.seat)
        if self.conventions.wish_step and isinstance(move, Play) and move.wish and not is_legal(state, move):
            return False
        if not self.conventions.takes_tricks:
            return True
        if _is_won(state) and not dragon_on_top(state):
            return move == Take(state.turn)
        return move.give_to is not None if isinstance(move, Take) else not _is_won(state)

    def _may_ask(self, state: State, seat: int) -> bool:
        return self.conventions.out_of_turn or (seat == state.turn and not _is_won(state))

    def _has_reading(self, state: State, play: Play | Combination, lasting: bool) -> bool:
        """If any reading of some cards is legal then the highest is, but which lies on the table matters."""
        if self.conventions.phoenix == "stated" or PHOENIX not in play.cards or len(play.cards) == 1:
            return True
        found = self.combinations(state, play)
        if lasting and len(found) > 1 and self.conventions.phoenix == "omitted":
            return False
        return play.phoenix is None or (bool(found) and play.phoenix == max(found, key=_rank).phoenix)

    # What is sent

    def move(self, state: State, move: Move, order: int) -> Message:
        """The order of an exchange has a meaning."""
        return super().move(state, move, order if isinstance(move, Play) else 0)

    def steps(self, state: State, move: Move, after: Any, order: int) -> Iterator[Step]:
        conventions = self.conventions
        if isinstance(after, IllegalMove):
            yield Step(self.move(state, move, order), after)
        elif conventions.takes_tricks and isinstance(move, Take) and move.give_to is None:
            return
        elif conventions.takes_tricks and _is_won(after) and not dragon_on_top(after):
            yield Step(self.move(state, move, order), None, spec.apply(after, Take(after.turn)))
        elif conventions.wish_step and isinstance(move, Play) and may_wish(move, state.rules):
            yield from self._wish_steps(state, move, after, order)
        else:
            yield Step(self.move(state, move, order), None, after)

    def _wish_steps(self, state: State, move: Play, after: State, order: int) -> Iterator[Step]:
        play = self.move(state, replace(move, wish=None), order)
        if after.phase is not Phase.PLAY:
            yield Step(play, None, after)
            return
        yield Step(play, None)
        if is_legal(replace(after, wish=None), Pass(after.turn)):
            early = IllegalMove(spec.Rule.WISH_MAKE, f"seat {move.seat} has yet to say whether it wishes")
            yield Step(self.move(after, Pass(after.turn), order), early)
        text = f"{move.seat} wish {RANK_NAMES.get(move.wish or 0, 'nothing')}"
        wish = {"type": "wish", "seat": move.seat, "wish": move.wish, "text": text}
        yield Step(wish, None, after, spec.Rule.WISH_MAKE)

    def unscored(self, before: State, after: State) -> State:
        return replace(after, scores=before.scores, phase=Phase.SCORED)

    # What comes back

    def facts(self, state: State) -> dict[str, Any]:
        """Engines tidy up at different moments, so each field counts only in the phases that need it."""
        facts = super().facts(state)
        counting = {
            Phase.GRAND: "hands undealt",
            Phase.PLAY: "turn hands table wish out tricks calls",
            Phase.LAST_GIFT: "turn",
            Phase.SCORED: "turn scores over",
            Phase.OVER: "turn scores over winners",
        }.get(state.phase, "").split()
        return {name: value if name in counting else ... for name, value in facts.items()}

    def card(self, name: str) -> str:
        return name if name in _BY_NAME else names(read_cards(name))

    def agrees(self, name: str, expected: Any, found: Any) -> bool:
        """The Dog may lie anywhere once it is played."""
        if name == "wish":
            return bool(expected == (read_rank(found) if isinstance(found, str) and found else found or None))
        if name == "calls":
            return bool(list(expected) == (found and [str(call or "none").lower() for call in found]))
        if name == "tricks" and isinstance(found, list) and all(isinstance(pile, list) for pile in found):
            found = [[card for card in pile if self.card(str(card)) != DOG.name] for pile in found]
            return super().agrees("hands", [pile - {DOG} for pile in expected], found)
        if name == "table" and not expected and super().agrees(name, readings((DOG,), self.rules)[0], found):
            return True
        return super().agrees(name, expected, found)

    def read_cards(self, text: str, given: Message, state: State, seat: int) -> Play:
        try:
            play = Play(seat, tuple(sorted(_BY_NAME[name] for name in text.split())))
        except KeyError:
            play = super().read_cards(text, given, state, seat)
        phoenix = given.get("phoenix")
        if not phoenix or PHOENIX not in play.cards:
            return play
        if isinstance(phoenix, str):
            alone = cast(Play, spec.read_move(f"PHX={phoenix}", state, seat))
            return replace(play, phoenix=alone.phoenix)
        if not isinstance(phoenix, int | float):
            raise BadInput("`phoenix` is a rank")
        return replace(play, phoenix=phoenix)

    def means(self, entry: Move, move: Move) -> bool:
        """Where a straight of one suit need not be a bomb, it is one unless the entry says otherwise."""
        if (
            isinstance(entry, Play)
            and isinstance(move, Play)
            and (entry.kind, move.kind) == (None, Kind.STRAIGHT)
        ):
            return len({card.suit for card in move.cards}) > 1 and super().means(entry, move)
        return super().means(entry, move)

    def is_vague(self, meant: Sequence[Play]) -> bool:
        return (
            self.conventions.phoenix == "stated" and len(meant) > 1 and meant[0].phoenix != meant[1].phoenix
        )

    def stands_for(self, state: State, move: Move) -> Hashable:
        if not isinstance(move, Play):
            return move
        cards = tuple(card.rank for card in move.cards) if self.conventions.merges_suits else move.cards
        if self.conventions.phoenix == "highest" and not self._has_reading(state, move, lasting=False):
            return None
        spare = {card.rank for card in state.hands[move.seat].difference(move.cards)}
        if self.conventions.spares_phoenix and move.phoenix in spare:
            return None
        return cards, move.kind, None if self.conventions.phoenix == "omitted" else move.phoenix

    # Shrinking and blame

    def without_table(self, state: State) -> State:
        return replace(state, table=None, played_by=None, beneath=frozenset())

    def simpler(self, case: Case) -> Iterator[Case]:
        yield from cuts.plainer_moves(case)
        if not case.deal:
            yield from cuts.plainer_starts(case)
            yield from super().simpler(case)

    def mended(self, case: Case, whole: Case) -> Case | None:
        mended = super().mended(case, whole)
        return mended if not mended or mended.start is whole.start else cuts.reachable(mended, whole)

    def suspects(self, finding: Finding) -> list[str]:
        if finding.rule:
            return [finding.rule]
        steps = [step for step in course(self, finding.case) if not isinstance(step[2], IllegalMove)]
        return blame.suspects(finding, steps, self.conventions.takes_tricks)

    def show(self, case: Case) -> list[str]:
        if case.level == "round" and not any(
            getattr(a, "phase", None) in blame.ENDED for *_, a in course(self, case)
        ):
            case = replace(case, start=replace(case.start, tricks=(frozenset(),) * 4))
        return (
            [f"deal: {names(case.deal)}"]
            if case.deal and case.start.phase is Phase.GRAND
            else super().show(case)
        )


def _rank(combination: Combination) -> float:
    return combination.rank
