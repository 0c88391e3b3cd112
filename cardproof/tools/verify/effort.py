"""How hard a run looks."""

from dataclasses import dataclass

DEFAULT_EXAMPLES = 200


@dataclass(frozen=True)
class Effort:
    seed: int
    examples: int = DEFAULT_EXAMPLES
    seconds: float | None = None  # sample for so long, or with `is_exhaustive` stop then
    is_exhaustive: bool = False

    @property
    def is_endless(self) -> bool:
        return self.seconds is not None and not self.is_exhaustive
