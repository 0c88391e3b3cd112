"""An answer's witness as tables of cards."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from cardproof.base.values import fields_of
from cardproof.core.game import Game
from cardproof.core.parts import M, R, S
from cardproof.pages.scenes import Row, Story, row_of, sample_story, still, story_of
from cardproof_proofs.answers import Answer

Witness = Mapping[str, Any]  # JSON, whose fields differ from question to question


def stories_of(game: Game[R, S, M], answer: Answer) -> list[Story]:
    rules = game.rules() if answer.state is None else game.spec.rules_of(answer.state)
    if sample := answer.sample:
        return [sample_story(game, "The witness", answer.state, sample)]
    if not answer.witness and answer.state is not None:
        return [story_of(game, "The witness", answer.state, pinned=answer.marked)]
    return list(_stories(game, rules, "The witness", answer.witness or {}, answer))


def _stories(game: Game[R, S, M], rules: R, title: str, witness: Witness, answer: Answer) -> Iterator[Story]:
    if "position" in witness or "deal" in witness:
        start, moves = _start(game, rules, witness), witness.get("moves", ())
        if under := _switches_named(answer.sentence, game.spec.rules_of(start)):
            title, remarks = f"{title}, played {under}", {len(moves): f"is legal {under}"}
            yield story_of(game, title, start, moves, pinned=answer.marked, remarks=remarks, under=under)
        else:
            yield story_of(game, title, start, moves, pinned=answer.marked)
        return
    if rows := list(_loose_cards(game, witness)):
        yield still(title, rows)
    for name, part in witness.items():
        if isinstance(part, Mapping):
            yield from _stories(game, rules, f"{title} for “{name}”", part, answer)


def _switches_named(sentence: str, rules: object) -> str:
    """An answer on a switch tells what it does when on, so its witness must say if it is off."""
    named = [
        f"{name} {'on' if value else 'off'}"
        for name, value in fields_of(rules).items()
        if isinstance(value, bool) and re.search(rf"\b{name}\b", sentence)
    ]
    return f"with the switch {' and '.join(named)}" if named else ""


def _start(game: Game[R, S, M], rules: R, witness: Witness) -> S:
    spec = game.spec
    if "position" in witness:
        return spec.read_state(witness["position"])
    deck = {card.name: card for card in spec.deck(rules)}
    start = spec.start([deck[name] for name in witness["deal"].split()], rules)
    if any(scores := witness.get("scores", ())):
        return spec.read_state(f"{spec.write_state(start)}\nscores: {' '.join(map(str, scores))}")
    return start


def _loose_cards(game: Game[R, S, M], witness: Witness) -> Iterator[Row]:
    """Some witnesses are no position, but hands or plays: each text in them that is all cards."""
    deck = {card.name for card in game.spec.deck(game.rules())}
    for name, value in witness.items():
        items = value if isinstance(value, list) else [value]
        for number, item in enumerate(items, start=1):
            texts = item.values() if isinstance(item, Mapping) and isinstance(value, list) else [item]
            for text in texts:
                if isinstance(text, str) and text and deck.issuperset(text.split()):
                    label = name.replace("_", " ") + (f" {number}" if len(items) > 1 else "")
                    yield row_of(label, text.split())
