"""Compares the symbolic evaluator with Python.

A function of `n`, `nums`, `hand` and `word` is evaluated once on symbolic arguments. Then, for several
real arguments, Z3 is asked whether Python's result is possible, and whether any other is.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import partial
from random import Random
from time import monotonic
from typing import NamedTuple

from cardproof import standard_deck
from cardproof.loaders.file.source import Source
from cardproof.symbolic.circuit import FALSE, TRUE, Circuit, Integer
from cardproof.symbolic.evaluator import sequences
from cardproof.symbolic.evaluator.calls import evaluated
from cardproof.symbolic.evaluator.iterators import listed
from cardproof.symbolic.evaluator.natives import Natives
from cardproof.symbolic.evaluator.values import (
    FIRST,
    LAST,
    Cell,
    Entries,
    Given,
    Instance,
    Items,
    IteratorCell,
    OneOf,
    Others,
    is_atom,
)
from cardproof.symbolic.solver import CircuitSolver
from tests.jit import snippets
from tests.native.kit import PRELUDE

# How the arguments are represented. In the first two the order of `nums` and `hand` is known.
STYLES = CHOICES, TERMS, PILES, PILES_WITH_ENDS = "choices", "terms", "piles", "piles with ends"
NUMBERS, WORDS, LONGEST = (-1, 0, 1, 2, 3), ("", "h", "ab"), 3
CARDS = standard_deck("23", "hs")

# Calls a function inside `try`, where the class of an exception matters.
_CATCHER = """
def catching(function, *arguments):
    try: return function(*arguments)
    except ZeroDivisionError: return "ZeroDivisionError"
    except IndexError: return "IndexError"
    except KeyError: return "KeyError"
    except ValueError: return "ValueError"
    except TypeError: return "TypeError"
    except StopIteration: return "StopIteration"
    except Exception: return "Exception"
"""


class Argument(NamedTuple):
    value: object
    fixing: object  # gives the literals which say that the value is some real one


def choice(circuit, options):
    flags = [circuit.boolean() for _ in options]
    return Argument(
        OneOf(tuple(zip(flags, options, strict=True))),
        lambda real: [flag if each == real else -flag for flag, each in zip(flags, options, strict=True)],
    )


def term(circuit, options):
    value = circuit.integer(min(options), max(options))
    return Argument(value, lambda real: [circuit.equal(value, real)])


def row(circuit, make, options):
    guards, slots = (
        [circuit.boolean() for _ in range(LONGEST)],
        [make(circuit, options) for _ in range(LONGEST)],
    )

    def fixing(real):
        padded = zip(slots, [*real, *options], strict=False)
        lengths = [guard if place < len(real) else -guard for place, guard in enumerate(guards)]
        return lengths + [literal for slot, each in padded for literal in slot.fixing(each)]

    entries = tuple((guard, slot.value) for guard, slot in zip(guards, slots, strict=True))
    return Argument(Items(tuple, entries, is_dense=True), fixing)


def pile(circuit, options, copies, has_ends):
    flags = [(circuit.boolean(), each, copy) for each in options for copy in range(copies)]
    length = circuit.integer(0, LONGEST)
    ends = {end: choice(circuit, options) for end in (FIRST, LAST) if has_ends}

    def fixing(real):
        held = [flag if real.count(each) > copy else -flag for flag, each, copy in flags]
        tops = [literal for end, card in ends.items() for literal in card.fixing((real or options)[end])]
        return [*held, *tops, circuit.equal(length, len(real))]

    origin = Given(length, lambda end: ends[end].value if ends else None)
    return Argument(Items(tuple, tuple(each[:2] for each in flags), is_ordered=False, origin=origin), fixing)


def symbolic_arguments(circuit, style, cards):
    number = term if style in (TERMS, PILES_WITH_ENDS) else choice
    if style in (CHOICES, TERMS):
        rows = [row(circuit, number, NUMBERS), row(circuit, choice, cards)]
    else:
        copies, has_ends = (1, False) if style == PILES else (2, True)
        rows = [pile(circuit, NUMBERS, copies, False), pile(circuit, cards, copies, has_ends)]
    return [number(circuit, NUMBERS), *rows, choice(circuit, WORDS)]


def real_arguments(style, count):
    rng = Random(style)

    def some(options, size):
        return tuple(rng.sample(options * (1 if style == PILES else 2), size))

    sizes = [3, 0, 2, 1, 3, 3, 2]
    for case in range(count):
        is_beyond_guess = style == TERMS and case % 8 == 7
        n = 4 if is_beyond_guess else NUMBERS[case % len(NUMBERS)]
        yield n, some(NUMBERS, sizes[case % 7]), some(CARDS, sizes[case * 3 % 7]), rng.choice(WORDS)


class Seen(NamedTuple):
    """A container as a caller could observe it."""

    kind: type
    entries: list
    length: object = None
    is_sample: bool = False  # its entries stand for others too


def observed(run, value):
    """The value's options, with no cells, and with sequences laid out in order."""

    def entries(items):
        return [(guard, run.where(guard, partial(observed, run, each)) or []) for guard, each in items]

    def seen(each):
        if isinstance(each, Instance):
            return Seen(each.kind, entries((TRUE, field) for field in each.fields.values()))
        if isinstance(each, Items) and each.others:
            known = [entry for entry in each.entries if not isinstance(entry[1], Others)]
            return Seen(each.kind, entries(known), run.circuit.any(each.guards), is_sample=True)
        if isinstance(each, Items | Entries):
            items = listed(run, each, "items") if isinstance(each, Entries) else each
            laid_out = items if each.kind in (set, frozenset) else sequences.dense(run, items)
            return Seen(each.kind, entries(laid_out.entries), observed(run, sequences.length(run, items)))
        if isinstance(each, IteratorCell) or (is_atom(each) and "evaluator" in type(each).__module__):
            run.give_up("a result that the test cannot compare")
        return each

    found = []
    for guard, each in run.options(run.readable(value)):
        if type(each) is Cell:
            inner = run.where(guard, lambda each=each: observed(run, run.read(each))) or []
        else:
            inner = run.where(guard, lambda each=each: [(TRUE, seen(each))]) or []
        found += [(run.circuit.both(guard, more), option) for more, option in inner]
    return found


