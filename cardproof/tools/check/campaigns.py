"""What the fuzzer did, and its part of the report."""

from collections.abc import Sequence
from dataclasses import dataclass

from cardproof.base.text import count

_Lines = Sequence[tuple[str, int]]


@dataclass(frozen=True, kw_only=True)
class Campaign:
    """One run of the fuzzer, from no records. A long check has several, which can run side by side."""

    file: str
    games: int
    games_in_python: int
    replays: int  # games that Python played again, with every check
    remark: str | None  # why compiled code fell back
    laws_left_out: Sequence[str]
    is_cut_short: bool  # too many games failed for it, and yet passed the full checks
    unreached: _Lines
    partly_reached: _Lines


def fuzzing_report(
    campaigns: Sequence[Campaign], is_clean: bool
) -> tuple[dict[str, object], list[str], str | None]:
    """Fields for --json, sentences, and why compiled code fell back."""
    games, in_python = sum(c.games for c in campaigns), sum(c.games_in_python for c in campaigns)
    fields: dict[str, object] = {"hunted": games, "hunted_in_python": in_python}
    fields |= {"unreached": None, "partly_reached": None, "laws_not_compiled": []}
    if not (is_clean and (campaigns := [each for each in campaigns if each.games])):
        return fields, [], None
    left_out = list(dict.fromkeys(law for each in campaigns for law in each.laws_left_out))
    checked = count(sum(each.replays for each in campaigns) + in_python, "game")
    sentences = [
        f"The law '{law}' does not compile, so fuzzing checked it only in the {checked} that Python replayed."
        for law in left_out
    ]
    if in_python:
        share = "Fuzzing" if in_python == games else f"For {count(in_python, 'game')}, fuzzing"
        sentences.append(f"{share} ran in plain Python, which is far slower than compiled code.")
    if any(each.is_cut_short for each in campaigns):
        sentences.append("Fuzzing was cut short by games that failed in it, but not when they were replayed.")
    wholly = set.intersection(*(set(each.unreached) for each in campaigns))
    partly = set.intersection(*({*each.unreached, *each.partly_reached} for each in campaigns)) - wholly
    fields["laws_not_compiled"] = left_out
    for name, places in ("unreached", wholly), ("partly_reached", partly):
        fields[name] = [f"{file}, line {line}" for file, line in sorted(places)]
    sentences += [
        f"No fuzzed game reached {part}{_lines(sorted(places), campaigns[0].file)}."
        for part, places in (("", wholly), ("all of ", partly))
        if places
    ] or ["Fuzzing reached every line that play can call."]
    return fields, sentences, next((each.remark for each in campaigns if each.remark), None)


def _lines(places: _Lines, file: str) -> str:
    numbers = ", ".join(str(line) if where == file else f"{line} of {where}" for where, line in places)
    return f"line{'s' * (len(places) > 1)} {numbers}"
