"""No kernel is left out of `verify`: a part of a default run calls it, or calls a kernel that does."""

import ast
import importlib
import inspect
import pkgutil
import sys
from functools import partial
from random import Random
from types import ModuleType

import pytest

import cardproof_engine
from cardproof.games import ENTRIES
from cardproof.tools.verify.jobs import run_named_property
from cardproof.tools.verify.properties import properties_of


def value_of(node, module):
    if isinstance(node, ast.Attribute) and isinstance(owner := value_of(node.value, module), ModuleType):
        return vars(owner).get(node.attr)
    return vars(module).get(node.id) if isinstance(node, ast.Name) else None


def kernels():
    """Each kernel's name, and the kernels that it calls, all by their `id`."""
    found = {}
    for each in pkgutil.walk_packages(cardproof_engine.__path__, "cardproof_engine."):
        module = importlib.import_module(each.name)
        for node in ast.parse(inspect.getsource(module)).body:
            if any(ast.unparse(mark).endswith("kernel") for mark in getattr(node, "decorator_list", ())):
                called = {
                    id(value_of(call.func, module)) for call in ast.walk(node) if type(call) is ast.Call
                }
                found[id(vars(module)[node.name])] = f"{each.name}.{node.name}", called
    return found


def called_from_python(jobs, known):
    called = set()

    def noting(kernel, *arguments):
        called.add(id(kernel))
        return kernel(*arguments)

    with pytest.MonkeyPatch.context() as patch:
        for module in [module for name, module in sys.modules.items() if name.startswith("cardproof")]:
            for name, value in list(vars(module).items()):
                if id(value) in known:
                    patch.setattr(module, name, partial(noting, value))
        for job in jobs:
            job()
    return called


def unreached(jobs):
    known = kernels()
    reached, fresh = set(), called_from_python(jobs, known)
    while fresh:
        reached |= fresh
        fresh = {callee for kernel in fresh for callee in known[kernel][1] if callee in known} - reached
    return sorted(
        name for kernel, (name, _) in known.items() if kernel not in reached and ".oracle." not in name
    )


def properties(game):
    return [partial(run_named_property, game, prop.name, 3, 1) for prop in properties_of(game)]


def test_every_kernel_is_reached():
    jobs = [job for entry in ENTRIES.values() for job in properties(entry.game)]
    checks = [check for entry in ENTRIES.values() for check in entry.checks() if not check.is_slow]
    assert unreached(jobs + [partial(check.run, 0, Random(0)) for check in checks]) == []


def test_a_kernel_that_nothing_calls_is_named():
    missed = unreached(properties(ENTRIES["teech"].game))
    assert "cardproof_engine.tichu.bots.redeal.redeal_hidden" in missed
    assert "cardproof_engine.teech.plays.list_moves" not in missed
