"""Jobs in other processes."""

import os
import time
from functools import partial

import pytest

from cardproof import BadInput
from cardproof.workers import Workers


def test_results_keep_their_order_and_a_dead_process_is_reported():
    jobs = [partial(time.sleep, 0.5), *(partial(abs, -number) for number in range(9)), partial(os._exit, 1)]
    assert list(Workers(2).in_order(jobs[:-1])) == [None, *range(9)]
    with pytest.raises(BadInput, match="was killed"):
        list(Workers(2).in_order(jobs[-1:]))
