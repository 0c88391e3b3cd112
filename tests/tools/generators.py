"""The example Tichu engine, with something wrong in its move generator or its clock. For `--python`."""

import os
import sys
from pathlib import Path

from cardproof.games import GAMES

sys.path.insert(0, str(Path(__file__).parents[2] / "examples/conform"))

from tichu_adapter import Adapter as Sound


class NoPhoenixInStairs(Sound):
    def list(self, request):
        moves = super().list(request)["moves"]
        return {
            "moves": [m for m in moves if m == "pass" or m["kind"] != "stairs" or "PHX" not in m["cards"]]
        }


class SwapsPassForDog(Sound):
    """Each count is right."""

    def list(self, request):
        moves = super().list(request)["moves"]
        return {"moves": [["DOG"] if move == "pass" and "DOG" in request["hand"] else move for move in moves]}


class ListsTwice(Sound):
    def list(self, request):
        return {"moves": super().list(request)["moves"] * 2}


class OnTurnOnly(Sound):
    def hello(self, request):
        return super().hello(request) | {"out_of_turn": False, "times_moves": False}


class Declines(Sound):
    def list(self, request):
        return {"unsupported": True}


class DeclinesLeads(Sound):
    def list(self, request):
        return super().list(request) if request["position"]["table"] else {"unsupported": True}


class DiesOnAWish(Sound):
    def list(self, request):
        return os._exit(1) if request["position"]["wish"] else super().list(request)


class OnlyJudges(Sound):
    def hello(self, request):
        return super().hello(request) | {"levels": ["judge"]}


class FiveAsFullHouse(Sound):
    def hello(self, request):
        return super().hello(request) | {"switches": {"five_as_full_house": True}}


class ListsTheTurn:
    """Any game's spec, deaf to the seat that is asked about."""

    def hello(self, request):
        self.spec = GAMES[request["game"]].spec
        return {}

    def list(self, request):
        state = self.spec.read_state(request["position"]["text"])
        return {"moves": list(map(self.spec.write_move, self.spec.legal_moves(state, state.turn)))}


class Timed(Sound):
    def count(self, request):
        return sum(len(self.list(each)["moves"]) for each in request["positions"])


class IgnoresRepeat(Timed):
    def time_moves(self, request):
        return {"seconds": 1e-6, "count": self.count(request)}


class TimesOtherWork(Timed):
    def time_moves(self, request):
        return {"seconds": 1e-6, "count": self.count(request) - 1}


class CountsMilliseconds(Timed):
    def time_moves(self, request):
        return {"seconds": 1e6, "count": self.count(request)}
