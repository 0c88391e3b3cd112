"""Finding what a user names as `FILE.py:NAME`."""

import inspect
from collections.abc import Callable

from cardproof.loaders.file.source import Source
from cardproof_spec.errors import BadInput


def takes(function: object, parameters: str) -> bool:
    try:
        return inspect.isfunction(function) and bool(
            inspect.signature(function).bind(*parameters.split(", "))
        )
    except TypeError:
        return False


def file_and_name(text: str) -> tuple[str, str]:
    """Either may be empty."""
    file, _, name = (text, "", "") if text.strip().lower().endswith(".py") else text.rpartition(":")
    return file, name.strip().removesuffix("()").replace("-", "_")


def name_in(source: Source, name: str, fits: Callable[[object], bool], wanted: str) -> str:
    """Without a name, that of the only value that fits. `wanted` describes one, with {} for its name."""
    module, call = source.load()
    fitting = {each: value for each, value in vars(module).items() if fits(value)}

    def is_own(value: object) -> bool:
        members = vars(value).values() if isinstance(value, type) else [value]
        return any(call.place_of(member) != call.file for member in members)

    own = [each for each, value in fitting.items() if is_own(value) and not each.startswith("_")]
    if (name := name or (own[0] if len(own) == 1 else "")) in fitting:
        return name
    problem = f"has no {wanted.format(name)}" if name else "needs the name of a function, as FILE.py:NAME"
    if not name and not own:
        problem = f"has no {wanted.format('NAME')}"
    raise BadInput(f"{call.file} {problem}" + (f"; it has {', '.join(own)}" if own else ""))
