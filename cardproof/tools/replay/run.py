"""Stepping spec and engine through each log and record."""

from collections.abc import Callable, Iterable, Mapping
from itertools import accumulate, takewhile
from pathlib import Path
from typing import IO

from cardproof.base.files import NotText, as_text, read_whole, reason
from cardproof.core.game import SomeGame
from cardproof.core.judge import Standing
from cardproof.core.lockstep import Lockstep, Subject
from cardproof.core.parts import M, R, S
from cardproof.core.records import FORMAT, NotARecord, Record, read_record
from cardproof.core.violations import Fault
from cardproof.search.space import SomeSpace
from cardproof.tools.replay.decisions import MoveMade, decisions
from cardproof.tools.replay.export import Export, as_lines
from cardproof.tools.replay.logs import Flaw, LoggedRound, LogReader
from cardproof.tools.replay.report import IncompleteRound, Note, Problem, RecordOutcome, ReplayReport
from cardproof.tools.replay.sources import READ_ERRORS, InputFile, check_paths, sources
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.text import choose, within


class _Refused(Fault):
    def __init__(self, number: int, move: object, refusal: IllegalMove) -> None:
        super().__init__("record", refusal.rule, f"move {number} is illegal: {refusal.reason}")
        self.move = move


class Replayer:
    """`readers` has a reader of logs for some of the games. A record cannot make it load another game."""

    def __init__(
        self,
        games: Mapping[str, SomeGame],
        readers: Mapping[str, LogReader[object, object]],
        on_progress: Callable[[ReplayReport], None] = lambda report: None,
        trusts_engine: bool = False,
        spaces: Mapping[str, SomeSpace] = {},
        export: Export | None = None,
    ) -> None:
        self.games, self.readers, self.on_progress = games, readers, on_progress
        self.trusts_engine, self.spaces, self.report = trusts_engine, spaces, ReplayReport()
        self.export = export

    def run(self, paths: Iterable[Path]) -> ReplayReport:
        paths = list(paths)
        check_paths(paths)
        for source in sources(paths):
            self.replay(source, alone=len(paths) == 1)
        return self.report

    def replay(self, source: InputFile, alone: bool) -> None:
        """A file that cannot be read is bad input if it is all that the user named, and else a problem."""
        try:
            self._replay_file(source)
        except (BadInput, *READ_ERRORS) as error:
            if source.named and alone:
                raise BadInput(f"cannot read {source.name}: {reason(error)}") from None
            if isinstance(error, NotText | NotARecord) and not _promises_a_log(source):
                self.report.skip(source.name)
            else:
                self.report.add_problem(Problem(source.name, None, None, None, reason(error)))

    def _replay_file(self, source: InputFile) -> None:
        with source.open() as stream:
            head, text = as_text(stream)
            signs = head.lstrip().startswith("{"), FORMAT in head, source.name.lower().endswith(".json")
            if sum(signs) >= 2:
                self._replay_record(source.name, read_record(read_whole(text)))
            else:
                self._replay_log(source.name, text)

    def _replay_log(self, file: str, text: IO[str]) -> None:
        """A log is of the first game whose reader finds a round in it."""
        for tried, (name, read_log) in enumerate(self.readers.items()):
            if tried:
                text.seek(0)
            number = 0
            for number, logged in enumerate(read_log(text, self.trusts_engine), start=1):
                self._replay_round(self.games[name], file, number, logged)
            if number:
                return
        self.report.skip(file)

    def _replay_round(
        self, game: SomeGame, file: str, number: int, logged: LoggedRound[object, object]
    ) -> None:
        report, flaw = self.report, _engines_flaw(game, logged) or logged.flaw
        problem = Problem(file, number, *flaw) if flaw else None
        if problem:
            report.add_problem(problem)
        if logged.start is not None:
            legal = takewhile(lambda step: not flaw or step[0] <= flaw.line, logged.moves)
            refused = logged.refused[1] if logged.refused and flaw is logged.flaw else None
            report.keep(file, number, game, logged.start, (move for _, move in legal), problem, refused)
            if self.export and not flaw and logged.gap is None:
                lines, moves = zip(*logged.moves, strict=True)
                states = list(accumulate(moves, game.spec.apply, initial=logged.start))
                found = decisions(game, states, moves, logged.unordered)
                self._export(game, logged.start, file, ((number, lines[each.step], each) for each in found))
        if logged.gap is None:
            report.rounds += 1
            report.agreed += not flaw
            report.engine_only += logged.is_engine_only
        else:
            reached = (
                min(logged.checked_to, flaw.line - 1) if flaw and logged.checked_to else logged.checked_to
            )
            parts = [
                logged.gap,
                f"checked to line {reached}" if reached else "nothing was checked",
                *logged.unread,
            ]
            report.add_incomplete(IncompleteRound(file, number, logged.first_line, "; ".join(parts), reached))
        if logged.note:
            report.add_note(Note(file, number, logged.first_line, logged.note))
        self.on_progress(report)

    def _export(
        self, game: SomeGame, start: object, file: str, found: Iterable[tuple[int, int | None, MoveMade]]
    ) -> None:
        """Each decision comes with the number of its round, and of its line in a log."""
        rules = self.spaces[game.name].write_rules(game.spec.rules_of(start))
        rows = [
            {"game": game.name, "file": file, "round": number, "line": line, "rules": rules, **each.fields}
            for number, line, each in found
        ]
        if self.export:
            self.export(as_lines(rows))
        self.report.exported += len(rows)

    def _replay_record(self, file: str, record: Record) -> None:
        try:
            game = self.games[choose(record.game, self.games, "game")]
        except BadInput as error:
            raise BadInput(f"{error} (for your own game or a house rule, add --game FILE.py)") from None
        with within("position"):
            start = game.spec.read_state("\n".join(record.position))
        subject = Subject(game, game.engine() if game.engine else None)
        lockstep, problem, refused = None, None, None
        try:
            states = _follow_record(lockstep := Lockstep(subject, start), record)
            if space := self.spaces.get(game.name):  # a record of `check` fails at its end
                space.examine(space.node_of(states[-1]))
            if self.export:
                found = decisions(game, states, lockstep.moves[: len(record.moves)])
                self._export(game, start, file, ((each.round, None, each) for each in found))
            self.report.add_outcome(RecordOutcome(file, len(record.moves), Standing.after(game, states)))
        except Fault as fault:
            self.report.add_problem(problem := Problem(file, None, None, fault.rule, fault.message))
            refused = fault.move if isinstance(fault, _Refused) else None
        self.report.keep(file, None, game, start, lockstep.moves if lockstep else (), problem, refused)
        self.report.records += 1
        self.report.games[game.name] += 1


