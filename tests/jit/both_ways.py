"""Runs the functions of a program both in Python and compiled."""

from cardproof.jit.backend.executable import Executable
from cardproof.jit.errors import UnsupportedCode
from cardproof.loaders.file.identity import are_same


class BothWays:
    """`namespace` is the result of running `text` as program.py."""

    def __init__(self, text, names, namespace, extension=None):
        self.namespace = namespace
        functions = [namespace[name] for name in names]
        self.executable = Executable(functions, {"program.py": text}, 1 << 26, extension)

    def compiled(self, name, *arguments):
        try:
            return self.executable.run(self.namespace[name], *arguments)
        except UnsupportedCode as error:
            return error

    def plain(self, name, *arguments):
        try:
            return self.namespace[name](*arguments)
        except Exception as error:
            return error

    def wrong_results(self, snippets, arguments):
        results = {
            snippet: (self.compiled(f"f{number}", *arguments), self.plain(f"f{number}", *arguments))
            for number, snippet in enumerate(snippets)
        }
        return {snippet: pair for snippet, pair in results.items() if not is_same(*pair)}

    def wrong_bailouts(self, snippets_and_reasons, arguments):
        results = {
            (snippet, reason): self.compiled(f"f{number}", *arguments)
            for number, (snippet, reason) in enumerate(snippets_and_reasons)
        }
        return {
            key: found
            for key, found in results.items()
            if not (
                isinstance(found, UnsupportedCode) and key[1] in found.construct and ", line " in found.place
            )
        }


def run(text):
    namespace = {"__name__": __name__}
    exec(compile(text, "program.py", "exec"), namespace)
    return namespace


def is_same(compiled, plain):
    return not isinstance(plain, Exception) and are_same(compiled, plain)
