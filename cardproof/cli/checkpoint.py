"""The checkpoint of a long command."""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cardproof.cli.output import say
from cardproof_engine.cache import folder
from cardproof_spec.errors import BadInput

if TYPE_CHECKING:
    from cardproof.workers.checkpoint import Checkpoint

CheckpointFile = Annotated[
    Path | None,
    typer.Option("--checkpoint", metavar="FILE", help="Save progress here instead of in the cache."),
]


@contextmanager
def resumable(path: Path | None, identity: Mapping[str, object]) -> Iterator["Checkpoint | None"]:
    """Without a path, uses a cache file named after the command, and deletes it when the run is done."""
    from cardproof.workers.checkpoint import open_checkpoint

    kept = None
    with ExitStack() as stack:
        if path:
            kept = stack.enter_context(open_checkpoint(path, identity))
        elif cache := folder():
            name = f"study-{hashlib.sha256(repr(identity).encode()).hexdigest()[:20]}.jsonl"
            with suppress(BadInput):
                kept = stack.enter_context(open_checkpoint(cache / name, identity))
        if not kept:
            say("cardproof: this run cannot be resumed unless you give it a --checkpoint", err=True)
        elif kept.done:
            say(f"cardproof: resuming an earlier run, from {kept.path}", err=True)
        try:
            yield kept
        except KeyboardInterrupt:
            if kept:
                say("cardproof: stopped; the same command resumes", err=True)
            raise
    if kept and kept.is_spent and not path:
        with suppress(OSError):  # Windows cannot delete a file that another run may have opened
            kept.path.unlink()
