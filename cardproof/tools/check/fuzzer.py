"""The coverage-guided fuzzer of compiled games. Each game mutates one that went further than any before.

"Further" is by the features of `native/runtime/features.py`: a branch of the file that is reached at all, or
more often in a step or a game; fewer moves to choose from; a larger number or pile in the state.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from random import Random
from types import CodeType
from typing import NamedTuple, Protocol, TypeVar, cast

from cardproof.base.text import count
from cardproof.core.node import Node, Order
from cardproof.core.parts import M, S
from cardproof.core.tree import Choice, Line, PlayerTree
from cardproof.loaders.file import measures
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.space import FileSpace
from cardproof.loaders.file.variants import Rules
from cardproof.native.runner import NativeRunner
from cardproof.search.node_tree import UnknownStep, step_of
from cardproof.search.playouts import any_order, checked_apply, random_end
from cardproof.search.runner import Fallback
from cardproof.search.space import SomeSpace
from cardproof.tools.check.referee import NodeViolation, Referee
from cardproof.tools.check.run import CheckResult

_S_in = TypeVar("_S_in", contravariant=True)

GAMES, _MOVES_A_GAME = 200_000, 60  # by default; where games are longer than this, there are fewer
_BATCH = 50  # mutations of one game
_MOST_ENDLESS = 3  # games that pass MOST_MOVES, which Python plays again to look for a trap
_MOST_SUSPECTS = 10  # games that compiled code fell back on, each of which Python plays again
_MOST_LAW_FALLBACKS = 3  # in one law that holds, after which compiled code leaves it out


class _Features(Protocol[_S_in]):
    def show(self, state: _S_in) -> None: ...

    def begin(self) -> None: ...

    def count(self, state: _S_in, moves: int) -> None: ...

    def equals_record(self, feature: int) -> bool: ...

    def beats_a_record(self) -> bool: ...


class _FuzzTree(PlayerTree[S, M], Protocol[S, M]):
    @property
    def features(self) -> _Features[S]: ...


class _Script(NamedTuple):
    """It holds the keys of its moves, so that it still fits when some cards are dealt elsewhere."""

    deal: Order
    steps: Sequence[Hashable]


def _with_swaps(cards: Order, rng: Random) -> Order:
    swapped = list(cards)
    while True:
        one, other = rng.randrange(len(swapped)), rng.randrange(len(swapped))
        swapped[one], swapped[other] = swapped[other], swapped[one]
        if rng.randrange(3):
            return tuple(swapped)


_Terms = tuple[int, bool, Sequence[str]]  # MOST_MOVES, MAY_REPEAT, and the measures to take


def _is_plain(result: object) -> bool:
    """Whether a measure's result is surely of a shape that a study takes."""
    if isinstance(result, tuple | list):
        return all(each is None or isinstance(each, int | float) for each in result)
    return result is None or isinstance(result, int | float | dict)


def _play(tree: _FuzzTree[S, M], script: _Script, rng: Random, terms: _Terms) -> _Script:
    """Falls back at whatever may be a violation."""
    deal, length, (most_moves, may_repeat, asked) = script.deal, len(script.steps), terms
    taken: list[Hashable] = []
    # Either the deal changes, or a stretch of the play does.
    free = until = length
    if rng.randrange(2):
        deal = _with_swaps(deal, rng)
    else:
        free = rng.randrange(length + 1)
        until = length if rng.randrange(2) else free + 1 + rng.randrange(3)
    line: Line = (None, deal)
    tree.note(line)
    tree.table.clear()
    tree.features.begin()
    state, shuffles = tree.start(deal), 1
    while True:
        tree.examine(state)
        tree.features.show(state)
        if (is_over := tree.winners(state) is not None) or len(taken) == most_moves:
            if is_over and not all(_is_plain(tree.queries.measure(name, state)) for name in asked):
                tree.stuck(state)
            tree.features.count(state, 0)
            return _Script(deal, tuple(taken))
        if not may_repeat:
            if tree.table.label(entry := tree.table.entry(state)) == shuffles:
                tree.stuck(state)
            tree.table.set_label(entry, shuffles)
        due = script.steps[len(taken)] if len(taken) < length and not free <= len(taken) < until else None
        if cards := tree.to_shuffle(state):
            fits = isinstance(due, tuple) and tuple(sorted(due)) == cards
            order = cast(Order, due) if fits else any_order(cards, rng)
            taken.append(order := order if rng.randrange(4) else _with_swaps(order, rng))
            tree.features.count(state, 0)
            tree.note(line := (line, order))
            state, shuffles = tree.shuffled(state, order), shuffles + 1
            continue
        moves = tree.moves(state) or tree.stuck(state)
        index = next((i for i, move in enumerate(moves) if tree.move_key(move) == due), -1)
        index = index if index >= 0 else rng.randrange(len(moves))
        taken.append(tree.move_key(moves[index]))
        tree.features.count(state, len(moves))
        tree.note(line := (line, index))
        state = checked_apply(tree, state, moves[index])


