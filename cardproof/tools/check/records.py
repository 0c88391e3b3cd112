"""Records of a user's game: a deal, and every move from it."""

from cardproof.core.faults import Counterexample, History
from cardproof.core.records import Record, record_of
from cardproof.loaders.file.game import OwnGame
from cardproof.loaders.file.position import Position
from cardproof.tools.check.referee import Hole, Referee
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.text import quote, within


def record_hole(game: OwnGame, hole: Hole) -> Record:
    *_, start = hole.position.line()
    return record_of(game.spec, Counterexample(hole.fault, History(start, tuple(hole.steps))))


def replay(game: OwnGame, record: Record) -> Position | Hole:
    """Follow a record under the laws, to its end or to the first fault."""
    spec = game.own
    if record.game != game.name:
        raise BadInput(f"it is a record of {quote(record.game)}, not of {game.name}")
    with within("position"):
        given = spec.read_state("\n".join(record.position))
    referee = Referee(game.definition, given.rules)
    at = referee.begin(given.deal)
    moves = [*map(str, given.history), *record.moves]
    for number, text in enumerate([*moves, *filter(None, [record.offer])], start=1):
        if isinstance(at, Hole):
            break
        with within(f"move {number}"):
            try:
                step = spec.listed(at, spec.read_move(text, at))
            except IllegalMove as refusal:
                if number > len(moves):
                    break  # an offer need not be legal
                raise NoLongerLegal(f"move {number} is not legal now: {refusal.reason}") from None
        at = referee.advance(at, step)
    return at


class NoLongerLegal(Exception):
    """The rules forbid a move of the record, as they well may once its fault is mended."""
