"""The reasons for falling back to Python."""

from enum import IntEnum


class Reason(IntEnum):
    """Why compiled code bailed out at run time."""

    EXCEPTION = 1
    OVERFLOW = 2
    TOO_LARGE = 3
    SET_ORDER = 4
    MUTATION = 5
    FUEL = 6
    DEPTH = 7
    BAD_RESULT = 8
    IDENTITY = 9
    MEMORY = 10
    CHANGED_KEY = 11
    INCONSISTENT = 12
    ESCAPING = 13


CONSTRUCTS = {
    Reason.EXCEPTION: "an exception of this kind, or an operation on values of these types",
    Reason.OVERFLOW: "a number beyond 62 bits",
    Reason.TOO_LARGE: "a value this large",
    Reason.SET_ORDER: "a result that may depend on the order of a set",
    Reason.MUTATION: "a change to a value that this call did not create",
    Reason.FUEL: "a loop this long",
    Reason.DEPTH: "recursion this deep",
    Reason.BAD_RESULT: "a result of this shape",
    Reason.IDENTITY: "`is` between equal values",
    Reason.CHANGED_KEY: "a change to an object that has been in a set or a key of a dict",
    Reason.INCONSISTENT: "special methods that contradict each other, or have side effects",
    Reason.ESCAPING: "an exception that leaves a generator, or a loop over a set",
    Reason.MEMORY: "work that needs more memory than is allowed",
}


_OF_BUGS = (Reason.EXCEPTION, Reason.BAD_RESULT, Reason.MUTATION, Reason.FUEL, Reason.DEPTH, Reason.MEMORY)


class UnsupportedCode(Exception):
    """Python must do the work instead. `place` is a file and line, set by the first handler that knows it."""

    def __init__(self, construct: str | Reason, place: str | None = None) -> None:
        super().__init__(construct, place)
        self.reason = construct if isinstance(construct, Reason) else None
        self.construct = CONSTRUCTS[construct] if isinstance(construct, Reason) else construct
        self.place = place

    @property
    def may_be_a_bug(self) -> bool:
        """Whether a fault in the user's code is likelier than a limit of the compiler."""
        return self.reason in _OF_BUGS

    def __str__(self) -> str:
        return f"{self.place}: the compiler does not support {self.construct}, so Python runs it instead"


class Mismatch(UnsupportedCode):
    """Python repeated some compiled work and got another result, so no compiled result can be trusted."""

    def __str__(self) -> str:
        return (
            f"{self.place}: compiled code and Python disagree on {self.construct}, so Python runs it instead"
        )
