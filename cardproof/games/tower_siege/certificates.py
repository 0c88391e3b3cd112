"""Reading, writing and explaining certificates of dead deals and positions, without the engine."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace

import msgspec

from cardproof.base.files import decode_json
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import RANK_NAMES, Card, names
from cardproof_spec.errors import GAME_IS_OVER, BadInput
from cardproof_spec.switches import read_rules, write_rules
from cardproof_spec.text import within
from cardproof_spec.tower_siege.certificate import Doom
from cardproof_spec.tower_siege.futures import Fork
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.position import read_sketch, read_unsettled
from cardproof_spec.tower_siege.state import State, Task
from cardproof_spec.unseen import Sketch

FORMAT, VERSION = "cardproof-certificate", 1


class _Header(msgspec.Struct):
    format: str
    version: int


class _Certificate(_Header, kw_only=True, omit_defaults=True):
    game: str
    rules: str
    deal: str | None = None
    position: str | None = None  # in place of a deal
    ordered: list[str]
    shuffled: list[str]  # positions whose pile may be in any order


def write_certificate(start: Sketch[State], deal: Sequence[Card] | None, forks: Sequence[Fork]) -> bytes:
    ordered, shuffled = (
        [spec.write_state(fork.state).replace("\n", "; ") for fork in forks if fork.unordered == unordered]
        for unordered in (False, True)
    )
    position = spec.write_state(replace(start.state, pile=()) if start.stand_ins else start.state)
    certificate = _Certificate(
        FORMAT,
        VERSION,
        game=spec.NAME,
        rules=write_rules(start.state.rules),
        deal=names(deal) if deal else None,
        position=None if deal else position.replace("\n", "; ") + "; pile: ?" * bool(start.stand_ins),
        ordered=ordered,
        shuffled=shuffled,
    )
    return msgspec.json.format(msgspec.json.encode(certificate), indent=1) + b"\n"


def read_certificate(text: str) -> tuple[Sketch[State], bool, list[Fork]]:
    """The start, whether it was given as a deal, and the forks."""
    try:
        header = decode_json(text, _Header, strict=False)
        if (header.format, header.version) != (FORMAT, VERSION):
            raise BadInput(f"it is not a {FORMAT} of version {VERSION}")
        certificate = decode_json(text, _Certificate, strict=False)
    except msgspec.DecodeError as error:
        raise BadInput(f"it is not a certificate: {error}") from None
    forks: list[Fork] = []
    for unordered, positions in ((False, certificate.ordered), (True, certificate.shuffled)):
        for position in positions:
            with within(f"position {len(forks) + 1}"):
                forks.append(Fork(read_unsettled(position), unordered))
    with within("rules"):
        rules = read_rules(certificate.rules, spec.Rules())
    if (certificate.deal is None) == (certificate.position is None):
        raise BadInput("a certificate has either a deal or a position")
    if certificate.position is not None:
        with within("position"):
            start = read_start(certificate.position)
            if start.state.rules != rules:
                raise BadInput("its rules are not the certificate's")
        return start, False, forks
    with within("deal"):
        return Sketch(spec.start(read_cards(certificate.deal or ""), rules)), True, forks


def read_start(text: str, amend: Callable[[spec.Rules], spec.Rules] = lambda rules: rules) -> Sketch[State]:
    """Reads a position, and checks that it makes sense to ask whether it is dead."""
    start = read_sketch(text, amend)
    state = start.state
    if spec.outcome(state):
        raise BadInput(f"{GAME_IS_OVER}, so there is nothing to solve")
    for task, line in state.chores:  # a lock would not stop it
        if task is Task.FACE_GUARD and line is not None and state.lines[line]:
            raise BadInput(f"an assault waits for its guard, but line {line} is not empty")
    return start


def explain(doom: Doom) -> str:
    def listed(ranks: Sequence[int]) -> str:
        return ", ".join(RANK_NAMES[rank] for rank in sorted(ranks))

    laid = Counter(card.rank for line in (doom.first_lock.lines if doom.first_lock else ()) for card in line)
    frozen = {rank: locks for rank, locks in doom.frozen.items() if laid[rank]}  # a rank may be out of play
    if not doom.forks:
        whole = all(laid[rank] == 4 for rank in frozen)
        return (
            "It is locked from the start: every line holds a card that nothing can remove, since all "
            f"{'four' if whole else 'the'} cards of its rank ({listed(list(frozen))}) lie in the lines."
        )
    endings = ["the table locks"] * bool(doom.locks) + ["the game stalls"] * bool(doom.stalls)
    endings += ["play circles for ever"] * doom.can_circle
    text = f"Whatever is played and however the shuffles fall, {' or '.join(endings)}."
    if doom.locks:
        always = [rank for rank, locks in frozen.items() if locks == doom.locks]
        text += (
            " Strengthening lays the last free card of a rank into the lines, where nothing can pair it, "
            "until every line holds such a card."
        )
        text += f" Every lock has these ranks in it: {listed(always)}." if always else ""
    return text
