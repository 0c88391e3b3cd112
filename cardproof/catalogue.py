"""Every named question, and the theorems among them."""

from collections.abc import Iterable, Mapping

from cardproof.games import ENTRIES
from cardproof_proofs.answers import Question
from cardproof_spec.text import choose


def questions() -> dict[str, Question]:
    """Tower Siege's come first, since `tower-siege.dead-deal` is the one to start with."""
    entries = [ENTRIES[name] for name in sorted(ENTRIES, reverse=True)]
    return {question.name: question for entry in entries for question in entry.questions()}


def theorems() -> dict[str, Question]:
    return {name: question for name, question in questions().items() if question.expects}


def selected(among: Mapping[str, Question], names: Iterable[str], what: str) -> list[Question]:
    """Those named, alone or as a group such as `tichu.kernel`. With no names, all."""
    groups = {name: {name.rsplit(".", dots)[0] for dots in range(3)} for name in among}
    wanted = {choose(name, sorted(set().union(*groups.values())), what) for name in names}
    return [question for name, question in among.items() if not wanted or wanted & groups[name]]
