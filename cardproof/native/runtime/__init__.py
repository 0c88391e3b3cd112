"""The low-level runtime for card games. It is compiled like `cardproof.jit.runtime`."""
