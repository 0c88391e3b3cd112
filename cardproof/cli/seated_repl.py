"""The REPL of `cardproof play --policy`. Until the game ends, it prints only what one seat may know."""

from collections.abc import Callable
from random import Random

from cardproof.base.figures import Table
from cardproof.cli.opponents import Opponents
from cardproof.cli.output import say, say_table, say_wrapped
from cardproof.cli.repl import Halt, Repl
from cardproof.cli.ruling_output import say_score_so_far, say_step
from cardproof.cli.view_output import changes, fields_in
from cardproof.core.game import SomeGame
from cardproof.core.judge import Ruling, rule_on
from cardproof.core.scores import winning, with_scores
from cardproof.core.typed_moves import MoveReader
from cardproof_spec.errors import GAME_IS_OVER, BadInput


class SeatedRepl(Repl):
    HELP = Table(
        ("type", "to"),
        [
            ("A", "make this move"),
            ("moves [WORDS]", "list your legal moves, or those with these words"),
            ("#N", "make move N of that list"),
            ("hint", "ask the search player, which knows only what you have seen"),
            ("wait", "let play go on, when you could move out of turn"),
            ("random [N]", "make a random move, or N of them"),
            ("show", "see your view again"),
            ("history", "see the moves so far, as far as you saw them"),
            ("position", "see all the cards, once the game is over"),
            *Repl.HELP.rows[-2:],
        ],
    )

    def __init__(self, game: SomeGame, start: object, opponents: Opponents, rng: Random) -> None:
        super().__init__(game, start, [], rng)
        self.opponents, self.seat = opponents, opponents.human
        self._deck_size = len(self.spec.deck(self.spec.rules_of(start)))
        self._moves: list[object] = []
        self._told: list[str] = []
        self._fault: BadInput | None = None

    def begin(self) -> None:
        self.opponents.show(self.start)
        self._play_others()
        self.show()

    def take(self, line: str) -> bool:
        goes_on = super().take(line)
        if self._fault:
            raise self._fault
        return goes_on

    def show(self) -> None:
        say()
        for name, text in fields_in(self.spec.view(self.state, self.seat)).items():
            if text:
                say_wrapped(text, label=f"{name}: ")
        if self._moves and self.game.rulings.is_public(self._moves[-1]):
            say_score_so_far(self.game.rulings.score(self.state, self.state))
        if outcome := self.spec.outcome(self.state):
            say(with_scores(f"\n{winning(outcome.winners)} the game.", self.game.final_scores(self.state)))
        elif (turn := self.spec.to_act(self.state)) == self.seat:
            say(f"\nYour move, as seat {self.seat}.")
        else:
            say(f"\nSeat {turn} is to act, but you may play first. To let it go on, type wait.")
        self._has_moved = False

    def _commands(self) -> dict[str, Callable[[], None]]:
        return super()._commands() | {
            "hint": self._hint,
            "wait": self._wait,
            "history": lambda: say("\n".join(self._told) or "No moves yet."),
            "position": self._reveal,
        }

    def _read(self, text: str) -> object:
        return MoveReader(self.game, self.state).read_own(text, self.seat)

    def _is_a_move(self, text: str) -> bool:
        try:
            return rule_on(self.game, self.state, self._read(text)).legal
        except BadInput:
            return False

    def _legal_moves(self) -> list[object]:
        return self.spec.legal_moves(self.state, self.seat)

    def _make(self, move: object) -> None:
        if not (ruling := rule_on(self.game, self.state, move)).legal:
            say_step(len(self.made) + 1, ruling)
            raise Halt
        self._record(move, ruling)
        self._go_on()

    def _random(self, steps: int) -> None:
        self._require_play()
        for _ in range(steps):
            if legal := self._legal_moves():
                self._make(self.rng.choice(legal))

    def _undo(self, steps: int) -> None:
        raise BadInput("against a policy no move is taken back, since what followed it may have shown a card")

    def _reveal(self) -> None:
        if not self.spec.outcome(self.state):
            raise BadInput("the position has hidden cards, so it is shown only when the game is over")
        say(self.game.rulings.draw(self.state, ()))

    def _require_play(self) -> None:
        if self.spec.outcome(self.state):
            raise BadInput(GAME_IS_OVER)

    def _hint(self) -> None:
        self._require_play()
        move = self.opponents.hint([self.start, *(ruling.after for ruling in self.made)], self._moves)
        say(f"Hint: {'wait' if move is None else self.spec.write_move(move)}")

    def _wait(self) -> None:
        self._require_play()
        if self.spec.to_act(self.state) == self.seat:
            raise BadInput("it is your turn")
        self._go_on(has_waited=True)

    def _go_on(self, has_waited: bool = False) -> None:
        try:
            self._play_others(has_waited)
        except BadInput as fault:  # of a policy or the game, so no other input would help
            self._fault, self._has_moved = fault, False
            raise Halt from None

    def _play_others(self, has_waited: bool = False) -> None:
        """Until the person has a choice."""
        for _ in range(self.opponents.most_moves):
            if self.spec.outcome(self.state) or (move := self._next_move(has_waited)) is None:
                return
            self._record(move, rule_on(self.game, self.state, move))
            has_waited = False
        raise BadInput(f"the other seats have made {self.opponents.most_moves:,} moves, and are not done")

    def _next_move(self, has_waited: bool) -> object | None:
        """The seats that are not on turn are asked first, clockwise. The person is asked only about plays."""
        state, players = self.state, len(self.spec.seats(self.state))
        if (turn := self.spec.to_act(state)) is None:
            return self.game.chance_move(state, self.rng)
        order = [(turn + step) % players for step in range(1, players + 1)]
        for seat in order[order.index(self.seat) + 1 :] if has_waited else order:
            if seat != self.seat:
                if (move := self.opponents.move_of(state, seat)) is not None:
                    return move
            elif seat == turn or any(self.game.rulings.describe_play(state, m) for m in self._legal_moves()):
                break
        return None

    def _record(self, move: object, ruling: Ruling[object]) -> None:
        """Of a move that is not public, the person learns only how the view changed."""
        views = [self.spec.view(state, self.seat) for state in (self.state, ruling.after)]
        mover, is_public = self.spec.seat_of(move), self.game.rulings.is_public(move)
        is_new_deal = len(self.spec.to_shuffle(self.state)) == self._deck_size
        if mover is None:
            text = "roll" if self.game.rolls(self.state) else "deal" if is_new_deal else "shuffle"
        else:
            text = ruling.move if is_public or mover == self.seat else f"{mover} moves"
        seen = "" if is_public or is_new_deal else "; ".join(changes(*views))
        self.made.append(ruling)
        self._moves.append(move)
        self._told.append(f"{len(self.made):>2}. {text}" + (f"  ({seen})" if seen else ""))
        say_wrapped(self._told[-1].partition(". ")[2], label=f"{len(self.made):>2}. ")
        if is_public and ruling.score:
            say()
            say_table(ruling.score.table)
            say()
        self._has_moved = True
        self.opponents.show(self.state)
