"""A conservative static analysis of whether a house rule can distinguish suits.

A card reveals its suit through `.suit`, its name, its text, its tuple items and comparisons with other cards.
Each expression is given a depth: the least number of containers around any card that it may hold. A play
counts as a card. Code that the analysis does not recognise is assumed to read suits.
"""

import ast
from collections.abc import Iterable, Mapping
from math import inf

_NO_CARD = inf
_BLIND_FIELDS = {"rank", "kind", "phoenix", "is_bomb"}
_SUITLESS = {"MAH", "DOG", "PHX", "DRG"}
_LIBRARIES = {"__future__", "collections", "itertools", "math"}
_METHODS = {"add", "append", "copy", "count", "extend", "get", "index", "items", "keys", "values"}
_METHODS |= {"endswith", "startswith", "most_common", "issubset", "isdisjoint", "reverse", "sort"}
# What each function adds to the depth of its arguments.
_FUNCTIONS: dict[str, float] = {
    **dict.fromkeys(("abs", "all", "any", "bool", "ceil", "floor", "int", "len", "range", "round"), _NO_CARD),
    **dict.fromkeys(("Counter", "frozenset", "list", "reversed", "set", "sorted", "tuple"), 0),
    **dict.fromkeys(("combinations", "enumerate", "pairwise", "permutations", "product", "zip"), 1),
    **dict.fromkeys(("max", "min", "next", "sum"), -1),
}


class _MayReadSuits(Exception):
    pass


def reads_suits(tree: ast.Module, rules: Mapping[str, str]) -> bool:
    """`rules` has the parameters of each rule that the file replaces."""
    reader = _Reader(tree, rules)
    try:
        while True:
            before = dict(reader.depths)
            reader.statements(tree.body, "")
            if reader.depths == before:
                return False
    except _MayReadSuits:
        return True


def _require(condition: object) -> None:
    if not condition:
        raise _MayReadSuits


