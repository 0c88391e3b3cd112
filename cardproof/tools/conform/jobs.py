"""Running many cases on one engine process, or on several in parallel."""

from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from functools import partial

from cardproof.core.parts import M, R, S
from cardproof.tools.conform.cases import Case, Finding
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.connections import Connection
from cardproof.tools.conform.errors import NotSupported
from cardproof.tools.conform.levels import Dialogue, Note, dialogue, examine
from cardproof.tools.conform.protocol import Message

Named = tuple[str, Case[S, M]]  # with its id
Examined = tuple[Named[S, M], list[Finding[S, M]] | NotSupported | None]


def examine_all(
    conformance: Conformance[R, S, M],
    connections: Sequence[Connection],
    cases: Iterator[Named[S, M]],
    note: Note[S, M],
) -> Generator[Examined[S, M], None, None]:
    """Yields results as they finish. A case is taken only when an engine is free."""
    if len(connections) > 1:
        yield from _side_by_side(conformance, connections, cases, note)
        return
    for named in cases:
        try:
            yield named, examine(conformance, connections[0], named[1], note)
        except NotSupported as declined:
            yield named, declined


def _side_by_side(
    conformance: Conformance[R, S, M],
    connections: Sequence[Connection],
    cases: Iterator[Named[S, M]],
    note: Note[S, M],
) -> Iterator[Examined[S, M]]:
    """Threads only wait for replies. The spec, which may be a user's file, runs only in this thread."""
    free = list(connections)
    waiting: dict[Future[Message], tuple[Connection, Named[S, M], Dialogue[S, M]]] = {}
    with ThreadPoolExecutor(len(connections)) as threads:

        def advance(
            connection: Connection, named: Named[S, M], talk: Dialogue[S, M], resume: Callable[[], Message]
        ) -> Iterator[Examined[S, M]]:
            try:
                waiting[threads.submit(connection.ask, resume())] = connection, named, talk
            except (StopIteration, NotSupported) as end:
                free.append(connection)
                yield named, end.value if isinstance(end, StopIteration) else end

        try:
            while True:
                while free and (named := next(cases, None)):
                    talk = dialogue(conformance, named[1], note)
                    yield from advance(free.pop(), named, talk, talk.__next__)
                if not waiting:
                    return
                for reply in wait(waiting, return_when=FIRST_COMPLETED).done:
                    connection, named, talk = waiting.pop(reply)
                    error = reply.exception()
                    resume = partial(talk.throw, error) if error else partial(talk.send, reply.result())
                    yield from advance(connection, named, talk, resume)
        finally:
            for connection in set(connections).difference(free):
                connection.interrupt()
