"""Stepping spec and engine through each log and record."""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import IO

from cardproof.checking.faults import Fault
from cardproof.checking.trial import Subject, Trial
from cardproof.files import NotText, as_text, read_whole, reason
from cardproof.games import Entry, find_game
from cardproof.games.parts import LoadEngine
from cardproof.records import FORMAT, NotARecord, Record, read_record
from cardproof.replay.bsw_games import LoggedRound, RunningScore, read_rounds
from cardproof.replay.bsw_lines import read_events
from cardproof.replay.bsw_moves import Resolved, resolve
from cardproof.replay.bsw_rounds import Breach
from cardproof.replay.report import IncompleteRound, Note, Played, Problem, Report
from cardproof.replay.sources import READ_ERRORS, Source, check_paths, sources
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.text import within

_STRAY = "this line comes after a score, and before the next round's 'Gr.Tichukarten'"
_STAGES = ("in the deal", "before the exchange", "in the exchange", "in play")


class Replayer:
    def __init__(
        self,
        engine_of: Callable[[Entry], LoadEngine] = Entry.engine,
        on_progress: Callable[[Report], None] = lambda report: None,
    ) -> None:
        self.engine_of = engine_of
        self.on_progress = on_progress
        self.report = Report()

    def run(self, paths: Iterable[Path]) -> Report:
        paths = list(paths)
        check_paths(paths)
        for source in sources(paths):
            self.replay(source, alone=len(paths) == 1)
        return self.report

    def replay(self, source: Source, alone: bool) -> None:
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

    def _replay_file(self, source: Source) -> None:
        with source.open() as stream:
            head, text = as_text(stream)
            if (
                sum([head.lstrip().startswith("{"), FORMAT in head, source.name.lower().endswith(".json")])
                >= 2
            ):
                self._replay_record(source.name, read_record(read_whole(text)))
            else:
                self._replay_log(source.name, text)

    def _replay_log(self, file: str, text: IO[str]) -> None:
        number, score, follows_sound = 0, RunningScore(), False
        for number, logged in enumerate(read_rounds(read_events(text)), start=1):
            resolved = resolve(logged)
            breach = self._replay_round(logged, resolved)
            # Only a file's start, or a score that was found out of place, explains lines of no round.
            if logged.headless and follows_sound:
                breach = Breach(logged.first_line, None, _STRAY)
            follows_sound = not breach
            problem = Problem(file, number, breach.line, breach.rule, breach.message) if breach else None
            if problem:
                self.report.add_problem(problem)
            if resolved.start:
                moves = resolved.moves_up_to(problem.line if problem else None)
                self.report.keep(Played(file, number, "tichu", resolved.start, moves, problem))
            self.report.rounds += logged.complete
            if not logged.complete:
                self.report.add_incomplete(_incomplete(file, number, logged, resolved, breach))
            if note := score.follow(logged):
                self.report.add_note(Note(file, number, logged.first_line, note))
            self.report.agreed += logged.complete and not breach
            self.on_progress(self.report)
        if not number:
            self.report.skip(file)

    def _replay_round(self, logged: LoggedRound, resolved: Resolved) -> Breach | None:
        game = find_game("tichu")
        logged.complete &= not resolved.cut_line
        if resolved.start is None:
            return resolved.breach
        line = logged.first_line
        try:
            trial = Trial(Subject(game, self.engine_of(game), step_laws=False), resolved.start)
            for line, move in resolved.moves:  # noqa: B007  (the handler needs the line)
                trial.make_legal(move, "the log")
            if resolved.breach and resolved.breach.move:
                line = resolved.breach.line
                trial.offer(resolved.breach.move)
        except Fault as fault:
            return Breach(line, fault.rule, fault.message)
        return resolved.breach

    def _replay_record(self, file: str, record: Record) -> None:
        game = find_game(record.game)
        with within("position"):
            start = game.spec.read_state("\n".join(record.position))
        subject = Subject(game, self.engine_of(game) if game.has_engine else None)
        trial, problem = None, None
        try:
            _follow_record(trial := Trial(subject, start), record)
        except Fault as fault:
            self.report.add_problem(problem := Problem(file, None, None, fault.rule, fault.message))
        self.report.keep(Played(file, None, game.name, start, tuple(trial.moves if trial else ()), problem))
        self.report.records_agreed += not problem
        self.report.records += 1


def _promises_a_log(source: Source) -> bool:
    name = source.name.lower()
    return name.endswith(".tch") or (name.endswith(".zip") and ".zip/" not in name)


def _incomplete(
    file: str, number: int, logged: LoggedRound, resolved: Resolved, breach: Breach | None
) -> IncompleteRound:
    reached = resolved.checked_to
    if breach and reached:
        reached = min(reached, breach.line - 1)
    if logged.headless:
        what = "its start is missing"
    elif breach:
        what = f"it has no score, and a problem on line {breach.line}"
    elif resolved.played_out:
        what = "it is played out, but has no score"
    else:
        what = f"it breaks off {_STAGES[logged.section]}"
    parts = [what, f"checked to line {reached}" if reached else "nothing was checked"]
    if resolved.cut_line:
        parts.append(f"line {resolved.cut_line} has no line end, and is taken as cut")
    if logged.marker and not logged.headless:
        parts.append(f"line {logged.marker} is no line of a log, and is ignored")
    return IncompleteRound(file, number, logged.first_line, "; ".join(parts), reached)


def _follow_record(trial: Trial, record: Record) -> None:
    for number, text in enumerate(record.moves, start=1):
        trial.inspect()
        with within(f"move {number}"):
            refusal = trial.make(trial.spec.read_move(text, trial.state))
            if isinstance(refusal, IllegalMove):
                raise Fault("record", refusal.rule, f"move {number} is illegal: {refusal.reason}")
            if refusal:
                raise refusal
    if record.offer is not None:
        with within("offer"):
            trial.offer(trial.spec.read_move(record.offer, trial.state))
    trial.inspect()
