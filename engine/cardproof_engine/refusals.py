"""The exception for an illegal move."""


class Refused(ValueError):
    """An illegal move, and the id of the rule that it breaks. The state is as it was."""

    def __init__(self, rule: str) -> None:
        super().__init__(rule)
        self.rule = rule
