"""Puts questions about a circuit to Z3, as SMT-LIB text."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from math import inf
from time import monotonic

import z3

from cardproof.symbolic.circuit import FALSE, TRUE, Amount, Circuit, Linear, linear

_VALUE = re.compile(r"\(n(\d+) (true|false|\d+|\(- \d+\))\)")
_OPTIONS = (
    "produce-models true",
    "model.compact false",
    "smt.relevancy 0",
    "smt.arith.solver 2",
)  # for speed


class OutOfTime(Exception):
    pass


class CircuitSolver:
    """Incremental. Z3 is told only of the gates that a question depends on."""

    def __init__(self, circuit: Circuit, deadline: float) -> None:
        self.circuit, self.deadline = circuit, deadline
        self._context = z3.Context()
        self._known: set[int] = {TRUE}
        self._facts: set[int] = set()
        self._pending = [f"(set-option :{option})" for option in _OPTIONS]

    def add(self, facts: Iterable[int]) -> None:
        for fact in facts:
            if fact not in self._facts:
                self._facts.add(fact)
                self._pending += [*_definitions(self.circuit, [fact], self._known), f"(assert {_name(fact)})"]

    def watch(self, literals: Iterable[int] = (), amounts: Iterable[Amount] = ()) -> None:
        """Makes these values readable after the next question."""
        nodes = [*literals, *(node for each in amounts for node, _ in linear(each)[0])]
        self._pending += _definitions(self.circuit, nodes, self._known)

    def can_hold(self, *assumptions: int, until: float = inf) -> bool:
        if FALSE in assumptions:
            return False
        if (left := min(self.deadline, until) - monotonic()) <= 0:
            raise OutOfTime
        self.watch(assumptions)
        names = " ".join(_name(each) for each in assumptions if each != TRUE)
        answer = self._send(f"(set-option :timeout {int(left * 1000) + 1})(check-sat-assuming ({names}))")
        if answer not in ("sat", "unsat"):
            raise OutOfTime
        return answer == "sat"

    def truths(self, literals: Sequence[int]) -> list[bool]:
        found = self._values({abs(each) for each in literals} - {TRUE}) | {TRUE: 1}
        return [bool(found[abs(each)]) == (each > 0) for each in literals]

    def numbers(self, amounts: Sequence[Amount]) -> list[int]:
        sums = list(map(linear, amounts))
        found = self._values({node for terms, _ in sums for node, _ in terms})
        return [constant + sum(found[node] * weight for node, weight in terms) for terms, constant in sums]

    def _values(self, nodes: set[int]) -> dict[int, int]:
        answer = self._send(f"(get-value ({' '.join(map(_name, nodes))}))") if nodes else ""
        words = {"true": "1", "false": "0"}
        return {
            int(node): int(words.get(text) or re.sub("[() ]", "", text))
            for node, text in _VALUE.findall(answer)
        }

    def _send(self, command: str) -> str:
        script, self._pending = "\n".join([*self._pending, command]), []
        try:
            return str(z3.Z3_eval_smtlib2_string(self._context.ref(), script)).strip()
        except z3.Z3Exception as error:
            if "canceled" in str(error) or "timeout" in str(error):
                raise OutOfTime from None
            raise

    def query(self, *assumptions: int) -> Callable[[], str]:
        """The question as it stands now. The function writes it as standard SMT-LIB that stands alone."""
        return partial(_script, self.circuit, sorted({*self._facts, *assumptions}))


def _script(circuit: Circuit, facts: Sequence[int]) -> str:
    lines = [*_definitions(circuit, facts, {TRUE}), *(f"(assert {_name(each)})" for each in facts)]
    return "\n".join([*lines, "(check-sat)", ""])


def _definitions(circuit: Circuit, roots: Iterable[int], known: set[int]) -> Iterator[str]:
    new, waiting = [], [abs(root) for root in roots]
    while waiting:
        if (node := waiting.pop()) not in known:
            known.add(node)
            new.append(node)
            gate = circuit.gates[node]
            waiting += map(abs, gate.literals)
            waiting += (inner for terms, _ in gate.sums for inner, _ in terms)
    for node in sorted(new):  # a gate's inputs are older than it is
        gate = circuit.gates[node]
        yield f"(declare-fun n{node} () {'Int' if gate.kind in ('int', 'select') else 'Bool'})"
        inputs = " ".join(map(_name, gate.literals))
        match gate.kind:
            case "and":
                yield from (f"(assert (or (not n{node}) {_name(each)}))" for each in gate.literals)
                yield f"(assert (or n{node} {' '.join(_name(-each) for each in gate.literals)}))"
            case "if":
                yield f"(assert (= n{node} (ite {inputs})))"
            case "select":
                yield f"(assert (= n{node} (ite {inputs} {' '.join(map(_sum, gate.sums))})))"
            case "<=":
                [(terms, bound)] = gate.sums
                yield f"(assert (= n{node} (<= {_sum((terms, 0))} {_number(bound)})))"


def _name(literal: int) -> str:
    if abs(literal) == TRUE:
        return "true" if literal == TRUE else "false"
    return f"n{literal}" if literal > 0 else f"(not n{-literal})"


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def _sum(total: Linear) -> str:
    terms, constant = total
    parts = [f"n{node}" if weight == 1 else f"(* {_number(weight)} n{node})" for node, weight in terms]
    parts += [_number(constant)] if constant or not parts else []
    return parts[0] if len(parts) == 1 else f"(+ {' '.join(parts)})"
