"""Each law fails on a spec that breaks it."""

from dataclasses import replace

import pytest

from cardproof.games import GAMES
from cardproof.tools.verify.jobs import run_property
from cardproof.tools.verify.properties import properties_of
from cardproof_spec.tichu import scoring
from cardproof_spec.zones import View


def broken_law(game):
    [laws] = properties_of(replace(GAMES[game], engine=None))
    return run_property(laws, examples=200, seed=1).fault


def wrap(monkeypatch, game, name, change):
    sound = getattr(GAMES[game].spec, name)
    monkeypatch.setattr(GAMES[game].spec, name, lambda *arguments: change(sound(*arguments), *arguments))


def lose_a_hand(after, state, move):
    return replace(after, hands=(frozenset(), *after.hands[1:]))


def peek(view, state, seat):
    return View(view.places, {"best card": max(state.hands[seat - 1], default=None)})


def peek_and_list(moves, state, seat):
    return moves[::-1] if sum(card.rank for card in state.hands[seat - 1]) % 2 else moves


@pytest.mark.parametrize("game", ["tichu", "tower-siege"])
@pytest.mark.parametrize(
    ("name", "change", "law"),
    [
        ("apply", lose_a_hand, "conservation"),
        ("legal_moves", lambda moves, state, seat: [], "progress"),
        ("legal_moves", lambda moves, state, seat: moves * 2, "listing"),
        ("legal_moves", peek_and_list, "secrecy"),
        ("view", peek, "secrecy"),
        ("read_state", lambda state, text: replace(state, turn=0), "notation"),
    ],
)
def test_general_laws(monkeypatch, game, name, change, law):
    wrap(monkeypatch, game, name, change)
    assert broken_law(game).check == law


def test_a_listed_move_must_be_accepted(monkeypatch):
    wrap(
        monkeypatch,
        "tower-siege",
        "legal_moves",
        lambda moves, *_: [replace(m, seat=1 - m.seat) for m in moves],
    )
    assert broken_law("tower-siege").rule == "move.wrong-phase"


def test_rounds_must_end(monkeypatch):
    wrap(monkeypatch, "tichu", "apply", lambda after, state, move: state)
    assert broken_law("tichu").check == "ending"


def test_card_points_must_total_100(monkeypatch):
    monkeypatch.setattr(scoring, "points", lambda cards, rules: sum(10 for card in cards if card.rank == 10))
    assert broken_law("tichu").rule == "score.cards"
