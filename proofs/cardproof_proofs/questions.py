"""The named questions, and how one is put under a hard deadline. This module does not import Z3."""

import multiprocessing
import signal
from dataclasses import dataclass
from importlib import import_module
from multiprocessing.connection import Connection

from cardproof_proofs.answers import Answer, ProofFault, Undecided


@dataclass(frozen=True)
class Question:
    name: str
    text: str
    function: str  # "module:name" of a function from the game's rules to an Answer

    @property
    def game(self) -> str:
        return self.name.partition(".")[0]


QUESTIONS = {
    question.name: question
    for question in [
        Question(
            "tower-siege.dead-deal",
            "Is there a deal that nobody can win, whatever the players do and however the shuffles fall?",
            "cardproof_proofs.tower_siege.dead_deal:dead_deal",
        ),
    ]
}


def ask(question: Question, rules: object, seconds: float) -> Answer:
    """Z3 can overrun its own time-out, so it works in a child process that can be killed."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    child = context.Process(target=_work, args=(question, rules, sender), daemon=True)
    child.start()
    sender.close()
    try:
        if not receiver.poll(seconds):
            return Answer("unknown", "bounded", f"Z3 did not finish within {seconds:g} seconds.")
        result = receiver.recv()
    except EOFError:
        raise ProofFault("the solver's process died without an answer") from None
    finally:
        child.kill()
        child.join()
        receiver.close()
    if not isinstance(result, Answer):
        raise ProofFault(result)
    return result


def _work(question: Question, rules: object, sender: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent hears Ctrl-C, and kills this process
    module, _, function = question.function.partition(":")
    try:
        sender.send(getattr(import_module(module), function)(rules))
    except Undecided as reason:
        sender.send(Answer("unknown", "bounded", f"Z3 gave up ({reason})."))
    except Exception as error:
        sender.send(f"{type(error).__name__}: {error}")
