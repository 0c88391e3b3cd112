"""What cardproof adds to the compiler: cards, the kit's functions, and instrumentation."""

from cardproof.core.digests import PURE_FUNCTIONS
from cardproof.jit.extension import Extension, InternedClass, Probes
from cardproof.jit.runtime import sequences
from cardproof.jit.stdlib.intrinsics import Value, in_any_order, takes_keywords
from cardproof.loaders.file import kit
from cardproof.loaders.file.calls import Caller, GameFault
from cardproof.loaders.file.identity import are_same
from cardproof.loaders.file.values import spell
from cardproof.native import shared
from cardproof.native.cache import cached_code
from cardproof.native.runtime import features, sampling
from cardproof.native.seat_tree import fact_names


def game_extension(call: Caller, has_probes: bool) -> Extension:
    return Extension(
        interned=InternedClass(kit.Card, ("name", "rank", "suit")),
        are_same=are_same,
        package="cardproof",
        runtime="cardproof.native.runtime",
        globals_end=shared.GLOBALS_END,
        overloads={kit.put: (put,), kit.without: (without_one, without), kit.require: (require,)},
        pure_functions=(kit.Card, kit.standard_deck, spell, fact_names, *PURE_FUNCTIONS),
        assertions=(kit.require,),
        call=call,
        cached=cached_code,
        errors=(GameFault,),
        on_branch=sampling.pass_branch,
        probes=Probes(features.visit, shared.MAX_PROBES) if has_probes else None,
    )


@takes_keywords("condition", "reason")
def require(condition: Value, reason: Value) -> None:
    if not condition:
        raise kit.Unmet


@takes_keywords("items", "index", "item")
def put(items: Value, index: Value, item: Value) -> Value:
    return sequences.with_item(items, index, item)


def without_one(cards: Value, card: Value) -> Value:
    return sequences.without_item(cards, card)


def without(cards: Value, *gone: Value) -> Value:
    kept = sequences.as_tuple(cards)
    for card in in_any_order(gone):
        kept = sequences.without_item(kept, card)
    return kept
