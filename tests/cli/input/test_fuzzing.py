"""Whatever a reader is given, it gives a value or a clear error. Conform's tests do the same for replies."""

import io
import json
import os
import re
import zipfile
from contextlib import suppress
from random import Random

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from cardproof.base.files import as_text
from cardproof.core.records import read_record
from cardproof.games import GAMES, find_game
from cardproof.games.tower_siege.certificates import read_certificate
from cardproof.workers.checkpoint import open_checkpoint
from cardproof_spec.cards import names
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.teech.notation import read_cards as read_teech_cards
from cardproof_spec.tichu.notation import read_cards as read_tichu_cards
from cardproof_spec.tower_siege.notation import read_cards as read_siege_cards
from tests.tables import ROOT, replayer

READ_CARDS = {"tichu": read_tichu_cards, "tower-siege": read_siege_cards, "teech": read_teech_cards}
OWN = str(ROOT / "examples/hollywood.py")
LOG = (ROOT / "examples/logs/generated-1.tch").read_text()
ROUND = LOG[: LOG.index("\n", LOG.index("Ergebnis")) + 1]
RECORDS = [path.read_text() for path in sorted((ROOT / "tests/releases").glob("*/records/*.json"))]
CERTIFICATE = (ROOT / "tests/releases/0.1.0/certificate.json").read_text()
EXAMPLES = int(os.environ.get("CARDPROOF_FUZZ_EXAMPLES", 60))
fuzzing = settings(max_examples=EXAMPLES)
ODDITIES = [
    *":;=#,.-\n\0\ud800\u202e\u0130\u00b2\u0663",
    "-1",
    "9" * 5000,
    "nan",
    "1e9",
    "PHX=",
    "wish",
    "seat",
]

JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3),
    max_leaves=5,
)


def damaged(*samples):
    """Sound text with a few words dropped, swapped or put in. Noise alone never gets past the first check."""
    split = [re.findall(r"\w+|\W", sample) for sample in samples]
    words = st.sampled_from(sorted({word for sample in split for word in sample}))
    insert = words | st.sampled_from(ODDITIES) | st.text(max_size=3)
    edit = st.tuples(st.integers(0, 2**32), st.integers(0, 3), st.just("") | insert)

    def edited(sample, edits):
        sample = list(sample)
        for seed, length, new in edits:
            start = Random(seed).randrange(len(sample) + 1)
            sample[start : start + length] = [new]
        return "".join(sample)

    return st.builds(edited, st.sampled_from(split), st.lists(edit, min_size=1, max_size=3))


def damaged_json(*samples):
    def with_field(sample, index, value):
        fields = json.loads(sample)
        return json.dumps({**fields, list(fields)[index % len(fields)]: value})

    return damaged(*samples) | st.builds(with_field, st.sampled_from(samples), st.integers(0, 9), JSON)


def damaged_bytes(sample):
    def edited(edits, cut):
        data = bytearray(sample)
        for seed, byte in edits:
            data[Random(seed).randrange(len(data))] = byte
        return bytes(data[: len(data) - cut])

    edits = st.lists(st.tuples(st.integers(0, 2**32), st.integers(0, 255)), min_size=1, max_size=4)
    return st.builds(edited, edits, st.sampled_from([0, 0, 0, 1, 30]))


def is_clear(message):
    return 10 <= len(message) <= 1000 and "\n" not in message


def reads_or_refuses(read, *arguments):
    try:
        return read(*arguments)
    except (BadInput, IllegalMove) as error:
        assert is_clear(str(error))  # noqa: PT017
        return None


def moments(game):
    """States of one seeded game, each with the move made in it."""
    spec, rng = game.spec, Random(1)
    state = spec.start(game.deal(game.rules(), 1), game.rules())
    for _ in range(60):
        if spec.outcome(state):
            return
        cards = spec.to_shuffle(state)
        move = spec.shuffled(cards) if cards else rng.choice(spec.legal_moves(state, spec.to_act(state)))
        yield state, move
        state = spec.apply(state, move)


