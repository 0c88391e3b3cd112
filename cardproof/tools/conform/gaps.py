"""What a run never compared: rules that no answer depended on, and fields that the engine never reported."""

from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import Generic

from cardproof.core.parts import LISTING, M, R, S
from cardproof.tools.conform.cases import Case, Ruled, verdict
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.levels import Query
from cardproof.tools.conform.protocol import Message
from cardproof.tools.conform.report import Gaps
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.text import choose

_WHOLE_LISTS, _THEN_ONE_IN = 30, 16  # going through a list costs more than comparing it
_FROM_A_LIST = 20  # legal moves


class Comparisons(Generic[R, S, M]):
    """Is told of each answer that was compared with the spec's, whether or not they agreed."""

    def __init__(self, conformance: Conformance[R, S, M]) -> None:
        self._conformance, self._rules = conformance, set(conformance.cases.rules)
        self._due, self._given = dict[str, None](), set[str]()
        self._sorts: set[tuple[Hashable, bool]] = set()  # of listed moves, on turn or not
        self._lists, self._has_result = 0, False

    def gaps(self) -> Gaps:
        return Gaps(
            [str(rule) for rule in self._conformance.cases.rules if rule in self._rules],
            [name for name in self._due if name not in self._given],
            not self._has_result,
        )

    def note(self, query: Query[S, M], reply: Message) -> None:
        case, state = query.case, reply if query.case.level == "score" else reply.get("state")
        given = (
            self._fields(query.shown, state) if query.shown is not None and isinstance(state, dict) else ()
        )
        if not self._rules:
            return
        with suppress(BadInput):  # cards that have several readings
            if case.level == "round":
                self._rules.difference_update(self._conformance.game.coverage.rules_shown(case.start))
            for before, move, after in query.moments or self._listed(case):
                self._note_move(case, before, move, after, set(given))

    def _fields(self, shown: S, state: Message) -> list[str]:
        """Those that were compared."""
        spec, wire = self._conformance.spec, self._conformance.wire
        facts = wire.facts(shown)
        due = [name for name, value in facts.items() if value is not ...]
        named = {
            name if name in facts else choose(name, facts, "field")
            for name, value in state.items()
            if "turn" in state or (name in wire.results and value is not None)
        }
        given = [name for name in due if name in named]
        self._due |= dict.fromkeys(name for name in due if "turn" in state or name in wire.results)
        self._given.update(given)
        if spec.to_act(shown) is None and (spec.LONGEST_ROUND or spec.outcome(shown)):
            self._has_result |= any(name in given for name in wire.results)
        return given

    def _listed(self, case: Case[S, M]) -> Iterable[Ruled[S, M]]:
        """The moves that a list or a name has a verdict on."""
        conformance, state = self._conformance, case.start
        moves: list[M] = []
        if case.level == "name" and conformance.naming:
            moves = [*conformance.naming.readings(state, case.moves[0])] or [*case.moves]
        elif case.level == "list":
            self._lists += 1
            legal = conformance.conventions.must_list(state, case.seat)
            is_on_turn = case.seat == conformance.spec.to_act(state)
            sorts = {(conformance.matching.group(move), is_on_turn): move for move in legal}
            moves = [move for sort, move in sorts.items() if sort not in self._sorts]
            self._sorts.update(sorts)
            if self._lists <= _WHOLE_LISTS or not self._lists % _THEN_ONE_IN:
                moves += legal[:: 1 + len(legal) // _FROM_A_LIST]
                moves += conformance.cases.decoys(state, case.seat)
        return ((state, move, verdict(conformance.spec, state, move)) for move in moves)

    def _note_move(
        self, case: Case[S, M], before: S, move: M, after: S | IllegalMove, given: set[str]
    ) -> None:
        if isinstance(after, IllegalMove):
            self._rules.discard(after.rule)
            return
        for rule, decided in self._conformance.game.coverage.rules_at_work(before, move, after).items():
            results = set(decided).intersection(self._conformance.wire.results)
            if results or case.level == "score":
                is_compared = not given.isdisjoint(decided)
            else:  # a round also shows the effect on later moves
                is_compared = case.level == "round" or not decided or LISTING in decided
            if is_compared:
                self._rules.discard(rule)
