"""The policies of Tower Siege on the spec's values, for a comparison of two sets of rules."""

from functools import partial

from cardproof.core.policy import KeyedRandom, Moves, Policy, StudyPreset
from cardproof.games.tower_siege.glossary import POLICIES, SWITCHES, TALLIES, VARIANTS
from cardproof_spec.tower_siege import cards_of
from cardproof_spec.tower_siege.attacks import beats_guard
from cardproof_spec.tower_siege.state import Assault, Attack, Discard, Move, PickLine, State


def preference(state: State, move: Move, policy: str) -> tuple[int, ...]:
    """A sort key. Ending the turn is (0,), so a move that ranks lower is never chosen."""
    hand, spent = state.hands[state.turn], cards_of(move)
    winning = {card for card in hand if state.guard and beats_guard(card, state.guard, state.rules)}
    if policy == "keeper" and winning and winning.issubset(spent):
        return (-1,)
    match move:
        case Assault():
            return (3,) if winning or (hand and not state.guard) else (-1,)
        case Attack() if policy == "keeper" and not winning and len(hand) - len(spent) < 2:
            return (-1,)
        case Attack():
            return 2, -len(state.lines[move.line]), -len(spent)
        case Discard():
            return 1, len(spent)
        case PickLine():
            return (not any(head.rank == card.rank for head in state.lines[move.line][-1:] for card in hand),)
    return (0,)


def _choose(policy: str, state: State, seat: int, moves: Moves[Move], rng: KeyedRandom) -> Move:
    ranks = {move: preference(state, move, policy) for move in moves(seat)}
    best = max(ranks.values())
    return rng.pick((move for move, rank in ranks.items() if rank == best))


def _is_a(kind: type, before: State, move: Move, after: State) -> bool:
    return isinstance(move, kind)


STUDY_PRESET = StudyPreset[State, Move](
    deals=1000,
    house_deals=1000,
    # Greedy comes first, since random play hardly ever wins.
    policies=[
        *(Policy(name, partial(_choose, name), meaning=POLICIES[name]) for name in ("greedy", "keeper")),
        Policy("random"),
    ],
    tallies=(("attacks", partial(_is_a, Attack)), ("assaults", partial(_is_a, Assault))),
    meanings=VARIANTS | SWITCHES | TALLIES,
    most_moves=500,
)
