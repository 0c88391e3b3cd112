"""The list oracle passes the engine, and catches a doctored generator."""

from random import Random

import numpy as np
import pytest

from cardproof.core.violations import Violation
from cardproof.games.teech.checks import lists
from cardproof_engine.teech.oracle import subsets
from cardproof_spec.teech.consistency import check_state


def test_the_engine_passes():
    assert lists.LISTS.run(0, Random(0)) > 10**6


def test_a_list_with_a_repeat_on_one_table_is_caught(monkeypatch):
    honest = subsets.list_moves

    def doctored(out, end, hand, table, multiples):
        count = honest(out, end, hand, table, multiples)
        if table >> 52 == 3 << 6 | 6 and count > 2:  # a double sequence of three ranks
            out[0] = out[1]
        return count

    monkeypatch.setattr(subsets, "list_moves", doctored)
    in_python = subsets.first_wrong_list.py_func
    monkeypatch.setattr(lists, "first_wrong_list", lambda *given: map(int, in_python(*given)))
    with pytest.raises(Violation, match="a brute-force search of its hand") as found:
        lists.try_hands(np.array([0x1, 0x2222_0000]), Random(0))
    check_state(found.value.history.start)
    assert len(found.value.history.start.table.cards) == 6
