"""From a function's syntax tree to LLVM's language, with Python's meaning."""
