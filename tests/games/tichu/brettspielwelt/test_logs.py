"""Replaying generated logs: clean, with the site's quirks, saved in other ways, and broken."""

import gc
import re
import tracemalloc
import zipfile
from functools import cache
from random import Random

import pytest

from cardproof.tichu import Board
from examples import generate_logs
from tests.tables import ROOT, replayer
from tests.tools.verify.faulty import DogGoesToTheNextSeat

LOG = (ROOT / "examples/logs/generated-1.tch").read_text()
HEADER = "---------------Gr.Tichukarten------------------"


@pytest.fixture
def replay(tmp_path):
    def run(content, **options):
        text = content if isinstance(content, str | bytes) else "\n".join(content) + "\n"
        (tmp_path / "game.tch").write_bytes(text if isinstance(text, bytes) else text.encode())
        return replayer(**options).run([tmp_path / "game.tch"])

    return run


def counts(report):
    return report.rounds, report.agreed, report.incomplete, report.problem_count


@cache
def random_round(seed):
    return tuple(generate_logs.play_round(Board(seed=seed), Random(seed)))


def round_with(pattern, first_seed=0):
    """A match in the first generated round that has one. `first_seed` saves a long search."""
    texts = ("\n".join(random_round(seed)) + "\n" for seed in range(first_seed, 3000))
    return next(found for text in texts if (found := re.search(pattern, text, re.MULTILINE)))


def line_of(found, group=0):
    return found.string.count("\n", 0, found.start(group)) + 1


def test_the_shipped_logs_agree_and_are_what_the_generator_writes(cli):
    ran = cli("replay", ROOT / "examples/logs", "--json")
    assert (ran.code, ran.json["rounds"], ran.json["agreed"], ran.json["problems"]) == (0, 15, 15, [])
    assert generate_logs.game_log(seed=1, rounds=5) == LOG


@pytest.mark.slow
def test_many_generated_rounds_agree(replay):
    assert counts(replay([line for seed in range(100) for line in random_round(seed)])) == (100, 100, 0, 0)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings_and_line_ends(replay, encoding, line_end):
    text = LOG[LOG.index(HEADER) :].replace("south", "süd\u00a0\u0085ß").replace("\n", line_end)
    assert counts(replay(text.encode(encoding))) == (5, 5, 0, 0)


@pytest.mark.parametrize(
    "name", ["", "a: Dr - b", "Ph", "x passt.", "(2)gibt: ", "Ergebnis: 1 - 2", "Tichu:", "Big Ma", "Dr - b"]
)
def test_awkward_names(replay, name):
    half = len(LOG) // 2
    assert counts(replay(LOG[:half] + LOG[half:].replace("north", name).replace("east", name))) == (
        5,
        5,
        0,
        0,
    )


@pytest.mark.parametrize("between", ["", "\n\n", "=== game 2 ===\n", "\ufeff", "x" * 30_000 + "\n"])
def test_joined_games(replay, between):
    broken_off = LOG[: LOG.index("passt.", 3000) + 7]
    game = LOG[LOG.index(HEADER) :]
    rounds = 10 + broken_off.count("Ergebnis")
    assert counts(replay(LOG + between + broken_off + between + game)) == (rounds, rounds, 1, 0)


@pytest.mark.slow
def test_a_log_may_break_off_at_any_character(replay):
    text = round_with(r"^Wunsch:10\n(.*\n)*Ergebnis: .* - \d\d+$").string
    cuts = [*range(len(HEADER) + 1, len(text) - 20, 7), *range(len(text) - 20, len(text) - 1)]
    assert {counts(replay(text[:cut])) for cut in cuts} == {(0, 0, 1, 0)}
    assert {counts(replay(text[:cut] + text)) for cut in cuts[::9]} == {(1, 1, 1, 0)}
    assert counts(replay(text[:-1])) == (1, 1, 0, 0)


def test_a_log_may_start_in_mid_round(replay):
    assert counts(replay(LOG[LOG.index("Schupfen") :])) == (4, 4, 1, 0)


