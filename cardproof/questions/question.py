"""A user's question, and how it is passed to the models."""

from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass, field

from cardproof.games import GAMES
from cardproof.pages.notebook import draw_position
from cardproof.questions.checks import check_subjects
from cardproof.questions.subject import SECONDS, round_predicates, rules_for, vocabulary_of
from cardproof_proofs.answers import Answer
from cardproof_proofs.conditions import Condition, Inquiry, game_of, speaks_of
from cardproof_proofs.deadline import ask
from cardproof_proofs.questions import NamedQuestion
from cardproof_spec.errors import BadInput


@dataclass(frozen=True)
class DrawnAnswer(Answer):
    """An answer that shows its witness in a notebook."""

    game: str = field(default="", repr=False)

    def _repr_html_(self) -> str:
        return draw_position(GAMES[self.game], self.state, f"{self.answer.capitalize()}. {self.sentence}")


@dataclass(frozen=True)
class Question:
    """Is there a position or a round of a climbing game, or a Tower Siege deal, that meets the condition?

    `then` also requires that moves lead from the deal to a second condition.
    """

    text: str
    condition: Condition
    _: KW_ONLY
    then: Condition | None = None
    smallest: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise BadInput("a question starts with its text: Question('Can ...?', condition)")
        game = game_of(self.condition, *(() if self.then is None else (self.then,)))
        check_subjects(self.condition)
        if speaks_of("deal", self.condition):
            raise BadInput("first_eight is for a Chance, and a Question is on the play")
        if game != "tower-siege" and self.then is not None:
            raise BadInput(f"a question on {game} has no 'then': say what follows what with in_order(...)")
        if game == "tower-siege" and speaks_of("round", self.condition, self.then):
            round_predicates(game)

    def ask(
        self, *, variant: str | None = None, settings: Iterable[str] = (), timeout: float = SECONDS
    ) -> Answer:
        """`settings` are switches as `--set` takes them. After `timeout` seconds the answer is unknown."""
        answer = answer_to(self, rules_for(self.condition, variant, settings, timeout), timeout)
        return DrawnAnswer(**vars(answer), game=self.condition.game)


def answer_to(
    question: Question, rules: object, seconds: float, on_query: Callable[[str], None] | None = None
) -> Answer:
    game = question.condition.game
    if speaks_of("round", question.condition):
        from cardproof.tools.ask.rounds import answer_round

        return answer_round(
            GAMES[game].spec, round_predicates(game), rules, question.condition, seconds, on_query
        )
    posed = NamedQuestion(f"{game}.own", question.text, vocabulary_of(game).answer)
    return ask(posed, inquiry(question, rules), seconds, on_query)


def inquiry(question: Question, rules: object) -> Inquiry:
    return Inquiry(rules, question.condition, question.then, question.smallest)
