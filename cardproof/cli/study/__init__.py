"""`cardproof study`: a module for each game that has a study."""

from cardproof.cli.per_game import ANY_GAME, game_commands
from cardproof.cli.study import any_game, teech, tichu, tower_siege

group = game_commands(
    "Gather statistics over many deals, with 95% intervals.",
    "study tower-siege --variant original",
    {
        ANY_GAME: any_game.command,
        "teech": teech.command,
        "tichu": tichu.command,
        "tower-siege": tower_siege.command,
    },
)
