"""Running the functions of a program in Python and compiled."""

from cardproof.loaders.file.identity import are_alike, key_of
from cardproof.loaders.file.source import Source
from cardproof.native.machine import Machine
from cardproof.native.setbacks import Setback


class Program:
    def __init__(self, text, names):
        self.module, call = Source("program", "program.py", text).run()
        self.functions = [getattr(self.module, name) for name in names]
        self.machine = Machine(self.functions, call, {"program.py": text}.get, 1 << 26)

    def compiled(self, name, *arguments):
        try:
            return self.machine.run(getattr(self.module, name), *arguments)
        except Setback as setback:
            return setback

    def plain(self, name, *arguments):
        try:
            return getattr(self.module, name)(*arguments)
        except Exception as error:
            return error


def is_same(compiled, plain):
    return not isinstance(plain, Exception) and are_alike(key_of(compiled), key_of(plain))
