"""What the prover says when it is called alone, so that no sampled game can hide a false proof."""

from contextlib import contextmanager, suppress
from dataclasses import replace
from hashlib import sha256
from time import monotonic
from unittest.mock import patch

from cardproof.games import find_entry
from cardproof.symbolic import model
from cardproof.symbolic.shapes import Guesser
from cardproof.symbolic.solver import OutOfTime
from cardproof.tools.prove import workers

_SECONDS = 5


@contextmanager
def guessing(short_row, games):
    """Piles longer than `short_row` are kept as sets. With few games, the guesses are poor."""
    with (
        patch.object(model, "Guesser", lambda deck, _: Guesser(deck, short_row)),
        patch.object(model, "_SAMPLED_GAMES", games),
    ):
        yield


def inquiry_about(code, folder):
    file = folder / f"game_{sha256(code.encode()).hexdigest()[:12]}.py"
    file.write_text(code)
    entry = find_entry(str(file))
    return entry.inquiry(entry.game.rules())


def _proved(job, inquiry):
    found = []
    with suppress(OutOfTime):
        for each in job(inquiry, monotonic() + _SECONDS):
            found += [each] * (each.result == "proved")
    return found


def proved_claims(inquiry):
    return {each.name for each in _proved(workers.proofs, inquiry)}


def is_proved_unreachable(inquiry):
    return bool(_proved(workers.proofs, replace(inquiry, goal="goal")))


def is_proved_same(new, old):
    return bool(_proved(workers.proofs, replace(new, old=old.space, old_rules_text=old.rules_text)))


def dead_deals(inquiry):
    found = [*_proved(workers.stuck_cards, inquiry), *_proved(workers.forced_losses, inquiry)]
    return [each.trail.followed(inquiry.definition, inquiry.rules).deal for each in found]
