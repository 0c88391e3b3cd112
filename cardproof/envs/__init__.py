"""PettingZoo environments. They need the extra `envs`."""

from typing import Any

from cardproof.base.extras import missing_extra
from cardproof.games import find_entry
from cardproof_spec.errors import BadInput

__all__ = ["env"]


def env(
    game: str,
    *,
    variant: str | None = None,
    out_of_turn: bool = True,
    max_moves: int = 1000,
    render_mode: str | None = None,
    **switches: object,
) -> Any:
    """An AEC environment for one round of a game. Keywords beyond these set the game's switches."""
    if message := missing_extra("pettingzoo", "envs", "cardproof.envs"):
        raise ImportError(message)
    from cardproof.tools.env.aec import CardEnv
    from cardproof.tools.env.ordering import QuickOrderWrapper

    entry = find_entry(game)
    if not entry.encoding:
        raise BadInput(f"{entry.game.name} has no environment")
    if render_mode not in (None, "ansi"):
        raise BadInput(f"render_mode is 'ansi' or None, not {render_mode!r}")
    if max_moves < 1:
        raise BadInput(f"max_moves must be at least 1, not {max_moves}")
    rules = entry.game.rules(variant, [f"{name}={setting}" for name, setting in switches.items()])
    return QuickOrderWrapper(CardEnv(entry.game, rules, entry.encoding, out_of_turn, max_moves, render_mode))
