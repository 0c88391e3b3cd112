"""Commands whose flags differ by game."""

import pkgutil
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from cardproof.cli.command import Command

_OTHER_GAMES = "FILE.py"


class _Games(TyperGroup):
    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        found = self.commands.get(cmd_name) or self.commands.get(cmd_name.lower().replace("_", "-"))
        return found or (None if cmd_name.startswith("-") else self.commands.get(_OTHER_GAMES))


def game_commands(package: str, summary: str) -> typer.Typer:
    """A group with a command for each module of a package that defines `command`, named after the module.

    A module's `other_games` gets every other name, as its context's `info_name`.
    """
    group = typer.Typer(cls=_Games, help=summary, subcommand_metavar="GAME [ARGS]...", rich_markup_mode=None)
    for found in pkgutil.iter_modules(import_module(package).__path__):
        module = import_module(f"{package}.{found.name}")
        if command := getattr(module, "command", None):
            group.command(found.name.replace("_", "-"), cls=Command)(command)
        if command := getattr(module, "other_games", None):
            group.command(_OTHER_GAMES, cls=Command)(command)
    return group
