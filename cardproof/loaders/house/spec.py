"""A built-in game's spec, with rules values that carry a house rule."""

import copyreg
from collections.abc import Callable, Iterable, Mapping, Sequence

from cardproof.base.values import fields_of
from cardproof.core.game import SomeGame
from cardproof.core.rule_hooks import Replacement
from cardproof_spec.cards import Card
from cardproof_spec.errors import Rulebook
from cardproof_spec.hooks import usual
from cardproof_spec.interface import Spec

SomeSpec = Spec[object, object, object]


class HouseSpec:
    """It shares the usual spec's functions and value classes, and overrides only those that supply rules.

    `notes` are appended to the texts of the rules. The classes made here cannot be pickled by name, so their
    instances are pickled with `load`, which returns the house game in any process.
    """

    def __init__(
        self,
        base: SomeSpec,
        replacements: Iterable[Replacement],
        notes: Mapping[str, str],
        load: Callable[[], SomeGame],
    ) -> None:
        shared = (name for name in vars(base)["__all__"] if not hasattr(self, name))
        vars(self).update({name: vars(base)[name] for name in shared})
        self._base, self._load = base, load
        hooks = {}
        for function, replacement in replacements:
            assert usual(function) is not function, f"{function.__name__}() is not marked with @hook"
            hooks[function.__name__] = replacement

        def reduce_rules(rules: object) -> tuple[Callable[..., object], tuple[object, ...]]:
            return _restore, (load, "Rules", (), fields_of(rules))

        def reduce_rule(rule: Rulebook, protocol: int) -> tuple[object, ...]:
            return _restore, (load, "Rule", (rule.value,), {})

        self.Rules = type("Rules", (vars(base)["Rules"],), {"hooks": hooks})
        copyreg.pickle(self.Rules, reduce_rules)
        self.VARIANTS = {name: self._with_hooks(rules) for name, rules in base.VARIANTS.items()}
        texts = {rule.name: (rule.value, rule.text + notes.get(rule, "")) for rule in base.Rule}
        make_enum: Callable[..., object] = Rulebook
        self.Rule = make_enum("Rule", {**texts, "__reduce_ex__": reduce_rule})

    def start(self, deal: Sequence[Card], rules: object) -> object:
        return self._base.start(deal, self._with_hooks(rules))

    def read_state(self, text: str, amend: Callable[[object], object] = lambda rules: rules) -> object:
        return self._base.read_state(text, lambda rules: self._with_hooks(amend(self._with_hooks(rules))))

    def _with_hooks(self, rules: object) -> object:
        return rules if type(rules) is self.Rules else self.Rules(**fields_of(rules))

    def __reduce__(self) -> tuple[object, ...]:
        return _spec_of, (self._load,)


def _spec_of(load: Callable[[], SomeGame]) -> SomeSpec:
    return load().spec


def _restore(
    load: Callable[[], SomeGame],
    class_name: str,
    arguments: tuple[object, ...],
    keywords: Mapping[str, object],
) -> object:
    """Stored pickles refer to this function by name."""
    return getattr(load().spec, class_name)(*arguments, **keywords)
