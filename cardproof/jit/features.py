"""Finds out which optional parts of the runtime a program needs. Without one, code that uses it bails out."""

import ast
from collections.abc import Mapping

from cardproof.jit.runtime.instructions import CATCHES, FACTORIES, SPECIAL_METHODS, Feature
from cardproof.jit.special_methods import OVERRIDABLE
from cardproof.jit.syntax import nodes_of


def features_of(sources: Mapping[str, str]) -> set[Feature]:
    found, nodes = set(), [node for text in sources.values() for node in nodes_of(text)]
    declared = {ast.unparse(node.target) for node in nodes if isinstance(node, ast.AnnAssign)}
    for node in nodes:
        match node:
            case ast.Try() | ast.With():
                found.add(CATCHES)
            case ast.FunctionDef(name) | ast.keyword(name) if name in (*OVERRIDABLE, "compare", "hash", "eq"):
                found.add(SPECIAL_METHODS)
            case ast.ClassDef(decorator_list=[_, *_]) if _stored_in(node) - declared:
                found.add(SPECIAL_METHODS)  # the methods of a dataclass ignore such an attribute
            case ast.Call(ast.Name("defaultdict") | ast.Attribute(_, "defaultdict"), [factory, *_]):
                found |= set() if ast.unparse(factory) in ("int", "list", "set") else {FACTORIES}
    return found


def _stored_in(owner: ast.ClassDef) -> set[str]:
    return {
        each.attr
        for each in ast.walk(owner)
        if isinstance(each, ast.Attribute) and isinstance(each.ctx, ast.Store)
    }
