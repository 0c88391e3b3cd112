"""Checks the endgame solver against unpruned search on the spec and, with more cards, plain alpha-beta."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import takewhile
from math import inf
from random import Random

from cardproof.core.assertions import Expect
from cardproof.core.parts import Check
from cardproof.core.violations import History
from cardproof.games.tichu import advice
from cardproof.games.tichu.conversion import mask_of, move_of, position_of
from cardproof.games.tichu.generators import any_rules
from cardproof.games.tichu.shapes import SPECIALS, any_bomb, near_shape
from cardproof.games.tichu.solver import Solution, deciders, solve, steps_of
from cardproof_engine.tichu.oracle.search import PlainSearch
from cardproof_engine.tichu.solver import Limits, Solver
from cardproof_engine.tichu.solver.keys import is_plain
from cardproof_spec import tichu as spec
from cardproof_spec.cards import NO_CARDS, RANKS, Card, Cards, names
from cardproof_spec.tichu.cards import DECK, SUITED, points
from cardproof_spec.tichu.combinations import Kind, playable
from cardproof_spec.tichu.state import SEATS, Call, Move, Play, State, Tichu, after, team
from cardproof_spec.tichu.trick import legal_plays
from cardproof_spec.unseen import Sketch

_Expect = Expect[State, Move]

_STATES_IN_A_JOB = 1600  # of the spec's
_ENDGAMES_IN_A_JOB, _RACES_IN_A_JOB, _PLAYOUTS = 18, 8, 2
_HANDS_IN_A_JOB, _RUNS = 60, (Kind.STAIRS, Kind.STRAIGHT)
_LONG_SEARCH = 8000  # positions
_STEPS_OF_A_POSITION = 30_000  # for the alpha-beta


class TooLong(Exception):
    pass


def endgame(rng: Random, size: int) -> State:
    """An endgame with few ranks, so that pairs, ties, runs and transpositions are common."""
    low = rng.randint(2, 10)
    ranks = rng.choice([RANKS, range(low, low + 5), (4, 5, 6, 9, 10, 13), rng.sample(RANKS, 4)])
    stock = [card for card in SUITED if card.rank in ranks]
    cards = rng.sample(stock, max(size, 4)) + [card for card in SPECIALS if rng.random() < 0.3]
    first = rng.choice(SEATS)
    out = (first, after(first, rng.choice([1, 3])))[: rng.choice([0, 0, 0, 1, 1, 2])]
    playing = rng.sample([seat for seat in SEATS if seat not in out], 4 - len(out))
    hands: list[set[Card]] = [set() for _ in SEATS]
    for index, card in enumerate(rng.sample(cards, max(size, len(playing)))):
        hands[playing[index] if index < len(playing) else rng.choice(playing)].add(card)
    for seat in playing[: rng.choice([0, 0, 0, 1, 1, 2])]:
        if len(bomb := any_bomb(rng, frozenset().union(*hands))) in (4, 5):
            hands[seat] = {*rng.sample(sorted(hands[seat]), len(hands[seat]) // 2), *bomb}
    piles: list[set[Card]] = [set() for _ in range(5)]  # the last is out of play
    for card in DECK:
        rng.choice(piles).update(
            [card] if points([card], spec.Rules()) and not any(card in hand for hand in hands) else []
        )
    state = State(
        any_rules(rng),
        tuple(map(frozenset, hands)),
        calls=tuple(
            rng.choices([Call.NONE, Call.TICHU, Call.GRAND], rng.choice([(1, 0, 0), (4, 2, 1)]), k=4)
        ),
        turn=playing[-1],
        wish=rng.choice(ranks) if rng.random() < 0.25 else None,
        tricks=tuple(map(frozenset, piles[:4])),
        out=out,
    )
    for _ in range(rng.choice([0, 0, 1, 2, 3, 4])):
        moved = spec.apply(state, rng.choice(_moves(state, state.turn)))
        state = state if spec.to_act(moved) is None else moved
    return state


def bomb_race(rng: Random) -> State:
    """Everyone is about to go out, some with a bomb, so it matters who decides first."""
    hands: list[Cards] = []
    for _ in SEATS:
        taken = NO_CARDS.union(*hands)
        bomb = any_bomb(rng, taken) if rng.random() < 0.5 else NO_CARDS
        hands.append(bomb if len(bomb) in (4, 5) else frozenset(rng.sample(sorted({*DECK} - taken), 1)))
    leader = rng.choice(SEATS)
    lead = rng.choice(sorted({*DECK}.difference(*hands)))
    hands[leader] |= {lead}
    calls = tuple(rng.choices([Call.NONE, Call.TICHU, Call.GRAND], k=4))
    state = State(any_rules(rng), tuple(hands), calls=calls, turn=leader)
    return spec.apply(state, Play(leader, (lead,))) if rng.random() < 0.8 else state


def _moves(state: State, seat: int) -> list[Move]:
    listed = [move for move in spec.legal_moves(state, seat) if not isinstance(move, Tichu)]
    return [each for move in listed for each in spec.variations(state, move)]


class SpecSearch:
    """Minimax on the spec. This is the definition of best play."""

    def __init__(self, most_states: int) -> None:
        self._most_states, self.leads = most_states, dict[tuple[State, int], int]()

    def lead(self, state: State, waited: int = 0) -> int:
        """The lead, after the given number of seats behind the one on turn have declined to bomb."""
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


def _try_bounds(state: State, cut: Solution, lead: int, best: set[Move]) -> None:
    """Checks the result of a search that a limit may have cut short."""
    expect = _Expect("solver", History(state))
    expect.that(cut.low <= lead <= cut.high, f"it bounds a lead of {lead} by {cut.low} and {cut.high}")
    is_sound = {*cut.best} <= best <= {*cut.best, *cut.undecided}
    expect.that(is_sound, f"under a limit its best moves are {_texts(cut.best)}, and not {_texts(best)}")


def _try_on_spec(state: State, search: SpecSearch, rng: Random) -> None:
    due, best, expect = search.lead(state), search.best_moves(state), _Expect("solver", History(state))
    whole = solve(state, Limits())
    expect.equal("the lead", whole.lead, due)
    expect.equal("the list of best moves", _texts(whole.best), _texts(best))
    _try_bounds(state, solve(state, Limits(nodes=rng.randint(0, whole.nodes))), due, best)
    for waited, seat in enumerate(deciders(state)):
        if moves := _moves(state, seat):
            choice, sign = advice.choice_of(Sketch(state), seat, Limits()), -1 if team(seat) else 1
            leads = {move: sign * search.lead(spec.apply(state, move)) for move in moves}
            listed = [leads[move] if move else sign * search.lead(state, waited + 1) for move in choice.moves]
            expect.equal(
                f"each move's lead for seat {seat}", choice.solve(state, inf), [(x, x) for x in listed]
            )
            expect.that({*leads.values()} <= {*listed}, f"a move of seat {seat} is left out of its ranking")


def _run_on_spec(number: int, rng: Random) -> int:
    checked = states = 0
    while states < _STATES_IN_A_JOB:
        state = endgame(rng, rng.randint(3, 5))
        search = SpecSearch(_STATES_IN_A_JOB // 8)
        with suppress(TooLong):
            _try_on_spec(state, search, rng)
            checked += 1
        states += len(search.leads) + 15  # for the solver's side
    return checked


def _try_playouts(state: State, search: PlainSearch, rng: Random) -> int:
    """Reuses one transposition table for all positions of some random games, to expose key collisions."""
    solver, checked = Solver(position_of(state), Limits(memory=rng.choice([10**3, 10**6, 10**6]))), 0
    for _ in range(_PLAYOUTS):
        nodes, moves = [solver.at_start()], list[Move]()
        while (turn := nodes[-1].match.to_act()) is not None:
            seat = rng.choice([turn, *SEATS])
            seat = seat if nodes[-1].match.legal_moves(seat) else turn
            step = rng.choice(steps_of(state, seat, nodes[-1].match.legal_moves(seat)))
            nodes.append(solver.after(nodes[-1], *step))
            moves.append(move_of(*step))
        for made in reversed(range(len(moves))):
            waited = rng.choice([0, 0, 1, 2, 3])
            if (due := search.lead(nodes[made].match.position(), waited, _STEPS_OF_A_POSITION)) is None:
                break
            solver.settle(node := solver.waiting(nodes[made], waited), rng.choice([None, due]))
            expect = _Expect("solver", History(state, tuple(moves[:made])))
            expect.equal(f"once {waited} have waited, the lead's range", (node.low, node.high), (due, due))
            checked += 1
    return checked


def _try_tables(rng: Random) -> None:
    """Compares a search long enough to grow the transposition table with one that has a tiny table."""
    while True:
        state = endgame(rng, 14)
        large = solve(state, Limits(nodes=4 * _LONG_SEARCH))
        if large.is_complete and large.nodes > _LONG_SEARCH:
            break
    small = solve(state, Limits(memory=10**4, nodes=40 * _LONG_SEARCH))
    _try_bounds(state, small, large.low, {*large.best})


def _try_keys(rng: Random) -> None:
    """A search seldom meets two positions that differ only in a run, so the keys are tested directly."""
    hand = frozenset(sorted(near_shape(rng))[:9])
    has_run = any(play.is_bomb or play.kind in _RUNS for play in playable(hand, None, spec.Rules()))
    _Expect("solver").that(
        not (has_run and is_plain(mask_of(hand))),
        f"its transposition table drops the suits and gaps of {names(sorted(hand))}",
    )


def _run_compiled(number: int, rng: Random) -> int:
    _try_tables(rng)
    for _ in range(_HANDS_IN_A_JOB):
        _try_keys(rng)
    search = PlainSearch()
    states = [endgame(rng, rng.randint(7, 12)) for _ in range(_ENDGAMES_IN_A_JOB)]
    states += [bomb_race(rng) for _ in range(_RACES_IN_A_JOB)]
    return sum(_try_playouts(state, search, rng) for state in states)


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
        "with up to some 16 cards left it agrees with plain alpha-beta, without a transposition table "
        "or merged moves",
        "position",
        _run_compiled,
        jobs=3,
    ),
]
