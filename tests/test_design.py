"""What the layers' contracts in pyproject.toml cannot say."""

import ast
import re
import subprocess
import sys
from collections import defaultdict
from functools import cache
from graphlib import TopologicalSorter

import grimp
import pytest

from tests.tables import ROOT

SLOW = {
    *("chardet", "distributed", "gymnasium", "hypothesis", "jinja2", "matplotlib", "numba", "numpy"),
    *("filelock", "llvmlite", "pettingzoo", "psutil", "pygments", "rich", "scipy", "z3"),
}
# Each of these says beside its import why it cannot stand at the top.
STARTS_LIGHT = ("cardproof", "cardproof.__main__", "cardproof.pytest_plugin", "cardproof.loaders.file.kit")
PLATFORM_OR_PROCESS = ("cardproof.tools.conform.process", "cardproof.workers.cluster")


@cache
def sources():
    return {
        ".".join(file.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"): file
        for package in (ROOT / "cardproof", *ROOT.glob("*/cardproof_*"))
        for file in package.rglob("*.py")
    }


def ours():
    return {name: file for name, file in sources().items() if name.partition(".")[0] == "cardproof"}


@cache
def tree(module):
    return ast.parse(sources()[module].read_text())


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            inner = [f"{node.module}.{alias.name}" for alias in node.names]
            yield from (name if name in sources() else node.module for name in inner)


def loads_a_slow_library(module):
    waiting = [module]
    for each in waiting:
        if each in sources():
            waiting += {each.rpartition(".")[0], *imported(tree(each).body)}.difference(waiting)
    return any(each.partition(".")[0] in SLOW for each in waiting)


def test_there_are_no_import_cycles():
    """Imports inside functions or under TYPE_CHECKING count too."""
    packages = [name for name in sources() if "." not in name]
    graph = grimp.build_graph(*packages, cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    TopologicalSorter(imports).prepare()  # raises CycleError, which lists the modules of a cycle
    assert (len(packages), imports.keys()) == (4, sources().keys())


def test_an_import_stands_in_a_function_only_to_put_off_a_slow_library():
    needless = {
        (module, name)
        for module in ours().keys() - {*STARTS_LIGHT, *PLATFORM_OR_PROCESS}
        for function in ast.walk(tree(module))
        if isinstance(function, ast.FunctionDef)
        for name in imported(ast.walk(function))
        if not loads_a_slow_library(name)
    }
    assert needless == set()
    assert (loads_a_slow_library("cardproof.tichu"), loads_a_slow_library("cardproof.cli")) == (True, False)


@pytest.mark.parametrize("words", [["--help"], ["judge", "tichu", "--hand", "5 5", "--play", "5"]])
def test_help_and_rulings_load_no_slow_library(words):
    probe = f"import sys; from cardproof.cli import run; run({words}); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", probe], capture_output=True, text=True, check=True).stderr
    assert SLOW.intersection(loaded.split()) == set()


def test_any_is_rare_and_never_in_the_core():
    uses = [name for name, file in ours().items() for _ in re.findall(r"\bAny\b", file.read_text())]
    assert len(uses) < 50
    assert [name for name in uses if name.startswith("cardproof.core")] == []


def test_no_module_is_found_by_building_its_name():
    built = re.compile(r"""(import_module|find_spec|__import__|files)\(\s*f["']|iter_modules""")
    assert [name for name, file in sources().items() if built.search(file.read_text())] == []


def test_no_move_is_asked_what_attributes_it_has():
    asking = re.compile(r"(hasattr|getattr)\((\w+\.)?(move|play|offer)\b")
    assert [name for name, file in ours().items() if asking.search(file.read_text())] == []


def test_hypothesis_is_used_by_its_public_names():
    assert [name for name, file in sources().items() if "hypothesis.internal" in file.read_text()] == []


def test_a_class_name_means_one_thing():
    """Each game has its own class of a name, as each has its own `State`."""
    homes = defaultdict(list)
    for module in ours():
        if not module.startswith(("cardproof.games.", "cardproof.questions.t", "cardproof.core.node")):
            for node in tree(module).body:
                if isinstance(node, ast.ClassDef) and not node.name.startswith("_"):
                    homes[node.name].append(module)
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}
