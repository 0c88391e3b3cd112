"""Teech, as it is put to someone's engine."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from cardproof.games.teech import generators
from cardproof.games.teech.rulings import facing
from cardproof.tools.conform import playouts
from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.climbing import ClimbingDialect
from cardproof.tools.conform.corpus import Family, repeatedly
from cardproof.tools.conform.protocol import Level
from cardproof_spec.cards import names
from cardproof_spec.climbing import Pass
from cardproof_spec.teech import Rule
from cardproof_spec.teech.combinations import Combination, Kind, leads, readings
from cardproof_spec.teech.notation import read_cards
from cardproof_spec.teech.state import Move, Play, State


class GameDialect(ClimbingDialect):
    PLAY = Play
    KINDS = {  # noqa: RUF012
        **{kind.replace("-", ""): [kind] for kind in Kind},
        **{word: [Kind.SET] for word in ("single", "pair", "triple")},
        **{word: [Kind.SEQUENCE] for word in ("run", "straight")},
    }

    def combinations(self, state: State, move: Play) -> Sequence[Combination]:
        return readings(move.cards, state.rules)

    def card(self, name: str) -> str:
        return names(read_cards(name))

    def weight(self, state: State, move: Move) -> float:
        return generators.weight(state, move)

    def near_misses(self, state: State, legal: Sequence[Move], rng: Random) -> list[Move]:
        """An engine need not check a kind that the cards do not have, so none is offered."""
        moves = generators.near_misses(state, legal, rng)
        plays = [Play(move.seat, move.cards) for move in moves if isinstance(move, Play)]
        return [Pass(state.turn), *(each for play in plays for each in self.readings(state, play) or [play])]

    def fits(self, level: Level, state: State, move: Move) -> bool:
        return level != "judge" or getattr(move, "seat", None) == state.turn

    def families(self, level: Level) -> Sequence[Family]:
        if level == "name":
            return [Family("groups", 1500, repeatedly(self._group))]
        found = playouts.families(self, level, self._endgame, "endgames")
        found += playouts.families(self, level) if level != "score" else []
        if level in ("judge", "list"):
            found.append(Family(f"{level} rivals", 1500, repeatedly(partial(self._rivals, level))))
        return found

    def _group(self, rng: Random) -> Iterator[Case]:
        cards = generators.named_groups(rng)[0].hands[0]
        yield Case("name", facing(self.rules, cards), (Play(0, cards),))

    def _ruled(self, state: State) -> State:
        """The generators draw rules of their own."""
        table = (
            state.table
            if state.table in readings(state.table.cards if state.table else (), self.rules)
            else None
        )
        scores = tuple(score % self.rules.points_to_win for score in state.scores)
        return replace(state, rules=self.rules, table=table, scores=scores)

    def _rivals(self, level: Level, rng: Random) -> Iterator[Case]:
        state = self._ruled(generators.rival_plays(rng)[0])
        if level == "list":
            yield Case(level, state)
        elif table := state.table:
            near = sorted(
                leads(state.hands[0], self.rules), key=lambda c: abs(len(c.cards) - len(table.cards))
            )
            yield from (Case(level, state, (self.as_move(0, play),)) for play in near[:3])

    def _endgame(self, rng: Random) -> Case:
        scores = tuple(rng.randrange(self.rules.points_to_win) for _ in range(2))
        return Case("round", replace(self._ruled(generators.position(rng, most_cards=6)), scores=scores))

    def unscored(self, before: State, after: State) -> State:
        return replace(after, scores=before.scores, dealer=before.dealer)

    def facts(self, state: State) -> dict[str, Any]:
        facts = super().facts(state)
        facts |= dict.fromkeys(("table", "played"), ...) if state.hand_is_over else {}
        return facts | ({"dealer": ...} if state.game_is_over else {})

    def suspects(self, finding: Any) -> list[str]:
        if finding.rule or finding.move is None:
            return [finding.rule or Rule.LEAD_FIRST]
        if finding.fields and set(finding.fields) <= {"over", "winners"}:
            return [Rule.GAME_END]
        if finding.check == "differs" and "turn" in finding.fields and isinstance(finding.move, Play):
            return [Rule.HAND_END]
        if finding.check != "differs" and isinstance(finding.move, Play):
            after = self.verdict(finding.before, finding.move)
            at_work = self.game.coverage.rules_at_work(finding.before, finding.move, after)
            return [rule for rule in at_work if rule not in (Rule.HAND_END, Rule.NEXT_DEALER, Rule.GAME_END)]
        return super().suspects(finding)
