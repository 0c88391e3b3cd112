"""Running a user's code with a counter on each branch, as compiled code has for the fuzzer."""

import ast
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from types import CodeType

SourceLine = tuple[str, int]  # a file, and a line in it

_VISITS, _VISIT = "__visits__", "__visit__"
_Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


@dataclass(eq=False)
class _TopFunction:
    """A function that is not inside another. Each probe is listed with every line that it stands for."""

    name: str
    start: SourceLine
    uses: set[str]  # the names in its code
    statements: list[tuple[SourceLine, int]] = field(default_factory=list)
    parts: list[tuple[SourceLine, int]] = field(default_factory=list)  # of expressions


class BranchCounters:
    def __init__(self) -> None:
        self.visits = defaultdict[int, int](int)  # by probe
        self._units: list[_TopFunction] = []
        self._probes = 0
        self._file = ""

    def execute(self, text: str, file: str, namespace: dict[str, object]) -> None:
        namespace |= {_VISITS: self.visits, _VISIT: self._visit, "print": lambda *_, **__: None}
        self._file, tree = file, ast.parse(text, file)
        self._find_units(tree, "")
        exec(compile(ast.fix_missing_locations(tree), file, "exec", dont_inherit=True), namespace)

    def _visit(self, probe: int) -> None:
        self.visits[probe] += 1

    def unreached(
        self, in_play: set[int], at_load: set[int], called: Iterable[object]
    ) -> tuple[list[SourceLine], list[SourceLine]]:
        """The lines of which no probe was visited, and those of which only some were.

        They come from the `called` functions, those that ran in play, and any that these name.
        """
        reached = in_play | at_load  # a cached function may have done all its work by then
        codes = [getattr(getattr(each, "__wrapped__", each), "__code__", None) for each in called]
        starts = {(code.co_filename, code.co_firstlineno) for code in codes if isinstance(code, CodeType)}
        units = [u for u in self._units if u.start in starts or any(p in in_play for _, p in u.statements)]
        for unit in units:
            units += [other for other in self._units if other.name in unit.uses and other not in units]
        statements = [pair for unit in units for pair in unit.statements]
        wholly = {line for line, _ in statements} - {line for line, probe in statements if probe in reached}
        parts = [pair for unit in units for pair in unit.parts if pair[0] not in wholly]
        partly = {line for line, probe in statements + parts if probe not in reached}
        return sorted(wholly), sorted(partly - wholly)

    def _find_units(self, node: ast.AST, owner: str) -> None:
        """`owner` is the class that the node is in. A special method counts as used along with its class."""
        for child in ast.iter_child_nodes(node):
            if not isinstance(child, _Function):
                self._find_units(child, child.name if isinstance(child, ast.ClassDef) else owner)
                continue
            name = getattr(child, "name", "")
            first = min(each.lineno for each in (child, *getattr(child, "decorator_list", ())))
            named = (each for each in ast.walk(child) if isinstance(each, ast.Name | ast.Attribute))
            uses = {each.id if isinstance(each, ast.Name) else each.attr for each in named}
            name = owner if name in ("__init__", "__post_init__") else name
            self._units.append(_TopFunction(name, (self._file, first), uses))
            self._instrument(child)

    def _probe(self) -> int:
        self._probes += 1
        return self._probes

    def _instrument(self, node: ast.AST) -> None:
        for child in ast.iter_child_nodes(node):
            self._instrument(child)
        parts, statements = self._units[-1].parts, self._units[-1].statements
        match node:
            case ast.Lambda():
                node.body = self._counted(node.body, statements)
            case ast.IfExp():
                node.body, node.orelse = self._counted(node.body, parts), self._counted(node.orelse, parts)
            case ast.BoolOp():
                node.values[1:] = [self._counted(each, parts) for each in node.values[1:]]
            case ast.ListComp() | ast.SetComp() | ast.GeneratorExp():
                node.elt = self._counted(node.elt, parts)
            case ast.DictComp():
                node.value = self._counted(node.value, parts)
            case ast.comprehension(ifs=[_, *_]):
                node.ifs[0] = self._counted(node.ifs[0], [])
            case ast.ClassDef():
                pass
            case _:
                for name in ("body", "orelse", "finalbody"):
                    if block := getattr(node, name, None):
                        setattr(node, name, self._counted_block(block))

    def _counted(self, value: ast.expr, listed: list[tuple[SourceLine, int]]) -> ast.expr:
        listed.append(((self._file, value.lineno), probe := self._probe()))
        visit = ast.Call(ast.Name(_VISIT, ast.Load()), [ast.Constant(probe)], [])
        return ast.copy_location(ast.BoolOp(ast.Or(), [visit, value]), value)

    def _counted_block(self, block: list[ast.stmt]) -> list[ast.stmt]:
        """A probe goes at the start, and after each statement that branches."""
        found, probe = list[ast.stmt](), 0
        for node in block:
            if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):  # such as a docstring
                found.append(node)
                continue
            if not probe:
                visits = ast.Name(_VISITS, ast.Load())
                counter = ast.Subscript(visits, ast.Constant(probe := self._probe()), ast.Store())
                found.append(ast.copy_location(ast.AugAssign(counter, ast.Add(), ast.Constant(1)), node))
            self._units[-1].statements.append(((self._file, node.lineno), probe))
            found.append(node)
            probe = 0 if hasattr(node, "body") or isinstance(node, ast.Match) else probe
        return found
