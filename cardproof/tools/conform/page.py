"""The page of `conform --html`, made from the report's JSON."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from cardproof.base.figures import Table
from cardproof.core.game import SomeGame
from cardproof.pages.render import render
from cardproof.pages.scenes import Row, Story, row_of, still, story_of
from cardproof.tools.conform.protocol import Message
from cardproof.tools.conform.report import BestFit, Gaps, fit_summary, gap_sentences
from cardproof_spec.errors import BadInput, IllegalMove

_LONGEST_MESSAGE = 4000  # characters shown of a request or a reply
_FIELD = re.compile(r"(?:^|; )([a-z][\w ]*): ([^;]*)")


def conformance_page(game: SomeGame, rules: object, report: Message, verdict: str) -> str:
    counts = [name for name in next(iter(report["levels"].values()), {}) if name != "declared"]
    counts = [name for name in counts if any(tally[name] for tally in report["levels"].values())]
    rows = [
        (level, *(f"{tally[name]:,}" if tally["declared"] else "-" for name in counts))
        for level, tally in report["levels"].items()
    ]
    return render(
        Path(__file__).with_name("conform.html"),
        title=f"An engine for {report['game']}, checked",
        report=report,
        verdict=verdict,
        fit_summary=fit_summary(BestFit(**report["best_fit"])) if report.get("best_fit") else "",
        gaps=list(gap_sentences(Gaps(**gaps) if (gaps := report.get("never_compared")) else None)),
        levels=Table(("level", *(name.replace("_", " ") for name in counts)), rows),
        story=lambda example: _story(game, rules, example),
        as_text=lambda message: json.dumps(message, ensure_ascii=False)[:_LONGEST_MESSAGE],
    )


def _story(game: SomeGame, rules: object, example: Message) -> Story:
    """An example has only the relevant fields. If they are not a full position, they are just drawn."""
    spec, deck = game.spec, {card.name: card for card in game.spec.deck(rules)}
    fields = dict(field for line in example["position"] for field in _FIELD.findall(line))
    with suppress(BadInput, IllegalMove):
        if example["moves"] and list(fields) == ["deal"]:
            start = spec.start([deck[name] for name in fields["deal"].split()], rules)
            return story_of(game, "", start, example["moves"], at_end=True)
        if example["moves"] and example["level"] == "round":
            start = spec.read_state("\n".join(map(": ".join, fields.items())), lambda _: rules)
            return story_of(game, "", start, example["moves"], at_end=True)
    if cards := (example["request"] or {}).get("cards"):
        fields["cards"] = " ".join(cards)
    if example["moves"]:
        fields["moves"] = ", ".join(example["moves"])
    return still("", _rows(fields, deck))


def _rows(fields: Mapping[str, str], deck: Mapping[str, object]) -> Iterator[Row]:
    for name, text in fields.items():
        cards = [word.partition("=")[0] for word in text.rpartition(":")[2].split()]
        if name in ("wish", "scores") or not all(card in deck for card in cards):
            yield Row(name, text=text)
        else:
            yield row_of(name, cards)._replace(text=text if ":" in text else "")
