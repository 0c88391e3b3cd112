"""The example with the fewest cards."""

from typing import Any

from cardproof_proofs.logic import UnaryCount, value
from cardproof_proofs.solver import Formula, example


def smallest(size: UnaryCount, *facts: Formula) -> Any:
    """A model of the facts in which the count is least, or None. Z3 refutes every smaller count."""
    best, refuted = example(*facts), -1
    while best is not None and (count := sum(value(best, flag) for flag in size.reached)) > refuted + 1:
        tried = min((refuted + count) // 2, 2 * refuted + 8)  # the least count is most often small
        if (model := example(*facts, size.at_most(tried))) is None:
            refuted = tried
        else:
            best = model
    return best
