"""Finding whole rounds, and playing them on the spec from the deal."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from cardproof_proofs.answers import Answer, ProofFault, Undecided
from cardproof_proofs.logic import UnaryCount, both, either, implies
from cardproof_proofs.smallest import smallest
from cardproof_proofs.solver import Formula, Trail, example
from cardproof_proofs.tichu.model import trick
from cardproof_proofs.tichu.model.cards import CardSet
from cardproof_proofs.tichu.model.combinations import NO_PLAY
from cardproof_proofs.tichu.model.round import NOBODY, Round, flags, seat_is
from cardproof_spec import tichu as spec
from cardproof_spec.cards import Card, names
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu import state as real
from cardproof_spec.tichu.state import SEATS, Call, Exchange, Grand, State, Tichu, after

MOST_MOVES = 8


@dataclass(frozen=True)
class Story:
    """The play of a round: the state at the first lead, and the moves from there."""

    lead: State
    moves: Sequence[real.Move]

    def opening(self) -> tuple[list[Card], list[real.Move]]:
        """A deal, and the calls and exchanges that bring it to the first lead."""
        hands, calls = [sorted(hand) for hand in self.lead.hands], self.lead.calls
        gifts = [tuple(hands[after(seat, steps)][steps - 1] for steps in (1, 2, 3)) for seat in SEATS]
        deciding = () if self.lead.rules.no_grand else SEATS
        moves: list[real.Move] = [Grand(seat, calls[seat] is Call.GRAND) for seat in deciding]
        moves += [Exchange(seat, gifts[seat]) for seat in SEATS]
        moves += [Tichu(seat) for seat in SEATS if calls[seat] is Call.TICHU]
        return [card for seat in SEATS for card in sorted((*hands[seat][3:], *gifts[seat]))], moves

    def replay(self) -> list[State]:
        """The spec's states, from the first lead on."""
        deal, opening = self.opening()
        states = [spec.start(deal, self.lead.rules, self.lead.scores)]
        try:
            for move in (*opening, *self.moves):
                states.append(spec.apply(states[-1], move))
        except IllegalMove as refusal:
            raise ProofFault(f"the spec refuses a move ({refusal})") from None
        return states[len(opening) :]

    def check(self, claim: str, is_right: Callable[[list[State]], bool], trail: Trail) -> dict[str, object]:
        """The round as a witness, if the spec confirms it."""
        with trail.step(claim, "spec"):
            if not is_right(self.replay()):
                raise ProofFault("the spec plays the round otherwise")
        deal, opening = self.opening()
        moves = [spec.write_move(move) for move in (*opening, *self.moves)]
        return {"deal": names(deal), "scores": list(self.lead.scores), "moves": moves}

    def shown(self, is_right: Callable[[list[State]], bool], sentence: str, trail: Trail) -> Answer:
        witness = self.check("the spec plays the round from its deal, and agrees", is_right, trail)
        return Answer("yes", "witness", sentence, tuple(trail.steps), witness, self.lead)


def has_due_calls(state: Round) -> Formula:
    both_teams = both(either(*state.grand[::2]), either(*state.grand[1::2]))
    return both(implies(state.switches["chaos"], both_teams), state.keeps_house_rules())


def any_lead(rules: spec.Rules) -> Round:
    """Only the hands, the leader and the calls are unknown."""
    return replace(
        Round.unknown("lead", asdict(rules)).without_past(),
        table=NO_PLAY,
        played_by=NOBODY,
        wish=trick.NO_WISH,
        out=[NOBODY] * 3,
        tichu=flags("tichu"),
        grand=flags("grand"),
    )


def shortest_round(rules: spec.Rules, goal: Callable[[list[Round]], Formula], trail: Trail) -> Story:
    """The fewest moves from a first lead, by seat 0, whose states meet the goal. It has no needless call."""
    lead = replace(any_lead(rules), turn=seat_is(0))
    states, moves, facts = [lead], list[trick.Move](), [lead.is_first_lead(), has_due_calls(lead)]
    with trail.step("this round has the fewest moves that will do"):
        while len(moves) < MOST_MOVES:
            moves.append(move := trick.Move.unknown(f"move {len(moves)}"))
            facts.append(trick.is_legal(states[-1], move))
            states.append(trick.after(states[-1], move))
            if (model := example(*facts, met := goal(states))) is not None:
                model = with_fewest_calls(model, lead, [*facts, met])
                return Story(lead.read(model), [move.read(model) for move in moves])
        raise Undecided(f"no round of up to {MOST_MOVES} moves will do")


def with_fewest_calls(model: Any, lead: Round, facts: Sequence[Formula]) -> Any:
    return smallest(UnaryCount.of([*lead.tichu, *lead.grand], 8), *facts, *same_hands(model, lead))


def same_hands(model: Any, lead: Round) -> list[Formula]:
    return [hand.equals(CardSet.known(hand.read(model))) for hand in lead.hands]
