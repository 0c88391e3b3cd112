"""Answers whose witnesses come from the engine's search. Each game is replayed on the spec."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from cardproof.base.intervals import share
from cardproof.games.tower_siege.conversion import numbers_of, switches_of
from cardproof.games.tower_siege.solver import Line, SearchFault, replay_path
from cardproof_engine.tower_siege import Solver
from cardproof_engine.tower_siege.heuristic import A_STALL, LATE
from cardproof_engine.tower_siege.playout import STALLED
from cardproof_engine.tower_siege.solver import ANYONE_WINS
from cardproof_proofs.answers import Answer
from cardproof_proofs.solver import Trail
from cardproof_proofs.tower_siege.theorems.claims import ranks_that_lock, under
from cardproof_proofs.tower_siege.witnesses import witness_of
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import RANK_NAMES, Card
from cardproof_spec.errors import BadInput

NODES = 100_000  # for each deal tried
POLICY_GAMES, POLICY_TURNS = 2000, 200


def find_line(
    rules: spec.Rules,
    goal: int,
    tries: int,
    fixed: dict[int, Card] | None = None,
) -> Line | None:
    """Searches deals with random hands and lines, and some cards fixed. The search orders the pile."""
    rng, solver, fixed = Random(1), Solver(switches_of(rules), NODES), fixed or {}
    others = [card for card in spec.deck(rules) if card not in fixed.values()]
    for _ in range(tries):
        deal = rng.sample(others, len(others))
        for place in sorted(fixed):
            deal.insert(place, fixed[place])
        start = spec.start(deal, rules)
        free_pile = not start.discards and tuple(deal[len(deal) - len(start.pile) :]) == start.pile
        if free_pile and solver.search(numbers_of(deal), goal, any_pile=True) == "reached":
            line = replay_path(deal, rules, solver.path(), any_pile=True)
            outcome = spec.outcome(line.end)
            if not outcome or (goal >> outcome.winners[0] & 1 if outcome.winners else goal == A_STALL) != 1:
                raise SearchFault("on the spec, the engine's game ends differently")
            return line
    return None


def _cards_of(rank: int, rules: spec.Rules) -> list[Card]:
    return [card for card in spec.deck(rules) if card.rank == rank]


def _listed(ranks: Sequence[int]) -> str:
    return " ".join(RANK_NAMES[rank] for rank in ranks)


def _shown(line: Line, rules: spec.Rules, answer: Answer, marked: Sequence[Card] = ()) -> Answer:
    witness = witness_of(line.deal, rules, line.moves) | dict(answer.witness or {})
    start = spec.start(line.deal, rules)
    return replace(answer, evidence="witness", witness=witness, state=start, marked=frozenset(marked))


def _wins_past(rules: spec.Rules, locking: Sequence[int], trail: Trail) -> dict[int, Line]:
    """For each rank that does not lock, a won game with that rank at the foot of every line."""
    feet = [rules.players * rules.hand_size + line * rules.line_length for line in range(4)]
    ranks = sorted({card.rank for card in spec.deck(rules)}.difference(locking))
    with trail.step("a game is sought for each other rank, and replayed on the spec", "search"):
        lines = {
            r: find_line(rules, ANYONE_WINS, 10, dict(zip(feet, _cards_of(r, rules), strict=True)))
            for r in ranks
        }
    return {rank: line for rank, line in lines.items() if line}


def rank_in_every_line(rules: spec.Rules) -> Answer:
    trail = Trail()
    locking = ranks_that_lock(rules, trail)
    if len(locking) == rules.ranks:
        sentence = "No hand can ever hold that rank, so each line keeps its card and none opens."
        return Answer("yes", "proof", sentence, tuple(trail.steps))
    wins = _wins_past(rules, locking, trail)
    if not wins:
        return Answer(
            "unknown", "bounded", "Some ranks do not lock, yet search won no such game.", tuple(trail.steps)
        )
    sentence = f"Search won such a deal for each of the ranks {_listed(list(wins))}."
    sentence += f" The claim is proved only for {_listed(locking)}." if locking else ""
    rank = max(wins)
    return _shown(
        wins[rank], rules, Answer("no", "witness", sentence, tuple(trail.steps)), _cards_of(rank, rules)
    )


def surround_gets_past(rules: spec.Rules) -> Answer:
    rules, trail = under("surround", rules), Trail()
    locking = ranks_that_lock(rules, trail)
    wins = _wins_past(rules, locking, trail)
    solver, rng, size = Solver(switches_of(rules), 1), Random(0), 4 * rules.ranks
    endings = [
        solver.play(rng.sample(range(size), size), "greedy", POLICY_TURNS, n)[0] for n in range(POLICY_GAMES)
    ]
    won = share(sum(ending < STALLED for ending in endings), POLICY_GAMES)
    sentence = (
        "Not as stated. With a card in every line, "
        f"search got past the ranks {_listed(list(wins)) or '(none)'}, "
        f"but {_listed(locking)} is proved to lock the table. Greedy players won {won.percent()} of "
        f"{POLICY_GAMES:,} games within {POLICY_TURNS} turns."
    )
    answer = Answer("no", "proof", sentence, tuple(trail.steps))
    return _shown(wins[max(wins)], rules, answer, _cards_of(max(wins), rules)) if wins else answer


def four_of_a_rank(rules: spec.Rules) -> Answer:
    if rules.hand_size < 4:
        raise BadInput("this claim needs hands of at least four cards")
    trail, twos, lines = Trail(), _cards_of(2, rules), {}
    for seat in range(rules.players):
        fixed = dict(enumerate(twos, start=seat * rules.hand_size))
        with trail.step(f"a win is sought for seat {seat}, and replayed on the spec", "search"):
            # A seat that moves straight after strengthening finds a line open only once the cards run out.
            lines[seat] = find_line(rules, 1 << seat, 3, fixed) or find_line(
                rules, 1 << seat | LATE, 200, fixed
            )
    details = tuple(
        f"Seat {seat}: "
        + (f"wins after {len(line.moves)} moves." if line else "unknown; search found no win.")
        for seat, line in lines.items()
    )
    won = {seat: line for seat, line in lines.items() if line}
    if not won:
        return Answer("unknown", "bounded", "Search found no such win for any seat.", tuple(trail.steps))
    seat = min(won)
    sentence = f"In this game, found by search, seat {seat} is dealt the four Twos and wins."
    by_seat = [line and witness_of(line.deal, rules, line.moves) for line in lines.values()]
    answer = Answer("no", "witness", sentence, tuple(trail.steps), {"seats": by_seat}, details=details)
    return _shown(won[seat], rules, answer, twos)


def stall(rules: spec.Rules) -> Answer:
    trail, tries = Trail(), 60
    with trail.step("a stall is sought, and replayed on the spec", "search"):
        line = find_line(rules, A_STALL, tries)
    if not line:
        return Answer(
            "unknown", "bounded", f"Search found none in {tries} deals of {NODES:,} positions each."
        )
    sentence = f"After these {len(line.moves)} moves, found by search, no card can ever move again."
    return _shown(line, rules, Answer("yes", "witness", sentence, tuple(trail.steps)))
