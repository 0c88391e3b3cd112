"""Hypothesis strategies for your own tests. They give plain data, in the forms of `conform`'s protocol."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from random import Random

from hypothesis import strategies as st

from cardproof.core.shrinkable import most_of
from cardproof.games import find_entry
from cardproof.tools.conform.cases import Case, hands_of, with_hand
from cardproof.tools.conform.conformance import Conformance, fullest
from cardproof.tools.conform.levels import queries
from cardproof.tools.conform.playouts import LONGEST_PLAYOUT, RandomCases
from cardproof.tools.conform.protocol import Message
from cardproof.tools.conform.wire import as_json
from cardproof.tools.verify.strategies import chance_moves, drawn, orders
from cardproof_spec.errors import BadInput

__all__ = ["games", "hands", "positions"]

_ORDERS = 100  # shuffles of the hands; 0 is lowest first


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

    # The families with a greater share search among thousands of positions, which takes too many choices.
    families = [family for family in conformance.cases.families("list") if family.share == 1]

    def position(rng: Random) -> Message:
        [family] = rng.choices(families, [family.count for family in families])
        for case in family.make(rng):
            hands = hands_of(case.start) if conformance.cases.cuts_cards else None
            start = with_hand(case.start, case.seat, most_of(hands[case.seat], rng)) if hands else case.start
            for query in queries(conformance, replace(case, start=start, order=rng.randrange(_ORDERS))):
                return {name: query.request[name] for name in ("seat", "hand", "position")} | query.expected()
        raise BadInput(f"{conformance.game.name} has no position with a move")

    return drawn(position)


def games(
    game: str, *, variant: str | None = None, switches: Iterable[str] = (), complete: bool = False
) -> st.SearchStrategy[Message]:
    """A round's `deal`, first `position` and `steps`, each a legal `move` and the `state` after it.

    Most rounds are played to the end. Unless `complete` is set, a failure shrinks to fewer steps.
    """
    conformance = _conformance(game, variant, switches)
    rules, spec = conformance.rules, conformance.spec
    longest = spec.LONGEST_ROUND or LONGEST_PLAYOUT

    @st.composite
    def rounds(draw: st.DrawFn) -> Message:
        length = longest if complete else min(longest, draw(st.integers(1, 100 * longest)))
        deal = tuple(conformance.game.as_dealt(draw(orders(spec.deck(rules)))))
        state, order = spec.start(deal, rules), draw(st.integers(0, _ORDERS - 1))
        case = Case[object, object]("round", state, order=order, deal=deal)
        while len(case.moves) < length:
            if spec.to_act(state) is not None:
                move = draw(drawn(partial(conformance.cases.any_move, state)))
            elif spec.LONGEST_ROUND is None and conformance.game.is_chance_due(state):
                move = draw(chance_moves(conformance.game, state))
            else:
                break
            state, case = spec.apply(state, move), replace(case, moves=(*case.moves, move))
        start, *asked = queries(conformance, case)
        steps = [{"move": each.request["move"], "state": each.expected()["state"]} for each in asked]
        return {"deal": as_json(deal), "position": start.request["position"], "steps": steps}

    return rounds()


def _conformance(
    game: str, variant: str | None, switches: Iterable[str]
) -> Conformance[object, object, object]:
    entry = find_entry(game)
    return fullest(
        entry.conformance,
        entry.game,
        entry.game.rules(variant, [switches] if isinstance(switches, str) else switches),
    )
