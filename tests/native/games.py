"""The example games, with edits."""

from tests.tables import ROOT


def edited(folder, name, *edits, more=""):
    """`edits` are pairs of old and new text."""
    text = (ROOT / "examples" / f"{name}.py").read_text()
    for old, new in zip(edits[::2], edits[1::2], strict=True):
        assert text.count(old) == 1
        text = text.replace(old, new)
    (file := folder / f"{name}.py").write_text(f"{text}\n\n{more}\n")
    return file


def small_black_hole(folder, *edits, more=""):
    """Four fans, from a deck of five ranks that go round."""
    smaller = (
        "standard_deck()",
        'standard_deck("TJQKA", "cds")',
        "range(0, 51, 3)",
        "range(0, 14, 4)",
        "== 52",
        "== 15",
        "(1, 12)",
        "(1, 4)",
        "first + 3",
        "first + 4",
    )
    return edited(folder, "black_hole", *smaller, *edits, more=more)
