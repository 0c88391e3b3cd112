"""Commands whose flags differ by game."""

import os
from collections.abc import Callable, Mapping
from typing import Any

import typer
from typer.core import TyperGroup

from cardproof.cli.command import Command
from cardproof.loaders.file.source import file_source, is_path
from cardproof.loaders.house.file import house_file

OWN_GAME = "FILE.py"  # this command gets every other name, as its context's `info_name`
HOUSE_RULE = "HOUSE.py"  # but this one, if there is one, gets the files that have a house rule


def _is_house_rule(name: str) -> bool:
    """A pipe is left unread."""
    return is_path(name) and os.path.isfile(os.path.expanduser(name)) and bool(house_file(file_source(name)))


class _Games(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        found = self.commands.get(cmd_name) or self.commands.get(cmd_name.lower().replace("_", "-"))
        if found or cmd_name.startswith("-"):
            return found
        is_housed = HOUSE_RULE in self.commands and _is_house_rule(cmd_name)
        return self.commands.get(HOUSE_RULE if is_housed else OWN_GAME)


def game_commands(summary: str, example: str, commands: Mapping[str, Callable[..., object]]) -> typer.Typer:
    described = f"{summary}\n\nExample: cardproof {example}"
    group = typer.Typer(
        cls=_Games, help=described, subcommand_metavar="GAME [ARGS]...", rich_markup_mode=None
    )
    for name, command in commands.items():
        group.command(name, cls=Command)(command)
    return group