def agrees(circuit, options, real):
    """A literal which says that an observed value is the real one, with the same types and order."""

    def has(entries, item):
        return circuit.any([circuit.both(guard, agrees(circuit, each, item)) for guard, each in entries])

    def is_it(each):
        if isinstance(each, Integer):
            return circuit.equal(each, real) if type(real) is int else FALSE
        if not isinstance(each, Seen):
            return TRUE if type(each) is type(real) and each == real else FALSE
        if each.kind is not type(real):
            return FALSE
        if is_dataclass(real):
            items = [getattr(real, field.name) for field in fields(real)]
        else:
            items = list(real.items() if isinstance(real, dict) else real)
        if each.is_sample:
            return has(each.entries, items[len(items) // 2]) if items else -each.length
        length = TRUE if each.length is None else agrees(circuit, each.length, len(items))
        if isinstance(real, set | frozenset):
            size = circuit.at_least([guard for guard, _ in each.entries], len(items) + 1)
            return circuit.all([length, -size[-1], *(has(each.entries, item) for item in items)])
        places = [has(each.entries[place : place + 1], item) for place, item in enumerate(items)]
        return circuit.all([length, *places, *(-guard for guard, _ in each.entries[len(items) :])])

    guards = [guard for guard, _ in options]
    return circuit.all([circuit.any(guards), *(circuit.implies(g, is_it(each)) for g, each in options)])


class Program:
    def __init__(self, text, names):
        self.text, self.names = text + _CATCHER, names
        self.module, call = Source("program", "program.py", self.text).run()
        self.texts = call.texts()

    @classmethod
    def of(cls, lines):
        return cls(*snippets.program(lines, f"{PRELUDE}\nfrom functools import partial"))

    def verdicts(self, name, style, cases=14, is_caught=False):
        """Counts the cases that are "exact", "loose" (other results are possible too), or "gave up".

        Raises AssertionError if the evaluator excludes what Python does.
        """
        circuit, natives = Circuit(), Natives(self.texts)
        arguments = symbolic_arguments(circuit, style, tuple(map(natives.lift, CARDS)))
        function, *first = [getattr(self.module, each) for each in ["catching"] * is_caught + [name]]
        found = evaluated(
            circuit,
            natives,
            lambda run: observed(run, run.call(function, *first, *(each.value for each in arguments))),
        )
        solver, verdicts = CircuitSolver(circuit, monotonic() + 60), Counter()
        solver.add(found.axioms)
        gives_up = circuit.any([stop.guard for stop in found.stops if not stop.error])
        for real in real_arguments(style, cases):
            given = [each for a, value in zip(arguments, real, strict=True) for each in a.fixing(value)]
            if gives_up != FALSE and not solver.can_hold(*given, -gives_up):  # and Python might never end
                assert solver.can_hold(*given), f"as {style}, {real} cannot give anything"
                verdicts["gave up"] += 1
                continue
            result, is_right = "an exception", circuit.any([s.guard for s in found.stops if s.error])
            with suppress(Exception):
                result, is_right = function(*first, *real), None
            if is_right is None:
                is_right = circuit.both(found.alive, agrees(circuit, found.value or [], result))
            if solver.can_hold(*given, is_right):
                verdicts["loose" if solver.can_hold(*given, -is_right) else "exact"] += 1
            else:
                assert solver.can_hold(*given, gives_up), f"as {style}, {real} cannot give {result!r}"
                verdicts["gave up"] += 1
        return verdicts
