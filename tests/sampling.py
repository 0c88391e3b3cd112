"""Keeps `make test` short. `make slow` runs the cases that it leaves out."""

import pytest


def some_in_each_run(cases, step):
    """Marks all but every `step`th case as slow. A tuple holds the values of several parameters."""
    return [
        pytest.param(*_values(case), marks=() if place % step == 1 else pytest.mark.slow)
        for place, case in enumerate(cases)
    ]


def _values(case):
    return case if isinstance(case, tuple) else (case,)
