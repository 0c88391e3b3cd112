"""Certificates of dead deals: as files, and in words. Neither needs the engine."""

from collections.abc import Sequence

import msgspec

from cardproof.base.files import decode_json
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import RANK_NAMES, Card, names
from cardproof_spec.errors import BadInput
from cardproof_spec.switches import read_rules, write_rules
from cardproof_spec.text import within
from cardproof_spec.tower_siege.certificate import Doom
from cardproof_spec.tower_siege.futures import Fork
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.position import read_unsettled

FORMAT, VERSION = "cardproof-certificate", 1


class _Header(msgspec.Struct):
    format: str
    version: int


class _Certificate(_Header):
    game: str
    rules: str
    deal: str
    ordered: list[str]
    shuffled: list[str]  # positions whose pile may be in any order


def write_certificate(deal: Sequence[Card], rules: spec.Rules, forks: Sequence[Fork]) -> bytes:
    ordered, shuffled = (
        [spec.write_state(fork.state).replace("\n", "; ") for fork in forks if fork.unordered == unordered]
        for unordered in (False, True)
    )
    certificate = _Certificate(FORMAT, VERSION, spec.NAME, write_rules(rules), names(deal), ordered, shuffled)
    return msgspec.json.format(msgspec.json.encode(certificate), indent=1) + b"\n"


def read_certificate(text: str) -> tuple[tuple[Card, ...], spec.Rules, list[Fork]]:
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
    with within("deal"):
        return read_cards(certificate.deal), rules, forks


def explain(doom: Doom) -> str:
    def listed(ranks: Sequence[int]) -> str:
        return ", ".join(RANK_NAMES[rank] for rank in sorted(ranks))

    if not doom.forks:
        return (
            "It is locked from the start: every line holds a card that nothing can remove, since all four "
            f"cards of its rank ({listed(list(doom.frozen))}) lie in the lines."
        )
    endings = ["the table locks"] * bool(doom.locks) + ["the game stalls"] * bool(doom.stalls)
    endings += ["play circles for ever"] * doom.can_circle
    text = f"Whatever is played and however the shuffles fall, {' or '.join(endings)}."
    if doom.locks:
        always = [rank for rank, locks in doom.frozen.items() if locks == doom.locks]
        text += (
            " Strengthening lays the last free card of a rank into the lines, where nothing can pair it, "
            "until every line holds such a card."
        )
        text += f" Every lock has these ranks in it: {listed(always)}." if always else ""
    return text
