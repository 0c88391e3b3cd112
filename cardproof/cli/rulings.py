"""`cardproof moves` and `cardproof judge`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.files import document
from cardproof.base.wording import count
from cardproof.cli.compiling import load_engine
from cardproof.cli.options import GameName, Json, Settings, Variant, amender, rules_from
from cardproof.cli.output import Exit, say, say_wrapped, write_json
from cardproof.core.game import SomeGame
from cardproof.core.parts import Engine
from cardproof.games import find_game
from cardproof_spec.errors import GAME_IS_OVER, BadInput, IllegalMove, Rulebook
from cardproof_spec.text import choose, within

Hand = Annotated[str | None, typer.Option(metavar="CARDS", help="The hand of the player on turn.")]
Table = Annotated[str | None, typer.Option(metavar="CARDS", help="The play to cover. Leave out for a lead.")]
Wish = Annotated[str | None, typer.Option(metavar="RANK", help="The wish that stands.")]
Position = Annotated[Path | None, typer.Option(metavar="FILE", help="A whole position, in place of --hand.")]
Seat = Annotated[int | None, typer.Option(metavar="N", help="With --position; by default the seat to act.")]
Using = Annotated[str, typer.Option(metavar="spec|engine", help="Which of the two to ask.")]

_MOST_SHOWN = 20  # of the moves that play no card


@dataclass(frozen=True)
class Situation:
    game: SomeGame
    state: object
    seat: int

    def engine(self, using: str) -> Engine[object, object] | None:
        if choose(using, ("spec", "engine"), "--using") == "spec":
            return None
        return load_engine(self.game)(self.state)


def moves(
    game: GameName,
    hand: Hand = None,
    table: Table = None,
    wish: Wish = None,
    position: Position = None,
    seat: Seat = None,
    using: Using = "spec",
    variant: Variant = None,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """List a player's legal plays.

    Example: cardproof moves tichu --hand "5 5 9 9 phoenix" --table "7j 7s"
    """
    at = _situation(game, hand, table, wish, None, position, seat, variant, settings)
    spec, rulings, engine = at.game.spec, at.game.rulings, at.engine(using)
    legal = engine.legal_moves(at.seat) if engine else spec.legal_moves(at.state, at.seat)
    described = {move: rulings.describe_play(at.state, move) for move in legal if not rulings.is_pass(move)}
    plays = sorted(filter(None, described.values()), key=lambda p: (len(p.cards), p.kind, p.rank, p.text))
    # With only a hand to go by, it is not known whether its holder may still call.
    others = sorted(spec.write_move(move) for move, play in described.items() if position and not play)
    may_pass = any(map(rulings.is_pass, legal))
    if as_json:
        write_json(
            {
                "seat": at.seat,
                "moves": [play.to_json() for play in plays],
                "may_pass": may_pass,
                "other_moves": others,
            }
        )
        return
    for text in [play.text for play in plays] + others[-_MOST_SHOWN:]:
        say(text)
    if len(others) > _MOST_SHOWN:
        say(f"... and {len(others) - _MOST_SHOWN:,} more moves, which --json lists")
    say(f"{count(len(plays), 'play')}; {'may' if may_pass else 'may not'} pass.")


def judge(
    game: GameName,
    play: Annotated[str, typer.Option(metavar="MOVE", help="Cards, 'pass', or any other move.")],
    hand: Hand = None,
    table: Table = None,
    wish: Wish = None,
    position: Position = None,
    seat: Seat = None,
    using: Using = "spec",
    variant: Variant = None,
    settings: Settings = None,
    as_json: Json = False,
) -> Exit:
    """Rule on one move, and name the rule.

    Example: cardproof judge tichu --hand "8j 8s 8p 8t" --table Kj --wish 8 --play pass
    """
    at = _situation(game, hand, table, wish, play, position, seat, variant, settings)
    spec, engine = at.game.spec, at.engine(using)
    rule: Rulebook | None
    try:
        with within("--play"):
            move = spec.read_move(play, at.state, at.seat)
            if engine:
                engine.push(move)
            after = engine.state() if engine else spec.apply(at.state, move)
    except IllegalMove as error:
        refusal = error if position else at.game.rulings.reworded(at.state, error)
        if spec.outcome(at.state):  # an engine names only the rule
            refusal = IllegalMove(refusal.rule, GAME_IS_OVER)
        legal, rule, reason, played = False, refusal.rule, refusal.reason, None
    else:
        played = at.game.rulings.describe_play(at.state, move)
        at_work = [spec.Rule(rule) for rule in at.game.coverage.rules_at_work(at.state, move, after)]
        legal, rule, reason = (
            True,
            next(iter(at_work), None),
            played.text if played else spec.write_move(move),
        )
    if as_json:
        because = {"rule_text": rule and rule.text, "reason": reason, "play": played and played.to_json()}
        write_json(
            {
                "legal": legal,
                "rule": None if legal else rule,
                "allowed_by": rule if legal else None,
                **because,
            }
        )
    else:
        say(f"{'Legal' if legal else 'Illegal'}" + ("." if rule and reason == rule.text else f": {reason}."))
        if rule:
            say_wrapped(rule.text, label=f"{rule}  ")
    return Exit.FINE if legal else Exit.FOUND_WRONG


def _situation(
    name: str,
    hand: str | None,
    table: str | None,
    wish: str | None,
    play: str | None,
    position: Path | None,
    seat: int | None,
    variant: str | None,
    settings: list[str] | None,
) -> Situation:
    game = find_game(name)
    if position is None:
        if hand is None:
            raise BadInput("give the player's cards with --hand, or a whole position with --position")
        if seat is not None:
            raise BadInput("--seat goes with --position; --hand is always that of the player on turn")
        state = game.rulings.position_of(rules_from(game, variant, settings), hand, table, wish, play)
        return Situation(game, state, 0)
    if (hand, table, wish) != (None, None, None):
        raise BadInput("--position already has the hands, the table and the wish, so leave those flags out")
    with document(position) as text:
        state = game.spec.read_state(text, amender(game, variant, settings))
    if seat is not None and seat not in game.spec.seats(state):
        raise BadInput(f"--seat is from 0 to {max(game.spec.seats(state))}, not {seat}")
    return Situation(game, state, (game.spec.to_act(state) or 0) if seat is None else seat)
