"""PettingZoo environments. They need the extra `envs`."""

import os
from typing import Any

from cardproof.base.extras import missing_extra
from cardproof.games import find_entry
from cardproof.tools.env.encoding import EnvOptions
from cardproof_spec.errors import BadInput

__all__ = ["env"]


def env(
    game: str | os.PathLike[str],
    *,
    variant: str | None = None,
    out_of_turn: bool = True,
    max_moves: int = 1000,
    render_mode: str | None = None,
    **switches: object,
) -> Any:
    """An AEC environment for a game, by its name or its file. Other keywords set the switches."""
    if message := missing_extra("pettingzoo", "envs", "cardproof.envs"):
        raise ImportError(message)
    from cardproof.tools.env.aec import CardEnv
    from cardproof.tools.env.ordering import QuickOrderWrapper
    from cardproof.tools.env.spec_env import SpecEnv

    entry = find_entry(os.fspath(game))
    if render_mode not in (None, "ansi"):
        raise BadInput(f"render_mode is 'ansi' or None, not {render_mode!r}")
    if max_moves < 1:
        raise BadInput(f"max_moves must be at least 1, not {max_moves}")
    rules = entry.game.rules(variant, [f"{name}={setting}" for name, setting in switches.items()])
    options = EnvOptions(out_of_turn, max_moves, render_mode)
    if entry.encoding:
        return QuickOrderWrapper(CardEnv(entry.game, rules, entry.encoding, options))
    assert entry.state_encoding
    return QuickOrderWrapper(SpecEnv(entry.space, rules, entry.state_encoding(rules), options))
