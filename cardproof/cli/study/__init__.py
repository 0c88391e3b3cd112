"""`cardproof study`: a module for each game that has a study."""

from cardproof.cli.per_game import HOUSE_RULE, OWN_GAME, game_commands
from cardproof.cli.study import against, own, teech, tichu, tower_siege

group = game_commands(
    "Measure many deals, with 95% intervals.",
    "study tower-siege --variant original",
    {
        OWN_GAME: own.command,
        HOUSE_RULE: against.command,
        "teech": teech.command,
        "tichu": tichu.command,
        "tower-siege": tower_siege.command,
    },
)
