"""A spec behind the protocol. With a fault planted in it, it is an engine that must fail."""

from cardproof_spec.errors import IllegalMove


class SpecEngine:
    def __init__(self, spec, **ways):
        self.spec, self.ways = spec, ways

    def hello(self, request):
        fullest = dict.fromkeys(("loads", "cites_rules", "out_of_turn", "lists_all"), True)
        return {**fullest, "phoenix": "stated", **self.ways}

    def read(self, request):
        return self.spec.read_state(request["position"]["text"])

    def after(self, state, move):
        """The next state, and the verdict."""
        try:
            return self.spec.apply(state, self.spec.read_move(move["text"], state)), {"legal": True}
        except IllegalMove as refusal:
            return state, {"legal": False, "rule": refusal.rule}

    def judge(self, request):
        return self.after(self.read(request), request["move"])[1]

    def list(self, request):
        return {
            "moves": map(self.spec.write_move, self.spec.legal_moves(self.read(request), request["seat"]))
        }

    def start(self, request):
        self.state = self.read(request)
        if request["deal"]:
            deck = {card.name: card for card in self.spec.deck(self.state.rules)}
            self.state = self.spec.start([deck[name] for name in request["deal"]], self.state.rules)
        return {"state": self.facts()}

    def move(self, request):
        self.state, verdict = self.after(self.state, request["move"])
        return verdict | {"state": self.facts()}

    def facts(self):
        shown = {
            name: getattr(self.state, name, None)
            for name in ("hands", "lines", "scores", "tricks", "out", "undealt")
        }
        known = {name: plain(value) for name, value in shown.items() if value is not None}
        return {"turn": self.spec.to_act(self.state), **known, **self.ending(self.state)}

    def ending(self, state):
        outcome = self.spec.outcome(state)
        return {"over": outcome is not None, "winners": outcome and outcome.winners}


class Ending(SpecEngine):
    """For the games whose result can be read off the last position."""

    def score(self, request):
        return self.ending(self.read(request))


def plain(value):
    if hasattr(value, "rank"):
        return value.name
    return [plain(item) for item in value] if isinstance(value, tuple | frozenset) else value
