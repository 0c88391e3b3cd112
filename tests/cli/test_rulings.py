"""Rulings on the Dog, and after a game's end."""

import pytest

from cardproof.games import GAMES
from cardproof_spec.errors import IllegalMove

ENDED = {
    "tichu": ("phase: over; scores: 1000 0; out: 0 2; hand 1: 2j; hand 3: 3j", "1 pass"),
    "teech": ("scores: 3 0; hand 1: 5", "1 pass"),
    "tower-siege": ("hand 0: 2c; hand 1: 3c; guard: 2d; winner: 0", "1 end"),
}


@pytest.mark.parametrize("using", ["spec", "engine"])
def test_nothing_goes_on_the_dog(cli, using):
    asked = ("tichu", "--hand", "8 8 8 8 9", "--table", "DOG", "--using", using, "--json")
    rules = {play: cli("judge", *asked, "--play", play).json["rule"] for play in ("8 8 8 8", "9", "K")}
    assert rules == {"8 8 8 8": "dog.lead", "9": "dog.lead", "K": "play.not-held"}
    assert cli("moves", *asked).json["moves"] == []
    asked += ("--set", "bomb_on_empty_table=on")
    assert cli("judge", *asked, "--play", "8 8 8 8").json["legal"]
    assert [move["kind"] for move in cli("moves", *asked).json["moves"]] == ["four-bomb"]


@pytest.mark.parametrize("game", ENDED)
def test_a_move_after_the_end_is_refused_as_such(cli, tmp_path, game):
    (position, move), spec = ENDED[game], GAMES[game].spec
    state = spec.read_state(position)
    with pytest.raises(IllegalMove, match=r"move\.wrong-phase: the game is over"):
        spec.apply(state, spec.read_move(move, state))
    (tmp_path / "end.txt").write_text(position)
    ran = cli(
        "judge", game, "--position", tmp_path / "end.txt", "--play", move, "--using", "engine", "--json"
    )
    assert (ran.code, ran.json["rule"], ran.json["reason"]) == (1, "move.wrong-phase", "the game is over")
