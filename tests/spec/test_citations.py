"""The spec reads as the rulebook: its functions say what they do, and cite the rules that they apply."""

import ast
import re
from importlib import import_module
from pathlib import Path

import pytest

import cardproof_spec

ROOT = Path(cardproof_spec.__file__).parent
FOLDERS = sorted(path.parent.name for path in ROOT.glob("*/rules.py"))
# These read, write or analyse positions. Any other module of a game is taken to state rules.
NOT_RULES = {"certificate", "consistency", "futures", "lock", "notation", "position", "spellings", "suits"}
CITATION = re.compile(r"(?<!\S)\[([a-z.-]+)\]")


def rule_ids(folder):
    return set(import_module(f"cardproof_spec.{folder}").Rule)


def functions(paths):
    nodes = (node for path in paths for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))))
    return [node for node in nodes if isinstance(node, ast.FunctionDef) and not node.name.startswith("__")]


def rule_functions(folder):
    return functions(path for path in (ROOT / folder).glob("*.py") if path.stem not in NOT_RULES)


def cited_by(definitions):
    return {rule for node in definitions for rule in CITATION.findall(ast.get_docstring(node) or "")}


def cited_in(paths):
    comments = (line.partition("# ")[2] for path in paths for line in path.read_text("utf-8").splitlines())
    return cited_by(functions(paths)) | {rule for comment in comments for rule in CITATION.findall(comment)}


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_rule_is_cited_by_a_function_of_the_rules(folder):
    assert rule_ids(folder) - cited_by(rule_functions(folder)) == set()


@pytest.mark.parametrize("folder", FOLDERS)
def test_every_function_of_the_rules_has_a_docstring(folder):
    assert [node.name for node in rule_functions(folder) if not ast.get_docstring(node)] == []


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_game_cites_only_its_own_rules(folder):
    assert cited_in(list((ROOT / folder).glob("*.py"))) - rule_ids(folder) == set()


def test_shared_code_cites_only_rules_of_some_game():
    assert cited_in(list(ROOT.glob("*.py"))) - set().union(*map(rule_ids, FOLDERS)) == set()
