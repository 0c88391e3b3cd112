"""Cosmic Ray's mutants of a file, and a package imported with one in place."""

import ast
import difflib
import importlib
import sys
from dataclasses import dataclass
from importlib.machinery import SourceFileLoader
from pathlib import Path
from unittest.mock import patch

from cosmic_ray.ast import ast_nodes, get_ast
from cosmic_ray.mutating import mutate_code
from cosmic_ray.plugins import get_operator

# Each operator becomes its opposite, and each comparison also moves its boundary.
SWAPS = {
    "ReplaceBinaryOperator": "Add_Sub Sub_Add Mul_FloorDiv FloorDiv_Mul Mod_FloorDiv "
    "LShift_RShift RShift_LShift BitOr_BitAnd BitAnd_BitOr BitXor_BitAnd",
    "ReplaceComparisonOperator": "Eq_NotEq NotEq_Eq Lt_LtE Lt_GtE LtE_Lt LtE_Gt Gt_GtE Gt_LtE GtE_Gt GtE_Lt "
    "Is_IsNot IsNot_Is",
    "ReplaceUnaryOperator": "Delete_Not Delete_USub Delete_Invert",
}
OPERATORS = [f"{family}_{swap}" for family, swaps in SWAPS.items() for swap in swaps.split()]
OPERATORS += ["AddNot", "NumberReplacer", "ZeroIterationForLoop", "ReplaceAndWithOr", "ReplaceOrWithAnd"]
OPERATORS += [
    "ReplaceTrueWithFalse",
    "ReplaceFalseWithTrue",
    "ReplaceBreakWithContinue",
    "ReplaceContinueWithBreak",
]


@dataclass(frozen=True)
class Mutant:
    path: Path
    operator: str
    occurrence: int
    place: str

    def source(self):
        return mutate_code(self.path.read_text(), get_operator(f"core/{self.operator}")(), self.occurrence)

    def __str__(self):
        old, new = self.path.read_text().splitlines(), self.source().splitlines()
        _, line, _, changed, _ = difflib.SequenceMatcher(None, old, new).get_opcodes()[1]
        return f"{self.place}  {old[line].strip()}\n    => {new[changed].strip()}"


def mutants_of(path):
    """Type annotations and the text of messages decide nothing, so they are left alone."""
    source, inert = path.read_text(), []
    for node in ast.walk(ast.parse(source)):
        inert += [getattr(node, "annotation", None), getattr(node, "returns", None)]
        inert += [node] if isinstance(node, ast.JoinedStr) else []
    spans = [((n.lineno, n.col_offset), (n.end_lineno, n.end_col_offset)) for n in inert if n]
    nodes = list(ast_nodes(get_ast(source)))
    for name in OPERATORS:
        operator = get_operator(f"core/{name}")()
        places = (start for node in nodes for start, _ in operator.mutation_positions(node))
        for occurrence, place in enumerate(places):
            if not any(first <= place < last for first, last in spans):
                yield Mutant(path, name, occurrence, f"{path.parent.name}/{path.name}:{place[0]}")


def in_place(mutant):
    """A context in which its file is imported with the mutant."""
    usual = SourceFileLoader.get_code

    def get_code(loader, name):
        if mutant and Path(loader.path) == mutant.path:
            return compile(mutant.source(), loader.path, "exec")
        return usual(loader, name)

    return patch.object(SourceFileLoader, "get_code", get_code)


def imported_afresh(names, stale, mutant=None):
    """These modules, with those that are `stale` run again. The rest of the process keeps the old ones."""
    with patch.dict(sys.modules), in_place(mutant):
        for name in stale:
            del sys.modules[name]
        return [importlib.import_module(name) for name in names]
