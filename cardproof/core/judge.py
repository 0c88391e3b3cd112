"""Judging a move, and summarising the game after it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic

from cardproof.base.text import count
from cardproof.core.engine import Engine
from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.core.rulings import ListedPlay
from cardproof.core.scores import Score, winning
from cardproof_spec.errors import GAME_IS_OVER, IllegalMove, Rulebook


@dataclass(frozen=True)
class Ruling(Generic[S]):
    move: str  # as it was read, with its seat
    after: S  # an illegal move leaves the state as it was
    legal: bool
    rule: Rulebook | None  # the rule that it breaks, or else the most relevant one
    reason: str
    play: ListedPlay | None = None
    score: Score | None = None  # if the move settled one

    def to_json(self) -> dict[str, object]:
        return {
            "legal": self.legal,
            "rule": None if self.legal else self.rule,
            "allowed_by": self.rule if self.legal else None,
            "rule_text": self.rule and self.rule.text,
            "reason": self.reason,
            "play": self.play and self.play.to_json(),
        }


def rule_on(
    game: Game[R, S, M], state: S, move: M, engine: Engine[S, M] | None = None, from_hand: bool = False
) -> Ruling[S]:
    """If an engine is given, it judges and makes the move. `from_hand`: the state is from `position_of`."""
    spec = game.spec
    try:
        if engine:
            engine.push(move)
        after = engine.state() if engine else spec.apply(state, move)
    except IllegalMove as error:
        refusal = game.rulings.reworded(state, move, error) if from_hand else error
        reason = GAME_IS_OVER if spec.outcome(state) else refusal.reason  # an engine names only the rule
        return Ruling(spec.write_move(move), state, False, spec.Rule(refusal.rule), reason)
    play, score = game.rulings.describe_play(state, move), game.rulings.score(state, after)
    rule = next(map(spec.Rule, game.coverage.rules_at_work(state, move, after)), None)
    text = spec.write_move(move)
    settled = score if score and score.settled else None
    return Ruling(text, after, True, rule, play.text if play else text, play, settled)


@dataclass(frozen=True)
class Standing:
    sentence: str
    winners: tuple[int, ...] | None  # None until the game is over
    score: Score | None

    @classmethod
    def after(cls, game: Game[R, S, M], states: Sequence[S]) -> "Standing":
        """The standing in the last of a sequence of states."""
        before, after = states[-2:][0], states[-1]
        spec, score = game.spec, game.rulings.score(before, after)
        if outcome := spec.outcome(after):
            return cls(f"{winning(outcome.winners)} the game.", outcome.winners, score)
        if spec.to_shuffle(after) and score and score.settled:
            gains = " to ".join(map(str, sorted(score.gains, reverse=True)))
            return cls(f"{winning(score.ahead)} this deal: {gains}.", None, score)
        if cards := spec.to_shuffle(after):
            return cls(f"A shuffle of {count(len(cards), 'card')} is due.", None, score)
        if rolls := game.rolls(after):
            return cls(f"A roll with {count(len(rolls), 'outcome')} is due.", None, score)
        return cls(f"Seat {spec.to_act(after)} is to act.", None, score)

    @property
    def is_an_end(self) -> bool:
        """Of the game or of a deal, given that nobody is to act."""
        return self.winners is not None or bool(self.score and self.score.settled)

    def to_json(self) -> dict[str, object]:
        return {
            "standing": self.sentence,
            "winners": self.winners,
            "score": self.score and self.score.to_json(),
        }
