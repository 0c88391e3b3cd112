"""Compiles searches and playouts together with a user's game."""

import os
import threading
from collections.abc import Callable, Collection, Mapping, Sequence
from enum import Enum
from functools import partial
from itertools import count
from pathlib import Path
from time import perf_counter
from typing import TypeVar, cast

from cardproof.base.files import reason
from cardproof.base.memory import share_of
from cardproof.core.tree import Choice
from cardproof.jit import layout as at
from cardproof.jit.backend.executable import Executable
from cardproof.jit.backend.linker import Dump
from cardproof.jit.codegen.unit import Location
from cardproof.jit.decoder import Decoder
from cardproof.jit.errors import Mismatch, UnsupportedCode
from cardproof.loaders.file import hash_order
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import SEALED, Definition
from cardproof.loaders.file.guidance import HINT
from cardproof.loaders.file.identity import are_alike, key_of
from cardproof.loaders.file.position import key_and_text
from cardproof.loaders.file.seat_tree import cards_by_word, described
from cardproof.loaders.file.tree import FileTree
from cardproof.loaders.file.values import has_own_text, verb_of
from cardproof.loaders.file.variants import Rules
from cardproof.native import shared
from cardproof.native.crosscheck import CrossCheck
from cardproof.native.extension import game_extension
from cardproof.native.relevance import describe, need_of_states, shape_of
from cardproof.native.runtime import piles
from cardproof.native.seat_tree import NativeSeatTree
from cardproof.native.symmetry import Symmetry
from cardproof.native.tree import NativeRoll
from cardproof.search.playouts import random_end
from cardproof.search.runner import Groups
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput

T = TypeVar("T")

_TRIAL_GAMES, _TRIAL_MOVES = 2, 200
_dump_numbers = count(1)


class BadDumpFolder(BadInput):
    """The folder that CARDPROOF_DUMP_IR names cannot be written to."""


def _dump_for(definition: Definition, functions: Sequence[Callable[..., object]]) -> Dump | None:
    """File names include the process and a serial number, since a command may compile several programs."""
    if not (folder := os.environ.get("CARDPROOF_DUMP_IR")):
        return None
    stem = f"{Path(definition.file).stem}-{functions[0].__name__}-{os.getpid()}-{next(_dump_numbers)}"

    def dump(suffix: str, text: str) -> None:
        try:
            Path(folder).mkdir(parents=True, exist_ok=True)
            Path(folder, stem + suffix).write_text(text, encoding="utf-8")
        except OSError as error:
            problem = "it is not a folder" if isinstance(error, FileExistsError) else reason(error)
            raise BadDumpFolder(f"CARDPROOF_DUMP_IR: cannot write to {folder}: {problem}") from None

    return dump