def _engines_flaw(game: SomeGame, logged: LoggedRound[object, object]) -> Flaw | None:
    if logged.start is None:
        return None
    line = logged.first_line
    try:
        lockstep = Lockstep(Subject(game, game.load_engine(), step_laws=False), logged.start)
        for line, move in logged.moves:  # noqa: B007  (the handler needs the line)
            lockstep.make_legal(move, "the log")
        if logged.refused:
            line, move = logged.refused
            lockstep.offer(move)
    except Fault as fault:
        return Flaw(line, fault.rule, fault.message)
    return None


def _promises_a_log(source: InputFile) -> bool:
    name = source.name.lower()
    return name.endswith(".tch") or (name.endswith(".zip") and ".zip/" not in name)


def _follow_record(lockstep: Lockstep[R, S, M], record: Record) -> list[S]:
    """Returns the states that it passes."""
    states = [lockstep.state]
    for number, text in enumerate(record.moves, start=1):
        lockstep.inspect()
        with within(f"move {number}"):
            refusal = lockstep.make(move := lockstep.spec.read_move(text, lockstep.state))
            if isinstance(refusal, IllegalMove):
                raise _Refused(number, move, refusal)
            if refusal:
                raise refusal
        states.append(lockstep.state)
    if record.offer is not None:
        with within("offer"):
            lockstep.offer(lockstep.spec.read_move(record.offer, lockstep.state))
    lockstep.inspect()
    return states
