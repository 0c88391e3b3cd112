"""The request with which `bench` times an engine."""

import sys

import pytest

from cardproof.tools.conform.connections import CommandConnection, ObjectConnection
from cardproof.tools.conform.errors import NotSupported
from cardproof.tools.conform.protocol import Timed, parse

POSITIONS = [{"seat": 0, "hand": hand, "position": {}} for hand in (["5", "6"], ["7"])]
REQUEST = {"op": "time_moves", "positions": POSITIONS, "repeat": 3}


def test_an_object_is_timed_by_its_list():
    asked = []

    class Singles:
        def list(self, request):
            asked.append(request["hand"])
            return {"moves": iter(request["hand"])}

    connection = ObjectConnection(Singles())
    assert connection.hello().times_moves
    assert (parse(connection.ask(REQUEST), Timed).count, len(asked)) == (3, 6)
    assert not ObjectConnection(object()).hello().times_moves


@pytest.mark.parametrize(
    ("file", "program", "old", "new"),
    [
        (
            "a.py",
            sys.executable,
            "the pass.\n    return UNSUPPORTED",
            '\n    return {"moves": request["hand"]}',
        ),
        ("a.js", "node", "hand, position }) => UNSUPPORTED", "hand }) => ({ moves: hand })"),
    ],
)
def test_a_starter_answers_once_it_lists(cli, tmp_path, file, program, old, new):
    def timed():
        connection = CommandConnection([program, str(path)], 60)
        try:
            assert connection.hello().times_moves
            return parse(connection.ask(REQUEST), Timed)
        finally:
            connection.close()

    cli("conform", "teech", "--init", "--output", path := tmp_path / file)
    with pytest.raises(NotSupported):
        timed()
    path.write_text(path.read_text().replace(old, new))
    assert timed().count == 3
