"""The sets of rules that a study plays on the same deals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypedDict

from cardproof.base.figures import Prose
from cardproof.search.space import SomeSpace
from cardproof.workers.audit import Audit

_REMARK = "handed back: "  # a worker returns only counts, so a remark goes in a count's name


@dataclass(frozen=True)
class Side:
    """Its rules travel as text, since their class may be known only where the user's file has been run."""

    space: SomeSpace
    text: str

    @classmethod
    def of(cls, space: SomeSpace, rules: object) -> "Side":
        space.check_start(rules, may_deal_decide=True)
        return cls(space, space.write_rules(rules))

    @property
    def rules(self) -> object:
        return self.space.read_rules(self.text)


class SideFields(TypedDict):
    game: str
    switches: str


class SidesResult(TypedDict):
    rules: str
    against: str | None
    a: SideFields
    b: SideFields | None
    same_deals: bool


def described(sides: Sequence[Side]) -> SidesResult:
    a, *b = (SideFields(game=side.space.game.name, switches=side.text) for side in sides)
    decks = {side.space.game.spec.deck(side.rules) for side in sides}
    against = b[0]["switches"] if b else None
    return SidesResult(
        rules=a["switches"], against=against, a=a, b=b[0] if b else None, same_deals=len(decks) == 1
    )


def identity_of(sides: Sequence[Side]) -> dict[str, object]:
    """For a checkpoint. Side B has either the same code as side A, or none of the user's."""
    found = described(sides)
    shown = {"rules": found["rules"], "against": found["against"], "same_deals": found["same_deals"]}
    games = {side.space.game.name for side in sides}
    return {"code": sides[0].space.digest, **shown, **({"games": sorted(games)} if len(games) > 1 else {})}


def sentences(result: SidesResult) -> Iterator[str]:
    a, b = result["a"], result["b"]
    sides = {"A": a, "B": b} if b else {"rules": a}
    is_named = any(not side["switches"] or side["game"] != a["game"] for side in sides.values())
    for label, side in sides.items():
        yield f"{label}: {side['game'] if is_named else ''} {side['switches']}".replace("  ", " ").strip()
    if not result["same_deals"]:
        yield "The two decks differ, so the deals do too."


def columns(result: SidesResult) -> dict[str, str]:
    return {"estimate": "A", "against": "B", "change": "B - A"} if result["b"] else {"estimate": ""}


def remark_key(remark: str | None) -> list[str]:
    return [_REMARK + remark] if remark else []


def notes_in(prefix: str, counts: Mapping[str, int]) -> list[str]:
    return [name.removeprefix(prefix) for name in sorted(counts) if name.startswith(prefix)]


def remark_in(counts: Mapping[str, int]) -> str | None:
    return min(notes_in(_REMARK, counts), default=None)


def remarks(*texts: str | None) -> list[Prose]:
    return [Prose(text) for text in texts if text]


def audit_remarks(audit: Audit) -> None:
    audit.notes(_REMARK, most=2 * audit.deals)
