"""Every named question, and the theorems among them."""

from collections.abc import Iterable, Mapping

from cardproof.games import ENTRIES
from cardproof_proofs.questions import NamedQuestion
from cardproof_spec.text import choose


def questions() -> dict[str, NamedQuestion]:
    """Tower Siege's come first, since `tower-siege.dead-deal` is the one to start with; kernels last."""
    entries = [ENTRIES[name] for name in sorted(ENTRIES, reverse=True)]
    listed = [question for entry in entries for question in entry.questions()]
    return {question.name: question for question in sorted(listed, key=lambda each: each.on_kernels)}


def theorems() -> dict[str, NamedQuestion]:
    return {name: question for name, question in questions().items() if question.expects}


def selected(among: Mapping[str, NamedQuestion], names: Iterable[str], what: str) -> list[NamedQuestion]:
    """Those named, alone or as a group such as `tichu.kernel`. With no names, all."""
    groups = {name: {name.rsplit(".", dots)[0] for dots in range(3)} for name in among}
    wanted = {choose(name, sorted(set().union(*groups.values())), what) for name in names}
    return [question for name, question in among.items() if not wanted or wanted & groups[name]]
