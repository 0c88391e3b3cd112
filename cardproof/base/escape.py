"""Escaping untrusted text from logs and engines. For web pages, the templates do the escaping."""


def printable(text: str) -> str:
    """Escapes control characters, so that they cannot control a terminal or reorder a page's text."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def as_cell(text: str) -> str:
    """Prefixes an apostrophe to text that a spreadsheet would otherwise run as a formula."""
    shown = printable(text)
    return f"'{shown}" if shown.lstrip().startswith(("=", "+", "-", "@")) else shown
