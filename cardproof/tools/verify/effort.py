"""The size of a run, and where it starts."""

from dataclasses import dataclass
from pathlib import Path

DEFAULT_EXAMPLES = 200


@dataclass(frozen=True)
class Effort:
    seed: int
    examples: int = DEFAULT_EXAMPLES
    seconds: float | None = None  # how long to sample or, with `is_exhaustive`, when to stop
    is_exhaustive: bool = False
    database: Path | None = None  # the folder of Hypothesis's failing examples, which are tried first

    @property
    def is_endless(self) -> bool:
        return self.seconds is not None and not self.is_exhaustive
