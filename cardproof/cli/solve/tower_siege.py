"""`cardproof solve tower-siege`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.files import document
from cardproof.base.wording import count
from cardproof.base.writing import write_whole
from cardproof.cli.command import refuse_flags
from cardproof.cli.compiling import load_engine
from cardproof.cli.options import Html, Json, Players, Settings, Variant, rules_from
from cardproof.cli.output import Exit, progress, say, say_moves, say_wrapped, write_json
from cardproof.games.tower_siege.certificates import explain, read_certificate, write_certificate
from cardproof.games.tower_siege.entry import GAME
from cardproof.games.tower_siege.page import siege_page
from cardproof_spec import tower_siege as spec
from cardproof_spec.errors import BadInput
from cardproof_spec.text import within
from cardproof_spec.tower_siege.certificate import BadCertificate, Doom, check_dead
from cardproof_spec.tower_siege.lock import frozen_cards
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.state import Move, State

_LONGEST_CERTIFICATE = 200_000_000  # characters


def command(
    context: typer.Context,
    deal: Annotated[str | None, typer.Option(metavar="CARDS", help="The deck, in the order drawn.")] = None,
    players: Players = None,
    variant: Variant = None,
    settings: Settings = None,
    nodes: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="N", help="Most positions to search.")
    ] = 10_000_000,
    memory: Annotated[int, typer.Option(min=1, max=10**5, metavar="MB", help="Most memory to use.")] = 1000,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save a dead deal's proof.")
    ] = None,
    check: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check a saved proof on the spec.")
    ] = None,
    html: Html = None,
    as_json: Json = False,
) -> Exit:
    """Decide whether anybody can win a deal.

    Example: cardproof solve tower-siege --deal "$(cardproof deal tower-siege --seed 1)" --players 3
    """
    if check is not None:
        refuse_flags(context, "--check takes all from the certificate", but=("check", "html", "as_json"))
        return _check(check, html, as_json)
    if deal is None:
        raise BadInput("give the cards with --deal; 'cardproof deal tower-siege' prints some")
    game = GAME
    rules = rules_from(game, variant, settings, players)
    with within("--deal"):
        cards = read_cards(deal)
        start = spec.start(cards, rules)
    load_engine(game)
    from cardproof.games.tower_siege import solving

    with progress("searching"):
        verdict, searched = solving.solve(cards, rules, nodes, memory * 10**6)
    if isinstance(verdict, solving.Line):
        _report_win(start, verdict.moves, {"winner": verdict.end.winner, "nodes": searched}, html, as_json)
    elif isinstance(verdict, solving.Dead):
        if certificate:
            write_whole(certificate, write_certificate(cards, rules, verdict.certificate).decode())
        _report_death(start, verdict.doom, html, as_json)
    else:
        sentence = f"Unknown: {verdict.reason}, after {count(searched, 'position')}."
        _write_page(html, sentence, start)
        facts = {"verdict": "unknown", "reason": verdict.reason, "nodes": searched}
        write_json(facts) if as_json else say(sentence)
    if certificate and not isinstance(verdict, solving.Dead):
        say(f"cardproof: only a dead deal has a certificate, so {certificate} was not written", err=True)
    return Exit.UNKNOWN if isinstance(verdict, solving.Unknown) else Exit.FINE


def _check(path: Path, html: Path | None, as_json: bool) -> Exit:
    with document(path, _LONGEST_CERTIFICATE) as text:
        deal, rules, forks = read_certificate(text)
        start = spec.start(deal, rules)
    try:
        with progress("checking"):
            doom = check_dead(start, forks)
    except BadCertificate as fault:
        _write_page(html, f"The certificate fails: {fault}.", start)
        if as_json:
            write_json({"verdict": "unknown", "reason": f"the certificate fails: {fault}"})
        else:
            say(f"The certificate fails: {fault}.")
        return Exit.FOUND_WRONG
    _report_death(start, doom, html, as_json)
    return Exit.FINE


def _write_page(
    path: Path | None, sentence: str, start: State, moves: Sequence[Move] = (), lock: State | None = None
) -> None:
    if path:
        write_whole(path, siege_page(sentence, start, moves, lock))


def _report_win(
    start: State, moves: Sequence[Move], facts: dict[str, object], html: Path | None, as_json: bool
) -> None:
    texts = [spec.write_move(move) for move in moves]
    luck = " and the shuffles fall as given" if any(text.startswith("reshuffle") for text in texts) else ""
    sentence = f"Winnable. Seat {facts['winner']} wins if all play as below{luck}. The spec replayed it."
    _write_page(html, sentence, start, moves)
    if as_json:
        write_json({"verdict": "winnable", **facts, "position": spec.write_state(start), "moves": texts})
        return
    say_wrapped(sentence)
    say("\n" + GAME.rulings.draw(start, ()) + "\n")
    say_moves(texts)


def _report_death(start: State, doom: Doom, html: Path | None, as_json: bool) -> None:
    lock = doom.first_lock
    _write_page(html, f"Dead. {explain(doom)}", start, lock=lock)
    if as_json:
        checked = {
            "positions": doom.forks,
            "locks": doom.locks,
            "stalls": doom.stalls,
            "circles": doom.can_circle,
        }
        facts = {"reason": explain(doom), "certificate": checked, "lock": lock and spec.write_state(lock)}
        write_json({"verdict": "dead", **facts, "nodes": doom.forks})
        return
    say_wrapped(f"Dead. {explain(doom)}")
    if lock:
        say(
            "\nThe lock, with * on each card that can never be removed:"
            if not doom.forks
            else "\nOne such lock:"
        )
        say(GAME.rulings.draw(lock, frozen_cards(lock)))
    if doom.forks:
        say(f"\nThe spec checked each move and draw in all {count(doom.forks, 'position')} within reach.")
