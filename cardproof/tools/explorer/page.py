"""The rules explorer: rulebooks, answers and plots in one page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from cardproof.base.figures import Figure
from cardproof.core.game import SomeGame
from cardproof.pages.render import render
from cardproof.pages.scenes import Story
from cardproof.search.space import Summary
from cardproof.tools.explorer.excerpts import Excerpt
from cardproof.tools.explorer.rulebook import book_of
from cardproof.tools.explorer.witnesses import stories_of
from cardproof_proofs.answers import Answer
from cardproof_proofs.prover import Verdict
from cardproof_proofs.questions import NamedQuestion

_EVIDENCE = {"proof": "proved", "witness": "by example", "bounded": "within bounds"}


@dataclass(frozen=True)
class _Asked:
    question: NamedQuestion
    label: str = "not asked"
    sentence: str = "This run left it out."
    answer: Answer | None = None
    stories: Sequence[Story] = ()


def _asked(game: SomeGame, verdict: Verdict) -> _Asked:
    question, answer = verdict.question, verdict.answer
    if answer is None:
        return _Asked(question, "failed", verdict.sentence)
    label = "unknown" if answer.answer == "unknown" else f"{answer.answer}, {_EVIDENCE[answer.evidence]}"
    return _Asked(question, label, answer.sentence, answer, stories_of(game, answer))


def explorer_page(
    showcases: Mapping[SomeGame, Path],
    questions: Sequence[NamedQuestion],
    verdicts: Sequence[Verdict],
    findings: Mapping[str, Sequence[Figure]],
    plotted: Mapping[str, Sequence[Figure]],
) -> str:
    """The questions without a verdict are shown as not asked."""
    games = {game.name: game for game in showcases}
    asked = {each.name: _Asked(each) for name in games for each in questions if each.game == name}
    asked |= {each.question.name: _asked(games[each.question.game], each) for each in verdicts}
    books = [book_of(game, file) for game, file in showcases.items()]
    template = Path(__file__).with_name("explorer.html")
    shown = {"books": books, "asked": asked, "findings": findings, "plotted": plotted}
    synonyms = {word: meant for book in books for word, meant in book.synonyms.items()}
    return render(template, title="cardproof: the rules, checked", synonyms=synonyms, **shown)


def game_page(
    title: str,
    summary: Summary,
    results: Mapping[str, Sequence[Figure]],
    stories: Mapping[str, Sequence[Story]],
) -> str:
    """Of a game that has no rulebook here. `results` and `stories` go by heading."""
    return render(
        Path(__file__).with_name("game.html"),
        title=title,
        about=summary.about,
        sections={**summary.sections, **results},
        stories=stories,
        code=[Excerpt(file, 1, text) for file, text in summary.code.items()],
    )
