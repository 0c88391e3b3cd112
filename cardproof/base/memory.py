"""Keeping a process within `--memory`."""

_FOR_PYTHON = 150  # megabytes that a process takes before it searches


class OutOfMemory(Exception):
    pass


def share_of(megabytes: int, taken: int = _FOR_PYTHON * 10**6) -> int:
    """The bytes left for a search. `taken` exceeds the usual overhead only if other code uses memory."""
    return max(megabytes * 10**6 - min(taken, _FOR_PYTHON * 10**6), megabytes * 10**6 // 4)


class MemoryLimit:
    def __init__(self, megabytes: int) -> None:
        import psutil

        self._process = psutil.Process()
        self._start = self._resident()
        self._allowed = share_of(megabytes, self._start)

    def _resident(self) -> int:
        return int(self._process.memory_info().rss)

    def used(self) -> float:
        """The fraction of the limit in use."""
        return (self._resident() - self._start) / self._allowed
