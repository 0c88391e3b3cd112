"""Plays the deals of a user's game: compiled if they can be, and else in Python."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from random import Random
from threading import get_ident
from typing import cast

import numpy as np

from cardproof.core.node import Option
from cardproof.core.policy import Lineup
from cardproof.core.seating import Seating
from cardproof.jit.layout import MAX_ITEMS
from cardproof.jit.runtime.twister import WORDS
from cardproof.loaders.file import measures
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import SCORES, Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.space import FileSpace
from cardproof.loaders.file.tree import FileTree
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.watch import Watch, examine_game, located
from cardproof.native.noted_numbers import noted_numbers
from cardproof.native.runner import NativeRunner
from cardproof.native.runtime import splitmix
from cardproof.search.node_tree import UnknownStep
from cardproof.search.runner import Fallback
from cardproof.search.space import SomeSpace
from cardproof.tools.study import file_play
from cardproof.tools.study.columns import Numbers
from cardproof.tools.study.file_play import IS_FINISHED, MOVES, WINS, PlayTerms, row_width
from cardproof.tools.study.keyed_random import key_at, seed_key
from cardproof.tools.study.match import NumberGroup, PlayedDeals
from cardproof.tools.study.seats import SideSeats
from cardproof.tools.study.traces import Feature, SeatTraces
from cardproof.workers.tasks import StartOver

_WATCHED_FIRST = 5  # deals played again under the laws, which takes several times as long
_WATCHED_FALLBACKS = 20


class FileStudyTree(FileTree):
    def rng_key(self, key: int, index: int) -> int:
        return key_at(key, index)

    def rng_below(self, key: int, index: int, limit: int) -> int:
        return splitmix.below(key, index, limit)

    def rng_from(self, key: int) -> Random:
        rng, words = Random(0), (splitmix.word(key, index) for index in range(WORDS // 2))
        halves = [half for word in words for half in (word & 0xFFFFFFFF, word >> 32)]
        rng.setstate((rng.VERSION, (*halves, WORDS), None))
        return rng


@lru_cache(maxsize=16)
def _runner(definition: Definition, settings: str, functions: tuple[str, ...], thread: int) -> NativeRunner:
    """A thread compiles once for all its pieces of a study."""
    algorithms = file_play.play_deals, file_play.noted_deal
    return NativeRunner(definition, definition.rules_from(settings), algorithms, functions)


class Dealer:
    """`labels` are those of the measures, by function. Given a space, it traces each game."""

    def __init__(
        self,
        definition: Definition,
        sides: Sequence[Rules],
        lineup: Lineup[object, object],
        labels: Mapping[str, str],
        compiles: bool,
        traced: FileSpace | None = None,
    ) -> None:
        self._definition, self._sides, self._lineup, self._labels = definition, sides, lineup, labels
        named = sorted({policy.function for policy in lineup.policies if policy.function})
        for name in named:  # in a worker, for the first time
            definition.adopt(name, file_play.POLICY_PARAMETERS)
        if SCORES in labels:
            definition.adopt(SCORES, "state")
        settings = definition.write_rules(sides[0])
        self._traced, self._traces = traced, list[list[set[Feature]]]()
        compiles &= not lineup.has_players and not traced
        self._runner = _runner(definition, settings, (*named, *labels), get_ident()) if compiles else None

    def play(
        self, outcomes: Sequence[Sequence[str]], seats: Sequence[SideSeats], seed: int, start: int, stop: int
    ) -> Iterator[list[PlayedDeals]]:
        terms = [self._terms(rules, seed) for rules in self._sides]
        at_once = max(1, (MAX_ITEMS - 1) // max(map(row_width, terms)))
        for first in range(start, stop, at_once):
            found = []
            for rules, each, names, own in zip(self._sides, terms, outcomes, seats, strict=True):
                rows = self._rows(rules, each, own, first, min(first + at_once, stop))
                traces, self._traces = self._traces, []
                found.append(replace(self._in_columns(rows, rules, names), notes=own.notes(), traces=traces))
            yield found

    def _terms(self, rules: Rules, seed: int) -> PlayTerms:
        definition, seats = self._definition, list(map(self._lineup.of, range(rules.players)))
        return PlayTerms(
            key=seed_key(seed),
            policies=tuple(each.function for each in seats),
            measures=tuple(
                (name, *measures.range_of(definition, label), name != SCORES)
                for name, label in self._labels.items()
            ),
            most_moves=definition.most_moves,
            stalemate_loses=definition.stalemate_loses,
            is_uniform=not any(each.function for each in seats),
        )

    def _places(self, players: int) -> dict[str, int]:
        """Of each measure's values in a deal's row."""
        names = (row for label in self._labels.values() for row in measures.rows_of(label, players))
        return {name: place for place, name in enumerate(names, start=WINS + players)}

    def _in_columns(self, rows: Numbers, rules: Rules, outcomes: Sequence[str]) -> PlayedDeals:
        columns = np.ascontiguousarray(rows.T)
        is_finished, seats = columns[IS_FINISHED] != 0, columns[WINS : WINS + rules.players]
        winners = seats.sum(axis=0)
        wins = [*seats, (winners > 1).astype(np.int64), (winners == 0).astype(np.int64)]
        return PlayedDeals(
            NumberGroup(is_finished, dict(zip(outcomes, wins, strict=True))),
            NumberGroup(is_finished, {"moves": columns[MOVES]}),
            {row: columns[place] for row, place in self._places(rules.players).items()},
            remark=self._runner.remark if self._runner else None,
        )

    def _rows(self, rules: Rules, terms: PlayTerms, seats: SideSeats, start: int, stop: int) -> Numbers:
        rows, number = np.empty((stop - start, row_width(terms)), np.int64), start
        while number < stop:
            # The first deals go one at a time, so that a common violation shows at once.
            until = number + 1 if number < _WATCHED_FIRST else stop
            done = self._compiled_rows(rules, terms, number, rows[number - start : until - start])
            if (number := number + done) < until:
                rows[number - start] = self._row_in_python(rules, terms, seats, number)
                number += 1
        return rows

    def _compiled_rows(self, rules: Rules, terms: PlayTerms, start: int, rows: Numbers) -> int:
        """Fills in the rows before the first deal that falls back, and gives their number."""
        if not (runner := self._runner):
            return 0
        numbers, given = None, tuple(terms)
        with suppress(Fallback):
            if start < _WATCHED_FIRST:
                self._confirm(runner, rules, runner.run(file_play.noted_deal, rules, given, start))
            numbers = noted_numbers(runner, file_play.play_deals, rules, given, start, start + len(rows))
        if runner.is_discredited:
            raise StartOver(runner.remark)
        if numbers is None:
            return 0
        done = int(numbers[0])
        rows[:done] = numbers[1:].reshape(rows.shape)[:done]
        return done

    def _confirm(self, runner: NativeRunner, rules: Rules, winners: tuple[int, ...] | None) -> None:
        with suppress(UnknownStep):
            if FileTree(self._definition, rules, Watch()).follow(runner.noted()).winners == winners:
                return
        runner.discredit("how a game ends")

    def _row_in_python(self, rules: Rules, terms: PlayTerms, seats: SideSeats, number: int) -> list[int]:
        definition, row = self._definition, [0] * row_width(terms)
        tree, rng_state = FileStudyTree(definition, rules), definition.outside.rng_state()
        # Compiled code may have fallen back on a rare deal for just what a law forbids.
        tree.is_watched = (
            number < _WATCHED_FIRST
            or number % file_play.WATCHED_EVERY == 0
            or 0 < (self._runner.fallbacks if self._runner else 0) <= _WATCHED_FALLBACKS
        )
        seating = cast(Seating[object, Position, Option] | None, seats.seating(key_at(terms.key, number)))
        try:
            end, _ = file_play.play_deal(tree, terms, number, row, 0, seating)
            results = [end.ask(name) for name in self._labels if row[IS_FINISHED]]
        except GameFault:
            assert tree.last
            examine_game(tree.last, is_first=True)  # an earlier violation may be the cause
            with located(tree.last):
                raise
        if tree.is_watched or rng_state != definition.outside.rng_state():
            assert tree.last
            with located(end := examine_game(tree.last, is_first=number == 0)):
                measures.can_be_taken(end)
        if self._traced:
            traces = SeatTraces(cast(SomeSpace, self._traced), rules.players)
            for before, at in pairwise(list(end.line())[::-1]):
                traces.step(before, at.move, at)
            traces.see(end)
            self._traces.append(traces.by_seat)
        places = self._places(rules.players)
        for name, value in measures.read_values(definition, self._labels, results, rules.players).items():
            row[places[name]] = file_play.encoded(value)
        return row
