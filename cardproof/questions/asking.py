"""A user's question, and how it is put to the models."""

from collections.abc import Iterable
from dataclasses import KW_ONLY, dataclass, field

from cardproof.games import ENTRIES, GAMES
from cardproof.pages.notebook import draw_position
from cardproof_proofs.answers import Answer
from cardproof_proofs.asking import ask, check_timeout
from cardproof_proofs.conditions import Condition, Inquiry, game_of
from cardproof_proofs.questions import NamedQuestion
from cardproof_spec.errors import BadInput

SECONDS = 60


@dataclass(frozen=True)
class DrawnAnswer(Answer):
    """An answer that shows its witness in a notebook."""

    game: str = field(default="", repr=False)

    def _repr_html_(self) -> str:
        return draw_position(
            GAMES[self.game].spec, self.state, f"{self.answer.capitalize()}. {self.sentence}"
        )


@dataclass(frozen=True)
class Question:
    """Is there a Tichu position, or a Tower Siege deal, that meets the condition?

    `then` asks also that moves lead from the deal to a second condition.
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
        if game == "tichu" and self.then is not None:
            raise BadInput("a question on Tichu is on one position, so it has no 'then'")

    def ask(
        self, *, variant: str | None = None, settings: Iterable[str] = (), timeout: float = SECONDS
    ) -> Answer:
        """`settings` are switches as `--set` takes them. After `timeout` seconds the answer is unknown."""
        check_timeout(timeout, "timeout")
        rules = GAMES[self.condition.game].rules(
            variant, [settings] if isinstance(settings, str) else settings
        )
        answer = ask(posed(self), inquiry(self, rules), timeout)
        return DrawnAnswer(**vars(answer), game=self.condition.game)


def posed(question: Question) -> NamedQuestion:
    game = question.condition.game
    if (answerer := ENTRIES[game].answerer) is None:
        raise BadInput(f"{game} has only named questions")
    return NamedQuestion(f"{game}.own", question.text, answerer(), seconds=SECONDS)


def inquiry(question: Question, rules: object) -> Inquiry:
    return Inquiry(rules, question.condition, question.then, question.smallest)
