"""Replaying on other workers. They are sent the files' bytes, so they need no shared disk."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from io import BytesIO
from pathlib import Path

from cardproof.tools.replay.report import ReplayReport
from cardproof.tools.replay.run import Replayer
from cardproof.tools.replay.sources import READ_ERRORS, InputFile, check_paths, sources
from cardproof.workers import Workers

JOB_BYTES = 200_000  # about a second's work, with the spec
LARGEST_FILE = 16_000_000

Job = list[InputFile | ReplayReport]  # a report stands for a file that could not be sent
Done = tuple[ReplayReport, list[bytes]]  # with the exported lines, compressed, since they dwarf their logs


def replay_with(workers: Workers, replayer: Replayer, paths: Sequence[Path]) -> ReplayReport:
    """The report that the replayer would give by itself."""
    if workers.are_here:
        return replayer.run(paths)
    check_paths(paths)
    for report, packed in workers.in_order(_jobs(replayer, paths)):
        if replayer.export:
            for lines in packed:
                replayer.export(zlib.decompress(lines))
        replayer.report.merge(report)
        replayer.on_progress(replayer.report)
    return replayer.report


def _jobs(replayer: Replayer, paths: Sequence[Path]) -> Iterator[Callable[[], Done]]:
    job: Job = []
    fresh = partial(
        Replayer,
        replayer.games,
        replayer.readers,
        trusts_engine=replayer.trusts_engine,
        spaces=replayer.spaces,
    )
    size, alone, most = 0, len(paths) == 1, JOB_BYTES * (20 if replayer.trusts_engine else 1)
    replay = partial(_replay, alone=alone, fresh=fresh, exports=bool(replayer.export))
    for source in sources(paths):
        if (data := _bytes_of(source)) is None:
            (here := fresh(export=replayer.export)).replay(source, alone)
            job.append(here.report)
        else:
            job.append(InputFile(source.name, partial(BytesIO, data), source.named))
        size += 1000 + len(data or b"")
        if size >= most:
            yield partial(replay, job)
            job, size = [], 0
    if job:
        yield partial(replay, job)


def _bytes_of(source: InputFile) -> bytes | None:
    """None for a file that is huge, damaged or a pipe: it is replayed here, as a stream."""
    if not source.named or Path(source.name).is_file():
        with suppress(*READ_ERRORS), source.open() as stream:
            data = stream.read(LARGEST_FILE + 1)
            return data if len(data) <= LARGEST_FILE else None
    return None


def _replay(job: Job, alone: bool, fresh: Callable[..., Replayer], exports: bool) -> Done:
    packed: list[bytes] = []
    replayer = fresh(export=(lambda lines: packed.append(zlib.compress(lines, 1))) if exports else None)
    for item in job:
        if isinstance(item, ReplayReport):
            replayer.report.merge(item)
        else:
            replayer.replay(item, alone)
    return replayer.report, packed
