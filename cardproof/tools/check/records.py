"""Saving a violation as a record, and checking a record again."""

from cardproof.core.node import Node
from cardproof.core.records import FORMAT, VERSION, Record, RecordedFault
from cardproof.search.space import NoLongerLegal, SomeSpace
from cardproof.tools.check.referee import NodeViolation, Referee, steps_to
from cardproof_spec.errors import Ambiguous, BadInput, IllegalMove
from cardproof_spec.text import quote, within


def record_of(space: SomeSpace, violation: NodeViolation) -> Record:
    node = violation.history.start
    return Record(
        FORMAT,
        VERSION,
        space.game.name,
        position=space.write(node.restart()).splitlines(),
        moves=list(map(node.write, steps_to(violation))),
        failure=RecordedFault(violation.check, violation.rule, violation.message),
    )


def replay(space: SomeSpace, record: Record) -> Node | NodeViolation:
    """Follows a record under the laws, to its end or to the first fault."""
    if record.game != space.game.name:
        raise BadInput(f"it is a record of {quote(record.game)}, not of {space.game.name}")
    with within("position"):
        given = space.read_recorded("\n".join(record.position))
    referee = Referee(space, None)
    at = referee.begin(given.restart())
    moves = [*map(given.write, given.history), *record.moves]
    for number, text in enumerate([*moves, *filter(None, [record.offer])], start=1):
        if not isinstance(at, Node):
            break
        try:
            with within(f"move {number}"):
                step = space.read_step(text, at)
        except (IllegalMove, Ambiguous) as refusal:
            if number > len(moves):
                break  # an offer need not be legal
            reason = refusal.reason if isinstance(refusal, IllegalMove) else refusal
            raise NoLongerLegal(f"move {number} is not legal now: {reason}") from None
        at = referee.advance(at, step)
    return at
