"""Store what the installed release offers and writes: python -m tests.releases.keep FOLDER [STEP...]

Run it once, when a release is cut. FOLDER starts with copies of the earlier releases' `inputs`, `records` and
`certificate.json`. What it then holds is never edited. Steps whose formats are unchanged may be left out.
"""

import json
import lzma
import os
import pickle
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from cardproof import teech, tichu, tower_siege
from cardproof.envs import env
from tests.releases import surface

HELPS = [
    *("", "verify", "conform", "moves", "judge", "replay", "ask", "prove", "check", "search", "report"),
    *("deal", "bench", "solve teech", "solve tower-siege"),
    *("study teech", "study tichu", "study tower-siege", "study FILE.py"),
]
LENIENT = "conform teech --level judge --examples 1 {} -- python inputs/lenient.py"
COMMANDS = [
    "verify teech --examples 1 --seed 1",
    LENIENT.format(""),
    "conform teech --init --output new.py",
    "conform teech --level name --examples 1 --export new.jsonl",
    "moves tichu --hand '5 5 9 9 phoenix' --table '7 7'",
    "moves tichu --position inputs/position.txt --seat 0 --using engine",
    "moves teech --hand '5 6 7 2 X' --variant standard",
    "judge tichu --hand '8j 8s 8p 8t' --table Kj --wish 8 --play pass --set chaos=off",
    "judge tichu --hand '5 5 9' --table 7j --play 9",
    "judge tichu --hand '5 5 9' --play nonsense",
    "replay inputs/round.tch records/teech.json",
    "replay inputs/wrong-score.tch",
    "ask",
    "ask tower-siege.dead-deal --players 3",
    "ask inputs/question.py",
    "prove teech.two-readings --jobs 1",
    "solve teech --leader '5 6 7 K' --dealer '9 9 A'",
    "solve teech --record records/teech.json",
    "solve tower-siege --check certificate.json",
    "solve tower-siege --deal '{dead}'",
    "solve tower-siege --deal '{winnable}'",
    "solve tower-siege --deal '{winnable}' --nodes 1",
    "check inputs/relay.py --games 5 --seed 1",
    "check inputs/relay.py --games 5 --seed 1 --set leaky=on",
    "search inputs/relay.py --reach second_leads",
    "search inputs/relay.py --dead",
    "search inputs/relay.py --force win --seed 1",
    "study inputs/relay.py --deals 20 --policy first_card --against leaky=off --jobs 1",
    "study teech --deals 4 --seed 2 --jobs 1",
    "study tichu --deals 200 --rounds 20 --jobs 1",
    "study tower-siege --variant original --players 2 --deals 100 --jobs 1",
    "report --output new.html --ask teech.two-readings --deals 2 --jobs 1",
    "deal tichu --seed 7",
    "bench",
]
STUDIES = {
    "teech": "study teech --deals 6 --seed 3",
    "tichu": "study tichu --deals 200 --rounds 20 --seed 3",
    "tower-siege": "study tower-siege --variant original --deals 60 --seed 3",
    "relay": "study inputs/relay.py --deals 300 --seed 3 --policy first_card --against leaky=off",
    "scores": "study inputs/kuhn.py --deals 300 --seed 3 --policy nash",
    "search-policy": "study inputs/goofspiel.py --deals 100 --seed 3 --policy 0=search:2",
    "winnable": "study inputs/relay.py --solve --deals 40 --seed 3 --against leaky=off",
    "switch": "study teech --against first-draft --deals 150 --seed 3",
    "house": "study inputs/jack_removes_any.py --deals 30 --seed 3",
}
GAMES = ("tichu", "teech", "tower-siege")
VECTORS = ["teech", "tichu", "tower-siege", "tichu --variant chaos --level round", "inputs/relay.py"]


def run(line):
    command = [sys.executable, "-m", "cardproof", *surface.words(line)]
    return subprocess.run(command, capture_output=True, text=True)


def with_json(line):
    return line.replace(" -- ", " --json -- ") if " -- " in line else f"{line} --json"


def keep(name, value):
    Path(name).write_text(json.dumps(value, indent=1) + "\n")


