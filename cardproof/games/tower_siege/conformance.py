"""Tower Siege, as it is put to someone's engine."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any

from cardproof.games.tower_siege import generators
from cardproof.tools.conform import playouts
from cardproof.tools.conform.cases import Case, Finding
from cardproof.tools.conform.conformance import Dialect
from cardproof.tools.conform.corpus import Family
from cardproof.tools.conform.protocol import Level, Message
from cardproof_spec.cards import names
from cardproof_spec.tower_siege import Rule, deck
from cardproof_spec.tower_siege.game import is_stalled
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.state import Assault, Move, State, Task

_VERBS = {"end-turn": "end", "pick-line": "strengthen"}


def _in_assault(state: State, move: Move) -> bool:
    """An assault may have had to wait for a reshuffle."""
    return isinstance(move, Assault) or any(chore.task is Task.FACE_GUARD for chore in state.chores)


class GameDialect(Dialect):
    CUTS_CARDS = True

    def card(self, name: str) -> str:
        return names(read_cards(name))

    def weight(self, state: State, move: Move) -> float:
        return generators.weight(state, move)

    def near_misses(self, state: State, legal: Sequence[Move], rng: Random) -> list[Move]:
        return generators.near_misses(state, legal, rng)

    def families(self, level: Level) -> Sequence[Family]:
        return [*playouts.families(self, level), *playouts.families(self, level, self._late, "endgames")]

    def _late(self, rng: Random) -> Case:
        """Short lines and few cards to draw, so that assaults, reshuffles and stalls come soon."""
        rules, cards = self.rules, deck(self.rules)
        ranks = rng.sample(sorted({card.rank for card in cards}), min(rules.ranks, rng.choice([5, 8, 13])))
        supply = iter(sorted((card for card in cards if card.rank in ranks), key=lambda _: rng.random()))
        hands = tuple(frozenset(islice(supply, rules.hand_size)) for _ in range(rules.players))
        lines = tuple(tuple(islice(supply, rng.choice([0, 1, 1, 2]))) for _ in range(rules.lines))
        pile, discards = (tuple(islice(supply, rng.choice([0, 0, 1, 3]))) for _ in range(2))
        state = State(rules, hands, lines, pile, frozenset(discards))
        return Case("round", replace(state, turn=rng.randrange(rules.players)))

    def fits(self, level: Level, state: State, move: Move) -> bool:
        return level != "judge" or getattr(move, "seat", None) == self.spec.to_act(state)

    def read(self, entry: str | list[str] | Message, state: State, seat: int) -> Any:
        if isinstance(entry, dict) and isinstance(entry.get("type"), str):
            verb, cards = entry["type"].lower().replace("_", "-"), entry.get("cards") or []
            parts = [
                _VERBS.get(verb, verb),
                entry.get("line"),
                *(cards if isinstance(cards, list) else [cards]),
            ]
            entry = " ".join(str(part) for part in parts if part is not None)
        return super().read(entry, state, seat)

    def facts(self, state: State) -> dict[str, Any]:
        """What is left to do, and the cards once the game is won, are the engine's own affair."""
        facts = super().facts(state)
        unsettled = ("hands", "lines", "pile", "discards", "guard") if state.winner is not None else ()
        return facts | dict.fromkeys(("chores", *unsettled), ...)

    def suspects(self, finding: Finding) -> list[str]:
        if finding.rule or finding.move is None:
            return [finding.rule or Rule.SETUP]
        if {"over", "winners"}.intersection(finding.fields):
            after = self.verdict(finding.before, finding.move)
            assaulted = _in_assault(finding.before, finding.move) and not is_stalled(after)
            return [Rule.ASSAULT_WIN if assaulted or after.winner is not None else Rule.STALL]
        if "turn" in finding.fields and _in_assault(finding.before, finding.move):
            return [Rule.ASSAULT_FAIL]
        return super().suspects(finding)

    def last_resort(self, finding: Finding) -> str:
        return {"hands": Rule.REFILL, "lines": Rule.STRENGTHEN, "guard": Rule.ASSAULT_GUARD}.get(
            next(iter(finding.fields), ""), Rule.WRONG_PHASE
        )
