"""Deals of a user's game, played by the seats' policies: compiled if they can be, and else in Python."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from threading import get_ident
from typing import NamedTuple, cast

from cardproof.core.parts import M, S
from cardproof.core.policy import Lineup, Policy
from cardproof.core.tree import Line, PlayerTree
from cardproof.loaders.file import measures as own_measures
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import SCORES, Definition
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.space import FileSpace
from cardproof.loaders.file.tree import FileTree
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.watch import Watch, examine_game, located
from cardproof.search.node_tree import UnknownStep
from cardproof.search.player import PLAYOUTS, Made, best_move
from cardproof.search.playouts import any_order, checked_apply
from cardproof.search.runner import Fallback, Runner
from cardproof.search.traps import first_trapped
from cardproof.tools.study.match import MatchOptions, MatchTerms, PlayedDeal
from cardproof.tools.study.sides import Side, identity_of
from cardproof.workers.tasks import StartOver
from cardproof_spec.text import read_number, tidy

_DEALS = 1000  # by default
_SMALLEST_PIECE, _LARGEST_PIECE, _PIECES = 50, 20_000, 200
_WATCHED_FIRST, _WATCHED_EVERY = 5, 50  # deals played again under the laws, which takes several times as long
_WATCHED_FALLBACKS = 20
_PARAMETERS = "state, moves, rng"  # of a policy


class DealResult(NamedTuple):
    winners: tuple[int, ...] | None  # None if the game was given up
    moves: int
    blind: int  # choices at which the Monte Carlo player could play no redeal
    measures: tuple[object, ...]


def play_deal(
    tree: PlayerTree[S, M],
    seed: str,
    number: int,
    policies: Sequence[str | int],
    measures: Sequence[str],
    most_moves: int,
    stalemate_loses: bool,
) -> DealResult:
    """A seat's policy is the name of its function, or else its number of playouts: 0 for random play.

    Each shuffle has its own seed, so both sides of a study get the same later deals.
    """
    deal, rng = any_order(tree.deck(), tree.rng(seed, number)), tree.rng(seed, number, "play")
    line: Line = (None, deal)
    state = opened = tree.start(deal)
    sealed: tuple[Made, ...] = ()
    moves_made = shuffles = blind = 0
    states, lengths = [state], [0]  # kept only if a stalemate loses
    is_watched = number % _WATCHED_EVERY == 0
    searches = any(isinstance(policy, int) and policy > 0 for policy in policies)
    while tree.winners(state) is None and moves_made + shuffles < most_moves:
        if is_watched:
            tree.examine(state)
        made: Made = (-1, None)
        if cards := tree.to_shuffle(state):
            shuffles += 1
            order = any_order(cards, tree.rng(seed, number, shuffles))
            state, line = tree.shuffled(state, order), (line, order)
        else:
            moves, seat = tree.moves(state) or tree.stuck(state), tree.turn(state)
            index = -1
            if isinstance(policy := policies[seat], str):
                index = tree.queries.choose(policy, state, moves, rng)
            elif policy and len(moves) > 1:
                index = best_move(tree, opened, sealed, seat, moves, rng, policy)
                blind += index < 0
            index = index if index >= 0 else rng.randrange(len(moves))
            made = (seat, tree.move_key(moves[index])) if searches else made
            state = (
                checked_apply(tree, state, moves[index]) if is_watched else tree.apply(state, moves[index])
            )
            line, moves_made = (line, index), moves_made + 1
        opened, sealed = (
            (opened, (*sealed, made)) if searches and tree.queries.is_sealed(state) else (state, ())
        )
        if stalemate_loses:
            states.append(state)
            lengths.append(moves_made)
    tree.examine(state)
    tree.note(line)
    winners = tree.winners(state)
    if winners is None and stalemate_loses and (place := first_trapped(tree, states)) is not None:
        winners, state, moves_made = (), states[place], lengths[place]
    found = () if winners is None else tuple([tree.queries.measure(name, state) for name in measures])
    return DealResult(winners, moves_made, blind, found)


def _policy(definition: Definition, text: str) -> Policy[object, object]:
    word, has_number, number = tidy(text).partition(":")
    if word not in ("random", "search") or (not has_number and definition.takes(word, _PARAMETERS)):
        name = definition.adopt(text, _PARAMETERS)
        return Policy(name, function=name)
    if word == "random":
        return Policy(word)
    playouts = read_number(number, 1, 10**6, "the number of playouts") if has_number else PLAYOUTS
    return Policy(f"search:{playouts}", playouts=playouts)


class FileMatch:
    def __init__(self, sides: Sequence[Side], options: MatchOptions) -> None:
        self._space, self._texts = cast(FileSpace, sides[0].space), [side.text for side in sides]
        definition, rules = self._space.definition, list(map(self._space.read_rules, self._texts))
        players = max(each.players for each in rules)
        self._lineup = Lineup.read(options.policies, players, partial(_policy, definition), Policy("random"))
        self._labels = own_measures.labels_of(definition, rules[0])
        policy = None if all(each.is_uniform for each in self._lineup.policies) else str(self._lineup)
        deals = options.deals or _DEALS
        self.terms = MatchTerms(
            game=self._space.game.name,
            identity={"method": 1, **identity_of(sides), "policy": policy},
            task="games",
            deals=deals,
            piece_size=min(max(_SMALLEST_PIECE, deals // _PIECES), _LARGEST_PIECE),
            policy=policy,
            most_moves=definition.most_moves,
            outcomes=[
                [*(f"seat {seat} wins" for seat in range(each.players)), "shared", "nobody"] for each in rules
            ],
            totals={"moves": (0, definition.most_moves)},
            measures={label: definition.ranges.get(label) for label in self._labels.values()},
        )

    def dealer(self, compiles: bool) -> Callable[[int, int], Sequence[PlayedDeal]]:
        sides = list(map(self._space.read_rules, self._texts))
        dealer = _Dealer(self._space, sides[0], self._lineup, self._labels, compiles)

        def played(rules: Rules, outcomes: Sequence[str], result: DealResult) -> PlayedDeal:
            values = own_measures.read_values(dealer.definition, self._labels, result.measures, rules.players)
            wins = totals = None
            if (winners := result.winners) is not None:
                found = [*(seat in winners for seat in range(rules.players)), len(winners) > 1, not winners]
                wins, totals = dict(zip(outcomes, map(int, found), strict=True)), {"moves": result.moves}
            return PlayedDeal(wins, totals, values, blind=result.blind, remark=dealer.runner.remark)

        return lambda seed, number: [
            played(rules, outcomes, dealer.play(rules, seed, number))
            for rules, outcomes in zip(sides, self.terms.outcomes, strict=True)
        ]


@lru_cache(maxsize=16)
def _runner(space: FileSpace, settings: str, functions: tuple[str, ...], thread: int) -> Runner:
    """A thread compiles once for all its pieces of a study."""
    return space.runner(space.read_rules(settings), [play_deal], functions)


class _Dealer:
    """`rules` are those of either side."""

    def __init__(
        self,
        space: FileSpace,
        rules: Rules,
        lineup: Lineup[object, object],
        measures: Mapping[str, str],
        compiles: bool,
    ) -> None:
        self.definition, self._lineup, self._measures = space.definition, lineup, tuple(measures)
        named = sorted({policy.function for policy in lineup.policies if policy.function})
        for name in named:  # in a worker, for the first time
            self.definition.adopt(name, _PARAMETERS)
        if SCORES in measures:
            self.definition.adopt(SCORES, "state")
        functions = (*named, *measures)
        self.runner = (
            _runner(space, space.write_rules(rules), functions, get_ident()) if compiles else Runner()
        )

    def play(self, rules: Rules, seed: int, number: int) -> DealResult:
        seats = tuple(each.function or each.playouts for each in map(self._lineup.of, range(rules.players)))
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
        except Fallback:
            if self.runner.is_discredited:
                raise StartOver(self.runner.remark) from None
        return self._play_in_python(rules, number, terms)

    def _confirm(self, rules: Rules, played: DealResult) -> None:
        with suppress(UnknownStep):
            end = FileTree(self.definition, rules, Watch()).follow(self.runner.noted())
            if end.winners == played.winners or (end.winners is None and self.definition.stalemate_loses):
                return
        self.runner.discredit("how a game ends")

    def _play_in_python(self, rules: Rules, number: int, terms: tuple[object, ...]) -> DealResult:
        tree, rng_state = FileTree(self.definition, rules), self.definition.outside.rng_state()
        # Compiled code may have fallen back on a rare deal for just what a law forbids.
        tree.is_watched = (
            number < _WATCHED_FIRST
            or number % _WATCHED_EVERY == 0
            or 0 < self.runner.fallbacks <= _WATCHED_FALLBACKS
        )
        try:
            played = play_deal(tree, *terms)  # type: ignore[arg-type]
        except GameFault:
            examine_game(at := _last(tree), is_first=True)  # an earlier violation may be the cause
            with located(at):
                raise
        if tree.is_watched or rng_state != self.definition.outside.rng_state():
            with located(end := examine_game(_last(tree), is_first=number == 0)):
                own_measures.can_be_taken(end)
        return played


def _last(tree: FileTree) -> Position:
    assert tree.last
    return tree.last