BOMB = r"\((?P<bomber>\d)\)\w+: [GSBR](?P<rank>\w+) [GSBR](?P=rank) [GSBR](?P=rank) [GSBR](?P=rank) $"
WON = r"^(?P<winner>\((?P<seat>\d)\)\w+): (?!Dr).*\n(\(\d\)\w+ passt\.\n){3}"


LATE_BOMB = WON + rf"(?!\((?P=seat)\))(?={BOMB})(?=(.*\n)+(?P=winner): )"


def changed(found, template):
    return found.string[: found.start()] + found.expand(template) + found.string[found.end() :]


@pytest.mark.parametrize(
    ("pattern", "quirk", "first_seed"),
    [
        (r"^Ergebnis.*\n", r"(1)west passt.\n(2)south passt.\n\g<0>(3)east passt.\n", 0),
        (r"^(Tichu: (\(\d\)\w+)\n)(\2: .*\n(Wunsch.*\n)?)", r"\3\1", 0),
        (LATE_BOMB, r"\g<0>\g<winner> passt.\n", 2208),
        (r"^\((\d)\)\w+: Dr \n(?=Ergebnis)", r"\g<0>", 2793),
        (r"^\((\d)\)\w+: Dr \n(?=Ergebnis)", r"\g<0>Drache an: (1)west\n", 2793),
        (r"^Schupfen:\n", r"\g<0>BOMBE: (0)north (2)south \n", 0),
        (r"^Tichu: .*\n", r"\g<0>\g<0>", 0),
        (r"^Grosses Tichu: .*\n", r"\g<0>\g<0>", 0),
        (r"^Tichu: (\(\d\)\w+)\n\1: .*\n", r"\g<0>Tichu: \1\n", 0),
        (r"^(Drache an.*\n)(.*: .*\n)", r"\2\1", 0),
        (r"^(Drache an.*\n)(.*: .*\n.*passt.\n)", r"\2\1", 0),
        (r"^(Drache an.*\n)(.*: .*Ma \n)(?=Wunsch)", r"\2\1", 0),
    ],
    ids=[
        "passes after the end",
        "late call",
        "bomb after the take",
        "no last gift",
        "idle gift",
        "bomb holders",
        "call twice",
        "grand call twice",
        "call before and after the play",
        "gift after the lead",
        "gift after a pass",
        "gift before the wish",
    ],
)
def test_the_sites_quirks(replay, pattern, quirk, first_seed):
    assert counts(replay(changed(round_with(pattern, first_seed), quirk))) == (1, 1, 0, 0)


def test_a_bomb_on_an_empty_table_is_not_excused(replay):
    found = round_with(LATE_BOMB, 2208)
    bomb = found.string[found.end() :].splitlines()[0]
    [problem] = replay(re.sub(r"Rundenverlauf-+\n", rf"\g<0>{bomb}\n", found.string)).problems
    assert problem.rule == "bomb.any-time"


