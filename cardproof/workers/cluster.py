"""Workers behind a Dask scheduler, which gives a lost worker's jobs to the others."""

import logging
import pickle
import re
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager, suppress
from time import monotonic
from typing import Any, TypeVar

from cardproof.base.extras import missing_extra
from cardproof.workers.build import build
from cardproof_spec.errors import BadInput

T = TypeVar("T")

CONNECT_SECONDS = 3
WORKERLESS_SECONDS = 30  # in mid-run; long enough for Dask to restart a worker


def _runner() -> Callable[[str, bytes | None], object]:
    """The function that workers run. It is local, so it is sent as code and works without cardproof.

    The job is sent as bytes, so that only a worker with the right build unpickles it, never the scheduler.
    """

    def run_job(expected: str, job: bytes | None) -> object:
        from distributed import get_worker

        try:
            from cardproof.workers.build import ONE_AT_A_TIME, build
        except ImportError:
            found = "no cardproof, or an older one"
        else:
            found = build()
        if found != expected:
            where = f"the worker at {get_worker().address}" if job else "it"
            raise ImportError(f"{where} has {found}, and this is {expected}", name="cardproof")
        if job is None:
            return None
        with ONE_AT_A_TIME:
            return pickle.loads(job)()

    return run_job


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._executor, self._run = client.get_executor(pure=False), _runner()
        self._checked = self._had_workers = monotonic()
        self.size = len(client.nthreads())
        if not self.size:
            raise BadInput(f"the scheduler at {address} has no workers: start some, with dask worker")
        for worker, error in client.run(self._run, build(), None, on_error="return").items():
            if error:
                raise BadInput(f"cannot use the worker at {worker}: {error}")

    def submit(self, job: Callable[[], T]) -> Future[T]:
        self._require_scheduler()
        future: Future[T] = self._executor.submit(self._run, build(), pickle.dumps(job))
        return future

    def check(self) -> None:
        if monotonic() < self._checked + 1:
            return
        self._require_scheduler()
        self._checked = monotonic()
        if workers := len(self._client.nthreads()):
            self.size, self._had_workers = workers, self._checked
        elif self._checked > self._had_workers + WORKERLESS_SECONDS:
            raise BadInput(f"the scheduler at {self._address} has lost all of its workers")

    def _require_scheduler(self) -> None:
        if self._client.status != "running":
            raise CancelledError


@contextmanager
def open_cluster(address: str) -> Iterator[_Cluster]:
    if not re.fullmatch(r"((tcp|tls|wss?)://)?[^\s/]+:\d{1,5}/?", address):
        raise BadInput(f"a scheduler's address is like tcp://host:8786, and '{address}' is not")
    if message := missing_extra("distributed", "cluster", "--cluster"):
        raise BadInput(message)
    import distributed

    with _quiet():
        try:
            client = distributed.Client(address.rstrip("/"), timeout=CONNECT_SECONDS, set_as_default=False)
        except Exception as error:  # the type of Dask's error depends on what is at the address
            cause = error.__cause__ or error
            raise BadInput(f"cannot reach a Dask scheduler at {address}: {_briefly(cause)}") from None
        try:
            yield _Cluster(client, address)
        except (CancelledError, distributed.comm.CommClosedError):
            raise BadInput(f"lost the scheduler at {address}") from None
        except distributed.KilledWorker:
            raise BadInput("several workers died on the same job, perhaps for lack of memory") from None
        except ImportError as error:
            raise BadInput(str(error)) if error.name == "cardproof" else error from None
        finally:
            with suppress(OSError):
                client.close(timeout=CONNECT_SECONDS)


def _briefly(error: BaseException) -> str:
    text = str(error)
    if "Refused" in text or "refused" in text:
        return "the connection was refused"
    return text.rpartition(">: ")[2] or f"no answer in {CONNECT_SECONDS} seconds"


@contextmanager
def _quiet() -> Iterator[None]:
    """Dask logs tracebacks for the very failures that are handled here."""
    before = logging.root.manager.disable
    logging.disable(logging.CRITICAL)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="distributed")
            yield
    finally:
        logging.disable(before)