class GameProgram:
    """Raises UnsupportedCode if the game cannot be compiled at all.

    `adopted` names the optional game functions that `functions` call, and `memory` is in megabytes. With
    `merges`, the transposition table ignores the parts of a state that cannot affect play. With `is_checked`,
    Python repeats a sample of the work.
    """

    def __init__(
        self,
        definition: Definition,
        rules: Rules,
        functions: Sequence[Callable[..., object]],
        adopted: Sequence[str],
        merges: bool,
        memory: int,
        has_probes: bool,
        is_checked: bool,
    ) -> None:
        started = perf_counter()
        self.definition, self._lock, self._is_checked = definition, threading.Lock(), is_checked
        self._trusted: dict[str, tuple[int, int] | UnsupportedCode] = {}  # by the text of the rules
        enums = [
            v
            for v in vars(definition.module).values()
            if isinstance(v, type) and issubclass(v, Enum) and len(v)
        ]
        values = [definition.deck(rules), rules, *enums]
        extension = game_extension(definition.call, has_probes)
        dump = _dump_for(definition, functions)
        try:
            self._require_constants()
            if name := hash_order.varying_constant(definition):
                raise UnsupportedCode(
                    f"`{name}`, which depends on the order of a set", definition.place(name)
                )
            tree = NativeSeatTree(definition, adopted)
            self.executable = Executable(
                list(dict.fromkeys([*functions, random_end])),
                definition.call.texts(),
                share_of(memory) & -4096,
                extension,
                tree,
                values,
                dump,
            )
            heap = self.executable.heap
            prizes = [name for name in adopted if name != HINT]
            goals = [*prizes, SEALED]
            self.need = need_of_states(definition, heap.classes.layouts, goals) if merges else True
            self._symmetries: dict[Groups, tuple[Symmetry, int, int]] = {}  # each with its encoding
            self._check = CrossCheck(definition, self.executable, self.need, prizes)
            self.interchange(())
            heap[shared.PROBES] = len(self.executable.unit.probes)
            self._write_verbs()
            self.leave_out_laws(())
        except BadDumpFolder:
            raise
        except UnsupportedCode as error:
            error.place = error.place or definition.place("deck")
            raise
        except Exception as error:  # the game must still run without POSIX, or with too little memory
            raise UnsupportedCode(
                f"this file on this system ({type(error).__name__}: {error!s:.80})", definition.file
            ) from error
        self.executable.host.callbacks |= {
            shared.SPELL: self._spell,
            shared.DESCRIBE: partial(self._describe, cards_by_word(definition.deck(rules))),
            shared.CHECK_STEP: self._check.step if is_checked else self._check.turn_off,
            shared.CHECK_MERGE: self._check.merge,
        }
        self.seconds = perf_counter() - started

    def _write_verbs(self) -> None:
        heap = self.executable.heap
        for layout in heap.classes.layouts:
            if layout.is_record and layout.fields and not has_own_text(layout.kind):
                heap[shared.VERBS + 8 * layout.number] = heap.text(key_and_text(verb_of(layout.kind))[0])

    def _spell(self, move: int) -> int:
        heap = self.executable.heap
        return heap.text(self.definition.call(key_and_text, Decoder(heap).read(move))[0])

    def _describe(self, named: Mapping[str, Card], word: int) -> int:
        heap = self.executable.heap
        move = Decoder(heap).read(word)
        verb, move = ("roll ", move.outcome) if isinstance(move, NativeRoll) else ("", move)
        key = f"{verb}{self.definition.call(key_and_text, move)[0]}".rstrip()
        return heap.constant(described(key, move, named))

    def _require_constants(self) -> None:
        if name := self.definition.outside.changed():
            raise UnsupportedCode(
                f"a variable that changes outside the state, `{name}`", self.definition.place(name)
            )

    def run(self, function: Callable[..., T], rules: Rules, *arguments: object) -> T:
        """Runs `function(tree, *arguments)`, or raises UnsupportedCode."""
        with self._lock:
            if (settings := self.definition.write_rules(rules)) not in self._trusted:
                self._trusted[settings] = self._try_rules(rules)
            self._enter(self._trusted[settings], rules)
            return cast(T, self._run(function, *arguments))

    def _run(self, function: Callable[..., object], *arguments: object) -> object:
        heap = self.executable.heap
        heap[shared.NOTE] = heap[shared.RUNNING_LAW] = 0
        try:
            return self.executable.run(function, *arguments)
        except UnsupportedCode as error:
            error.place = error.place or self.definition.file
            raise
        finally:
            self._check.forget_unchecked_branches()

    def _enter(self, words: tuple[int, int] | UnsupportedCode, rules: Rules) -> None:
        if isinstance(words, UnsupportedCode):
            raise words
        heap, self._check.rules = self.executable.heap, rules
        if heap[shared.RULES] != words[0]:
            heap[shared.RULES], heap[shared.DECK] = words
            heap[shared.PLAYERS], heap[shared.DECK_FINGERPRINT] = 2 * rules.players + 1, 0

    def _try_rules(self, rules: Rules) -> tuple[int, int] | UnsupportedCode:
        """The encoded rules and deck, provided that a few trial games end as they do in Python."""
        definition, heap = self.definition, self.executable.heap
        try:
            words = heap.constant(rules), heap.constant(definition.deck(rules))
            self._require_constants()
        except UnsupportedCode as error:
            error.place = error.place or definition.place("deck")
            return error
        self._enter(words, rules)
        for number in range(_TRIAL_GAMES * self._is_checked):
            try:
                compiled = key_of(self._run(random_end, number, _TRIAL_MOVES))
            except Mismatch as mismatch:
                return mismatch
            except UnsupportedCode:
                continue
            try:
                plain = key_of(random_end(FileTree(definition, rules), number, _TRIAL_MOVES).state)
            except GameFault:
                plain = None
            if not are_alike(compiled, plain):
                return Mismatch("how a game ends", definition.file)
        return words

    def python_has_run(self) -> None:
        """Call this after a fallback: Python may have changed a global that was compiled as a constant."""
        try:
            self._require_constants()
        except UnsupportedCode as error:
            self._trusted = dict.fromkeys(self._trusted, error)

    def noted(self) -> list[Choice]:
        """The line of play that the last run recorded."""
        heap, found = self.executable.heap, []
        line = heap[shared.NOTE]
        while line & 7 == at.SEQUENCE:
            line, choice = heap.items(line)
            found.append(cast(Choice, Decoder(heap).read(choice)))
        return found[::-1]

    def running_law(self) -> str | None:
        """The key of the law in which the last run stopped, if it stopped in one."""
        heap = self.executable.heap
        return cast(str | None, Decoder(heap).read(word)) if (word := heap[shared.RUNNING_LAW]) else None

    def leave_out_laws(self, names: Collection[str]) -> None:
        """Later runs do not call the laws with these keys."""
        heap = self.executable.heap
        heap[shared.LAWS_LEFT_OUT] = heap.constant(tuple(names))

    def equalled(self) -> Sequence[int]:
        """For each feature, how many games have equalled its record."""
        return self.executable.heap.bytes[shared.EQUALLED : shared.EQUALLED + 8 * shared.FEATURES].cast("q")

    def take_records(self) -> tuple[list[int], bool]:
        """Updates the records. Returns the features the last game improved, and if it hit a new branch."""
        heap = self.executable.heap
        game, records = (heap.words(each, shared.FEATURES) for each in (shared.IN_GAME, shared.RECORDS))
        pairs = list(zip(game, records, strict=True))
        beaten = [feature for feature, (new, old) in enumerate(pairs) if new > old]
        for feature in beaten:
            heap[shared.RECORDS + 8 * feature], heap[shared.EQUALLED + 8 * feature] = pairs[feature][0], 0
        return beaten, any(feature < shared.MAX_PROBES and not pairs[feature][1] for feature in beaten)

    def unreached(self) -> tuple[list[Location], list[Location]]:
        """The lines that no record-setting game reached, and those that were reached only in part."""
        unit, visits = self.executable.unit, self.executable.heap.words(shared.RECORDS, shared.MAX_PROBES)
        wholly = {place for place, probes in unit.lines.items() if not any(visits[probe] for probe in probes)}
        parts = [*unit.lines.items(), *unit.parts.items()]
        partly = {place for place, probes in parts if not all(visits[probe] for probe in probes)}
        return sorted(wholly), sorted(partly - wholly)

    def what_matters(self, state: object) -> dict[str, str]:
        return describe(state, self.need, self.executable.heap.classes.layouts)

    def interchange(self, groups: Groups) -> None:
        """Clears the transposition table, which then ignores the order of the piles in these fields."""
        heap = self.executable.heap
        if groups not in self._symmetries:
            symmetry = Symmetry(groups, self.need, heap.classes.layouts)
            shape = heap.constant(shape_of(symmetry.need, heap.classes.layouts))
            self._symmetries[groups] = symmetry, shape, heap.constant(symmetry.encoded())
        self._check.symmetry, heap[shared.SHAPE], heap[shared.INTERCHANGEABLE] = self._symmetries[groups]
        self.forget()

    def forget(self, returns_memory: bool = False) -> None:
        """Clears the transposition table, the pile pool and the recorded line."""
        heap = self.executable.heap
        heap.return_pages() if returns_memory else heap.clear()
        heap[shared.NOTE], heap.bytes[shared.VISITED : shared.VISITED + 32] = 0, bytes(32)
        start = (heap[at.KEPT] - piles.POOL_SIZE - piles.INDEX_SIZE) & -64
        heap[shared.PILES], heap[at.KEPT], heap[at.LIMIT] = start, start, start - at.SLACK
        if heap[shared.PILES_USED]:
            index, heap[shared.PILES_USED] = start + piles.POOL_SIZE - heap.base, 0
            heap.bytes[index : index + piles.INDEX_SIZE] = bytes(piles.INDEX_SIZE)
        self._check.forget_entries()
