"""The glue between `tiny_tichu.py` and `cardproof conform`.

cardproof conform tichu -- python examples/conform/tichu_adapter.py
cardproof conform tichu --python examples/conform/tichu_adapter.py:Adapter
"""

import json
import sys

from tiny_tichu import HOUSE_RULES, Combo, Opening, Round, combos

CONVENTIONS = {
    "loads": True,
    "phoenix": "stated",
    "out_of_turn": True,
    "takes_tricks": True,
    "grand_any_order": True,
}


class Adapter:
    def hello(self, request):
        self.rules = HOUSE_RULES | request["switches"]  # so `--set target=500` reaches the engine
        levels = ["name", "judge", "list", "round", "score"]
        return {"protocol": 1, "name": "tiny Tichu", "levels": levels, **CONVENTIONS}

    def load(self, position):
        table = position["table"]
        if table:
            kind = "bomb" if table["kind"].endswith("bomb") else table["kind"]
            table = Combo(kind, table["cards"], table["rank"], table["phoenix"])
        pile = position["beneath"] + (table.cards if table else [])
        hands, turn, owner, wish = (position[name] for name in ("hands", "turn", "played_by", "wish"))
        tricks, out, calls = (position[name] for name in ("tricks", "out", "calls"))
        return Round(self.rules, hands, turn, table, owner, wish, tricks, pile, out, calls)

    def name(self, request):
        return {"readings": [combo._asdict() for combo in combos(request["cards"])]}

    def judge(self, request):
        game, seat, move = self.load(request["position"]), request["seat"], request["move"]
        if move["type"] == "pass":
            return {"legal": game.may_pass(seat)}
        return {"legal": game.find(seat, move["cards"], move["phoenix"]) is not None}

    def list(self, request):
        game, seat = self.load(request["position"]), request["seat"]
        return {"moves": [combo._asdict() for combo in game.plays(seat)] + ["pass"] * game.may_pass(seat)}

    def start(self, request):
        position = request["position"]
        self.game = (
            self.load(position) if position["phase"] == "play" else Opening(self.rules, request["deal"])
        )
        self.before = position["scores"]
        return {"state": self.state()}

    def move(self, request):
        game, move = self.game, request["move"]
        if isinstance(game, Opening):
            makers = {
                "grand": lambda seat: game.decide(seat, move["called"]),
                "exchange": lambda seat: game.exchange(seat, move["cards"]),
            }
        else:
            makers = {
                "play": lambda seat: game.play(seat, move["cards"], move["phoenix"], move["wish"]),
                "pass": game.pass_turn,
                "take": lambda seat: game.give(seat, move["give_to"]),
            }
        make = game.call_tichu if move["type"] == "tichu" else makers.get(move["type"])
        legal = bool(make and make(move["seat"]))
        if isinstance(game, Opening) and len(game.gifts) == 4:
            self.game = game.first_lead()
        return {"legal": legal, "state": self.state()}

    def state(self):
        game = self.game
        if isinstance(game, Opening):
            return {"turn": None, "hands": game.hands}
        if game.turn is None:
            return {"turn": None, **result(game, self.before)}
        return {
            "turn": game.turn,
            "hands": game.hands,
            "table": game.table and game.table.cards,
            "wish": game.wish,
        }

    def score(self, request):
        return result(self.load(request["position"]), request["position"]["scores"])


def result(game, before):
    scores = [old + new for old, new in zip(before, game.score(), strict=True)]
    return {"scores": scores, "over": max(scores) >= game.rules["target"] and scores[0] != scores[1]}


if __name__ == "__main__":
    adapter = Adapter()
    for line in sys.stdin:
        request = json.loads(line)
        print(json.dumps({"id": request["id"], **getattr(adapter, request["op"])(request)}), flush=True)
