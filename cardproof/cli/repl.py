"""The REPL of `cardproof play`."""

import re
from collections.abc import Callable, Sequence, Sized
from random import Random

from cardproof.base.figures import Table
from cardproof.cli.output import say, say_moves, say_table
from cardproof.cli.ruling_output import say_score_so_far, say_step
from cardproof.core.game import SomeGame
from cardproof.core.judge import Ruling, Standing, rule_on
from cardproof.core.scores import with_scores
from cardproof.core.typed_moves import MoveReader, split_moves
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote, read_number, words

_MOST_LISTED = 40
_MOST_STEPS = 10_000


class Halt(Exception):
    """Skips the rest of the line, which assumed a different position."""


class Repl:
    HELP = Table(
        ("type", "to"),
        [
            ("A, B, ...", "make these moves; 'seat 2: ...' says whose"),
            ("moves [WORDS]", "list the legal moves, or those with these words"),
            ("#N", "make move N of that list"),
            ("random [N]", "make a random move, shuffle or roll, or N of them"),
            ("shuffle", "make the shuffle or deal that is due"),
            ("roll", "make the roll that is due"),
            ("undo [N]", "take moves back"),
            ("next [N]", "redo moves, or step through a record"),
            ("show", "see the position again"),
            ("position", "see it as --position reads it"),
            ("history", "see the moves so far, as judge --moves reads them"),
            ("quit", "stop, as Ctrl-D does"),
            ("/WORD", "give a command that is also a move of the game"),
        ],
    )

    def __init__(self, game: SomeGame, start: object, ahead: Sequence[str], rng: Random) -> None:
        self.game, self.spec, self.start, self.rng = game, game.spec, start, rng
        self.made: list[Ruling[object]] = []
        self.ahead = list(reversed(ahead))  # a stack of moves for `next`
        self._has_moved = False

    @property
    def state(self) -> object:
        return self.made[-1].after if self.made else self.start

    def take(self, line: str) -> bool:
        """Runs one line of input. Returns False to quit."""
        self._has_moved, goes_on = False, True
        try:
            for text in split_moves(re.sub(r"#(?!\d).*", "", line)):
                if text.removeprefix("/") in ("quit", "exit") and not self._is_a_move(text):
                    goes_on = False
                    break
                self._do(text)
        except Halt:
            pass
        except BadInput as error:
            say(f"Not done: {error}.")
        try:
            if self._has_moved:
                self.show()
        except BadInput as fault:  # a bug in a user's game; undo can back out of it
            say(f"Cannot continue from here: {fault}.")
        return goes_on

    def show(self) -> None:
        standing = Standing.after(self.game, [self.start, *(ruling.after for ruling in self.made)])
        say("\n" + self.game.rulings.draw(self.state, ()))
        say_score_so_far(standing.score)
        hint = ""
        if cards := self.spec.to_shuffle(self.state):
            verb = self.spec.write_move(self.spec.shuffled(cards)).partition(" ")[0]
            hint = f" To continue, type shuffle, or {verb} and the cards in their order."
        elif self.game.rolls(self.state):
            hint = " To continue, type roll, or an outcome that moves lists."
        say(f"\n{with_scores(standing.sentence, self.game.final_scores(self.state))}{hint}")
        self._has_moved = False

    def _do(self, text: str) -> None:
        word, _, rest = text.removeprefix("/").partition(" ")
        counted: dict[str, Callable[[int], None]] = {
            "undo": self._undo,
            "next": self._next,
            "random": self._random,
        }
        plain = self._commands()
        is_command = word in (*counted, "moves") or (word in plain and not rest)
        if text.startswith("#"):
            self._pick(text[1:])
        elif not is_command or self._is_a_move(text):
            self._make(self._read(text))
        elif word == "moves":
            self._list(words(rest))
        elif word in counted:
            counted[word](read_number(rest or "1", 1, _MOST_STEPS, f"what follows {word}"))
        else:
            plain[word]()

    def _commands(self) -> dict[str, Callable[[], None]]:
        """Those that take no number."""
        return {
            "shuffle": lambda: self._chance("shuffle", self.spec.to_shuffle(self.state)),
            "roll": lambda: self._chance("roll", self.game.rolls(self.state)),
            "show": self.show,
            "position": lambda: say(self.spec.write_state(self.state)),
            "history": lambda: say_moves([ruling.move for ruling in self.made] or ["none yet"]),
            **dict.fromkeys(["help", "?"], lambda: say_table(self.HELP)),
        }

    def _read(self, text: str) -> object:
        return MoveReader(self.game, self.state).read(text)

    def _is_a_move(self, text: str) -> bool:
        """A user's game may have a move with the name of a command."""
        try:
            return rule_on(self.game, self.state, self.spec.read_move(text, self.state)).legal
        except BadInput:
            return False

    def _make(self, move: object) -> None:
        ruling = rule_on(self.game, self.state, move)
        say_step(len(self.made) + 1, ruling)
        if not ruling.legal:
            raise Halt
        self.made.append(ruling)
        self._has_moved = True
        self.ahead = self.ahead[:-1] if self.ahead[-1:] == [ruling.move] else []

    def _legal_moves(self) -> list[object]:
        """The seat to act comes first."""
        to_act = self.spec.to_act(self.state)
        seats = sorted(self.spec.seats(self.state), key=lambda seat: seat != to_act)
        moves = [move for seat in seats for move in self.spec.legal_moves(self.state, seat)]
        return [*moves, *self.game.rolls(self.state)]

    def _list(self, wanted: Sequence[str]) -> None:
        texts = enumerate(map(self.spec.write_move, self._legal_moves()), start=1)
        found = [(number, text) for number, text in texts if _has_all(text, wanted)]
        for number, text in found[:_MOST_LISTED]:
            say(f"{f'#{number}':>5}  {text}")
        if len(found) > _MOST_LISTED:
            say(f"... and {len(found) - _MOST_LISTED:,} more; add cards or words to narrow it down.")
        elif not found:
            say(f"No legal move has {quote(' '.join(wanted))}." if wanted else "Nobody has a move.")

    def _pick(self, number: str) -> None:
        if not (legal := self._legal_moves()):
            raise BadInput("nobody has a move")
        self._make(legal[read_number(number, 1, len(legal), "a move's number") - 1])

    def _chance(self, kind: str, due: Sized) -> None:
        if not due:
            raise BadInput(f"no {kind} is due")
        self._make(self.game.chance_move(self.state, self.rng))

    def _random(self, steps: int) -> None:
        for step in range(steps):
            seat = self.spec.to_act(self.state)
            if seat is not None and (legal := self.spec.legal_moves(self.state, seat)):
                self._make(self.rng.choice(legal))
            elif self.game.is_chance_due(self.state):
                self._make(self.game.chance_move(self.state, self.rng))
            elif not step:
                raise BadInput("nobody has a move")
            else:
                return

    def _undo(self, steps: int) -> None:
        if not self.made:
            raise BadInput("there is no move to take back")
        for _ in range(min(steps, len(self.made))):
            self.ahead.append(self.made.pop().move)
            say(f"Took back {self.ahead[-1]}")
        self._has_moved = True

    def _next(self, steps: int) -> None:
        if not self.ahead:
            raise BadInput("no move was taken back, and none is left of a record")
        for _ in range(min(steps, len(self.ahead))):
            move = self.spec.read_move(self.ahead[-1], self.state)
            self.ahead[-1] = self.spec.write_move(move)  # so that `_make` recognises it
            self._make(move)


def _has_all(move: str, wanted: Sequence[str]) -> bool:
    return all(any(word.startswith(start) for word in words(move)) for start in wanted)
