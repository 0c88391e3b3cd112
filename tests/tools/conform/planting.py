"""The example Tichu engine with its source changed, behind its adapter."""

import sys
from types import ModuleType
from unittest.mock import patch

from tests.tables import ROOT
from tests.tools.conform.bugs import BUGS

EXAMPLES = ROOT / "examples/conform"


def module_of(name, source):
    module = ModuleType(name)
    exec(compile(source, f"{name}.py", "exec"), module.__dict__)
    return module


def planted(*changes, **ways):
    """`changes` alternate between a text of the engine or the adapter, and what replaces it."""
    sources = [(EXAMPLES / name).read_text() for name in ("tiny_tichu.py", "tichu_adapter.py")]
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert sum(source.count(old) for source in sources) == 1, old
        sources = [source.replace(old, new) for source in sources]
    with patch.dict(sys.modules, tiny_tichu=module_of("tiny_tichu", sources[0])):
        adapter = module_of("tichu_adapter", sources[1]).Adapter()
    hello = adapter.hello
    adapter.hello = lambda request: hello(request) | ways
    return adapter


def with_bug(*names, **ways):
    return planted(*(text for name in names for text in BUGS[name][2]), **ways)


def with_wish_step(adapter, forced=False, waits=True):
    """As a server that stops after the Mah Jong to ask for the wish."""
    start, move, hello = adapter.start, adapter.move, adapter.hello

    def starting(request):
        adapter.asked = None
        return start(request)

    def moving(request):
        made = request["move"]
        if made["type"] == "wish":
            if made["seat"] != adapter.asked or (forced and not made["wish"]):
                return {"legal": False}
            adapter.game.wish, adapter.asked = made["wish"], None
            return {"legal": True, "state": adapter.state()}
        if adapter.asked is not None and waits:
            return {"legal": False}
        reply = move(request)
        is_asked = reply["legal"] and made["type"] == "play" and "MAH" in made["cards"]
        adapter.asked = made["seat"] if is_asked else None
        return reply

    adapter.start, adapter.move, adapter.hello = (
        starting,
        moving,
        lambda request: hello(request) | {"wish_step": True},
    )
    return adapter


def teech_with(folder, old="", new=""):
    for name in ("teech_adapter.mjs", "tiny_teech.mjs"):
        (folder / name).write_text((EXAMPLES / name).read_text().replace(old, new))
    return ["node", folder / "teech_adapter.mjs"]
