"""Commands whose flags differ by game."""

from collections.abc import Callable, Mapping
from typing import Any

import typer
from typer.core import TyperGroup

from cardproof.cli.command import Command

ANY_GAME = "FILE.py"  # this command gets every other name, as its context's `info_name`


class _Games(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        found = self.commands.get(cmd_name) or self.commands.get(cmd_name.lower().replace("_", "-"))
        return found if found or cmd_name.startswith("-") else self.commands.get(ANY_GAME)


def game_commands(summary: str, example: str, commands: Mapping[str, Callable[..., object]]) -> typer.Typer:
    described = f"{summary}\n\nExample: cardproof {example}"
    group = typer.Typer(
        cls=_Games, help=described, subcommand_metavar="GAME [ARGS]...", rich_markup_mode=None
    )
    for name, command in commands.items():
        group.command(name, cls=Command)(command)
    return group
