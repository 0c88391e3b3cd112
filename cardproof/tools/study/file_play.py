"""Playing a run of deals of a user's game. This code runs in Python, and is also compiled with the game."""

from random import Random
from typing import NamedTuple, Protocol

from cardproof.core.node import Order, weighted_index
from cardproof.core.parts import M, S
from cardproof.core.seating import Seating
from cardproof.core.tree import Line, PlayerTree
from cardproof.search.playouts import checked_apply
from cardproof.search.traps import first_trapped
from cardproof.tools.study.match import BOOL, KIND_BITS, NUMBER, UNIT

POLICY_PARAMETERS = "state, moves, rng"
WATCHED_EVERY = 50  # deals, of which one is checked at every move

# A deal's result is a row of integers. These come first, then 1 for each seat that wins, and then for each
# measure its value and a value for each seat.
IS_FINISHED, MOVES, WINS = range(3)

_CHOICES, _POLICIES, _SHUFFLES = range(3)  # a deal's random streams; the deal itself is shuffle 0
_ROLLS = -1


class StudyTree(PlayerTree[S, M], Protocol[S, M]):
    """It has streams of random numbers, each named by a key, that are the same in Python and compiled."""

    def rng_key(self, key: int, index: int) -> int:
        """The key of an independent stream."""

    def rng_below(self, key: int, index: int, limit: int) -> int: ...

    def rng_from(self, key: int) -> Random: ...


class PlayTerms(NamedTuple):
    """Compiled code is given a plain tuple, since it knows only the classes that it has met."""

    key: int  # of the study's seed
    policies: tuple[str | None, ...]  # by seat, the name of any function that chooses
    measures: tuple[tuple[str, float, float, bool], ...]  # a name, a range, and whether it may give None
    most_moves: int
    stalemate_loses: bool
    is_uniform: bool  # no seat has such a function


def row_width(terms: PlayTerms) -> int:
    return WINS + len(terms.policies) + len(terms.measures) * (1 + len(terms.policies))


def _shuffled(tree: StudyTree[S, M], cards: Order, key: int) -> Order:
    order = list(cards)
    for place in range(1, len(order)):
        other = tree.rng_below(key, place, place + 1)
        order[place], order[other] = order[other], order[place]
    return tuple(order)


def play_deal(
    tree: StudyTree[S, M],
    terms: PlayTerms,
    number: int,
    rows: list[int],
    at: int,
    seating: Seating[object, S, M] | None = None,
) -> tuple[S, Line]:
    """Writes its row at `at`, except for the measures. Gives the state to measure, and the line of play.

    Each shuffle has its own stream, and the rolls have one, so both sides of a study get the same later deals
    and rolls.
    """
    key, most_moves = tree.rng_key(terms.key, number), terms.most_moves
    deal, choices = _shuffled(tree, tree.deck(), tree.rng_key(key, _SHUFFLES)), tree.rng_key(key, _CHOICES)
    rng = None if terms.is_uniform else tree.rng_from(tree.rng_key(key, _POLICIES))
    line: Line = (None, deal)
    state = tree.start(deal)
    moves_made = shuffles = rolls = 0
    states, lengths = [state], [0]  # kept only if a stalemate loses
    is_watched, stalemate_loses = number % WATCHED_EVERY == 0, terms.stalemate_loses
    while (winners := tree.winners(state)) is None and moves_made + shuffles + rolls < most_moves:
        if is_watched:
            tree.examine(state)
        if seating is not None:
            seating.show(state)
        if cards := tree.to_shuffle(state):
            shuffles += 1
            order = _shuffled(tree, cards, tree.rng_key(key, _SHUFFLES + shuffles))
            state, line = tree.shuffled(state, order), (line, order)
        elif weights := tree.weights(moves := tree.moves(state) or tree.stuck(state)):
            index = weighted_index(weights, tree.rng_below(tree.rng_key(key, _ROLLS), rolls, sum(weights)))
            state, line, rolls = tree.apply(state, moves[index]), (line, index), rolls + 1
        else:
            if seating is not None and tree.turn(state) in seating.players:
                index = moves.index(seating.ask(state, tree.turn(state)))
            elif rng is not None and (policy := terms.policies[tree.turn(state)]) is not None:
                index = tree.queries.choose(policy, state, moves, rng)
            else:
                index = tree.rng_below(choices, moves_made, len(moves))
            move = moves[index]
            state = checked_apply(tree, state, move) if is_watched else tree.apply(state, move)
            line, moves_made = (line, index), moves_made + 1
        if stalemate_loses:
            states.append(state)
            lengths.append(moves_made)
    tree.examine(state)
    if winners is None and stalemate_loses and (place := first_trapped(tree, states)) is not None:
        winners, state, moves_made = (), states[place], lengths[place]
    if winners is not None:
        rows[at + IS_FINISHED], rows[at + MOVES] = 1, moves_made
        for seat in winners:
            rows[at + WINS + seat] = 1
    return state, line


def noted_deal(tree: StudyTree[S, M], given: PlayTerms, number: int) -> tuple[int, ...] | None:
    """Notes the line of play, for Python to follow. Gives the winners."""
    terms = PlayTerms(*given)
    state, line = play_deal(tree, terms, number, [0] * row_width(terms), 0)
    tree.note(line)
    return tree.winners(state)


def encoded(value: float) -> int:
    """A measure's value, as `PlayedDeals` holds it."""
    return (round(value * UNIT) << KIND_BITS) + (BOOL if isinstance(value, bool) else NUMBER)


def _write(value: object, least: float, most: float, rows: list[int], at: int) -> bool:
    if isinstance(value, int | float) and least <= value <= most:
        rows[at] = encoded(value)
        return True
    return value is None


def _write_measures(tree: StudyTree[S, M], terms: PlayTerms, state: S, rows: list[int], at: int) -> None:
    """Falls back at any result that is not plainly valid."""
    players = len(terms.policies)
    for name, least, most, is_optional in terms.measures:
        result = tree.queries.measure(name, state)
        if isinstance(result, tuple | list | dict) and len(result) == players:
            for seat in range(players):
                is_there = not isinstance(result, dict) or seat in result
                if not (is_there and _write(result[seat], least, most, rows, at + 1 + seat)):
                    tree.stuck(state)
        elif not (_write(result, least, most, rows, at) and (is_optional or result is not None)):
            tree.stuck(state)
        at += 1 + players


def play_deals(tree: StudyTree[S, M], given: PlayTerms, start: int, stop: int) -> None:
    """Notes a list with the number of deals done and then their rows, which outlasts a fallback."""
    width = row_width(terms := PlayTerms(*given))
    rows = [0] * (1 + width * (stop - start))
    tree.note((None, rows))  # type: ignore[arg-type]
    mark = tree.arena.mark()
    for done in range(stop - start):
        at = 1 + done * width
        state, _ = play_deal(tree, terms, start + done, rows, at)
        if rows[at + IS_FINISHED]:
            _write_measures(tree, terms, state, rows, at + WINS + len(terms.policies))
        rows[0] = done + 1
        tree.arena.release(mark)
