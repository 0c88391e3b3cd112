"""`cardproof study`: a module for each game that has a study."""

from cardproof.cli.per_game import OWN_GAME, game_commands
from cardproof.cli.study import own, teech, tichu, tower_siege

group = game_commands(
    "Measure many deals, with 95% intervals.",
    "study tower-siege --variant original",
    {
        OWN_GAME: own.command,
        "teech": teech.command,
        "tichu": tichu.command,
        "tower-siege": tower_siege.command,
    },
)
