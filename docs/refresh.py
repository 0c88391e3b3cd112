"""Write the parts of the manual that come from the code: python docs/refresh.py"""

import re
from pathlib import Path

from cardproof.games import ENTRIES, GAMES, find_entry

FOLDER = Path(__file__).parent
EXAMPLES = FOLDER.parent / "examples"


def with_rule_texts(game: str, page: str) -> str:
    rules, heading, rest = page.partition("## Switches")
    for rule in GAMES[game].spec.Rule:
        rules, rows = re.subn(rf"(?m)^\| `{re.escape(rule)}` \|.*$", f"| `{rule}` | {rule.text} |", rules)
        if rows != 1:
            raise ValueError(f"{game}.md needs one row that starts with | `{rule}` |")
    return rules + heading + rest


def with_features(page: str) -> str:
    """Features that the same kinds of game support share a row."""
    houses = [find_entry(str(file)) for file in sorted(EXAMPLES.glob("house/*.py"))]
    kinds = {
        "Built-in game": list(ENTRIES.values()),
        "House rule": houses,
        "Your own game": [find_entry(str(EXAMPLES / "hearts.py"))],
    }
    rows: dict[tuple[str, ...], list[str]] = {}
    for feature in houses[0].features:
        supported = ([entry.features[feature] for entry in entries] for entries in kinds.values())
        cells = tuple("yes" if all(each) else "some" if any(each) else "no" for each in supported)
        rows.setdefault(cells, []).append(f"`{feature}`")
    lines = [["Feature", *kinds], ["---"] * 4, *([", ".join(names), *cells] for cells, names in rows.items())]
    table = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    page, tables = re.subn(r"(?m)^\| Feature \|.*\n(\|.*\n)*", table, page)
    if tables != 1:
        raise ValueError("commands.md needs one table that starts with | Feature |")
    return page


if __name__ == "__main__":
    for game in GAMES:
        path = FOLDER / f"rules/{game}.md"
        path.write_text(with_rule_texts(game, path.read_text(encoding="utf-8")), encoding="utf-8")
    path = FOLDER / "commands.md"
    path.write_text(with_features(path.read_text(encoding="utf-8")), encoding="utf-8")
