"""One deal of a user's game, played by the seats' policies: compiled if it can be, and else in Python."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from threading import get_ident
from typing import NamedTuple

from cardproof.core.parts import M, S
from cardproof.jit.errors import Mismatch
from cardproof.loaders.file import measures as own_measures
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import SCORES, Definition
from cardproof.loaders.file.playouts import any_order
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.termination import first_trapped
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.walker import Line, PlainWalker, UnknownStep, Walker
from cardproof.loaders.file.watch import Watch, examine_game, located
from cardproof.native.running import HandedBack, Runner
from cardproof.tools.study.player import Made, best_move
from cardproof.workers.tasks import StartOver
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote, read_number, tidy

Policy = str | int | None  # a function of the file; the playouts of the built-in player; random play
_WATCHED_FIRST, _WATCHED_EVERY = 5, 50  # deals played again under the laws, which takes several times as long
_WATCHED_FALLBACKS = 20


class DealResult(NamedTuple):
    winners: tuple[int, ...] | None  # None if the game was given up
    moves: int
    blind: int  # choices at which the built-in player could play no redeal
    measures: tuple[object, ...]


def read_policies(
    definition: Definition, texts: Sequence[str], players: int, playouts: int
) -> dict[int | None, Policy]:
    """By seat, and under None for all other seats."""
    found: dict[int | None, Policy] = {}
    for text in (part for each in texts for part in each.split(",")):
        typed, _, name = text.rpartition("=")
        seat = (
            read_number(tidy(typed).removeprefix("seat").strip(), 0, players - 1, "a seat") if typed else None
        )
        word, has_number, number = tidy(name).partition(":")
        policy: Policy = None
        if word not in ("random", "search") or (
            not has_number and definition.takes(word, "state, moves, rng")
        ):
            policy = definition.adopt(name, "state, moves, rng")
        elif word == "search":
            policy = read_number(number, 1, 10**6, "the number of playouts") if has_number else playouts
        if found.setdefault(seat, policy) != policy:
            whom = "every seat" if seat is None else f"seat {seat}"
            raise BadInput(f"{whom} has a --policy already, so leave out {quote(text)}, or write SEAT=NAME")
    return found


def play_deal(
    game: Walker[S, M],
    seed: str,
    number: int,
    policies: Sequence[Policy],
    measures: Sequence[str],
    most_moves: int,
    stalemate_loses: bool,
) -> DealResult:
    """Each shuffle has its own luck, so both sides of a study get the same later deals."""
    deal, rng = any_order(game.deck(), game.luck(seed, number)), game.luck(seed, number, "play")
    line: Line = (None, deal)
    state = opened = game.start(deal)
    sealed: tuple[Made, ...] = ()
    moves_made = shuffles = blind = 0
    states, lengths = [state], [0]  # kept only if a stalemate loses
    searches = any(isinstance(policy, int) for policy in policies)
    while game.winners(state) is None and moves_made + shuffles < most_moves:
        if number % _WATCHED_EVERY == 0:
            game.examine(state)
        made: Made = (-1, None)
        if cards := game.to_shuffle(state):
            shuffles += 1
            order = any_order(cards, game.luck(seed, number, shuffles))
            state, line = game.shuffled(state, order), (line, order)
        else:
            moves, seat = game.moves(state) or game.stuck(state), game.turn(state)
            index = -1
            if isinstance(policy := policies[seat], str):
                index = game.choose(policy, state, moves, rng)
            elif policy and len(moves) > 1:
                index = best_move(game, opened, sealed, seat, moves, rng, policy)
                blind += index < 0
            index = index if index >= 0 else rng.randrange(len(moves))
            made = (seat, game.words_of(moves[index])) if searches else made
            state, line, moves_made = game.apply(state, moves[index]), (line, index), moves_made + 1
        opened, sealed = (opened, (*sealed, made)) if searches and game.is_sealed(state) else (state, ())
        if stalemate_loses:
            states.append(state)
            lengths.append(moves_made)
    game.examine(state)
    game.note(line)
    winners = game.winners(state)
    if winners is None and stalemate_loses and (place := first_trapped(game, states)) is not None:
        winners, state, moves_made = (), states[place], lengths[place]
    found = () if winners is None else tuple([game.measure(name, state) for name in measures])
    return DealResult(winners, moves_made, blind, found)


@lru_cache(maxsize=16)
def _runner(
    definition: Definition, settings: str, compiles: bool, adopted: tuple[str, ...], thread: int
) -> Runner:
    """A thread compiles once for all its pieces of a study."""
    return Runner(definition, definition.rules_from(settings), [play_deal], compiles, adopted)


class Dealer:
    """`rules` are those of either side."""

    def __init__(
        self,
        definition: Definition,
        rules: Rules,
        policies: Mapping[int | None, Policy],
        measures: Sequence[str],
        compiles: bool,
    ) -> None:
        self.definition, self._policies, self._measures = definition, policies, tuple(measures)
        named = sorted({policy for policy in policies.values() if isinstance(policy, str)})
        for name in named:  # in a worker, for the first time
            definition.adopt(name, "state, moves, rng")
        if SCORES in measures:
            definition.adopt(SCORES, "state")
        self.runner = _runner(
            definition, definition.write_rules(rules), compiles, (*named, *measures), get_ident()
        )

    def play(self, rules: Rules, seed: int, number: int) -> DealResult:
        seats = tuple(self._policies.get(seat, self._policies.get(None)) for seat in range(rules.players))
        terms = (
            str(seed),
            number,
            seats,
            self._measures,
            self.definition.most_moves,
            self.definition.stalemate_loses,
        )
        try:
            played = self.runner.run(play_deal, rules, *terms)
            if number < _WATCHED_FIRST:
                self._confirm(rules, played)
            return played
        except HandedBack:
            if self.runner.is_discredited:
                raise StartOver(self.runner.remark) from None
        return self._play_in_python(rules, number, terms)

    def _confirm(self, rules: Rules, played: DealResult) -> None:
        with suppress(UnknownStep):
            end = PlainWalker(self.definition, rules, Watch()).follow(self.runner.noted())
            if end.winners == played.winners or (end.winners is None and self.definition.stalemate_loses):
                return
        self.runner.discredit(Mismatch("how a game ends", self.definition.file))

    def _play_in_python(self, rules: Rules, number: int, terms: tuple[object, ...]) -> DealResult:
        walker, luck = PlainWalker(self.definition, rules), self.definition.outside.luck()
        # Compiled code may have given up on a rare deal for just what a law forbids.
        walker.is_watched = (
            number < _WATCHED_FIRST
            or number % _WATCHED_EVERY == 0
            or 0 < self.runner.fallbacks <= _WATCHED_FALLBACKS
        )
        try:
            played = play_deal(walker, *terms)  # type: ignore[arg-type]
        except GameFault:
            examine_game(at := _last(walker), is_first=True)  # an earlier hole may be the cause
            with located(at):
                raise
        if walker.is_watched or luck != self.definition.outside.luck():
            with located(end := examine_game(_last(walker), is_first=number == 0)):
                own_measures.can_be_taken(end)
        return played


def _last(walker: PlainWalker) -> Position:
    assert walker.last
    return walker.last
