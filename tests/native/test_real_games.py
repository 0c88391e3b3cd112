"""Games that were written without a thought for the compiler."""

import pytest

from tests.tables import ROOT

GAMES = sorted((ROOT / "tests/data/games").glob("*.py"))


@pytest.mark.slow
@pytest.mark.parametrize("file", GAMES, ids=lambda file: file.stem)
def test_it_compiles_and_plays_as_in_python(cli, file):
    compiled, plain = (
        cli("study", file, "--deals", 12, "--jobs", 1, "--using", using, "--json").json
        for using in ("engine", "spec")
    )
    assert (compiled["handed_back"], compiled["rows"]) == (None, plain["rows"])
