"""Walks through a user's game, compiled."""

import threading
from collections.abc import Callable, Sequence
from enum import Enum
from time import perf_counter
from typing import TypeVar, cast

from cardproof.base.memory import share_of
from cardproof.core.tree import Choice
from cardproof.loaders.file import hash_order
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.identity import are_alike, key_of
from cardproof.loaders.file.tree import FileTree
from cardproof.loaders.file.variants import Rules
from cardproof.native import layout as at
from cardproof.native.crosscheck import CrossCheck
from cardproof.native.decoding import Decoder
from cardproof.native.machine import Machine
from cardproof.native.projecting import describe, shape_of
from cardproof.native.relevance import need_of_states
from cardproof.native.setbacks import Mismatch, Setback
from cardproof.native.translating.unit import Place
from cardproof.native.tree import NativeTree
from cardproof.search.playouts import random_end

T = TypeVar("T")

_TRIAL_GAMES, _TRIAL_MOVES = 2, 200


class Program:
    """Raises a Setback if nothing of the game can be compiled.

    `adopted` names the further functions that the walks ask for, and `memory` is in megabytes. If it
    `merges`, their table goes by only those parts of a state that can matter. If it `is_checked`, Python
    does some of the work again.
    """

    def __init__(
        self,
        definition: Definition,
        rules: Rules,
        walks: Sequence[Callable[..., object]],
        adopted: Sequence[str],
        merges: bool,
        memory: int,
        has_probes: bool,
        is_checked: bool,
    ) -> None:
        started = perf_counter()
        self.definition, self._lock, self._is_checked = definition, threading.Lock(), is_checked
        self._trusted: dict[str, tuple[int, int] | Setback] = {}  # by the settings
        enums = [
            v
            for v in vars(definition.module).values()
            if isinstance(v, type) and issubclass(v, Enum) and len(v)
        ]
        values = [definition.deck(rules), rules, *enums]
        text_of, size = definition.call.texts().get, share_of(memory) & -4096
        try:
            self._need_constants()
            if name := hash_order.varying_constant(definition):
                raise Setback(f"`{name}`, which depends on the order of a set", definition.place(name))
            walker = NativeTree(definition, adopted)
            self.machine = Machine(
                list(dict.fromkeys([*walks, random_end])),
                definition.call,
                text_of,
                size,
                walker,
                values,
                has_probes,
                definition.functions["moves"],
            )
            heap = self.machine.heap
            self.need = need_of_states(definition, heap.classes.layouts) if merges else True
            heap[at.SHAPE] = heap.constant(shape_of(self.need, heap.classes.layouts))
        except Setback as setback:
            setback.place = setback.place or definition.place("deck")
            raise
        except (
            Exception
        ) as error:  # the game must still run, also where there is no POSIX or too little memory
            raise Setback(
                f"this file here ({type(error).__name__}: {error!s:.80})", definition.file
            ) from error
        self._check = CrossCheck(definition, self.machine, self.need)
        if is_checked:
            self.machine.host.checks |= {at.CHECK_STEP: self._check.step, at.CHECK_MERGE: self._check.merge}
        self.seconds = perf_counter() - started

    def _need_constants(self) -> None:
        if name := self.definition.outside.changed():
            raise Setback(f"a variable that changes outside the state, `{name}`", self.definition.place(name))

    def run(self, walk: Callable[..., T], rules: Rules, *arguments: object) -> T:
        """`walk(walker, *arguments)`, or a Setback."""
        with self._lock:
            if (settings := self.definition.write_rules(rules)) not in self._trusted:
                self._trusted[settings] = self._tried(rules)
            self._enter(self._trusted[settings], rules)
            return cast(T, self._run(walk, *arguments))

    def _run(self, walk: Callable[..., object], *arguments: object) -> object:
        try:
            return self.machine.run(walk, *arguments)
        finally:
            self._check.forget_unchecked_branches()

    def _enter(self, words: tuple[int, int] | Setback, rules: Rules) -> None:
        if isinstance(words, Setback):
            raise words
        heap, self._check.rules = self.machine.heap, rules
        if heap[at.RULES] != words[0]:
            heap[at.RULES], heap[at.DECK], heap[at.PLAYERS], heap[at.DECK_SUM] = (
                *words,
                2 * rules.players + 1,
                0,
            )

    def _tried(self, rules: Rules) -> tuple[int, int] | Setback:
        """The words of the rules and the deck. They are not used unless a few games end as in Python."""
        definition, heap = self.definition, self.machine.heap
        try:
            words = heap.constant(rules), heap.constant(definition.deck(rules))
            self._need_constants()
        except Setback as setback:
            setback.place = setback.place or definition.place("deck")
            return setback
        self._enter(words, rules)
        for number in range(_TRIAL_GAMES * self._is_checked):
            try:
                compiled = key_of(self._run(random_end, number, _TRIAL_MOVES))
            except Mismatch as mismatch:
                return mismatch
            except Setback:
                continue
            try:
                plain = key_of(random_end(FileTree(definition, rules), number, _TRIAL_MOVES).state)
            except GameFault:
                plain = None
            if not are_alike(compiled, plain):
                return Mismatch("how a game ends", definition.file)
        return words

    def python_has_run(self) -> None:
        """After Python has done what compiled code gave up on, which may have been to change a constant."""
        try:
            self._need_constants()
        except Setback as setback:
            self._trusted = dict.fromkeys(self._trusted, setback)

    def noted(self) -> list[Choice]:
        """The line that the last run noted."""
        heap, found = self.machine.heap, []
        line = heap[at.NOTE]
        while line & 7 == at.ROW:
            line, choice = heap.items(line)
            found.append(cast(Choice, Decoder(heap).read(choice)))
        return found[::-1]

    def equalled(self) -> Sequence[int]:
        """For each feature, how many games have equalled its record."""
        return self.machine.heap.bytes[at.EQUALLED : at.EQUALLED + 8 * at.FEATURES].cast("q")

    def take_records(self) -> tuple[list[int], bool]:
        """The features in which the last game beat the record, and whether it came to a new branch."""
        heap = self.machine.heap
        pairs = list(
            zip(heap.words(at.IN_GAME, at.FEATURES), heap.words(at.RECORDS, at.FEATURES), strict=True)
        )
        beaten = [feature for feature, (new, old) in enumerate(pairs) if new > old]
        for feature in beaten:
            heap[at.RECORDS + 8 * feature], heap[at.EQUALLED + 8 * feature] = pairs[feature][0], 0
        return beaten, any(feature < at.MOST_PROBES and not pairs[feature][1] for feature in beaten)

    def unreached(self) -> tuple[list[Place], list[Place]]:
        """The lines that no game with a record came to, and those of which it left out a part."""
        unit, visits = self.machine.unit, self.machine.heap.words(at.RECORDS, at.MOST_PROBES)
        wholly = {place for place, probes in unit.lines.items() if not any(visits[probe] for probe in probes)}
        parts = [*unit.lines.items(), *unit.parts.items()]
        partly = {place for place, probes in parts if not all(visits[probe] for probe in probes)}
        return sorted(wholly), sorted(partly - wholly)

    def what_matters(self, state: object) -> dict[str, str]:
        return describe(state, self.need, self.machine.heap.classes.layouts)

    def forget(self, returns_memory: bool = False) -> None:
        """The table of states, and the line."""
        self.machine.heap.return_pages() if returns_memory else self.machine.heap.clear()
        self._check.forget_entries()
