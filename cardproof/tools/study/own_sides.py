"""What the studies of a user's game share: one side or two, and word of work that was not compiled."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from cardproof.loaders.file import laws
from cardproof.loaders.file.game import OwnGame
from cardproof.loaders.file.variants import Rules
from cardproof.workers.audit import Audit

_REMARK = "handed back: "  # a count's name is the only way from a worker


@dataclass(frozen=True)
class Sides:
    """The rules travel as text, since their class is known only where the file has been run."""

    texts: list[str]
    same_deals: bool
    code: str

    @classmethod
    def of(cls, game: OwnGame, sides: Sequence[Rules]) -> "Sides":
        definition = game.definition
        for rules in sides:
            laws.play_begins(definition, rules, may_deal_decide=True)
        texts, decks = list(map(definition.write_rules, sides)), set(map(definition.deck, sides))
        return cls(texts, len(decks) == 1, definition.source.digest())

    @property
    def against(self) -> str | None:
        return self.texts[1] if len(self.texts) == 2 else None

    @property
    def identity(self) -> dict[str, object]:
        return {
            "code": self.code,
            "rules": self.texts[0],
            "against": self.against,
            "same_deals": self.same_deals,
        }

    @staticmethod
    def sentences(rules: str, against: str | None, same_deals: bool) -> Iterator[str]:
        yield f"{'A' if against else 'rules'}: {rules}"
        if against:
            yield f"B: {against}"
        if not same_deals:
            yield "The two decks differ, so the deals do too."

    @staticmethod
    def columns(against: str | None) -> dict[str, str]:
        return {"estimate": "A", "against": "B", "change": "B - A"} if against else {"estimate": ""}


def remark_key(remark: str | None) -> list[str]:
    return [_REMARK + remark] if remark else []


def remark_in(counts: Mapping[str, int]) -> str | None:
    return min((name.removeprefix(_REMARK) for name in counts if name.startswith(_REMARK)), default=None)


def audit_remarks(audit: Audit) -> None:
    for name in [name for name in audit.counts if name.startswith(_REMARK)]:
        audit.tally(name, 2 * audit.deals)
