"""What a study counts, and what it makes of the counts."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from cardproof.base.figures import Figure
from cardproof.workers.tasks import Task

Totals = Mapping[str, Counter[str]]  # by task
ResultT = TypeVar("ResultT", bound=Mapping[str, object])


@dataclass(frozen=True)
class Study(Generic[ResultT]):
    game: str
    identity: Mapping[str, object]  # all else that the counts depend on, the seed and number of deals aside
    tasks: Sequence[Task]
    summarise: Callable[[Totals], ResultT]  # its result has "rows", for CSV
    figures: Callable[[ResultT, int], Iterable[Figure]]  # from the result and the seed
