"""What a cluster's worker must share with the command."""

import hashlib
import sys
import threading
from functools import cache
from importlib.metadata import version
from pathlib import Path

import cardproof_engine
import cardproof_spec

ONE_AT_A_TIME = threading.Lock()  # jobs share their process's solvers and Hypothesis's settings


@cache
def build() -> str:
    """Everything that a job's result depends on. A source hash distinguishes checkouts of one version."""
    digest = hashlib.sha256()
    for root in (Path(__file__).parents[1], Path(*cardproof_spec.__path__), Path(*cardproof_engine.__path__)):
        for name in sorted(source.relative_to(root).as_posix() for source in root.rglob("*.py")):
            digest.update(f"\0{name}\0{(root / name).read_text('utf-8')}".encode())
    return (
        f"cardproof {version('cardproof')} (sources {digest.hexdigest()[:10]}, "
        f"Python {sys.version_info.major}.{sys.version_info.minor}, "
        f"Hypothesis {version('hypothesis')}, NumPy {version('numpy')})"
    )