@pytest.fixture(scope="module", params=[*GAMES, OWN], ids=[*GAMES, "own"])
def played(request):
    game = find_game(request.param)
    return game, list(moments(game))


def test_moves(played):
    game, steps = played

    @fuzzing
    @given(st.sampled_from(steps), damaged(*(game.spec.write_move(move) for _, move in steps)))
    def fuzz(step, text):
        if move := reads_or_refuses(game.spec.read_move, text, step[0]):
            reads_or_refuses(game.spec.apply, step[0], move)

    fuzz()


def test_positions(played):
    game, steps = played
    spec = game.spec

    @fuzzing
    @given(damaged(*(spec.write_state(state) for state, _ in steps[::8])))
    def fuzz(text):
        if state := reads_or_refuses(spec.read_state, text):
            written = spec.write_state(state)
            assert spec.write_state(spec.read_state(written)) == written

    fuzz()


@pytest.mark.parametrize("name", GAMES)
def test_cards_and_deals(name):
    game, read = GAMES[name], READ_CARDS[name]

    @fuzzing
    @given(damaged(names(game.deal(game.rules(), 1))) | st.text())
    def fuzz(text):
        if cards := reads_or_refuses(read, text):
            assert read(names(cards)) == cards
            reads_or_refuses(game.spec.start, cards, game.rules())

    fuzz()


@fuzzing
@given(
    st.sampled_from(["tichu", "teech"]),
    damaged("5 5 9 9 phoenix", "MAH 2j 3s DOG", "5 5 T A 2 X"),
    st.none() | damaged("pair: 7 7", "PHX=8.5", "sequence: A 2 X"),
    st.none() | damaged("8"),
    damaged("MAH wish 8", "9 PHX=9"),
)
def test_the_flags_of_a_ruling(name, hand, table, wish, play):
    reads_or_refuses(GAMES[name].rulings.position_of, GAMES[name].rules(), hand, table, wish, play)


@fuzzing
@given(st.sampled_from([*GAMES, OWN]), damaged("players=3", "chaos=on", "guard=fresh", "points_to_win=5"))
def test_switches(name, setting):
    reads_or_refuses(find_game(name).rules, None, [setting])


@pytest.fixture(scope="module")
def replay(tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz") / "input"

    def run(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode(errors="surrogatepass"))
        if report := reads_or_refuses(replayer().run, [path]):
            assert all(is_clear(problem.message) for problem in report.problems)

    return run


@fuzzing
@given(damaged(ROUND))
def test_logs(replay, text):
    replay(text)


@fuzzing
@given(damaged_json(*RECORDS))
def test_records(replay, text):
    reads_or_refuses(read_record, text)
    replay(text)


def archive():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as zipped:
        for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA):
            zipped.writestr(zipfile.ZipInfo(f"spiel-\u00e4{method}.tch"), ROUND[:120], method)
    return packed.getvalue()


@fuzzing
@example(archive().replace(b"spiel", b"\0piel"))  # zipfile reads an empty name
@given(damaged_bytes(archive()))
def test_archives(replay, data):
    replay(data)


@fuzzing
@given(st.sampled_from([b"", b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0", b"\xef\xbb\xbf"]), st.binary())
def test_encodings(mark, data):
    with suppress(BadInput):
        assert isinstance(as_text(io.BytesIO(mark + data))[1].read(), str)


@fuzzing
@given(damaged_json(CERTIFICATE))
def test_certificates(text):
    reads_or_refuses(read_certificate, text)


@fuzzing
@given(
    damaged(
        '{"format":"cardproof-checkpoint","version":1,"study":{"seed":1}}\n'
        '{"task":"games","start":0,"stop":5,"counts":{"won":2}}\n'
    )
)
def test_checkpoints(tmp_path_factory, text):
    def resume(path):
        with open_checkpoint(path, {"seed": 1}) as checkpoint:
            return checkpoint.done

    path = tmp_path_factory.getbasetemp() / "checkpoint"
    path.write_bytes(text.encode(errors="surrogatepass"))
    reads_or_refuses(resume, path)
