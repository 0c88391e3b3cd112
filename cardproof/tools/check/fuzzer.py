"""The hunt for rare holes: compiled games, each a variation on one that went further than any before.

"Further" is by the features of `native/runtime/features.py`: a branch of the file that is reached at all,
or more often in a step or a game; fewer moves to choose from; a larger number or pile in the state.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple, Protocol, cast

from cardproof.core.parts import M, S
from cardproof.loaders.file import measures
from cardproof.loaders.file.playouts import any_order, random_end
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.walker import Choice, Line, Order, UnknownStep, Walker, step_of
from cardproof.native.running import HandedBack, Runner
from cardproof.tools.check.referee import Hole, Referee

GAMES, _MOVES_A_GAME = 200_000, 60  # by default; where games are longer than this, there are fewer
_BATCH = 50  # variations on one game
_MOST_ENDLESS = 3  # games that pass MOST_MOVES, which Python plays again to look for a trap
_MOST_SUSPECTS = 10  # games that compiled code gave up on, each of which Python plays again


class _Hunter(Walker[S, M], Protocol[S, M]):
    def show(self, state: S) -> None: ...

    def begin_features(self) -> None: ...

    def count_features(self, state: S, moves: int) -> None: ...

    def equals_record(self, feature: int) -> bool: ...

    def beats_a_record(self) -> bool: ...


class _Script(NamedTuple):
    """Its moves go by their words, so that it still fits when some cards are dealt elsewhere."""

    deal: Order
    steps: Sequence[Hashable]


def _with_swaps(cards: Order, rng: Random) -> Order:
    row = list(cards)
    while True:
        one, other = rng.randrange(len(row)), rng.randrange(len(row))
        row[one], row[other] = row[other], row[one]
        if rng.randrange(3):
            return tuple(row)


_Terms = tuple[int, bool, Sequence[str]]  # MOST_MOVES, MAY_REPEAT, and the measures to take


def _is_plain(result: object) -> bool:
    """Whether a measure's result is surely of a shape that a study takes."""
    if isinstance(result, tuple | list):
        return all(each is None or isinstance(each, int | float) for each in result)
    return result is None or isinstance(result, int | float | dict)


def _play(game: _Hunter[S, M], script: _Script, rng: Random, terms: _Terms) -> _Script:
    """Gives up, as a run does, at whatever may be a hole."""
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
    game.note(line)
    game.forget()
    game.begin_features()
    state, shuffles = game.start(deal), 1
    while True:
        game.examine(state)
        game.show(state)
        if (is_over := game.winners(state) is not None) or len(taken) == most_moves:
            if is_over and not all(_is_plain(game.measure(name, state)) for name in asked):
                game.stuck(state)
            game.count_features(state, 0)
            return _Script(deal, tuple(taken))
        if not may_repeat:
            if game.label(entry := game.entry(state)) == shuffles:
                game.stuck(state)
            game.set_label(entry, shuffles)
        due = script.steps[len(taken)] if len(taken) < length and not free <= len(taken) < until else None
        if cards := game.to_shuffle(state):
            fits = isinstance(due, tuple) and tuple(sorted(due)) == cards
            order = cast(Order, due) if fits else any_order(cards, rng)
            taken.append(order := order if rng.randrange(4) else _with_swaps(order, rng))
            game.count_features(state, 0)
            game.note(line := (line, order))
            state, shuffles = game.shuffled(state, order), shuffles + 1
            continue
        moves = game.moves(state) or game.stuck(state)
        index = next((i for i, move in enumerate(moves) if game.words_of(move) == due), -1)
        index = index if index >= 0 else rng.randrange(len(moves))
        taken.append(game.words_of(moves[index]))
        game.count_features(state, len(moves))
        game.note(line := (line, index))
        state = game.apply(state, moves[index])


def vary(
    game: _Hunter[S, M],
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
    rng, moves = game.luck(seed, batch), 0
    mark = game.mark()
    for played in range(1, games + 1):
        script = _play(game, parent or _Script(any_order(game.deck(), rng), ()), rng, terms)
        moves += len(script.steps)
        if game.beats_a_record() or len(script.steps) == terms[0]:
            return played, moves, script, parent
        if parent and game.equals_record(feature):
            kept = game.keep(script)  # only until the next game forgets its states
            game.release(mark)
            parent = _Script((*kept.deal,), [(*s,) if isinstance(s, tuple) else s for s in kept.steps])
            mark = game.mark()
        game.release(mark)
    return games, moves, None, parent


class Hunt:
    def __init__(self, referee: Referee, seed: int, games: int) -> None:
        self.referee, self._seed, self._most_games = referee, seed, games
        self.games = self.moves = 0
        self.first_remark: str | None = None  # why views and measures were left out, if they were
        self._compile(
            list(measures.labels_of(referee.definition, referee.rules)),
            "view" in referee.definition.functions,
        )

    def _compile(self, asked: Sequence[str], shows: bool) -> None:
        """`asked` are the measures to take. If it `shows`, it asks for every view too."""
        definition, rules, self.suspects = self.referee.definition, self.referee.rules, 0
        self._terms, self._has_extras = (
            (definition.most_moves, definition.may_repeat, tuple(asked)),
            bool(asked or shows),
        )
        self.runner = Runner(definition, rules, [vary], adopted=[*asked, *["view"] * shows], has_probes=True)

    @property
    def is_cut_short(self) -> bool:
        return not self.runner.program or self.suspects == _MOST_SUSPECTS or self.runner.is_discredited

    def holes(self, tell: Callable[[int], None]) -> Iterator[Hole]:
        yield from self._holes(tell)
        if self.is_cut_short and self._has_extras and self._play_compiles():
            self.first_remark = self.runner.remark
            self._compile((), shows=False)
            yield from self._holes(tell)

    def _play_compiles(self) -> bool:
        """As it may though a view or a measure does not."""
        with suppress(HandedBack):
            for number in range(_MOST_SUSPECTS):
                self.runner.run(random_end, self.referee.rules, number, self.referee.definition.most_moves)
            return True
        return False

    def _holes(self, tell: Callable[[int], None]) -> Iterator[Hole]:
        """A game that reaches a new branch, or may have a hole, is played again in Python under every law."""
        definition, program = self.referee.definition, self.runner.program
        if not program:
            return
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
                    vary, self.referee.rules, self._seed % 2**60, batch, parent, chosen, games, self._terms
                )
            except HandedBack:
                self.games, self.suspects = self.games + 1, self.suspects + 1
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
                if is_new_branch or (is_endless and endless <= _MOST_ENDLESS):
                    yield from self._replayed(self.runner.noted())

    def _replayed(self, line: Sequence[Choice]) -> Iterator[Hole]:
        if not line:
            return
        at = self.referee.begin(cast(Order, line[0]))
        with suppress(UnknownStep):  # after a mismatch, which cuts the hunt short
            for choice in line[1:]:
                if isinstance(at, Position) and not at.is_abandoned:
                    at = self.referee.advance(at, step_of(at, choice))
        if isinstance(at, Hole) and not at.is_undecided:
            yield at
