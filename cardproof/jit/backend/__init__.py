"""Builds LLVM IR, turns it into machine code, and runs it."""
