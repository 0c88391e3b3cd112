"""A just-in-time compiler from a subset of Python to native code, through LLVM.

Compiled code either gives exactly Python's result or bails out with `UnsupportedCode`. The entry point is
`backend.executable.Executable`, and an application adds to the language through `extension.Extension`.
"""
