"""Reading `--sweep NAME=A,B,C`."""

from cardproof.base.values import fields_of
from cardproof.cli.options import setting_name
from cardproof.entry import SomeEntry
from cardproof.tools.study.sides import Side
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose, quote, tidy, within

_MOST_VALUES = 20


def swept_sides(entry: SomeEntry, variant: str | None, switches: list[str], text: str) -> dict[str, Side]:
    """By label. A value may have commas of its own, if semicolons come between the values."""
    game, (name, _, listed) = entry.game, (part.strip() for part in text.partition("="))
    values = [each.strip() for each in listed.split(";" if ";" in listed else ",") if each.strip()]
    settings = set(map(setting_name, fields_of(game.rules(variant))))
    is_variant = setting_name(name) in {"variant", "variants"} - settings
    found: dict[str, Side] = {}
    with within("--sweep"):
        if not name or not 2 <= len(values) <= _MOST_VALUES:
            raise BadInput(
                f"give one setting and 2 to {_MOST_VALUES} values, as in hand=5,6,7, not {quote(text)}"
            )
        if (variant is not None) if is_variant else setting_name(name) in map(setting_name, switches):
            raise BadInput(f"another flag sets {quote(name)} too, so leave that out")
        for value in values:
            if is_variant:
                label = choose(value, game.spec.VARIANTS, f"{game.name} variant")
                rules = game.rules(label, switches)
            else:
                label, rules = f"{tidy(name)}={value}", game.rules(variant, [*switches, f"{name}={value}"])
            side = Side.of(entry.space, rules)
            if same := [earlier for earlier, other in found.items() if other.text == side.text]:
                raise BadInput(f"{quote(same[0])} and {quote(label)} are the same rules")
            found[label] = side
    return found
