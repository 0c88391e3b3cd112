"""Python's values and their operations, on machine words. `lowlevel.py` compiles this; nothing runs it."""
