"""Text from logs and engines stays text, wherever it is shown. Templates escape it for pages."""


def printable(text: str) -> str:
    """Control characters are spelt out, so that they neither steer a terminal nor reorder a page."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def as_cell(text: str) -> str:
    """A spreadsheet would run text that starts like a formula, unless an apostrophe goes before it."""
    shown = printable(text)
    return f"'{shown}" if shown.lstrip().startswith(("=", "+", "-", "@")) else shown
