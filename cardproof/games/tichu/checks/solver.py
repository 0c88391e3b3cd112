"""The endgame solver, against the spec's search that prunes nothing, and a bare alpha-beta for more cards."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from math import inf
from random import Random

from cardproof.core.expecting import Expect
from cardproof.core.faults import History
from cardproof.core.parts import Check
from cardproof.games.tichu import advice, solving
from cardproof.games.tichu.conversion import move_of, position_of
from cardproof.games.tichu.generators import any_rules
from cardproof.games.tichu.shapes import SPECIALS, any_bomb
from cardproof_engine.tichu.oracle.search import PlainSearch
from cardproof_engine.tichu.solver import Limits, Solver
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANKS, Card
from cardproof_spec.tichu.cards import DECK, SUITED, points
from cardproof_spec.tichu.state import SEATS, Call, Move, State, Tichu, after, team
from cardproof_spec.tichu.trick import legal_plays
from cardproof_spec.unseen import Sketch

_Expect = Expect[State, Move]

_STATES_IN_A_JOB = 2000  # of the spec's
_ENDGAMES_IN_A_JOB, _WALKS = 30, 2
_STEPS_OF_A_POSITION = 30_000  # for the alpha-beta


class TooLong(Exception):
    pass


def endgame(luck: Random, size: int) -> State:
    """About so many cards, from few ranks: so they pair, tie and run, and many lines meet in one position."""
    low = luck.randint(2, 10)
    ranks = luck.choice([RANKS, range(low, low + 5), (4, 5, 6, 9, 10, 13), luck.sample(RANKS, 4)])
    stock = [card for card in SUITED if card.rank in ranks]
    cards = luck.sample(stock, max(size, 4)) + [card for card in SPECIALS if luck.random() < 0.3]
    first = luck.choice(SEATS)
    out = (first, after(first, luck.choice([1, 3])))[: luck.choice([0, 0, 0, 1, 1, 2])]
    playing = luck.sample([seat for seat in SEATS if seat not in out], 4 - len(out))
    hands: list[set[Card]] = [set() for _ in SEATS]
    for index, card in enumerate(luck.sample(cards, max(size, len(playing)))):
        hands[playing[index] if index < len(playing) else luck.choice(playing)].add(card)
    for seat in playing[: luck.choice([0, 0, 0, 1, 1, 2])]:
        if len(bomb := any_bomb(luck, frozenset().union(*hands))) in (4, 5):
            hands[seat] = {*luck.sample(sorted(hands[seat]), len(hands[seat]) // 2), *bomb}
    piles: list[set[Card]] = [set() for _ in range(5)]  # the last is out of play
    for card in DECK:
        luck.choice(piles).update(
            [card] if points([card]) and not any(card in hand for hand in hands) else []
        )
    state = State(
        any_rules(luck),
        tuple(map(frozenset, hands)),
        calls=tuple(
            luck.choices([Call.NONE, Call.TICHU, Call.GRAND], luck.choice([(1, 0, 0), (4, 2, 1)]), k=4)
        ),
        turn=playing[-1],
        wish=luck.choice(ranks) if luck.random() < 0.25 else None,
        tricks=tuple(map(frozenset, piles[:4])),
        out=out,
    )
    for _ in range(luck.choice([0, 0, 1, 2, 3, 4])):
        moved = spec.apply(state, luck.choice(_moves(state, state.turn)))
        state = state if spec.to_act(moved) is None else moved
    return state


def _moves(state: State, seat: int) -> list[Move]:
    listed = [move for move in spec.legal_moves(state, seat) if not isinstance(move, Tichu)]
    return [each for move in listed for each in spec.variations(state, move)]


class SpecSearch:
    """Minimax on the spec. This is the definition of best play."""

    def __init__(self, most_states: int) -> None:
        self._most_states, self.leads = most_states, dict[tuple[State, int], int]()

    def lead(self, state: State, waited: int = 0) -> int:
        """Once so many of the seats after the one on turn have chosen not to bomb."""
        if spec.to_act(state) is None:
            return state.scores[0] - state.scores[1]
        while waited < 3 and not legal_plays(state, after(state.turn, waited + 1)):
            waited += 1
        if (known := self.leads.get((state, waited))) is None:
            if len(self.leads) > self._most_states:
                raise TooLong
            seat = after(state.turn, waited + 1)
            leads = [self.lead(spec.apply(state, move)) for move in _moves(state, seat)]
            leads += [] if seat == state.turn else [self.lead(state, waited + 1)]
            known = self.leads[state, waited] = min(leads) if team(seat) else max(leads)
        return known

    def best_moves(self, state: State) -> set[Move]:
        due = self.lead(state)
        turns = takewhile(lambda waited: self.lead(state, waited) == due, range(4))
        moves = [move for waited in turns for move in _moves(state, after(state.turn, waited + 1))]
        return {move for move in moves if self.lead(spec.apply(state, move)) == due}


def _texts(moves: Iterable[Move]) -> list[str]:
    return sorted(map(spec.write_move, moves))


def _try_on_spec(state: State, search: SpecSearch, luck: Random) -> None:
    due, best, expect = search.lead(state), search.best_moves(state), _Expect("solver", History(state))
    whole = solving.solve(state, Limits())
    expect.equal("the lead", whole.lead, due)
    expect.equal("the list of best moves", _texts(whole.best), _texts(best))
    cut = solving.solve(state, Limits(nodes=luck.randint(0, whole.nodes)))
    expect.that(
        cut.low <= due <= cut.high, f"cut short, it bounds a lead of {due} by {cut.low} and {cut.high}"
    )
    is_sound = {*cut.best} <= best <= {*cut.best, *cut.undecided}
    expect.that(
        is_sound, f"cut short, its best moves are {_texts(cut.best)}, and should be among {_texts(best)}"
    )
    for waited, seat in enumerate(solving.deciders(state)):
        if moves := _moves(state, seat):
            choice, sign = advice.choice_of(Sketch(state), seat, Limits()), -1 if team(seat) else 1
            leads = {move: sign * search.lead(spec.apply(state, move)) for move in moves}
            listed = [leads[move] if move else sign * search.lead(state, waited + 1) for move in choice.moves]
            expect.equal(
                f"each move's lead for seat {seat}", choice.solve(state, inf), [(x, x) for x in listed]
            )
            expect.that({*leads.values()} <= {*listed}, f"a move of seat {seat} is left out of its ranking")


def _run_on_spec(number: int, luck: Random) -> int:
    checked = states = 0
    while states < _STATES_IN_A_JOB:
        state, search = endgame(luck, luck.randint(3, 5)), SpecSearch(_STATES_IN_A_JOB // 8)
        with suppress(TooLong):
            _try_on_spec(state, search, luck)
            checked += 1
        states += len(search.leads) + 15  # for the solver's side
    return checked


def _try_walks(state: State, search: PlainSearch, luck: Random) -> int:
    """One table serves every position of some random games, so that it is asked for all that it confuses."""
    solver, checked = Solver(position_of(state), Limits(memory=luck.choice([10**3, 10**6, 10**6]))), 0
    for _ in range(_WALKS):
        node, steps, nodes = solver.at_start(), list[solving.Step](), []
        while (turn := node.match.to_act()) is not None:
            nodes.append((solver.waiting(node, luck.choice([0, 0, 1, 2, 3])), len(steps)))
            seat = luck.choice([turn, *SEATS])
            seat = seat if node.match.legal_moves(seat) else turn
            steps.append(luck.choice(solving.steps_of(state, seat, node.match.legal_moves(seat))))
            node = solver.after(node, *steps[-1])
        for node, made in reversed(nodes):
            if (due := search.lead(node.match.position(), node.waited, _STEPS_OF_A_POSITION)) is None:
                break
            solver.settle(node, luck.choice([None, due]))
            if (node.low, node.high) != (due, due):
                history = History[State, Move](state, tuple(move_of(*step) for step in steps[:made]))
                _Expect("solver", history).equal(f"the lead once {node.waited} have waited", node.low, due)
                _Expect("solver", history).equal("the most that the lead can be", node.high, due)
            checked += 1
    return checked


def _run_compiled(number: int, luck: Random) -> int:
    search = PlainSearch()
    return sum(
        _try_walks(endgame(luck, luck.randint(7, 12)), search, luck) for _ in range(_ENDGAMES_IN_A_JOB)
    )


CHECKS = [
    Check(
        "solver-short",
        "the solver's leads, best moves and bounds are those of the spec's search that prunes nothing",
        "position",
        _run_on_spec,
        jobs=2,
    ),
    Check(
        "solver-long",
        "with up to some 16 cards left it agrees with alpha-beta that has no table and merges nothing",
        "position",
        _run_compiled,
        jobs=3,
    ),
]
