"""The result of asking a `Chance`."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Odds:
    chance: float | None  # None if no sample met the given condition
    exact: Fraction | None  # None if it was sampled
    interval: tuple[float, float]
    sentence: str

    def to_json(self) -> dict[str, object]:
        exact = None if self.exact is None else f"{self.exact.numerator}/{self.exact.denominator}"
        return {**vars(self), "exact": exact}