def vary(
    tree: _FuzzTree[S, M],
    seed: int,
    batch: int,
    parent: _Script | None,
    feature: int,
    games: int,
    terms: _Terms,
) -> tuple[int, int, _Script | None, _Script | None]:
    """Until a game beats a record, or does not end. Gives the games and moves played, that game, and the last
    parent. Each game that equals the record in `feature` becomes the parent, as one may be a dead end.
    """
    rng, moves = tree.rng(seed, batch), 0
    mark = tree.arena.mark()
    for played in range(1, games + 1):
        script = _play(tree, parent or _Script(any_order(tree.deck(), rng), ()), rng, terms)
        moves += len(script.steps)
        if tree.features.beats_a_record() or len(script.steps) == terms[0]:
            return played, moves, script, parent
        if parent and tree.features.equals_record(feature):
            kept = tree.arena.keep(script)  # only until the next game forgets its states
            tree.arena.release(mark)
            parent = _Script((*kept.deal,), [(*s,) if isinstance(s, tuple) else s for s in kept.steps])
            mark = tree.arena.mark()
        tree.arena.release(mark)
    return games, moves, None, parent


def fuzz(
    definition: Definition, games: int | None, referee: Referee, seed: int, tell: Callable[[str], None]
) -> CheckResult:
    fuzzer = _Fuzzer(definition, referee, seed, GAMES if games is None else games)
    found = next(fuzzer.violations(lambda done: tell(f"fuzzing: {done:,} games")), None)
    result = CheckResult([found] if found else [], fuzzed=fuzzer.games if fuzzer.moves else 0)
    if found:
        return result
    result.remark = fuzzer.runner.remark or fuzzer.first_remark
    laws = definition.laws | definition.step_laws
    left_out = [law for law, name in laws.items() if name in fuzzer.laws_left_out]
    result.fields = {"laws_not_compiled": left_out}
    result.sentences = [
        f"The law '{law}' does not compile, so fuzzing checked it only in the "
        f"{count(fuzzer.replays, 'game')} that Python replayed."
        for law in left_out
    ]
    if fuzzer.runner.remark or not fuzzer.runner.program:  # Python may reach what compiled code did not
        result.sentences += ["Fuzzing needs compiled games, so it was cut short."] * fuzzer.is_cut_short
        return result
    # A law that holds never reaches its `return False`.
    of_laws = {line for name in laws.values() for line in _lines_of(definition.functions[name])}
    wholly, partly = (
        [each for each in lines if each not in of_laws] for lines in fuzzer.runner.program.unreached()
    )
    result.fields |= {"unreached": list(map(str, wholly)), "partly_reached": list(map(str, partly))}
    result.sentences += [
        f"No fuzzed game reached {part}{_lines(places, definition.file)}."
        for part, places in (("", wholly), ("all of ", partly))
        if places
    ] or ["Fuzzing reached every line that play can call."]
    return result


def _lines_of(function: object) -> Iterator[tuple[str, int]]:
    if isinstance(code := getattr(function, "__code__", function), CodeType):
        yield from ((code.co_filename, line) for _, _, line in code.co_lines() if line)
        for inner in code.co_consts:
            yield from _lines_of(inner)


def fuzzed_violations(space: FileSpace, rules: Rules) -> list[NodeViolation]:
    """Those of a default run."""
    return fuzz(
        space.definition, None, Referee(cast(SomeSpace, space), rules), 0, lambda text: None
    ).violations


def _lines(places: Sequence[tuple[str, int]], file: str) -> str:
    numbers = ", ".join(str(line) if where == file else f"{line} of {where}" for where, line in places)
    return f"line{'s' * (len(places) > 1)} {numbers}"


