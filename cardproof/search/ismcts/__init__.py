"""The `search` policy: information-set Monte Carlo tree search, with a playout policy learnt by self-play.

All but `player.py` and `preparation.py` runs both in Python and compiled, with the same results. It computes
with integers, since a compiled float is an object and would not outlive `arena.release`.
"""
