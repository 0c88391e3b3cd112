"""The games on 64-bit integers, compiled by Numba. Importing a game's folder compiles or loads it."""