class _Fuzzer:
    def __init__(self, definition: Definition, referee: Referee, seed: int, games: int) -> None:
        self._definition, self._rules = definition, cast(Rules, referee.rules)
        self.referee, self._seed, self._most_games = referee, seed, games
        self.games = self.moves = self.replays = 0
        self._law_fallbacks = Counter[str]()
        self.first_remark: str | None = None  # why views and measures were left out, if they were
        self._compile(list(measures.labels_of(definition, self._rules)), "view" in definition.functions)

    def _compile(self, asked: Sequence[str], shows: bool) -> None:
        """`asked` are the measures to take. If it `shows`, it asks for every view too."""
        definition, rules, self.suspects = self._definition, self._rules, 0
        self._terms, self._has_extras = (
            (definition.most_moves, definition.may_repeat, tuple(asked)),
            bool(asked or shows),
        )
        self.runner = NativeRunner(
            definition, rules, [vary], functions=[*asked, *["view"] * shows], has_probes=True
        )

    @property
    def laws_left_out(self) -> list[str]:
        return [name for name, times in self._law_fallbacks.items() if times >= _MOST_LAW_FALLBACKS]

    @property
    def is_cut_short(self) -> bool:
        return not self.runner.program or self.suspects == _MOST_SUSPECTS or self.runner.is_discredited

    def violations(self, tell: Callable[[int], None]) -> Iterator[NodeViolation]:
        yield from self._violations(tell)
        if self.is_cut_short and self._has_extras and self._play_compiles():
            self.first_remark = self.runner.remark
            self._compile((), shows=False)
            yield from self._violations(tell)

    def _play_compiles(self) -> bool:
        """As it may though a view or a measure does not."""
        with suppress(Fallback):
            for number in range(_MOST_SUSPECTS):
                self.runner.run(random_end, self._rules, number, self._definition.most_moves)
            return True
        return False

    def _violations(self, tell: Callable[[int], None]) -> Iterator[NodeViolation]:
        """Python replays each game that reaches a new branch or may have a violation, under every law.

        If compiled code leaves a law out, Python replays each game that sets a record.
        """
        definition, program = self._definition, self.runner.program
        if not program:
            return
        program.leave_out_laws(self.laws_left_out)
        holders, tries, batch, endless = dict[int, _Script](), Counter[int](), 0, 0
        while self.games < self._most_games and self.moves < _MOVES_A_GAME * self._most_games:
            tell(self.games)
            # The record that is equalled least is the likeliest to have more behind it.
            equalled, batch = program.equalled(), batch + 1
            chosen = min(holders, key=lambda feature: equalled[feature] + tries[feature], default=0)
            parent, games = (
                holders.get(chosen) if batch % 10 else None,
                min(_BATCH, self._most_games - self.games),
            )
            tries[chosen] += _BATCH // 2 if parent else 0
            try:
                played, moves, found, parent = self.runner.run(
                    vary, self._rules, self._seed % 2**60, batch, parent, chosen, games, self._terms
                )
            except Fallback:
                self.games += 1
                if law := program.running_law():
                    self._law_fallbacks[law] += 1
                    program.leave_out_laws(self.laws_left_out)
                else:
                    self.suspects += 1
                yield from self._replayed(self.runner.noted())
                if self.is_cut_short:
                    return
                continue
            self.games, self.moves = self.games + played, self.moves + moves
            if parent:
                holders[chosen] = parent
            if found:
                beaten, is_new_branch = program.take_records()
                for feature in beaten:
                    holders[feature], tries[feature] = found, 0
                endless += (is_endless := len(found.steps) == definition.most_moves)
                if is_new_branch or self.laws_left_out or (is_endless and endless <= _MOST_ENDLESS):
                    yield from self._replayed(self.runner.noted())

    def _replayed(self, line: Sequence[Choice]) -> Iterator[NodeViolation]:
        if not line:
            return
        self.replays += 1
        at = self.referee.begin(self.referee.space.start(self._rules, cast(Order, line[0])))
        with suppress(UnknownStep):  # after a mismatch, which cuts fuzzing short
            for choice in line[1:]:
                if isinstance(at, Node) and not at.is_abandoned:
                    at = self.referee.advance(at, step_of(at, choice))
        if not isinstance(at, Node) and not at.is_undecided:
            yield at
