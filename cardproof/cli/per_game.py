"""Commands whose flags differ by game."""

import pkgutil
from importlib import import_module

import typer


def game_commands(package: str, summary: str) -> typer.Typer:
    """A group with a command for each module of a package that defines `command`, named after the module."""
    group = typer.Typer(help=summary, subcommand_metavar="GAME [ARGS]...", rich_markup_mode=None)
    for found in pkgutil.iter_modules(import_module(package).__path__):
        if command := getattr(import_module(f"{package}.{found.name}"), "command", None):
            group.command(found.name.replace("_", "-"))(command)
    return group
