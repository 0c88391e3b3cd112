"""Hypothesis strategies for your own tests. They give plain data, in the forms of `conform`'s protocol."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import Any

from hypothesis import strategies as st

from cardproof.games import find_entry
from cardproof.tools.conform import playouts
from cardproof.tools.conform.cases import Case
from cardproof.tools.conform.conformance import Dialect, fullest_dialect
from cardproof.tools.conform.examining import course, questions
from cardproof.tools.conform.protocol import Level
from cardproof.tools.conform.wire import as_json
from cardproof_spec.cards import put
from cardproof_spec.errors import BadInput, IllegalMove

__all__ = ["games", "hands", "positions"]

_SEEDS = st.integers(0, 2**32)


def hands(
    game: str, *, min_size: int = 1, max_size: int | None = None, variant: str | None = None
) -> st.SearchStrategy[list[str]]:
    """The names of some cards of one deck, in any order; by default up to as many as a player is dealt."""
    dialect = _dialect(game, variant, ())
    deck = dialect.spec.deck(dialect.rules)
    start = dialect.fields_of(playouts.dealt(dialect, Random(0)).start)
    dealt = sum(len(start[name][0]) for name in ("hands", "undealt") if name in start) or len(deck)
    most = max(dealt, min_size) if max_size is None else max_size
    places = st.lists(st.integers(0, len(deck) - 1), min_size=min_size, max_size=most, unique=True)
    return places.map(lambda chosen: [deck[place].name for place in chosen])


def positions(
    game: str, *, variant: str | None = None, switches: Iterable[str] = ()
) -> st.SearchStrategy[dict[str, Any]]:
    """`seat`, `hand`, `position`, and that seat's legal `moves`. A failure shrinks to a smaller hand."""
    dialect = _dialect(game, variant, switches)

    @st.composite
    def drawn(draw: st.DrawFn) -> dict[str, Any]:
        case = _case(dialect, "list", draw(_SEEDS))
        if dialect.CUTS_CARDS:
            hand = case.start.hands[case.seat]
            kept = [card for card in sorted(hand) if draw(st.integers(0, 15))] or sorted(hand)[:1]
            case = replace(
                case, start=replace(case.start, hands=put(case.start.hands, case.seat, type(hand)(kept)))
            )
        [question] = questions(dialect, case)
        return {name: question.request[name] for name in ("seat", "hand", "position")} | question.expected()

    return drawn()


def games(
    game: str, *, variant: str | None = None, switches: Iterable[str] = ()
) -> st.SearchStrategy[dict[str, Any]]:
    """A round's `deal`, first `position` and `steps`, each a legal `move` and the `state` after it."""
    dialect = _dialect(game, variant, switches)

    def played(seed: int) -> dict[str, Any]:
        case = _case(dialect, "round", seed, name="deals")
        legal = [move for _, move, after in course(dialect, case) if not isinstance(after, IllegalMove)]
        start, *moves = questions(dialect, replace(case, moves=tuple(legal)))
        steps = [{"move": each.request["move"], "state": each.expected()["state"]} for each in moves]
        return {"deal": as_json(case.deal), "position": start.request["position"], "steps": steps}

    return _SEEDS.map(played)


def _dialect(game: str, variant: str | None, switches: Iterable[str]) -> Dialect:
    entry = find_entry(game)
    return fullest_dialect(
        entry.conformance,
        entry.game,
        entry.game.rules(variant, [switches] if isinstance(switches, str) else switches),
    )


def _case(dialect: Dialect, level: Level, seed: int, name: str = "") -> Case:
    rng, families = Random(seed), [family for family in dialect.families(level) if family.name.endswith(name)]
    [family] = rng.choices(families, [family.count for family in families])
    for case in family.make(rng):
        return replace(case, order=seed + 1)
    raise BadInput(f"{dialect.game.name} has no position with a move")
