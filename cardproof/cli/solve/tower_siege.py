"""`cardproof solve tower-siege`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from cardproof.base.files import document
from cardproof.base.output_file import write_whole
from cardproof.base.text import count
from cardproof.cli.command import refuse_flags
from cardproof.cli.options import Html, Json, Players, Settings, Variant, amender, rules_from, with_players
from cardproof.cli.output import Exit, progress, say, say_moves, say_wrapped, write_json
from cardproof.games.tower_siege.certificates import explain, read_certificate, read_start, write_certificate
from cardproof.games.tower_siege.game import GAME
from cardproof.games.tower_siege.page import siege_page
from cardproof_spec import tower_siege as spec
from cardproof_spec.errors import BadInput
from cardproof_spec.text import within
from cardproof_spec.tower_siege.certificate import BadCertificate, Doom, check_dead
from cardproof_spec.tower_siege.lock import frozen_cards
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.state import Move, State
from cardproof_spec.unseen import Sketch

_LONGEST_CERTIFICATE = 200_000_000  # characters


def command(
    context: typer.Context,
    deal: Annotated[str | None, typer.Option(metavar="CARDS", help="The deck, in the order drawn.")] = None,
    position: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A position, instead of a deal.")
    ] = None,
    players: Players = None,
    variant: Variant = None,
    settings: Settings = None,
    nodes: Annotated[
        int, typer.Option(min=1, max=10**9, metavar="N", help="Limit on the positions to search.")
    ] = 10_000_000,
    memory: Annotated[int, typer.Option(min=1, max=10**5, metavar="MB", help="Memory limit.")] = 1000,
    certificate: Annotated[
        Path | None, typer.Option(metavar="FILE", help="If nobody can win the deal, save the proof.")
    ] = None,
    check: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Check a saved proof with the spec.")
    ] = None,
    html: Html = None,
    as_json: Json = False,
) -> Exit:
    """Decide whether anybody can win a deal or a position.

    Example: cardproof solve tower-siege --deal "$(cardproof deal tower-siege --seed 1)" --players 3
    """
    if check is not None:
        refuse_flags(
            context, "--check reads everything from the certificate", but=("check", "html", "as_json")
        )
        return _check(check, html, as_json)
    if (deal is None) == (position is None):
        raise BadInput("give either --deal or --position; 'cardproof deal tower-siege' prints a deal")
    if position is not None:
        with document(position) as text:
            cards, start = None, read_start(text, amender(GAME, variant, with_players(settings, players)))
    else:
        rules = rules_from(GAME, variant, settings, players)
        with within("--deal"):
            cards = read_cards(deal or "")
            start = Sketch(spec.start(cards, rules))
    report = _Report(start, "deal" if cards else "position", html, as_json)
    from cardproof.games.tower_siege import solver

    with progress("searching"):
        verdict, searched = solver.solve(start.state, nodes, memory * 10**6, bool(start.stand_ins))
    if isinstance(verdict, solver.Continuation):
        report.win(verdict.start, verdict.moves, {"winner": verdict.end.winner, "nodes": searched})
    elif isinstance(verdict, solver.Dead):
        if certificate:
            write_whole(certificate, write_certificate(start, cards, verdict.certificate).decode())
        report.death(verdict.doom)
    else:
        sentence = f"Unknown: {verdict.reason}, after {count(searched, 'position')}."
        report.unknown(sentence, {"reason": verdict.reason, "nodes": searched})
    if certificate and not isinstance(verdict, solver.Dead):
        say(
            f"cardproof: only a dead {report.what} has a certificate, so {certificate} was not written",
            err=True,
        )
    return Exit.UNKNOWN if isinstance(verdict, solver.Unknown) else Exit.FINE


def _check(path: Path, html: Path | None, as_json: bool) -> Exit:
    with document(path, _LONGEST_CERTIFICATE) as text:
        start, is_deal, forks = read_certificate(text)
    report = _Report(start, "deal" if is_deal else "position", html, as_json)
    try:
        with progress("checking"):
            doom = check_dead(start.state, forks, bool(start.stand_ins))
    except BadCertificate as fault:
        report.unknown(f"The certificate fails: {fault}.", {"reason": f"the certificate fails: {fault}"})
        return Exit.FOUND_WRONG
    report.death(doom)
    return Exit.FINE


@dataclass(frozen=True)
class _Report:
    start: Sketch[State]
    what: str  # deal or position
    html: Path | None
    as_json: bool

    def _page(self, sentence: str, start: State, moves: Sequence[Move] = (), is_dead: bool = False) -> None:
        if self.html:
            write_whole(self.html, siege_page(sentence, start, moves, is_dead, self.what))

    def unknown(self, sentence: str, facts: dict[str, object]) -> None:
        self._page(sentence, self.start.state)
        write_json({"verdict": "unknown", **facts}) if self.as_json else say(sentence)

    def win(self, start: State, moves: Sequence[Move], facts: dict[str, object]) -> None:
        texts = [spec.write_move(move) for move in moves]
        conditions = " and the pile lies as shown" if self.start.stand_ins else ""
        conditions += (
            " and the shuffles fall as given" if any(text.startswith("reshuffle") for text in texts) else ""
        )
        sentence = (
            f"Winnable. Seat {facts['winner']} wins if all play as below{conditions}. The spec replayed it."
        )
        self._page(sentence, start, moves)
        if self.as_json:
            write_json({"verdict": "winnable", **facts, "position": spec.write_state(start), "moves": texts})
            return
        say_wrapped(sentence)
        say("\n" + GAME.rulings.draw(start, ()) + "\n")
        say_moves(texts)

    def death(self, doom: Doom) -> None:
        lock = doom.first_lock
        sentence = f"Dead{', however the pile lies' if self.start.stand_ins else ''}. {explain(doom)}"
        self._page(sentence, self.start.state, is_dead=True)
        if self.as_json:
            checked = {
                "positions": doom.forks,
                "locks": doom.locks,
                "stalls": doom.stalls,
                "circles": doom.can_circle,
            }
            facts = {"reason": explain(doom), "certificate": checked, "lock": lock and spec.write_state(lock)}
            write_json({"verdict": "dead", **facts, "nodes": doom.forks})
            return
        say_wrapped(sentence)
        if lock:
            title = (
                "One such lock" if doom.forks else "The lock, with * on each card that can never be removed"
            )
            say(f"\n{title}:\n{GAME.rulings.draw(lock, frozen_cards(lock))}")
        if doom.forks:
            say(f"\nThe spec checked each move and draw in all {count(doom.forks, 'position')} within reach.")
