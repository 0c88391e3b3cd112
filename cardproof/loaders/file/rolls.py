"""Reading what `to_roll` returns. Python, compiled code and the model all run `weighted`."""

MOST_OUTCOMES = 100_000
MOST_WEIGHT = 1_000_000_000  # in all; a study's random numbers are under 2**31
_LISTS = (tuple, list, range, set, frozenset)


def weighted(found: object) -> list[tuple[object, int]] | None:
    """Each possible outcome with its weight, repeats included. None if the result is not valid."""
    if not found:
        return []
    if isinstance(found, dict):
        are_whole = all(isinstance(weight, int) and weight >= 0 for weight in found.values())
        if are_whole and 0 < sum(found.values()) <= MOST_WEIGHT and len(found) <= MOST_OUTCOMES:
            return [(outcome, weight) for outcome, weight in found.items() if weight > 0]
    elif isinstance(found, _LISTS) and len(found) <= MOST_OUTCOMES:
        return [(outcome, 1) for outcome in found]
    return None


def outcomes_in(pairs: list[tuple[object, int]]) -> list[object]:
    return [outcome for outcome, _ in pairs]


def requirement(found: object) -> str:
    """What a result that `weighted` refuses must be instead."""
    if not isinstance(found, (dict, *_LISTS)):
        return "None, a list of outcomes such as range(1, 7), or a dict from outcome to weight"
    if not isinstance(found, dict) or len(found) > MOST_OUTCOMES:
        return f"at most {MOST_OUTCOMES:,} outcomes (roll a few dice at a time)"
    if not all(isinstance(weight, int) for weight in found.values()):
        return "weights that are whole numbers (3 and 7 for 30% and 70%)"
    return f"weights of 0 or more that add up to between 1 and {MOST_WEIGHT:,}"
