"""Translates Python syntax trees to LLVM IR."""
