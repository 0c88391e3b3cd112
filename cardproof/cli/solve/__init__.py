"""`cardproof solve`: a module for each game that has a solver."""

from cardproof.cli.per_game import ANY_GAME, game_commands
from cardproof.cli.solve import any_game, teech, tichu, tower_siege

group = game_commands(
    "Solve one deal or position exactly.",
    'solve teech --leader "5 6 7 K" --dealer "9 9 A"',
    {
        ANY_GAME: any_game.command,
        "tichu": tichu.command,
        "teech": teech.command,
        "tower-siege": tower_siege.command,
    },
)