@pytest.mark.parametrize(
    ("pattern", "damage", "rule"),
    [
        (r"(?<=Rundenverlauf-{18}\n)(\(\d\)\w+): .*", r"\1 passt.", "turn.order"),
        (r"^(\(\d\)\w+): (\w+) $", r"\1: \2 \2", "play.not-held"),
        (r"^(\(\d\)\w+): (\w+) $", r"\1: X9", None),
        (r"^(\(\d\)\w+): (\w+) \w+ \w+ \w+ (\w+) \w+ $", r"\1: \2 \3", "play.no-combination"),
        (r"(?<=: [GSBR]\d \n)(?=\(\d\)\w+ passt)", r"Wunsch:8\n", "wish.make"),
        (r"^Drache an: \([13]\).*", r"Drache an: (0)north", "dragon.gift"),
        (r"^(?=\(\d\)\w+: .*\nErgebnis)", r"Ergebnis: 0 - 0\n", "round.end"),
        (r"^Ergebnis: 50 - 50", r"Ergebnis: 55 - 45", "score.cards"),
        (r"^Ergebnis: 50 - 50", r"Ergebnis: 150 - 50", "score.calls"),
        (r"^Ergebnis: 200 - 0", r"Ergebnis: 65 - 35", "round.double-win"),
        (r"^Ergebnis: .*", r"Ergebnis: fifty", None),
        (r"^(\(0\)north gibt: west: )(\w+)( - south: )\w+", r"\1\2\3\2", "play.not-held"),
        (r"^(\(3\)east (\w+ ){13})\w+ $", r"\1", None),
        (r"^(\(3\)east )((\w+ ){14})$", r"\1G2 \2", None),
        (r"^(\(3\)east )((\w+ ){8})$", r"\1G2 \2", None),
        (r"^\(0\)north gibt: .*", r"\g<0>north: G2 - ", "exchange"),
        (r"^Drache an.*\n", "", "dragon.gift"),
        (r"^(?=\(0\)north passt)", r"Schupfen:\n", None),
    ],
)
def test_a_broken_round_is_placed_and_the_rest_are_checked(replay, pattern, damage, rule):
    found = round_with(pattern)
    report = replay(LOG + changed(found, damage) + LOG)
    [problem] = report.problems
    assert (problem.round, problem.line, problem.rule) == (6, LOG.count("\n") + line_of(found), rule)
    assert (problem.file.endswith("game.tch"), report.rounds, report.agreed) == (True, 11, 10)


def test_a_call_long_after_the_first_play_is_not_excused(replay):
    found = round_with(r"^(Tichu: (\(\d\)\w+)\n)(\2: .*\n\(\d\).*\n)")
    [problem] = replay(changed(found, r"\3\1")).problems
    assert (problem.rule, problem.line) == ("call.tichu", line_of(found) + 2)


def test_the_engine_is_stepped_too(replay):
    found = round_with(r": Hu \n\(")
    [problem] = replay(found.string, engine=DogGoesToTheNextSeat).problems
    assert (problem.rule, problem.line) == ("dog.lead", line_of(found))


def test_folders_and_archives(cli, tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/one.txt").write_text(LOG)
    (tmp_path / "notes.md").write_text("Nothing to replay.")
    (tmp_path / "photo.png").write_bytes(bytes(range(256)))
    with zipfile.ZipFile(tmp_path / "more.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("inner/two.tch", LOG.encode("utf-16"))
        archive.writestr("__MACOSX/inner/._two.tch", b"\0\5\26\7")
        archive.writestr("damaged.tch", bytes(range(256)))
    ran = cli("replay", tmp_path, "--json")
    assert (ran.code, ran.json["agreed"], ran.json["skipped_count"]) == (1, 10, 2)
    assert [problem["file"] for problem in ran.json["problems"]] == [f"{tmp_path}/more.zip/damaged.tch"]


def test_problems_are_capped_and_counted(replay):
    report = replay(f"{HEADER}\nErgebnis: 0 - 0\n" * 150)
    assert (len(report.problems), report.problem_count) == (100, 150)


def test_text_from_a_log_cannot_steer_the_terminal(cli, tmp_path):
    (tmp_path / "\x1b[2J.tch").write_text(LOG.replace("Schupfen:", "Schupfen:\n\x1b[31m", 1))
    ran = cli("replay", tmp_path)
    assert (ran.code, "\x1b" in ran.out, ran.out.count("\\x1b")) == (1, False, 2)


@pytest.mark.slow
def test_memory_does_not_grow_with_the_log(replay):
    used = []

    def measure(report):
        if report.rounds in (20, 60):
            gc.collect()
            used.append(tracemalloc.get_traced_memory()[0])

    tracemalloc.start()
    try:
        replay(LOG * 12, on_progress=measure)
    finally:
        tracemalloc.stop()
    assert used[1] - used[0] < 100_000  # keeping the 40 rounds would take over a megabyte
