"""Damage to a good log is never passed over in silence."""

import json
import re
import sys
import zipfile
from io import StringIO
from random import Random

import pytest

from cardproof.games.tichu.brettspielwelt.games import split_rounds
from cardproof.games.tichu.brettspielwelt.lines import read_events, read_lines
from cardproof.games.tichu.brettspielwelt.moves import resolve
from tests.tables import ROOT, replayer

LOG = (ROOT / "examples/logs/generated-1.tch").read_text()
HEADER = "---------------Gr.Tichukarten------------------\n"
ROUNDS = [HEADER + text for text in LOG.split(HEADER)[1:]]
GOOD = ROUNDS[0]
NEXT = GOOD.count("\n") + 1  # the line after it
CARD = re.compile(r"\b([GSBR](10|[2-9BDKA])|Ma|Hu|Ph|Dr)\b")


@pytest.fixture
def replay(cli, tmp_path):
    def run(text, *flags):
        (tmp_path / "game.tch").write_text(text)
        return cli("replay", tmp_path / "game.tch", *flags)

    return run


def damages(lines, rng):
    """Each line, damaged in each way: the sort of damage, the line, and the whole text."""
    for at, line in enumerate(lines):
        changed = {
            "delete": "",
            "duplicate": line * 2,
            "garble": line[:2] + "#" + line[3:] if line[0] != "-" else line.replace("r", "#"),
            "card": CARD.sub(lambda old: "G2" if old[0] != "G2" else "G3", line, count=1),
            "extra card": CARD.sub(r"Hu \g<0>", line, count=1),
            "seat": re.sub(r"\((\d)\)", lambda old: f"({(int(old[1]) + rng.choice([1, 3])) % 4})", line),
            "score": re.sub(r"(?<=Ergebnis: )-?\d+", lambda old: str(int(old[0]) + 5), line),
        }
        for sort, new in changed.items():
            if new != line:
                yield sort, line, "".join([*lines[:at], new, *lines[at + 1 :]])
        if at + 1 < len(lines):
            yield "swap", line, "".join([*lines[:at], lines[at + 1], line, *lines[at + 2 :]])


def meaning(text):
    """The deal and the moves, or None if the log would be reported. The engine is left out, for speed."""
    found = []
    for logged in split_rounds(read_events(read_lines(StringIO(text)))):
        resolved = resolve(logged)
        if resolved.breach or not logged.complete:
            return None
        moves = [move for _, move in resolved.moves]
        unordered = {move for move in moves if type(move).__name__ in ("Tichu", "Exchange")}
        found.append((resolved.start, unordered, [move for move in moves if move not in unordered]))
    return found


def is_itself_legal(sort, line):
    """A round without its wish, or with another of its 14 cards seen first, is as good a round."""
    return (sort == "delete" and line.startswith("Wunsch")) or (sort == "card" and len(line.split()) == 9)


def test_damage_to_any_line_is_reported_or_changes_nothing():
    text = next(text for text in ROUNDS if all(word in text for word in ("Tichu: ", "Wunsch", "Drache")))
    meant, silent = meaning(text), set()
    assert meant
    for sort, line, damaged in damages(text.splitlines(keepends=True), Random(0)):
        if (found := meaning(damaged)) is not None and not is_itself_legal(sort, line):
            assert found == meant, (sort, line)
            silent.add((sort, "pass" if "passt" in line else re.sub(r"\W", "", line)[:5]))
    # What is read as before is a habit of the site, or an order that does not matter.
    assert {entry for entry in silent if entry[0] != "swap"} <= {
        ("delete", "pass"),
        *(("duplicate", start) for start in ("pass", "Tichu", "Gross", "Start", "Schup", "Runde")),
    }


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (GOOD + GOOD.removeprefix(HEADER), NEXT),
        (GOOD.removeprefix(HEADER) + GOOD, 1),
        (GOOD.replace("Tichukarten", "Tichu karten") + GOOD, 1),
        (GOOD + GOOD[GOOD.index("Schupfen") :], NEXT),
        (GOOD + "Tichu: (1)west\n" + GOOD, NEXT),
        (GOOD + GOOD.splitlines(keepends=True)[-1], NEXT),
        (GOOD.replace("Ergebnis", "Ergebnix") + GOOD, NEXT - 1),
        (re.sub("Ergebnis.*", "Ergebnis: 50 -", GOOD) + GOOD, NEXT - 1),
        (re.sub("Ergebnis.*\n", "Ergebnis: 1 - 2", GOOD) + GOOD, NEXT - 1),
    ],
    ids=range(9),
)
def test_lines_of_no_round_and_damaged_ends_are_problems(replay, text, line):
    ran = replay(text, "--json")
    assert (ran.code, [problem["line"] for problem in ran.json["problems"]]) == (1, [line])