class _Reader:
    """Each name has one depth in the whole file. That of a function's result is stored under `name()`."""

    def __init__(self, tree: ast.Module, rules: Mapping[str, str]) -> None:
        definitions = [node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)]
        self._functions = {node.name: [each.arg for each in node.args.args] for node in definitions}
        self.depths: dict[str, float] = {"usual()": 1 if "readings" in rules else _NO_CARD}
        self._variables = {
            n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and type(n.ctx) is ast.Store
        }
        self._variables |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)} - {"usual"}
        self._is_plain = rules.keys() <= self._functions.keys() and len(definitions) == len(self._functions)
        for rule, parameters in rules.items():
            for name, due in zip(self._functions.get(rule, ()), parameters.split(", "), strict=False):
                self._lower(name, {"cards": 1, "call": _NO_CARD}.get(due, 0))

    def _lower(self, name: str, depth: float) -> None:
        self.depths[name] = min(depth, self.depths.get(name, _NO_CARD))

    def statements(self, nodes: Iterable[ast.stmt], function: str) -> None:
        _require(self._is_plain)
        for node in nodes:
            match node:
                case ast.Import(names):
                    _require(all(each.name in _LIBRARIES and not each.asname for each in names))
                case ast.ImportFrom(module, names):
                    _require(module in _LIBRARIES and not any(each.asname for each in names))
                case ast.FunctionDef(name, ast.arguments([], _, None, [], [], None, defaults), body, []):
                    _require(self._least(defaults) == _NO_CARD)
                    self.statements(body, name)
                case ast.Return(value):
                    self._lower(f"{function}()", self._least(filter(None, [value])))
                case ast.AugAssign(target, _, value):
                    _require(self._least([target, value]) == _NO_CARD)
                case ast.Assign([target], value):
                    self._bind(target, self._depth(value))
                case ast.For(target, source, body, otherwise):
                    self._bind(target, self._item_of(source))
                    self.statements([*body, *otherwise], function)
                case ast.If(test, body, otherwise) | ast.While(test, body, otherwise):
                    self._depth(test)
                    self.statements([*body, *otherwise], function)
                case ast.Expr(value):
                    self._depth(value)
                case _:
                    _require(isinstance(node, ast.Pass | ast.Break | ast.Continue))

    def _bind(self, target: ast.expr, depth: float) -> None:
        match target:
            case ast.Name(name):
                self._lower(name, depth)
            case ast.Tuple(parts):
                _require(depth > 0)
                for part in parts:
                    self._bind(part, depth - 1)
            case ast.Starred(part):
                self._bind(part, depth + 1)
            case _:
                _require(min(depth, self._depth(target)) == _NO_CARD)

    def _least(self, nodes: Iterable[ast.expr]) -> float:
        return min([_NO_CARD, *map(self._depth, nodes)])

    def _item_of(self, node: ast.expr) -> float:
        _require((depth := self._depth(node)) > 0)
        return depth - 1

    def _depth(self, node: ast.expr) -> float:
        match node:
            case ast.Constant():
                return _NO_CARD
            case ast.Name(name) if name in self._variables:
                return self.depths.get(name, _NO_CARD)
            case ast.Attribute(owner, name) if name in _BLIND_FIELDS or name == "cards":
                self._depth(owner)
                return 1 if name == "cards" else _NO_CARD
            case ast.Compare(left, [ast.Eq() | ast.NotEq() | ast.In() | ast.NotIn()], [right]) if (
                card := _named_beside_suitless(left, right) or _named_beside_suitless(right, left)
            ):
                self._depth(card)
                return _NO_CARD
            case ast.Compare(left, _, others):
                _require(self._least([left, *others]) == _NO_CARD)
                return _NO_CARD
            case ast.Subscript(row, ast.Slice(lower, upper, step)):
                self._least(filter(None, [lower, upper, step]))
                return self._item_of(row) + 1
            case ast.Subscript(row, index):
                _require(self._depth(index) == _NO_CARD)
                return self._item_of(row)
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                return self._least(items) + 1
            case ast.Dict(keys, values):
                _require(self._least([*filter(None, keys), *values]) == _NO_CARD)
                return _NO_CARD
            case ast.Starred(row):
                return self._item_of(row)
            case ast.BinOp(left, operator, right):
                depth = min(self._item_of(left), self._item_of(right)) + 1
                _require(depth == _NO_CARD or isinstance(operator, ast.Add))
                return depth
            case ast.UnaryOp(_, operand):
                self._depth(operand)
                return _NO_CARD
            case ast.BoolOp(_, values):
                return self._least(values)
            case ast.IfExp(test, one, other):
                self._depth(test)
                return self._least([one, other])
            case ast.NamedExpr(target, value):
                self._bind(target, depth := self._depth(value))
                return depth
            case ast.ListComp(item, clauses) | ast.SetComp(item, clauses) | ast.GeneratorExp(item, clauses):
                for clause in clauses:
                    self._bind(clause.target, self._item_of(clause.iter))
                    self._least(clause.ifs)
                return self._depth(item) + 1
            case ast.Call(callee, arguments, keywords):
                return self._call(callee, arguments, keywords)
        raise _MayReadSuits

    def _call(self, callee: ast.expr, arguments: list[ast.expr], keywords: list[ast.keyword]) -> float:
        match callee:
            case ast.Name(name) if name not in self._variables and name in (*self._functions, "usual"):
                _require(not keywords and not any(isinstance(each, ast.Starred) for each in arguments))
                for parameter, depth in zip(
                    self._functions.get(name, ()), [*map(self._depth, arguments)], strict=False
                ):
                    self._lower(parameter, depth)
                return self.depths.get(f"{name}()", _NO_CARD)
            case ast.Name(name) | ast.Attribute(ast.Name("collections" | "itertools" | "math"), name):
                _require(name in _FUNCTIONS and name not in self._variables)
                item = min([_NO_CARD, *map(self._item_of, arguments)])
                return min(item + 1 + _FUNCTIONS[name], self._keywords(keywords, item))
            case ast.Attribute(owner, name) if name in _METHODS:
                depth, given = self._item_of(owner) + 1, self._least(arguments)
                # A card must not be added to a container, because the container may have aliases.
                _require(min(depth, given) == _NO_CARD or name in ("copy", "reverse", "sort"))
                return min(depth, self._keywords(keywords, depth - 1))
        raise _MayReadSuits

    def _keywords(self, keywords: list[ast.keyword], item: float) -> float:
        """Returns the depth of a `default` argument. A `key` function receives the items."""
        others = []
        for keyword in keywords:
            match keyword:
                case ast.keyword("key", ast.Lambda(ast.arguments(args=[parameter]), body)):
                    self._lower(parameter.arg, item)
                    self._depth(body)
                case _:
                    others.append(keyword.value)
        return self._least(others)


def _named_beside_suitless(card: ast.expr, names: ast.expr) -> ast.expr | None:
    """The card in `card.name == "PHX"` or `card.name in ("DOG", "DRG")`."""
    listed = names.elts if isinstance(names, ast.Tuple | ast.List | ast.Set) else [names]
    is_suitless = all(isinstance(each, ast.Constant) and each.value in _SUITLESS for each in listed)
    return card.value if isinstance(card, ast.Attribute) and card.attr == "name" and is_suitless else None
