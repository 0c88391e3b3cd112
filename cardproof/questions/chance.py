"""A user's question on how likely something is."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass

from cardproof.games import ENTRIES
from cardproof.questions.checks import check_subjects
from cardproof.questions.subject import SECONDS, round_predicates, rules_for, vocabulary_of
from cardproof.tools.ask.odds import Odds
from cardproof_proofs.conditions import Condition, game_of, predicates_of, speaks_of
from cardproof_spec.errors import BadInput

_AFTER_THE_DEAL = {"table_holds", "table_is_a", "played_by", "wish_is", "can_grant", "must_grant", "may_pass"}


@dataclass(frozen=True)
class Chance:
    """The share of deals that meet the condition, among those that meet `given`.

    If either uses a predicate on a round, it is the share of rounds of random play.
    """

    text: str
    condition: Condition
    _: KW_ONLY
    given: Condition | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise BadInput("a chance starts with its text: Chance('How often ...?', condition)")
        conditions = [self.condition, *(() if self.given is None else (self.given,))]
        game_of(*conditions)
        check_subjects(*conditions)
        predicates = {predicate.name for condition in conditions for predicate in predicates_of(condition)}
        if not speaks_of("round", *conditions) and predicates & _AFTER_THE_DEAL:
            raise BadInput("at the deal there is no table, turn or wish; for random play, write ever(...)")

    def ask(
        self, *, variant: str | None = None, settings: Iterable[str] = (), timeout: float = SECONDS
    ) -> Odds:
        """`settings` are switches as `--set` takes them. Sampling stops within `timeout` seconds."""
        return odds_of(self, rules_for(self.condition, variant, settings, timeout), timeout)


def odds_of(chance: Chance, rules: object, seconds: float) -> Odds:
    from cardproof.tools.ask import chances

    condition, given, game = chance.condition, chance.given, chance.condition.game
    if speaks_of("round", condition, given):
        return chances.chance_in_play(
            ENTRIES[game].game.spec, round_predicates(game), rules, condition, given, seconds
        )
    return chances.chance_at_the_deal(vocabulary_of(game).dealing(rules), condition, given, seconds)
