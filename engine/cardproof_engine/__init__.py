"""The games on 64-bit integers, compiled by Numba. Each kernel is compiled or loaded on first use."""
