"""A checkpoint is believed only if its deals could have given its counts."""

import json

import pytest

from tests.tables import ROOT

STUDIES = {
    "tower-siege": ["--variant", "original", "--players", 3, "--deals", 40],
    "tichu": ["--deals", 20],
    "teech": ["--deals", 2],
    str(ROOT / "examples/hollywood.py"): ["--against", "players=3", "--deals", 3],
}


@pytest.fixture(params=STUDIES, ids=["tower-siege", "tichu", "teech", "own"])
def resume(request, cli, tmp_path):
    """Runs a study, and gives its checkpoint's pieces and a way to resume from other ones."""
    path = tmp_path / "progress"
    command = ["study", request.param, *STUDIES[request.param], "--jobs", 1, "--checkpoint", path, "--json"]
    first = cli(*command)
    header, *pieces = map(json.loads, path.read_text().splitlines())

    def run(*kept):
        path.write_text("".join(f"{json.dumps(line)}\n" for line in (header, *kept)))
        return cli(*command)

    again = run(*pieces)
    assert (again.out, "resuming" in again.err, first.code, first.err) == (first.out, True, 0, "")
    return pieces, run


def test_impossible_counts_are_refused_at_their_line(resume):
    pieces, run = resume
    for number, piece in enumerate(pieces[:3]):
        counts = piece["counts"]
        names = sorted(counts)
        changes = [{names[0]: -(10**6)}, {names[-1]: 10**12}]
        for damaged in [*(counts | change for change in changes), counts | {"aces": 1}]:
            ran = run(*pieces[:number], piece | {"counts": damaged})
            assert (ran.code, f"line {number + 2} is damaged" in ran.err) == (2, True), damaged
    assert "line 3 is damaged" in run(pieces[0], pieces[0] | {"counts": {}}).err
    assert "line 2 is damaged" in run(pieces[0] | {"stop": 0}).err


@pytest.mark.parametrize(
    "change",
    [{"reached": -1}, {"greedy 0": 1}, {"locked at start": 39}, {"greedy turns": 500}, {"deals": -1}],
)
def test_counts_that_are_each_possible_must_agree(cli, tmp_path, change):
    path = tmp_path / "progress"
    command = ["study", "tower-siege", *STUDIES["tower-siege"], "--jobs", 1, "--checkpoint", path]
    cli(*command)
    header, line = path.read_text().splitlines()
    piece = json.loads(line)
    piece["counts"] |= {name: piece["counts"].get(name, 0) + more for name, more in change.items()}
    path.write_text(f"{header}\n{json.dumps(piece)}\n")
    assert "impossible counts" in cli(*command).err
