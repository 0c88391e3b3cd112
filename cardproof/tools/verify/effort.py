"""The size of a run."""

from dataclasses import dataclass

DEFAULT_EXAMPLES = 200


@dataclass(frozen=True)
class Effort:
    seed: int
    examples: int = DEFAULT_EXAMPLES
    seconds: float | None = None  # how long to sample or, with `is_exhaustive`, when to stop
    is_exhaustive: bool = False

    @property
    def is_endless(self) -> bool:
        return self.seconds is not None and not self.is_exhaustive
