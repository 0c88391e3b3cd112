"""The Tichu spec and the Tichu engine behind the protocol, each with a mutant in place."""

import sys
from types import SimpleNamespace
from unittest.mock import patch

from cardproof.games.tichu.shapes import facing
from cardproof_engine import jit
from cardproof_spec import tichu
from cardproof_spec.errors import Ambiguous, IllegalMove
from tests.mutation.mutants import imported_afresh
from tests.mutation.recompiling import compiled_if_changed
from tests.tables import ROOT
from tests.tools.conform.reference import SpecEngine, plain

SPEC, ENGINE, GLUE = "cardproof_spec.tichu", "cardproof_engine.tichu", "cardproof.games.tichu"
_FLOW = ("combinations", "opening", "trick", "wish", "scoring", "game")
FILES = {
    "spec": [ROOT / f"spec/cardproof_spec/tichu/{name}.py" for name in ("cards", *_FLOW)],
    "engine": [ROOT / f"engine/cardproof_engine/tichu/{name}.py" for name in ("plays", "legality", *_FLOW)],
}


class Served(SpecEngine):
    """It reports every field that the protocol compares."""

    def __init__(self, spec, readings, scored):
        super().__init__(spec)
        self.readings, self.scored = readings, scored

    def hello(self, request):
        self.switches = request["switches"]
        return super().hello(request)

    def name(self, request):
        rules = self.spec.Rules(**self.switches)
        found = self.readings(
            tuple(card for card in self.spec.deck(rules) if card.name in request["cards"]), rules
        )
        return {"readings": [{"kind": c.kind, "rank": c.rank, "phoenix": c.phoenix} for c in found]}

    def score(self, request):
        after = self.scored(self.read(request))
        return {"scores": after.scores, **self.ending(after)}

    def facts(self):
        table, wish, calls = self.state.table, self.state.wish, self.state.calls
        return super().facts() | {"table": table and plain(table.cards), "wish": wish, "calls": calls}


def spec_with(mutant):
    stale = [name for name in sys.modules if name.startswith(SPEC)] if mutant else []
    spec, combinations, scoring = imported_afresh(
        [SPEC, f"{SPEC}.combinations", f"{SPEC}.scoring"], stale, mutant
    )
    return Served(spec, combinations.readings, scoring.score_round)


def engine_with(mutant):
    """It must first be called with no mutant, before anything else imports the engine."""
    names = [f"{GLUE}.adapter", f"{GLUE}.conversion", f"{ENGINE}.scoring"]
    with patch.object(jit, "_kernel", compiled_if_changed):
        if mutant:
            stale = [
                ENGINE,
                f"{ENGINE}.match",
                *names[:2],
                *(f"{ENGINE}.{path.stem}" for path in FILES["engine"]),
            ]
            adapter, conversion, scoring = imported_afresh(names, stale, mutant)
        else:
            adapter, conversion, scoring = (__import__(name, fromlist=["*"]) for name in names)

    def changed(state, change):
        change(engine := adapter.Adapter(state))
        return engine.state()

    def readings(cards, rules):
        engine = adapter.Adapter(facing(rules, frozenset(cards)))
        try:
            with adapter.refusing_by(tichu.Rule):
                return map(conversion.combination_of, engine.match.readings(0, conversion.bits_of(cards)))
        except (IllegalMove, Ambiguous):
            return []

    def start(deal, rules):
        ended = tichu.read_state(
            "phase: scored; hand 3: 2j; out: 0 1 2; tricks 1: 5j; call 2: tichu", lambda _: rules
        )
        return changed(ended, lambda engine: engine.push(tichu.shuffled(deal)))

    rules = {
        "start": start,
        "apply": lambda state, move: changed(state, lambda engine: engine.push(move)),
        "legal_moves": lambda state, seat: adapter.Adapter(state).legal_moves(seat),
        "to_act": lambda state: adapter.Adapter(state).to_act(),
    }
    return Served(
        SimpleNamespace(**vars(tichu) | rules),
        readings,
        lambda state: changed(state, lambda engine: scoring.score_round(engine.match._state)),
    )
