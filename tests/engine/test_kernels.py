"""Kernels compile on first use, and otherwise behave like Numba's own functions."""

import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import BuiltinFunctionType

import numba
import numpy as np
import pytest

from cardproof_engine import cache
from cardproof_engine.compiler import machine
from cardproof_engine.jit import Words, compile_imported, kernel, unchecked
from cardproof_engine.tichu.bots.rows import size_of
from cardproof_engine.tichu.cards import DECK, points
from tests.engine.whole import import_engine


def shifted(words: Words, by: int) -> int:
    return words[0] >> by


WORDS = np.array([-64])
direct = unchecked(kernel(shifted))


def outcome(function, *arguments, **named):
    try:
        return function(*arguments, **named)
    except (TypeError, OverflowError) as error:
        return type(error), str(error)


def test_every_kernel_compiles():
    import_engine()
    compile_imported()


@pytest.mark.parametrize("by", [np.uint8(2), np.uint64(2), True, 2.0, 1 << 64, "2"], ids=repr)
def test_the_first_call_converts_or_refuses_arguments_as_numba_does(by):
    ours, numbas = kernel(shifted), numba.njit("int64(int64[::1], int64)")(shifted)
    assert [outcome(ours, WORDS, by=by), outcome(ours, WORDS, by)] == [outcome(numbas, WORDS, by)] * 2


def test_an_unchecked_kernel_runs_no_python_after_its_first_call():
    assert (direct(WORDS, 1), type(direct), direct(WORDS, 2)) == (-32, BuiltinFunctionType, -16)


def test_threads_compile_a_kernel_once(monkeypatch):
    compiled, object_code, ours = [], machine.object_code, kernel(shifted)
    monkeypatch.setattr(machine, "object_code", lambda module: compiled.append(1) or object_code(module))
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(ours, [WORDS] * 4, range(4))) == [-64, -32, -16, -8]
    assert compiled == [1]


def test_a_kernel_works_after_ctrl_c_stopped_its_compiling(monkeypatch):
    def interrupted(module):
        raise KeyboardInterrupt

    ours, heard = kernel(shifted), []
    monkeypatch.setattr(cache, "listeners", [heard.append])
    with monkeypatch.context() as patch:
        patch.setattr(machine, "object_code", interrupted)
        with pytest.raises(KeyboardInterrupt):
            ours(WORDS, 1)
    assert heard[-2:] == [True, False]
    assert ours(WORDS, 1) == -32


@pytest.mark.filterwarnings("ignore:First-class function")
def test_a_bot_can_choose_a_kernel_as_it_runs():
    bot = numba.njit(lambda which, cards: (points, size_of)[which](cards))
    assert [bot(which, DECK) for which in (0, 1)] == [100, 56]


def test_a_kernel_can_be_sent_to_another_process():
    probe = f"import pickle; print(pickle.loads({pickle.dumps(points)})({DECK}))"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "100\n"
