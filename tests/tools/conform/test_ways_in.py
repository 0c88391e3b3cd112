"""The adapters, starters, vectors, schema, plugin and strategies, and the other games."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from hashlib import sha256
from types import SimpleNamespace

import jsonschema
import pytest
from hypothesis import Phase, find, given, settings

from cardproof import strategies
from cardproof.conform import check
from cardproof.games import ENTRIES, GAMES, find_game
from cardproof.tools.conform.connections import CommandConnection, ObjectConnection
from cardproof.tools.conform.errors import EngineError, NotSupported
from cardproof.tools.conform.plan import Plan
from cardproof.tools.conform.protocol import LEVELS, Timed, parse
from cardproof.tools.conform.runner import run
from cardproof.tools.conform.schedule import cases_of
from cardproof_spec import tichu, tower_siege
from tests.tables import ROOT
from tests.tools.conform.planting import EXAMPLES, planted, teech_with, with_wish_step
from tests.tools.conform.reference import Ending, SpecEngine

BUM_GAME = str(ROOT / "examples/bum_game.py")


@pytest.mark.parametrize(
    ("game", "command"),
    [
        ("tichu", [sys.executable, EXAMPLES / "tichu_adapter.py"]),
        ("teech", ["node", EXAMPLES / "teech_adapter.mjs"]),
    ],
)
def test_the_example_adapters_pass_every_level(cli, game, command):
    ran = cli("conform", game, "--examples", 2, "--timeout", 60, "--json", "--", *command)
    assert (ran.code, ran.json["failures"]) == (0, [])
    assert [tally["passed"] > 0 for tally in ran.json["levels"].values()] == [True] * 5


@pytest.mark.parametrize(
    ("level", "rule", "old", "new"),
    [
        ("name", "sequence", "ranks.length >= 3 &&", "ranks.length >= 3 && ranks.at(-1) !== TWO &&"),
        ("judge", "beat.same-shape", "combo.rank > table.rank", "combo.rank >= table.rank"),
        ("round", "trick.end", "table: null, turn: 1 - seat", "table: null"),
        ("score", "next-dealer", "? winner :", "? 1 - winner :"),
        ("score", "game.end", ">= 3 }", "> 3 }"),
    ],
)
def test_teech_bugs(tmp_path, level, rule, old, new):
    report = check("teech", teech_with(tmp_path, old, new), levels=[level], examples=6)
    assert [failure.rule for failure in report.failures] == [rule]


@pytest.mark.parametrize(
    "switches", [[], ["guard=fresh", "two_card_attack=sum", "strengthen=turn-end-shortest"]]
)
def test_tower_siege_passes_on_its_own_spec(switches):
    report = check("tower-siege", Ending(tower_siege), examples=3, switches=switches)
    assert report.ok, str(report)
    assert [tally.passed > 0 for tally in report.levels.values()] == [True] * 4


def test_tower_siege_names_an_undeclared_switch():
    def read_state(text):
        return tower_siege.read_state(text, lambda rules: replace(rules, assault_ends_turn=True))

    engine = Ending(SimpleNamespace(**vars(tower_siege) | {"read_state": read_state}))
    [failure] = check("tower-siege", engine, levels=["round"], examples=6).failures
    assert (failure.rule, failure.switch) == ("assault.fail", "assault_ends_turn=on")


@pytest.mark.parametrize(
    "switches", [[], ["chaos", "flush_as_straight", "phoenix_as_one", "wish_on_single_only"]]
)
def test_tichu_rounds_with_their_opening_and_takes(switches):
    report = check("tichu", SpecEngine(tichu), levels=["list", "round"], examples=1, switches=switches)
    assert report.ok, str(report)


def test_an_engine_that_lists_every_move_must_list_its_takes():
    class NoTakes(SpecEngine):
        def list(self, request):
            return {"moves": [move for move in super().list(request)["moves"] if "take" not in move]}

    assert [
        failure.rule for failure in check("tichu", NoTakes(tichu), levels=["list"], examples=3).failures
    ] == ["trick.end"]
    assert check("tichu", NoTakes(tichu, lists_all=False), levels=["list"], examples=3).ok


def test_an_engine_that_cites_rules_must_cite_the_right_ones():
    class Vague(SpecEngine):
        def judge(self, request):
            return super().judge(request) | {"rule": "attack.pair"}

    broken = [
        failure.rule
        for failure in check("tower-siege", Vague(tower_siege), levels=["judge"], examples=1).failures
    ]
    assert "play.not-held" in broken
    assert "attack.pair" not in broken


def test_a_game_of_ones_own():
    spec = find_game(BUM_GAME).spec
    assert check(BUM_GAME, Ending(spec), examples=1).ok

    class Forgetful(Ending):
        def list(self, request):
            return {"moves": [move for move in super().list(request)["moves"] if "pass" not in move]}

    [failure] = check(BUM_GAME, Forgetful(spec), levels=["list"], examples=1).failures
    assert (failure.rule, "pass" in failure.examples[0].message) == ("move.listed", True)


@pytest.mark.parametrize(
    ("game", "file"), [("tichu", "a.py"), ("tower-siege", "a.py"), ("tichu", "a.js"), ("teech", "a.mjs")]
)
def test_a_starter_runs_and_checks_nothing(cli, tmp_path, game, file):
    path = tmp_path / file
    assert cli("conform", game, "--init", "--output", path).code == 0
    ran = cli(
        "conform", game, "--examples", 1, "--json", "--", sys.executable if file == "a.py" else "node", path
    )
    assert (ran.code, ran.json["failures"]) == (2, [])
    assert all(tally["unsupported"] for tally in ran.json["levels"].values())
    path.write_text("mine")
    assert (cli("conform", game, "--init", "--output", path).code, path.read_text()) == (2, "mine")


@pytest.mark.skipif(not shutil.which("javac"), reason="needs a JDK")
def test_the_java_starter_carries_a_whole_request_and_reply(cli, tmp_path):
    cli("conform", "tichu", "--init", "--output", path := tmp_path / "Adapter.java")
    handlers = {
        "judge": 'System.out.println("hm"); return fields("echo", request, "more", new int[] {1, 2});',
        "list": 'return fields("moves", request.get("hand").texts());',
        "move": 'throw new IllegalStateException("no \\"round\\"");',
    }
    for name, body in handlers.items():
        head = f"{name}(Json request) {{\n"
        path.write_text(path.read_text().replace(f"{head}        return UNSUPPORTED;", head + body))
    connection = CommandConnection(["java", str(path)], 200)
    request = {"op": "judge", "a": [None, True, -1, 8.5, {}, [], {"b": 'é"\\\n, :]'}]}
    try:
        assert (connection.hello().levels, connection.hello().phoenix) == (LEVELS, "omitted")
        assert connection.ask(request) == {"echo": {"id": 2, **request}, "more": [1, 2]}
        timed = {"op": "time_moves", "positions": [{"hand": ["5j", "PHX"]}], "repeat": 2}
        assert parse(connection.ask(timed), Timed).count == 2
        with pytest.raises(NotSupported):
            connection.ask({"op": "name", "cards": []})
        with pytest.raises(EngineError, match='IllegalStateException: no "round"'):
            connection.ask({"op": "move"})
    finally:
        connection.close()


@pytest.mark.parametrize(
    ("game", "digest"),
    [("tichu", "697bdb41c220"), ("teech", "ee9fe2a7f8c4"), ("tower-siege", "02d55d7aa87c")],
)
def test_ids_last(game, digest):
    """Users' files name these cases. Add a family for new ones, and leave the old families as they are."""
    entry, levels = ENTRIES[game], ["name"] * (game != "tower-siege") + ["judge", "list", "round", "score"]
    ids = [
        name
        for level in levels
        for name, case in cases_of(entry.conformance, entry.game, entry.game.rules(), level, 0, 6).items()
        if case.edition == 1
    ]
    assert sha256(" ".join(ids).encode()).hexdigest()[:12] == digest
    short, long = (cases_of(entry.conformance, entry.game, entry.game.rules(), "list", 0, n) for n in (1, 6))
    assert short.keys() < long.keys()


