"""Python's library, in the Python that the compiler takes. Each function is written out where it is called."""
