"""Cross-checks Z3's queries with cvc5. This module imports neither."""

from collections.abc import Sequence
from dataclasses import dataclass
from multiprocessing.connection import Connection
from threading import Event
from typing import Literal, NamedTuple

from cardproof_proofs.children import follow_parent
from cardproof_proofs.deadline import ProcessEnded, messages

# Left to its defaults for ALL, cvc5 takes minutes over a query that it can settle in a second.
_TUNING = {
    "QF_BV": {"bitblast": "eager"},
    "QF_LIA": {"decision": "internal"},
    "ALL": {"decision": "internal"},
}


class Query(NamedTuple):
    text: str  # standard SMT-LIB, with no logic set
    is_sat: bool  # by Z3


@dataclass(frozen=True)
class Opinion:
    result: Literal["confirmed", "disagrees", "unknown", "not checked"]
    sentence: str
    queries: int = 0
    agreed: int = 0


def second_opinion(queries: Sequence[Query], seconds: float, stop: Event | None = None) -> Opinion:
    """Confirmed only if cvc5 gives every query Z3's answer. Each opinion has a process of its own."""
    if not queries:
        return Opinion("not checked", "It puts no query to a solver.")
    # Short queries go first, so that a time-out loses as few answers as possible.
    numbered = sorted(enumerate(queries, start=1), key=lambda pair: len(pair[1].text))
    replies = messages(_work, ([query.text for _, query in numbered], seconds), seconds, stop)
    agreed, doubt = 0, ""
    try:
        for (number, query), reply in zip(numbered, replies, strict=False):
            z3_says = "sat" if query.is_sat else "unsat"
            if reply == z3_says:
                agreed += 1
            elif reply in ("sat", "unsat"):
                sentence = f"Z3 finds query {number} of {len(queries)} {z3_says}, but cvc5 finds it {reply}."
                return Opinion("disagrees", sentence, len(queries), agreed)
            else:
                doubt = doubt or f"on query {number} it says: {reply}"
    except ProcessEnded:
        doubt = "then its process ended"
    finally:
        replies.close()
    if agreed == len(queries):
        return Opinion("confirmed", "cvc5 gives Z3's answer to every query.", agreed, agreed)
    why = doubt or f"then its {seconds:g} seconds were over"
    return Opinion(
        "unknown", f"cvc5 agrees on {agreed} of {len(queries)} queries; {why}.", len(queries), agreed
    )


def answer(query: str, seconds: float) -> str:
    """`sat`, `unsat`, or why it is neither."""
    import cvc5

    terms = cvc5.TermManager()
    solver, symbols = cvc5.Solver(terms), cvc5.SymbolManager(terms)
    logic = logic_of(query)
    options = {"strict-parsing": "true", "incremental": "false", "tlimit-per": str(round(seconds * 1000) + 1)}
    for name, value in (options | _TUNING[logic]).items():
        solver.setOption(name, value)
    parser, script = cvc5.InputParser(solver, symbols), f"(set-logic {logic})\n{query}"
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "query")
    said = ""
    try:
        while not (command := parser.nextCommand()).isNull():
            said += command.invoke(solver, symbols)
    except RuntimeError as refusal:
        said = str(refusal)
    return " ".join(said.split())[:200]


def as_one_script(queries: Sequence[str]) -> str:
    """Each keeps its own check-sat."""
    return "".join(f"(set-logic {logic_of(query)})\n{query}(reset)\n" for query in queries)


def logic_of(query: str) -> str:
    if "() Int)" not in query and "(+ " not in query:
        return "QF_BV"
    return "ALL" if "(_ BitVec " in query else "QF_LIA"


def _work(texts: Sequence[str], seconds: float, sender: Connection) -> None:
    """cvc5 gets the time limit too, since this process cannot notice its parent exiting while cvc5 runs."""
    follow_parent()
    for text in texts:
        sender.send(answer(text, seconds))
