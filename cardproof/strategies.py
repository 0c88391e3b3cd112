"""Hypothesis strategies for your own tests. They give plain data, in the forms of `conform`'s protocol."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from hypothesis import strategies as st

from cardproof.games import find_entry
from cardproof.tools.conform.cases import Case, hands_of, legal_steps, with_hand
from cardproof.tools.conform.conformance import Conformance, fullest
from cardproof.tools.conform.levels import queries
from cardproof.tools.conform.playouts import RandomCases
from cardproof.tools.conform.protocol import Level, Message
from cardproof.tools.conform.wire import as_json
from cardproof_spec.errors import BadInput

__all__ = ["games", "hands", "positions"]

_SEEDS = st.integers(0, 2**32)


def hands(
    game: str, *, min_size: int = 1, max_size: int | None = None, variant: str | None = None
) -> st.SearchStrategy[list[str]]:
    """The names of some cards of one deck, in any order; by default up to as many as a player is dealt."""
    conformance = _conformance(game, variant, ())
    deck = conformance.spec.deck(conformance.rules)
    dealt_state = RandomCases(conformance.game, conformance.rules).dealt(Random(0)).start
    start = conformance.wire.position(dealt_state, 0)
    dealt = sum(len(start[name][0]) for name in ("hands", "undealt") if name in start) or len(deck)
    most = max(dealt, min_size) if max_size is None else max_size
    places = st.lists(st.integers(0, len(deck) - 1), min_size=min_size, max_size=most, unique=True)
    return places.map(lambda chosen: [deck[place].name for place in chosen])


def positions(
    game: str, *, variant: str | None = None, switches: Iterable[str] = ()
) -> st.SearchStrategy[Message]:
    """`seat`, `hand`, `position`, and that seat's legal `moves`. A failure shrinks to a smaller hand."""
    conformance = _conformance(game, variant, switches)

    @st.composite
    def drawn(draw: st.DrawFn) -> Message:
        case = _case(conformance, "list", draw(_SEEDS))
        if conformance.cases.cuts_cards:
            hand = hands_of(case.start)[case.seat]
            kept = [card for card in sorted(hand) if draw(st.integers(0, 15))] or sorted(hand)[:1]
            case = replace(case, start=with_hand(case.start, case.seat, kept))
        [query] = queries(conformance, case)
        return {name: query.request[name] for name in ("seat", "hand", "position")} | query.expected()

    return drawn()


def games(
    game: str, *, variant: str | None = None, switches: Iterable[str] = ()
) -> st.SearchStrategy[Message]:
    """A round's `deal`, first `position` and `steps`, each a legal `move` and the `state` after it."""
    conformance = _conformance(game, variant, switches)

    def played(seed: int) -> Message:
        case = _case(conformance, "round", seed, name="deals")
        legal = [step.move for step in legal_steps(conformance.spec, case)]
        start, *moves = queries(conformance, replace(case, moves=tuple(legal)))
        steps = [{"move": each.request["move"], "state": each.expected()["state"]} for each in moves]
        return {"deal": as_json(case.deal), "position": start.request["position"], "steps": steps}

    return _SEEDS.map(played)


def _conformance(
    game: str, variant: str | None, switches: Iterable[str]
) -> Conformance[object, object, object]:
    entry = find_entry(game)
    return fullest(
        entry.conformance,
        entry.game,
        entry.game.rules(variant, [switches] if isinstance(switches, str) else switches),
    )


def _case(
    conformance: Conformance[object, object, object], level: Level, seed: int, name: str = ""
) -> Case[object, object]:
    rng, families = (
        Random(seed),
        [family for family in conformance.cases.families(level) if family.name.endswith(name)],
    )
    [family] = rng.choices(families, [family.count for family in families])
    for case in family.make(rng):
        return replace(case, order=seed + 1)
    raise BadInput(f"{conformance.game.name} has no position with a move")
