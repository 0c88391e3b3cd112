"""Commands whose flags differ by game."""

from collections.abc import Callable, Mapping
from typing import Any, cast

import typer
from typer.core import TyperGroup
from typer.exceptions import TyperException

from cardproof.cli.command import Command
from cardproof_spec.errors import BadInput

ANY_GAME = "FILE.py"  # this command gets every other name, as its context's `info_name`
_OF_EQUILIBRIA = "--equilibrium", "--payoff"


class _GameCommand(Command):
    def check_words(self, context: typer.Context, words: list[str]) -> None:
        """Also explains the refusal of a flag that only the command for files has."""
        try:
            super().check_words(context, words)
        except TyperException as error:
            group = cast(typer.Context, context.parent)
            for_files = cast(TyperGroup, group.command).commands[ANY_GAME]
            own, theirs = ({flag for each in c.params for flag in each.opts} for c in (self, for_files))
            if (flag := getattr(error, "option_name", None)) not in theirs - own:
                raise
            why = (
                "is too large to solve for an equilibrium"
                if flag in _OF_EQUILIBRIA
                else f"is built in, and `{group.info_name}` has other flags for it"
            )
            raise BadInput(
                f"{flag} is only for a game in a file: {self.name} {why}; see '{context.command_path} --help'"
            ) from None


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
        group.command(name, cls=_GameCommand)(command)
    return group
