"""Python's library, in the Python that the compiler takes. Each function is inlined where it is called."""