@pytest.mark.parametrize(
    ("after", "last", "rule"),
    [
        ("Rundenverlauf-+", "(0)north: Dr Hu", "play.not-held"),
        ("Rundenverlauf-+", "(0)north: X9", None),
        ("Schupfen:", "(0)north gibt: a: G2 - b: G2 - c: G2 - ", "play.not-held"),
        ("Tichukarten-+", "(0)north G2 G3 G4 G5 G6 G7 G8 G9 G10", None),
        ("Tichukarten-+", "(0)north G2 G3 G4 G5 G6 G7 G8 G8", None),
        ("Startkarten-+", "(0)north G2 G3", None),
    ],
)
def test_a_last_line_is_excused_only_if_it_has_no_line_end(replay, after, last, rule):
    text = GOOD + GOOD[: re.search(after, GOOD).end()] + "\n" + last
    line = text.count("\n") + 1
    for ending in ("\n", "\n\n=== next ===\n" + GOOD):
        [problem] = replay(text + ending, "--json").json["problems"]
        assert (problem["line"], problem["rule"]) == (line, rule)
    for ending in ("", GOOD):
        ran = replay(text + ending, "--json")
        assert (
            ran.code,
            f"line {line} has no line ending" in ran.json["incomplete_rounds"][0]["message"],
        ) == (
            0,
            True,
        )


def test_a_score_without_its_line_end_is_checked_before_the_next_game(replay):
    assert replay(GOOD.rstrip() + GOOD, "--json").json["agreed"] == 2


def test_an_incomplete_round_is_named_everywhere(replay, tmp_path):
    text = GOOD + "".join(GOOD.splitlines(keepends=True)[:30])
    said = f"it breaks off in play; checked to line {NEXT + 29}"
    [found] = replay(text, "--json").json["incomplete_rounds"]
    assert (found["round"], found["line"], found["checked_to"], found["message"]) == (
        2,
        NEXT,
        NEXT + 29,
        said,
    )
    ran = replay(text, "--html", tmp_path / "page.html")
    assert (ran.code, f"game.tch:{NEXT}: round 2: incomplete: {said}" in ran.out) == (0, True)
    assert said in (tmp_path / "page.html").read_text()
    alone = replay(GOOD[: GOOD.index("Ergebnis")])
    assert (alone.code, "game.tch:1: round 1: incomplete: it is played out" in alone.err) == (2, True)


def test_a_new_game_is_noted_only_where_it_is_assumed(replay):
    def scores(text):
        return [int(score) for score in re.search(r"Ergebnis: (\S+) - (\S+)", text).groups()]

    best = max(ROUNDS, key=lambda text: max(scores(text)))
    game = best * -(-1000 // max(scores(best)))
    ran = replay(game + best * 2, "--json")
    assert (ran.code, [note["line"] for note in ran.json["notes"]]) == (0, [game.count("\n") + 1])
    assert "note: a new game is assumed" in replay(game + best).out
    assert replay(game + "\n" + best, "--json").json["notes"] == []


RECORD = (ROOT / "tests/releases/0.1.0/records/tichu.json").read_text()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("r.json", RECORD.replace("{", '{"moves": ["3 pass"],', 1)),
        ("r.json", RECORD.replace("cardproof-record", "cardproof-recrod")),
        ("r.json", json.dumps([json.loads(RECORD)])),
        ("r.zip", "\0K\3\4" + "\0" * 100),
    ],
    ids=["a field twice", "a misspelt format", "a list of records", "an archive's first byte"],
)
def test_a_damaged_file_in_a_folder_is_not_skipped(cli, tmp_path, name, text):
    (tmp_path / "good.tch").write_text(GOOD)
    (tmp_path / name).write_text(text)
    ran = cli("replay", tmp_path, "--json")
    assert (ran.code, [problem["file"] for problem in ran.json["problems"]]) == (1, [str(tmp_path / name)])


METHODS = [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
METHODS += [zipfile.ZIP_ZSTANDARD] if sys.version_info >= (3, 14) else []


@pytest.mark.parametrize("method", METHODS)
def test_damage_to_any_byte_of_an_archive_is_reported_or_changes_nothing(tmp_path, method):
    path = tmp_path / "logs.zip"
    with zipfile.ZipFile(path, "w", method) as archive:
        for name in ("a.tch", "b.tch"):
            archive.writestr(name, "".join(GOOD.splitlines(keepends=True)[:3]))
    whole = path.read_bytes()
    for at in range(len(whole)):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 0x40]) + whole[at + 1 :])
        try:
            report = replayer().run([tmp_path])
        except Exception as error:
            pytest.fail(f"byte {at}: {error!r}")
        assert report.problems or report.skipped or report.incomplete == 2, at


def test_a_decompressors_own_error_is_a_problem(cli, tmp_path, monkeypatch):
    class NewMethodError(Exception):
        pass

    def fail(*_):
        raise NewMethodError("corrupt frame")

    (tmp_path / "good.tch").write_text(GOOD)
    with zipfile.ZipFile(tmp_path / "logs.zip", "w") as archive:
        archive.writestr("a.tch", GOOD)
    monkeypatch.setattr(zipfile.ZipExtFile, "_read1", fail)
    ran = cli("replay", tmp_path, "--json", "--jobs", 1)
    assert (ran.code, ran.json["problems"][0]["message"]) == (1, "it cannot be unpacked: corrupt frame")
