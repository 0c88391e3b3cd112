"""Python's values and their operations, written on machine words.

Python never runs this code: `codegen/lowlevel.py` compiles it, with C semantics.
"""
