"""A whole run: the prover and the search for a counterexample, each in a process that can be killed."""

import gc
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from multiprocessing.connection import Connection
from queue import SimpleQueue
from threading import Event
from time import monotonic

from cardproof.core.node import Step
from cardproof.core.violations import Violation
from cardproof.loaders.file.position import Position
from cardproof.tools.prove.claims import Conclusion, Inquiry
from cardproof.tools.prove.evidence import refutations
from cardproof_proofs.answers import ProofFault
from cardproof_proofs.children import follow_parent
from cardproof_proofs.deadline import ProcessEnded, messages
from cardproof_spec.errors import BadInput

Job = tuple[object, ...]  # the name of a function in `workers`, and its further arguments
_NOT_CLAIMED = "the file says that states may repeat"
_SHARE_OF_PROOFS = 0.7  # of the time, if there is only one process


@dataclass
class Findings:
    conclusions: dict[str, Conclusion]
    witnesses: dict[str, Violation[Position, Step]] = field(default_factory=dict)
    seconds: dict[str, float] = field(default_factory=dict)  # until each was settled
    queries: list[str] = field(default_factory=list)  # on which the proofs rest
    sampled: Sequence[str] = ()  # the claims that the first random games refuted
    unclaimed: Sequence[str] = ()

    @property
    def open(self) -> list[str]:
        unknown = (name for name, each in self.conclusions.items() if each.result == "unknown")
        return [name for name in unknown if name not in self.unclaimed]


def _work(inquiry: Inquiry, job: Job, seconds: float, sender: Connection) -> None:
    deadline = monotonic() + seconds
    follow_parent()
    gc.disable()  # a circuit is many small values and no garbage
    from cardproof.symbolic.solver import OutOfTime
    from cardproof.tools.prove import workers

    try:
        with suppress(OutOfTime):
            for conclusion in getattr(workers, str(job[0]))(inquiry, deadline, *job[1:]):
                sender.send(conclusion)
            sender.send(None)
    except BadInput as error:
        sender.send(BadInput(str(error)))
    except RecursionError:
        sender.send(None)
    except Exception as error:
        sender.send(ProofFault(f"{type(error).__name__}: {error}"))


class Jobs:
    """Runs jobs, so many at a time, and gathers what they send. Leaving the block kills those that remain."""

    def __init__(self, inquiry: Inquiry, processes: int, seconds: float) -> None:
        self._inquiry, self._deadline, self._stop = inquiry, monotonic() + seconds, Event()
        self._threads = ThreadPoolExecutor(processes)
        self._inbox: SimpleQueue[tuple[Job, Conclusion | BaseException | bool]] = SimpleQueue()
        self._running = 0

    def __enter__(self) -> "Jobs":
        return self

    def __exit__(self, *error: object) -> None:
        self._stop.set()
        self._threads.shutdown(cancel_futures=True)

    def start(self, *job: object, share: float = 1) -> None:
        self._running += 1
        self._threads.submit(self._relay, job, share)

    def _relay(self, job: Job, share: float) -> None:
        seconds, has_finished = (self._deadline - monotonic()) * share, False
        try:
            if seconds > 0 and not self._stop.is_set():
                with closing(messages(_work, (self._inquiry, job, seconds), seconds, self._stop)) as sent:
                    for message in sent:
                        if not isinstance(message, Conclusion | BaseException):
                            has_finished = True
                            break
                        self._inbox.put((job, message))
        except ProcessEnded:
            pass
        except Exception as error:
            self._inbox.put((job, error))
        finally:
            self._inbox.put((job, has_finished))

    def results(self) -> Iterator[tuple[str, Conclusion | bool]]:
        """With the job's name. Its last result says whether it finished, or ran out of time or memory."""
        while self._running:
            job, message = self._inbox.get()
            if isinstance(message, BaseException):
                raise message
            self._running -= isinstance(message, bool)
            yield str(job[0]), message


def investigate(inquiry: Inquiry, processes: int, seconds: float) -> Findings:
    with Jobs(inquiry, min(2, processes), seconds) as jobs:
        jobs.start("samples")
        jobs.start("proofs", share=1 if processes > 1 else _SHARE_OF_PROOFS)
        return _settled(inquiry, jobs, seconds)


def _settled(inquiry: Inquiry, jobs: Jobs, seconds: float) -> Findings:
    """No proof is accepted before the sampled games have been checked, so that a wrong one might show."""
    late, started = f"it was not settled within {seconds:g} seconds", monotonic()
    found = Findings({name: Conclusion(name, "unknown", late) for name in inquiry.statements})
    found.unclaimed = [name for name in found.conclusions if name not in inquiry.claimed]
    has_sampled = False
    for job, result in jobs.results():
        if isinstance(result, Conclusion):
            _take(inquiry, found, result)
            found.seconds |= {} if result.result == "unknown" else {result.name: monotonic() - started}
        elif job == "samples":
            has_sampled, found.sampled = True, list(found.witnesses)
            jobs.start("searches", found.open)
        elif job == "proofs" and not result:
            found.conclusions |= _cut_short(found.conclusions, found.open, late)
        if has_sampled and not found.open:
            break
    for name in found.unclaimed:
        if found.conclusions[name].result == "unknown":
            found.conclusions[name] = Conclusion(name, "unknown", _NOT_CLAIMED)
    return found


def _cut_short(
    conclusions: Mapping[str, Conclusion], names: Sequence[str], late: str
) -> dict[str, Conclusion]:
    so_far = {name: conclusions[name] for name in names if conclusions[name].reason != late}
    return {
        name: replace(each, reason=f"{late}, and until then {each.reason}") for name, each in so_far.items()
    }


def _take(inquiry: Inquiry, found: Findings, new: Conclusion) -> None:
    old = found.conclusions[new.name]
    if new.trail:
        end = new.trail.followed(inquiry.definition, inquiry.rules)
        if not (
            violation := next((each for name, each in refutations(inquiry, end) if name == new.name), None)
        ):
            return  # the game does not do the same twice
        found.witnesses.setdefault(new.name, violation)
        new = replace(new, reason=violation.problem, place=violation.place)
    if {old.result, new.result} == {"proved", "refuted"}:
        raise ProofFault(f"the claim `{new.name}` was both proved and refuted")
    found.queries += new.queries
    if old.result == "unknown":
        found.conclusions[new.name] = new
