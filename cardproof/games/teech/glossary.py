"""Teech's words, for the readers of a study."""

RULES = {
    "standard": "The usual rules: the first player to win three hands wins the game.",
    "long": "The first player to win five hands wins the game.",
    "first-draft": "The designer's first rules, in which a sequence may also be made of pairs or triples.",
    "points_to_win": "The number of hands that win the game.",
    "multiple_sequences": "Whether a sequence may also be made of pairs or triples.",
}
TALLIES = {"passes": "The mean number of passes."}
STUDY = {
    "open cards": "Both players see both hands.",
    "best play": "Neither player ever makes a move that gives away a win.",
    "leader": "The player who plays first in a hand. The other is the dealer.",
    "first draft": RULES["first-draft"],
    "triple sequence": "Triples in neighbouring ranks, such as 5 5 5 6 6 6 7 7 7. A double one has pairs.",
    "simple players": "Each goes out if it can, and passes only if it must. Otherwise it prefers the fewest "
    "wild cards, then the lowest card, then the most cards.",
    "forced win": "A way to play that wins whatever the opponent does.",
    "lead goes to": "Who leads the next hand. The column `to` has the number of hands that win the game.",
    "trailing player": "The player with fewer points leads, or on equal points the loser of the last hand. "
    "This is the usual rule.",
    "in turn": "The players lead alternately.",
    "last winner": "The winner of the last hand leads.",
    "first leader wins": "The leader of the first hand wins the game.",
    "goes the distance": "The loser of the game is one point short.",
    "shutout": "The loser of the game wins no hand.",
    "won from 0-1": "The loser of the first hand wins the game.",
    "full sweeps": "A sweep solves every position that one deal can lead to, with either player leading.",
}
