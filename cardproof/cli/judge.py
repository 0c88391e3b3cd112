"""`cardproof judge`."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

import typer

from cardproof.base.text import count
from cardproof.cli.options import GameName, Json, Settings, Variant
from cardproof.cli.output import Exit, say, write_json
from cardproof.cli.ruling_output import say_rule, say_score_so_far, say_step
from cardproof.cli.situation import Hand, Position, Seat, Situation, Table, Using, Wish, situation
from cardproof.core.judge import Ruling, Standing, rule_on
from cardproof.core.typed_moves import MoveReader, split_moves
from cardproof_spec.errors import BadInput
from cardproof_spec.text import quote, within


def judge(
    game: GameName,
    play: Annotated[
        str | None, typer.Option(metavar="MOVE", help="Cards, 'pass', or any other move.")
    ] = None,
    moves: Annotated[
        str | None, typer.Option(metavar="'A, B'", help="A sequence of moves, instead of --play.")
    ] = None,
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
    """Say whether a move is legal, and which rule decides it.

    Example: cardproof judge tichu --hand "8j 8s 8p 8t" --table Kj --wish 8 --play pass
    """
    if (play is None) == (moves is None):
        raise BadInput("give either one move with --play, or a sequence with --moves")
    with within("--moves"):
        texts = split_moves(moves or "")
    if play is None and not texts:
        raise BadInput("--moves has no move; write them as in 'K K, pass'")
    at = situation(game, hand, table, wish, play or "\n".join(texts), position, seat, variant, settings)
    from_hand = position is None
    if play is not None:
        legal = _judge_one(at, play, using, from_hand, as_json)
    else:
        rulings = list(_rule_on_each(at, texts, 0 if from_hand else seat, using, from_hand))
        _show_sequence(at, rulings, texts[len(rulings) :], from_hand, as_json)
        legal = rulings[-1].legal
    return Exit.FINE if legal else Exit.FOUND_WRONG


def _judge_one(at: Situation, text: str, using: str, from_hand: bool, as_json: bool) -> bool:
    engine = at.engine(using)
    with within("--play"):
        ruling = rule_on(
            at.game, at.state, at.game.spec.read_move(text, at.state, at.seat), engine, from_hand
        )
    if as_json:
        write_json(ruling.to_json())
    else:
        is_rule = ruling.rule and ruling.reason == ruling.rule.text
        say(("Legal" if ruling.legal else "Illegal") + ("." if is_rule else f": {ruling.reason}."))
        say_rule(ruling)
    return ruling.legal


def _rule_on_each(
    at: Situation, texts: Sequence[str], first_seat: int | None, using: str, from_hand: bool
) -> Iterator[Ruling[object]]:
    """Stops after the first illegal move."""
    spec, state, engine = at.game.spec, at.state, at.engine(using)
    for number, text in enumerate(texts, start=1):
        with within(f"--moves, move {number} ({quote(text)})"):
            move = MoveReader(at.game, state, not from_hand).read(text, first_seat if number == 1 else None)
            if from_hand and (seat := spec.seat_of(move)) and spec.cards_of(move):
                raise BadInput(f"that depends on seat {seat}'s cards, so give a whole --position")
            ruling = rule_on(at.game, state, move, engine, from_hand)
        yield ruling
        if not ruling.legal:
            return
        state = ruling.after


def _show_sequence(
    at: Situation, rulings: Sequence[Ruling[object]], unjudged: Sequence[str], from_hand: bool, as_json: bool
) -> None:
    def without_stand_ins(position: str) -> str:
        return re.sub(r"(?m)^(hand [1-9]:).*", r"\1 ?", position) if from_hand else position

    game, last = at.game, rulings[-1]
    standing = Standing.after(game, [at.state, *(ruling.after for ruling in rulings if ruling.legal)])
    if as_json:
        each = [{"move": r.move, **r.to_json(), "score": r.score and r.score.to_json()} for r in rulings]
        write_json(
            {
                **{name: each[-1][name] for name in ("legal", "rule")},
                "moves": each,
                "unjudged": unjudged,
                "position": without_stand_ins(game.spec.write_state(last.after)),
                **standing.to_json(),
            }
        )
        return
    for number, ruling in enumerate(rulings, start=1):
        say_step(number, ruling)
        if ruling.score and ruling is not last:
            say()
    if unjudged:
        say(f"Not judged: {count(len(unjudged), 'more move')}.")
    say(f"\nThe position {'after' if last.legal else 'before'} move {len(rulings)}:")
    say(without_stand_ins(game.rulings.draw(last.after, ())))
    say_score_so_far(standing.score)
    say(f"\n{standing.sentence}")
