"""Z3's SMT-LIB text, rewritten so that any solver reads it. This module does not import Z3."""

import re
from collections.abc import Sequence
from functools import reduce

_TOKEN = re.compile(r"\(_ [^()]*\)|\|[^|]*\||;.*|[()]|[^\s()|]+")
_COUNTING = re.compile(r"\(_ (pbeq|pble|pbge|at-most|at-least) ([-\d ]+)\)")
_ONE_OR_MORE = {"and", "or", "xor", "+", "*", "bvadd", "bvmul", "bvand", "bvor"}  # the standard wants two
_TWO_OR_MORE = {"concat", "bvxor"}  # the standard has long wanted exactly two
_OF_NOTHING = {"and": "true", "or": "false"}
_RENAMED = {f"{name}_i": name for name in ("bvudiv", "bvurem", "bvsdiv", "bvsrem", "bvsmod")}


def standard(script: str) -> str:
    """Z3 nests a `let` for each shared term, thousands deep, so this works on a flat list of tokens."""
    tokens: list[str] = []
    open_terms: list[list[int]] = [[]]  # for each, where its parts start
    for token in _TOKEN.findall(script):
        if token == ")":
            _mend(tokens, open_terms.pop())
            if len(open_terms) == 1:
                tokens.append("\n")
        elif token[0] != ";":
            is_head = bool(tokens) and tokens[-1] == "("
            open_terms[-1].append(len(tokens))
            if token == "(":
                open_terms.append([])
            elif token[0].isdigit() and not token.replace(".", "").isdigit():
                token = f"|{token}|"
            tokens.append(_RENAMED.get(token, token) if is_head else _OF_NOTHING.get(token, token))
    return _text(tokens)


def _text(tokens: Sequence[str]) -> str:
    """A quoted name may contain any text, so spaces are only added, never removed."""
    before = ["(", *tokens]
    return "".join(
        token if last in "(\n" or token in ")\n" else " " + token
        for last, token in zip(before, tokens, strict=False)
    )


def _mend(tokens: list[str], starts: Sequence[int]) -> None:
    """Close the term at the end of `tokens`, whose parts start at these places."""
    head, count = tokens[starts[0]] if starts else "", len(starts) - 1
    counting = _COUNTING.fullmatch(head) if head.startswith("(_") else None
    if not (counting or (count == 1 and head in _ONE_OR_MORE) or (count > 2 and head in _TWO_OR_MORE)):
        tokens.append(")")
        return
    operands = [_text(tokens[start:end]) for start, end in zip(starts[1:], [*starts[2:], None], strict=True)]
    if counting:
        bound, *weights = map(int, counting[2].split())
        term = _count(counting[1], bound, weights or [1] * count, operands)
    else:
        term = reduce(lambda left, right: f"({head} {left} {right})", operands)
    tokens[starts[0] - 1 :] = [term]


def _count(relation: str, bound: int, weights: Sequence[int], flags: Sequence[str]) -> str:
    """A unary counter, with no arithmetic: after each flag, `$n3` says that the sum is 3 or more."""
    bound -= sum(weight for weight in weights if weight < 0)  # such a flag counts when it is false
    flags = [f"(not {flag})" if weight < 0 else flag for weight, flag in zip(weights, flags, strict=True)]
    layers, most = [" ".join(f"($f{index} {flag})" for index, flag in enumerate(flags))], 0

    def at_least(total: int) -> str:
        return "true" if total <= 0 else "false" if total > most else f"$n{total}"

    for index, weight in enumerate(map(abs, weights)):
        totals = range(1, min(most + weight, bound + 1) + 1)
        if layer := [f"($n{n} (or {at_least(n)} (and $f{index} {at_least(n - weight)})))" for n in totals]:
            layers.append(" ".join(layer))
        most += weight
    enough, not_over = at_least(bound), f"(not {at_least(bound + 1)})"
    result = {"pbeq": f"(and {enough} {not_over})", "pbge": enough, "at-least": enough}.get(
        relation, not_over
    )
    return "".join(f"(let ({layer}) " for layer in layers) + result + ")" * len(layers)
