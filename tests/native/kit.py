"""Programs that use the kit, compiled with the extension for games."""

from cardproof.loaders.file.source import Source
from cardproof.native.extension import game_extension
from tests.jit.both_ways import BothWays
from tests.jit.snippets import head

PRELUDE = "from cardproof import Card, put, require, standard_deck, without"
HEAD = head(PRELUDE)


def with_kit(text, names):
    module, call = Source("program", "program.py", text).run()
    return BothWays(text, names, vars(module), game_extension(call, has_probes=False))
