"""A Boolean formula as a list of gates, to run on anything that has `&`, `|` and `~`."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import and_, invert, or_
from typing import Any

import z3

from cardproof_proofs.answers import ProofFault
from cardproof_proofs.solver import Formula

_GATES: dict[int, Callable[[list[Any], Any], Any]] = {
    z3.Z3_OP_AND: lambda inputs, true: reduce(and_, inputs) if inputs else true,
    z3.Z3_OP_OR: lambda inputs, true: reduce(or_, inputs) if inputs else ~true,
    z3.Z3_OP_NOT: lambda inputs, true: invert(*inputs),
    z3.Z3_OP_TRUE: lambda inputs, true: true,
    z3.Z3_OP_FALSE: lambda inputs, true: ~true,
}


class Circuit:
    def __init__(self, outputs: Iterable[Formula]) -> None:
        self._gates: list[str | tuple[int, list[int]]] = []  # an unknown's name, or a kind and its inputs
        self._numbers: dict[int, int] = {}
        self._context = z3.main_ctx().ref()
        terms = [z3.BoolVal(term) if isinstance(term, bool) else term for term in outputs]
        self._outputs = [self._number(term.ast) for term in terms]
        self.unknowns = [gate for gate in self._gates if isinstance(gate, str)]

    def _number(self, term: Any) -> int:
        """Uses Z3's C interface, which is many times as fast as its Python objects."""
        context = self._context
        if term.value not in self._numbers:
            declared = z3.Z3_get_app_decl(context, term)
            kind = z3.Z3_get_decl_kind(context, declared)
            if kind == z3.Z3_OP_UNINTERPRETED:
                self._gates.append(z3.Z3_get_symbol_string(context, z3.Z3_get_decl_name(context, declared)))
            elif kind in _GATES:
                arguments = range(z3.Z3_get_app_num_args(context, term))
                self._gates.append(
                    (kind, [self._number(z3.Z3_get_app_arg(context, term, n)) for n in arguments])
                )
            else:
                raise ProofFault(f"a circuit has no gate for {z3.Z3_func_decl_to_string(context, declared)}")
            self._numbers[term.value] = len(self._gates) - 1
        return self._numbers[term.value]

    def run(
        self, unknown: Callable[[str], Any], true: Any, pause: Callable[[], None] = lambda: None
    ) -> list[Any]:
        """The outputs. `pause` is called before each gate, and may raise."""
        values: list[Any] = []
        for gate in self._gates:
            pause()
            values.append(
                unknown(gate)
                if isinstance(gate, str)
                else _GATES[gate[0]]([values[n] for n in gate[1]], true)
            )
        return [values[number] for number in self._outputs]
