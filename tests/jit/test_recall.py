"""A call is answered from memory only where a second call would give the same."""

# ruff: noqa: E501

import pytest

from cardproof.jit.runtime import recall
from tests.jit.both_ways import BothWays, run

TEXT = """
def doubled(items): return [2 * x for x in items]
def boxed(items): return [[x] for x in items]
def growing(items):
    seen = []
    yield seen
    for x in items:
        seen.append(x)
        yield seen
def signs(items):
    yield 0
    for x in items: yield -x
def twice(items):
    doubled(items).append(0)
    boxed(items)[0].append(0)
    return doubled(items), boxed(items), [len(x) for x in growing(items)], [x for _ in "ab" for x in signs(items)]
"""


def results():
    program = BothWays(TEXT, ["twice"], run(TEXT))
    return [(program.compiled("twice", items), program.plain("twice", items)) for items in ((1, 2), (3, 4))]


def test_a_changed_result_or_a_reused_address_gives_no_stale_answer():
    assert all(compiled == plain for compiled, plain in results())


def _always(value: object) -> bool:
    return True


@pytest.mark.slow
def test_sharing_a_mutable_result_would_show(monkeypatch):
    monkeypatch.setattr(recall, "_is_new_value", _always)
    assert any(compiled != plain for compiled, plain in results())
