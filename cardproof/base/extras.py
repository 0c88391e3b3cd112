"""Optional dependencies."""

import re
import shlex
from importlib.metadata import requires
from importlib.util import find_spec


def missing_extra(module: str, extra: str, feature: str) -> str | None:
    """The install hint if an optional module is missing. It also suits users who have no checkout."""
    if find_spec(module):
        return None
    marker = re.compile(rf"""; *extra == ['"]{extra}['"]""")
    needs = [marker.sub("", line) for line in requires("cardproof") or () if marker.search(line)]
    return (
        f'{feature} needs the package {module}: run pip install ".[{extra}]" in cardproof\'s folder, '
        f"or anywhere pip install {shlex.join(needs)}"
    )
