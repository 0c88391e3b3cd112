"""Our pytest plugin. Pytest loads this in every project that has cardproof, so it imports little."""

from __future__ import annotations  # pytest 6 has no `Parser` or `Config`

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from cardproof.conform import Report


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("cardproof")
    group.addoption(
        "--conform-seed", type=int, metavar="S", help="random seed for the conform fixture's cases"
    )
    group.addoption(
        "--conform-examples", type=int, metavar="N", help="size of the conform fixture's run (default: 100)"
    )


def pytest_collection_finish(session: pytest.Session) -> None:
    """An example that had to compile an engine would miss Hypothesis's deadline."""
    if (jit := sys.modules.get("cardproof_engine.jit")) and not session.config.getoption("collectonly"):
        tests = (getattr(item, "obj", None) for item in session.items)
        if any(getattr(test, "is_hypothesis_test", False) for test in tests):
            jit.compile_imported()


@pytest.fixture
def conform(pytestconfig: pytest.Config) -> Callable[..., Report]:
    """Takes the arguments of `cardproof.conform.check`, and fails the test unless the report is ok."""

    def checked(game: str, engine: object, **options: Any) -> Report:
        from cardproof.conform import check

        for name in ("seed", "examples"):
            if (value := pytestconfig.getoption(f"conform_{name}")) is not None:
                options[name] = value
        report = check(game, engine, **options)
        if not report.ok:
            pytest.fail(str(report), pytrace=False)
        return report

    return checked
