"""How `verify` has Hypothesis run a property. Under pytest, the profile in force decides instead."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import hypothesis
from hypothesis import HealthCheck, Phase, Verbosity, settings
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.database import DirectoryBasedExampleDatabase
from hypothesis.errors import Flaky
from hypothesis.stateful import run_state_machine_as_test

from cardproof.core.parts import M, R, S
from cardproof.core.violations import Fault
from cardproof.tools.verify.properties import Property
from cardproof.tools.verify.trial import HypothesisTest, ShrunkEnough, Trial

# A run starts with the simplest example, and after its tenth, five in six are small edits of an earlier one.
# Short runs therefore reach far more of the rare rules than a long one.
FRESH_EXAMPLES = 8


def search(
    prop: Property[R, S, M], trial: Trial[R, S, M], count: int, seed: int, folder: Path | None
) -> None:
    """Raises the first Fault, shrunk. `folder` has the example database."""
    database = DirectoryBasedExampleDatabase(folder / prop.name) if folder else None
    trial.limits_shrinking = True
    try:
        with _scratch_home():
            for done in range(0, count, FRESH_EXAMPLES):
                size = 1 + min(FRESH_EXAMPLES, count - done)
                _run(prop.test(trial), size, f"{seed} {prop.name} {done}", database)
    except (ShrunkEnough, Flaky):
        raise trial.failure or Fault("flaky", None, "the same moves gave different results") from None


def _run(test: HypothesisTest, count: int, seed: str, database: DirectoryBasedExampleDatabase | None) -> None:
    chosen = settings(
        test.TestCase.settings if hasattr(test, "TestCase") else None,
        max_examples=count,
        phases=[Phase.reuse, Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
        report_multiple_bugs=False,
        derandomize=False,
        database=database,
        deadline=None,
    )
    if isinstance(test, type):
        run_state_machine_as_test(hypothesis.seed(seed)(test), settings=chosen)
    else:
        chosen(hypothesis.seed(seed)(test))()  # in this order, because `seed` turns the database off


@contextmanager
def _scratch_home() -> Iterator[None]:
    """Keeps Hypothesis from leaving a folder wherever the user is."""
    with tempfile.TemporaryDirectory() as scratch:
        set_hypothesis_home_dir(scratch)
        try:
            yield
        finally:
            set_hypothesis_home_dir(None)