def test_the_published_schema_fits_real_exchanges(cli):
    schema = json.loads((ROOT / "docs/protocol.schema.json").read_text())
    assert cli("conform", "--schema").json == schema
    lines = {}
    for game, engine in (("tichu", with_wish_step(planted())), ("tower-siege", Ending(tower_siege))):
        connection = ObjectConnection(engine)
        connection.trace = lambda line: lines.setdefault(
            (line[0], *(m := json.loads(line[2:])), m.get("op"), m.get("move", {}).get("type")), m
        )
        run(Plan(GAMES[game], ENTRIES[game].conformance, examples=1), connection)
    validators = {
        mark: jsonschema.Draft202012Validator({"$defs": schema["$defs"], "$ref": f"#/$defs/{name}"})
        for mark, name in ((">", "Request"), ("<", "Reply"))
    }
    for (mark, *_), message in lines.items():
        validators[mark].validate(message)
    assert len(lines) > 20
    assert not validators["<"].is_valid({"id": 1, "legal": "yes"})
    assert not validators[">"].is_valid({"id": 1, "op": "judge"})


def test_the_pytest_plugin(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "class Nothing:\n    def name(self, request):\n        return {'readings': []}\n"
        "def test_bad(conform):\n    conform('teech', Nothing())\n"
        f"def test_good(conform):\n    conform('teech', ['node', {str(EXAMPLES / 'teech_adapter.mjs')!r}])\n"
    )
    command = [
        sys.executable,
        "-m",
        "pytest",
        "-q",
        "--disable-plugin-autoload",
        "-p",
        "cardproof.pytest_plugin",
    ]
    command += ["--conform-examples", "1"]
    out = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed" in out
    assert "FAIL set" in out


@pytest.mark.parametrize("game", [*GAMES, BUM_GAME])
def test_strategies_give_what_the_spec_allows(game):
    spec = find_game(game).spec

    @settings(max_examples=5)
    @given(strategies.hands(game), strategies.positions(game), strategies.games(game, complete=True))
    def agree(hand, case, played):
        assert set(hand) <= set(played["deal"])
        state = spec.read_state(case["position"]["text"])
        for move in case["moves"][:5]:
            assert spec.read_move(move["text"], state) in spec.legal_moves(state, case["seat"])
        state = spec.read_state(played["position"]["text"])
        for step in played["steps"]:
            state = spec.apply(state, spec.read_move(step["move"]["text"], state))
        assert played["steps"][-1]["state"]["turn"] == spec.to_act(state)

    agree()


def test_strategies_shrink():
    assert find(strategies.hands("tichu"), lambda hand: len(hand) > 1) == ["DOG", "MAH"]
    assert len(find(strategies.positions("tichu"), lambda case: len(case["hand"]) > 1)["hand"]) == 2
    assert len(find(strategies.games("teech"), lambda played: len(played["steps"]) > 2)["steps"]) == 3


def test_a_complete_round_stays_complete():
    last = find(strategies.games("teech", complete=True), bool, settings=settings(phases=[Phase.generate]))[
        "steps"
    ][-1]
    assert last["state"]["turn"] is None
