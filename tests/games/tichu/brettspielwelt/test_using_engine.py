"""`replay --using engine` says of every log what the default says, and which side checked it."""

from io import StringIO
from random import Random

import pytest

from cardproof.games.tichu.brettspielwelt.reader import read_log
from cardproof_engine.tichu import logs
from tests.games.tichu.brettspielwelt.test_damage import GOOD, ROUNDS, damages
from tests.games.tichu.brettspielwelt.test_real_logs import LOGS
from tests.tables import ROOT

NAMES = ["", "Big Ma", "Ma", "a: G2 -", "x passt.", "G\u200b2", "---Gr.Tichukarten", "s\xfcd\xa0-", "gibt:"]


def verdicts(text, trusts_engine):
    found = read_log(StringIO(text), trusts_engine)
    return [(it.first_line, it.flaw, it.gap, it.checked_to, it.unread, it.note) for it in found]


def differences(texts):
    """Only where the engine confirms a round; elsewhere the two are the same code."""
    for text in texts:
        confirms = any(each.is_engine_only for each in read_log(StringIO(text), True))
        if confirms and verdicts(text, True) != verdicts(text, False):
            yield text


def damaged(text):
    return (whole for *_, whole in damages(text.splitlines(keepends=True), Random(0)))


@pytest.mark.parametrize("folder", [ROOT / "examples/logs", LOGS, LOGS.parent / "faults/logs"], ids=range(3))
def test_the_same_report(cli, folder):
    if not folder.is_dir():
        pytest.skip("no real logs: CARDPROOF_REAL_LOGS names no folder of them")
    ours, both = (cli("replay", folder, "--json", *flags) for flags in (["--using", "engine"], []))
    assert (ours.code, ours.json | {"using": "both", "engine_only": 0}) == (both.code, both.json)
    assert ours.json["engine_only"] > 0.8 * ours.json["agreed"] or "faults" in folder.parts


def test_the_spec_explains_a_round_that_fails_and_the_summary_says_who_checked(cli, tmp_path):
    (tmp_path / "game.tch").write_text(GOOD + GOOD.replace("Ergebnis: ", "Ergebnis: 1"))
    ran = cli("replay", tmp_path / "game.tch", "--using", "engine")
    assert (ran.code, "but the rules give" in ran.out) == (1, True)
    assert "The engine alone checked 1 round; spec and engine checked the other 1." in ran.out


def test_damage_to_some_lines():
    assert list(differences(Random(0).sample(list(damaged(GOOD)), 60))) == []


@pytest.mark.slow
def test_damage_to_any_line():
    assert [found for text in ROUNDS for found in differences(damaged(text))] == []


def test_odd_names_and_odd_ends():
    renamed = [GOOD.replace(f"){old}", f"){name}", 1) for old in ("north", "east") for name in NAMES]
    renamed += [GOOD.replace("north", name) for name in NAMES]
    ends = [
        GOOD.rstrip(),
        GOOD[:-2],
        GOOD[:900] + GOOD,
        GOOD + "(0)north passt.\n" + GOOD,
        GOOD + "(0)x: G2\n",
    ]
    assert list(differences([*renamed, *ends])) == []


def test_an_engine_that_passed_everything_would_be_caught(monkeypatch):
    monkeypatch.setattr(logs, "reaches_score", lambda *arguments: True)
    assert next(differences(damaged(GOOD)), None)


def test_rounds_before_a_read_error_are_still_reported():
    class Failing(StringIO):
        def readline(self, size):
            if not (line := super().readline(size)):
                raise OSError("the archive is damaged")
            return line

    rounds = read_log(Failing(GOOD[:900] + GOOD[:1500]), True)
    assert next(rounds).gap
    with pytest.raises(OSError, match="damaged"):
        next(rounds)
