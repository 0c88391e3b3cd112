"""A Tichu bot of a few rules: cardproof match tichu examples/tichu_bot.py random"""

from cardproof_spec.tichu.combinations import BOMBS
from cardproof_spec.tichu.state import Exchange, Grand, Pass, Play, Tichu


def shed(view, moves, rng):
    """Sheds its lowest cards first, spares its partner, and keeps bombs for an opponent who is nearly out."""
    hand, leader = sorted(view.hand), view.played_by
    bombs = [move for move in moves if isinstance(move, Play) and move.kind in BOMBS]
    if bombs and view.table and (leader - view.seat) % 2 and view.count("hand", leader) <= 4:
        return bombs[0]
    if view.may_wait:
        return None
    if view.phase == "grand":
        return min((move for move in moves if isinstance(move, Grand)), key=lambda move: move.called)
    if view.phase == "exchange":
        return Exchange(view.seat, (hand[0], hand[-1], hand[1]))  # its best card goes to its partner
    plays = [move for move in moves if isinstance(move, Play) and move not in bombs]
    if Pass(view.seat) in moves and (leader == view.seat ^ 2 or not plays):
        return "pass"
    others = [move for move in moves if not isinstance(move, Tichu)]
    return min(plays, key=lambda move: (move.cards[0].rank, -len(move.cards)), default=others[0])
