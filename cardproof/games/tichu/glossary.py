"""Tichu's words, for the readers of a study."""

RULES = {
    "standard": "The usual rules.",
    "chaos": "Tichu Chaos, in which each team has to call a Grand Tichu in every round.",
    "wish_binds_bombs": "On turn, a wish that can be granted rules out other bombs.",
    "wish_frees_bomb_lead": "Every bomb may be led in spite of the wish.",
    "bomb_on_empty_table": "A bomb may steal the lead.",
    "wish_on_single_only": "The Mah Jong brings no wish in a straight.",
    "flush_as_straight": "A straight in one suit need not count as a bomb.",
    "phoenix_as_one": "The Phoenix may sit below the 2 of a straight.",
    "five_as_full_house": "Four of a rank and the Phoenix make a full house.",
    "one_call_a_team": "A player may not call once the partner has called.",
    "no_call_after_first_out": "Nobody may call Tichu once a player is out.",
    "no_grand": "All 14 cards come at once, and there is no Grand Tichu.",
    "last_dragon_kept": "A Dragon's trick that ends the round is not given away.",
    "dragon_to_active": "The Dragon's trick goes only to an opponent who still has cards.",
    "double_win": "The points for a team whose players go out first and second.",
    "target": "The score that ends the game.",
}
TALLIES = {
    "bombs": "The mean number of bombs played.",
    "tricks taken": "The mean number of tricks that were taken.",
    "double wins": "The mean number of rounds in which partners went out first and second.",
}
POLICIES = {
    "random": "Makes a legal move at random, but calls only if forced, and bombs out of turn half the time.",
    "plain": "Leads its longest play, covers as low as it can, and makes way for a partner who has called.",
}
STUDY = {
    "convention": "In the exchange, both partners give their lowest spare even card to the opponent on the "
    "right, and their lowest spare odd card to the one on the left, so that neither opponent gets a pair.",
    "two lowest at random": "Both partners give their two lowest spare cards, in a random order.",
    "spare": "The cards that a player is willing to give away: either lone ones, or any with a suit.",
    "lone cards": "Cards of a rank that the hand holds only once.",
    "spared": "How many fewer the opponents have under the convention than without it.",
    "bombs": "The bombs in the opponents' hands after the exchange.",
    "ranks held twice or more": "Ranks of which an opponent has a pair or better after the exchange.",
    "given two of a rank": "An opponent gets cards of the same rank from both partners.",
    "swing": "The gap between the two teams' scores in the first round of a game.",
    "swing 300 to 500": "The share of first rounds with a swing in that range.",
    "games that end": "The share of games that a team won within the limit on rounds.",
}