def keep_commands():
    keep("flags.json", {command: surface.flags(run(f"{command} --help").stdout) for command in HELPS})
    deals = {
        "dead": json.loads(Path("certificate.json").read_text())["deal"],
        "winnable": run("deal tower-siege --seed 1").stdout.strip(),
    }
    kept = {}
    for command in COMMANDS:
        ran = run(command := with_json(command.format(**deals)))
        fields = sorted(set(surface.json_fields(json.loads(ran.stdout))) - {""})
        kept[command] = {"exit_code": ran.returncode, "fields": fields}
    keep("commands.json", kept)
    for path in Path().glob("new.*"):
        path.unlink()
    [record] = Path("cardproof-failures").iterdir()
    record.rename("relay-record.json")
    record.parent.rmdir()


def keep_checkpoints():
    """Each stops half way, in the middle of a line, as a killed run may."""
    Path("checkpoints").mkdir()
    kept = {}
    for name, command in STUDIES.items():
        path = Path(f"checkpoints/{name}.jsonl")
        whole = json.loads(run(f"{command} --jobs 1 --checkpoint {path} --json").stdout)
        header, *pieces = path.read_text().splitlines(keepends=True)
        half = (len(pieces) + 1) // 2
        path.write_text("".join([header, *pieces[:half], pieces[half][:20]]))
        kept[str(path)] = {
            "command": command,
            "pieces_left": len(pieces) - half,
            "values": surface.without_intervals(whole["rows"]),
        }
    keep("checkpoints.json", kept)


def keep_times():
    """The machine's name is left out."""
    kept = {f"times/{game}.json": f"bench {game}" for game in GAMES}
    Path("times").mkdir()
    for path, command in kept.items():
        run(f"{command} --save {path}").check_returncode()
        saved = json.loads(Path(path).read_text())
        keep(path, saved | {"machine_info": saved["machine_info"] | {"node": ""}})
    keep("times.json", kept)


def keep_conformance():
    Path("protocol.schema.json").write_text(run("conform --schema").stdout)
    run(LENIENT.format("--write-known known-cases.txt"))
    failures = json.loads(run(with_json(LENIENT.format(""))).stdout)["failures"]
    Path("known-rules.txt").write_text("".join(f"{each['rule']}  # not done yet\n" for each in failures))
    cases = sorted({case for each in failures for case in each["cases"]})
    keep("known.json", {LENIENT.format(f"--known known-{sort}.txt"): cases for sort in ("cases", "rules")})
    Path("vectors").mkdir()
    kept = {}
    for number, arguments in enumerate(VECTORS):
        command, path = f"conform {arguments} --examples 2", f"vectors/{number}.jsonl.xz"
        with tempfile.NamedTemporaryFile() as file:
            run(f"{command} --export {file.name}").check_returncode()
            Path(path).write_bytes(lzma.compress(Path(file.name).read_bytes()))
        kept[path] = command
    keep("vectors.json", kept)


def played(board, moves):
    rng = Random(1)
    while len(board.move_stack) < moves and board.legal_moves:
        board.push(rng.choice(board.legal_moves))
    return board


def stepped(table, steps):
    table.reset(seed=1)
    surface.play_on(table, steps)
    return table


def keep_pickles():
    reshuffled = played(tower_siege.Board(seed=1, players=3), 500)
    reshuffled.reshuffle(seed=1)
    values = {
        "tichu-board": played(tichu.Board(seed=7, phoenix_as_one=True), 20),
        "teech-board": played(teech.Board(seed=7, variant="first-draft"), 6),
        "teech-board-at-the-end": played(teech.Board(seed=8), 500),
        "tower-siege-board": played(tower_siege.Board(seed=7), 9),
        "tower-siege-board-reshuffled": reshuffled,
        **{f"{game}-env": stepped(env(game), 7) for game in GAMES},
        "tichu-env-in-play": stepped(env("tichu", out_of_turn=False), 41),
    }
    Path("pickles").mkdir()
    kept = {}
    for name, value in values.items():
        Path(path := f"pickles/{name}.pickle").write_bytes(pickle.dumps(value))
        kept[path] = surface.use(value)
    keep("pickles.json", kept)


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    for step in sys.argv[2:] or ("commands", "checkpoints", "times", "conformance", "pickles"):
        globals()[f"keep_{step}"]()
