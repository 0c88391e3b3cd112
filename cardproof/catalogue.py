"""Every named question, and the theorems among them."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Mapping
from difflib import get_close_matches

from cardproof.games import ENTRIES
from cardproof_proofs.questions import NamedQuestion
from cardproof_spec.text import choose, tidy


def questions() -> dict[str, NamedQuestion]:
    """Tower Siege's come first, since `tower-siege.dead-deal` is the one to start with; kernels last."""
    entries = [ENTRIES[name] for name in sorted(ENTRIES, reverse=True)]
    listed = [question for entry in entries for question in entry.questions()]
    return {question.name: question for question in sorted(listed, key=lambda each: each.on_kernels)}


def theorems() -> dict[str, NamedQuestion]:
    return {name: question for name, question in questions().items() if question.expects}


def selected(among: Mapping[str, NamedQuestion], names: Iterable[str], what: str) -> list[NamedQuestion]:
    """The questions selected by name or by group, such as `tichu.kernel`. No names selects all."""
    groups = {name: {name.rsplit(".", dots)[0] for dots in range(3)} for name in among}
    wanted = {choose(name, sorted(set().union(*groups.values())), what) for name in names}
    return [question for name, question in among.items() if not wanted or wanted & groups[name]]


def nearest(typed: str, among: Mapping[str, NamedQuestion]) -> list[str]:
    """Up to three questions whose name or text matches the typed words. Rare words weigh most."""
    found = {name: {*_words(name), *_words(question.text)} for name, question in among.items()}
    scores, synonyms = Counter[str](), _synonyms()
    for word in (each for said in _words(typed)[:50] for each in _words(synonyms.get(said, said))):
        hits = [name for name, known in found.items() if get_close_matches(word, known, 1, 0.8)]
        for name in hits:
            scores[name] += (2000 if get_close_matches(word, _words(name), 1, 0.8) else 1000) // len(hits)
    return [name for name, _ in scores.most_common(3)]


def _words(text: str) -> list[str]:
    return re.findall(r"\w{3,}", tidy(text))


def _synonyms() -> dict[str, str]:
    """The synonyms that the rules explorer's search uses."""
    texts = (entry.showcase.read_text(encoding="utf-8") for entry in ENTRIES.values() if entry.showcase)
    return {word: meant for text in texts for word, meant in tomllib.loads(text).get("synonyms", {}).items()}
