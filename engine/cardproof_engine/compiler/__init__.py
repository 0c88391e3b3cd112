"""Compiles each kernel on first use. Numba translates it to LLVM IR; linking and caching are done here.

Left to itself, Numba gives every kernel a Python wrapper, and optimises it again inside each of its callers.
"""
