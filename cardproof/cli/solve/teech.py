"""`cardproof solve teech`."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.files import document
from cardproof.base.output_file import write_whole
from cardproof.base.text import count
from cardproof.cli.command import refuse_flags
from cardproof.cli.compile_notice import compile_engine
from cardproof.cli.options import Html, Json, Seed, Settings, Variant, amender
from cardproof.cli.output import Exit, progress, say, say_wrapped, write_json
from cardproof.cli.solve.seen_by import REDEALS, SECONDS, Advice, RedealCount, Seconds, SeenBy, Terms
from cardproof.core.records import read_record
from cardproof.games.teech.game import GAME
from cardproof.games.teech.rulings import describe_play, read_hand, read_table_flag
from cardproof_spec import teech as spec
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.teech.consistency import check_state
from cardproof_spec.teech.notation import read_cards
from cardproof_spec.teech.position import read_sketch
from cardproof_spec.teech.state import SEATS, Move, State, other
from cardproof_spec.text import choose, quote, within
from cardproof_spec.unseen import Sketch

_ROLES = ("leader", "dealer")
_MOST_MOVES = 2000  # in a record to mark; a game to five has at most 550


def command(
    context: typer.Context,
    leader: Annotated[
        str | None, typer.Option(metavar="CARDS", help="The hand of the first to play.")
    ] = None,
    dealer: Annotated[str | None, typer.Option(metavar="CARDS", help="The other hand.")] = None,
    table: Annotated[str | None, typer.Option(metavar="CARDS", help="The play to beat.")] = None,
    turn: Annotated[
        str | None, typer.Option(metavar="leader|dealer", help="Who is to move. Default: the leader.")
    ] = None,
    deal: Annotated[str | None, typer.Option(metavar="CARDS", help="A deal, instead of the hands.")] = None,
    position: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A position, instead of the hands.")
    ] = None,
    record: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Review a saved game, marking the moves that threw away a win."),
    ] = None,
    seen_by: SeenBy = None,
    redeals: RedealCount = REDEALS,
    seed: Seed = 0,
    time: Seconds = SECONDS,
    variant: Variant = None,
    settings: Settings = None,
    html: Html = None,
    as_json: Json = False,
) -> Exit:
    """Find who wins with open cards, and every winning move.

    Example: cardproof solve teech --leader "5 6 7 K K 2" --dealer "9 9 A X"
    """
    amend = amender(GAME, variant, settings)
    by_hands = any(flag is not None for flag in (leader, dealer, table, turn))
    if by_hands + sum(source is not None for source in (deal, position, record)) != 1:
        raise BadInput("give --leader and --dealer, or else just one of --deal, --position and --record")
    if seen_by is None:
        refuse_flags(context, "only --seen-by redeals cards", "redeals", "seed", "time")
    elif seen_by not in SEATS:
        raise BadInput(f"--seen-by is seat 0 or seat 1, not {seen_by}")
    if record is not None:
        refuse_flags(context, "--record marks moves with open cards", "seen_by")
        return _mark(record, amend, html, as_json)
    if position is not None:
        with document(position) as text:
            sketch = Sketch(spec.read_state(text, amend)) if seen_by is None else read_sketch(text, amend)
            if sketch.state.hand_is_over:
                raise BadInput("the hand is over, so there is nothing to solve")
    elif deal is not None:
        with within("--deal"):
            sketch = Sketch(spec.start(read_cards(deal), amend(spec.Rules())))
    else:
        sketch = Sketch(_from_hands(amend(spec.Rules()), leader, dealer, table, turn))
    if seen_by is not None:
        return _advise(sketch, Advice(seen_by, redeals, time, seed, html, as_json))
    _solve(sketch.state, html, as_json)
    return Exit.FINE


def _from_hands(
    rules: spec.Rules, leader: str | None, dealer: str | None, table: str | None, turn: str | None
) -> State:
    if leader is None or dealer is None:
        raise BadInput("give both hands, with --leader and --dealer")
    hands = read_hand(leader, "--leader"), read_hand(dealer, "--dealer")
    seat = 0 if turn is None else _ROLES.index(choose(turn, _ROLES, "--turn"))
    state = State(rules, hands, turn=seat, table=read_table_flag(table, rules))
    with within("the hands and the table" if state.table else "the two hands"):
        check_state(state)
    return state


def _text(move: Move) -> str:
    return spec.write_move(move).partition(" ")[2]


def _describe(state: State, move: Move) -> dict[str, object]:
    play = describe_play(state, move)
    return play.to_json() if play else {"cards": [], "kind": "pass", "rank": None, "text": "pass"}


def _advise(sketch: Sketch[State], advice: Advice) -> Exit:
    from cardproof.games.teech.advice import choice_of

    compile_engine(GAME)
    describe = partial(_describe, sketch.state)
    terms = Terms("A hand of Teech", "% won", describe, [], lambda won: {"chance": won}, in_percent=True)
    return advice.give(choice_of(sketch, advice.seat), terms)


def _solve(state: State, html: Path | None, as_json: bool) -> None:
    from cardproof.games.teech.solver import winning_moves

    best, legal = winning_moves(state), spec.legal_moves(state, state.turn)
    seat = state.turn if best else other(state.turn)
    winner, mover = _ROLES[seat == state.dealer], _ROLES[state.turn == state.dealer]
    means = f"by {len(best)} of {count(len(legal), 'move')}:" if best else f"whatever the {mover} does."
    verdict = f"The {winner} wins with open cards, {means}"
    if html:
        from cardproof.games.teech.pages import teech_page

        write_whole(html, teech_page(verdict, state, best))
    if as_json:
        moves = [_describe(state, move) for move in best]
        write_json({"winner": winner, "winning_seat": seat, "to_move": mover, "best_moves": moves})
    else:
        say("\n  ".join([verdict, *map(_text, best)]))


def _steps(text: str, amend: Callable[[spec.Rules], spec.Rules]) -> Iterator[tuple[State, Move]]:

    record = read_record(text)
    if record.game.strip().lower() != spec.NAME:
        raise BadInput(f"it is a record of {quote(record.game)}, not of teech")
    if not 1 <= len(record.moves) <= _MOST_MOVES:
        raise BadInput(f"a record to mark has 1 to {_MOST_MOVES:,} moves, not {len(record.moves):,}")
    with within("position"):
        state = spec.read_state("\n".join(record.position), amend)
    for number, typed in enumerate(record.moves, start=1):
        with within(f"move {number}"):
            move = spec.read_move(typed, state)
            try:
                after = spec.apply(state, move)
            except IllegalMove as refusal:
                raise IllegalMove(refusal.rule, f"move {number} is illegal: {refusal.reason}") from None
        yield state, move
        state = after


def _mark(path: Path, amend: Callable[[spec.Rules], spec.Rules], html: Path | None, as_json: bool) -> Exit:
    try:
        with document(path) as text:
            steps = list(_steps(text, amend))
    except IllegalMove as refusal:
        if as_json:
            write_json({"ok": False, "rule": refusal.rule, "error": f"{path}: {refusal.reason}"})
        say(f"cardproof: {path}: {refusal.reason} ({refusal.rule})", err=True)
        return Exit.FOUND_WRONG
    from cardproof.games.teech.solver import review

    with progress("solving each position"):
        remarks = list(review(steps))
    thrown = [remark.number for remark in remarks if remark.threw_away_win]
    verdict = f"With open cards, {count(len(thrown), 'move')} threw away a win."
    if html:
        from cardproof.games.teech.pages import teech_review_page

        write_whole(html, teech_review_page(verdict, str(path), steps[0][0], remarks))
    if as_json:
        moves = [
            {
                "number": remark.number,
                "move": spec.write_move(remark.move),
                "threw_away_win": remark.threw_away_win,
                "winning_moves": [_text(move) for move in remark.winning],
            }
            for remark in remarks
        ]
        write_json({"ok": True, "thrown_away": thrown, "moves": moves})
        return Exit.FINE
    for remark in remarks:
        say(f"{remark.number:3}. {spec.write_move(remark.move)}{'  ??' if remark.threw_away_win else ''}")
        if remark.threw_away_win:
            say_wrapped(", ".join(map(_text, remark.winning)), " " * 7, "would have won: ")
    say(verdict)
    return Exit.FINE
