"""What a game's file says about the game, for its report."""

import inspect
from collections.abc import Callable, Mapping

from cardproof.base.figures import Figure, Table
from cardproof.base.text import count
from cardproof.loaders.file.calls import Caller
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.variants import Rules
from cardproof.search.space import Summary
from cardproof_spec.cards import names


def paragraphs(documented: object) -> list[str]:
    return [
        " ".join(each.split()) for each in inspect.cleandoc(documented.__doc__ or "").split("\n\n") if each
    ]


def with_docstring(sentence: str, documented: object) -> str:
    """Adds the first paragraph of a user's function or class."""
    own = paragraphs(documented) if inspect.isfunction(documented) or inspect.isclass(documented) else []
    return " ".join([sentence, *own[:1]])


def functions_table(functions: Mapping[str, Callable[..., object]], call: Caller) -> Table:
    rows = [(name, call.place_of(each), "".join(paragraphs(each)[:1])) for name, each in functions.items()]
    return Table(("function", "where", "its docstring"), rows)


def summary_of(definition: Definition, rules: Rules) -> Summary:
    deck = definition.deck(rules)
    variants = [(name, definition.write_rules(each)) for name, each in definition.variants.items()]
    zones = [
        (name, each if isinstance(each, str) else "as its function says")
        for name, each in definition.zones.items()
    ]
    sections: dict[str, list[Figure]] = {
        "Rules": [
            f"This report is for {definition.write_rules(rules)}.",
            Table(("variant", "settings"), variants),
        ],
        "Cards": [
            f"The deck has {count(len(deck), 'card')}: {names(deck)}.",
            Table(("zone", "seen by"), zones),
        ],
        "Functions": [functions_table(definition.functions, definition.call)],
    }
    return Summary(paragraphs(definition.module), sections, definition.call.texts())
