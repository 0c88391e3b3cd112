"""An example shows what the engine was sent, and its `again:` command needs no search."""

import json
import shlex

import pytest

from cardproof.conform import check
from cardproof.tools.conform.corpus import Family
from cardproof_spec.errors import BadInput
from tests.tools.conform.crowds import case_of
from tests.tools.conform.planting import teech_with, with_bug


class Raising:
    def __init__(self):
        self.fatal = []

    def fail_if(self, condition, request):
        if not condition:
            raise NotImplementedError
        self.fatal.append({name: value for name, value in request.items() if name != "id"})
        raise ValueError(f"no {request['op']} today")

    def name(self, request):
        self.fail_if("DOG" in request["cards"] and len(request["cards"]) > 1, request)

    def judge(self, request):
        self.fail_if(request["move"].get("kind") == "stairs", request)

    def score(self, request):
        self.fail_if(True, request)


def examples_of(report):
    return [example for failure in report.failures for example in failure.examples]


def forbid_making_cases(monkeypatch):
    monkeypatch.setattr(Family, "draw", lambda *_: pytest.fail("it made cases"))


def test_an_error_shows_the_request_that_raised_it():
    report = check("tichu", engine := Raising(), examples=3)
    name, judge, score = sorted(examples_of(report), key=lambda each: "njs".index(each.level[0]))
    for example in (name, judge, score):
        assert example.request in engine.fatal
        assert f"request: {json.dumps(example.request)}" in str(report)
    assert name.position == [f"cards: {' '.join(name.request['cards'])}"]
    assert judge.moves == [judge.request["move"]["text"]]
    assert score.position == [score.request["position"]["text"].replace("\n", "; ")]


@pytest.mark.parametrize(
    ("bug", "level", "ways"),
    [
        ("dragon pair", "name", {}),
        ("no wish on a lead", "judge", {}),
        pytest.param("bomb needs a sorted hand", "list", {}, marks=pytest.mark.slow),
        ("wish never ends", "round", {}),
        ("last player keeps tricks", "score", {}),
        pytest.param("wish never ends", "round", {"loads": False}, marks=pytest.mark.slow),
        pytest.param(
            "wish never ends", "round", {"loads": False, "skips_opening": True}, marks=pytest.mark.slow
        ),
    ],
)
def test_an_example_runs_again_without_making_any_case(monkeypatch, bug, level, ways):
    engine = with_bug(bug, **ways)
    first = examples_of(check("tichu", engine, levels=[level], examples=3))[0]
    forbid_making_cases(monkeypatch)
    [again] = examples_of(check("tichu", engine, examples=1500, cases=[case_of(first)]))
    assert (again.id, again.message, again.request) == (first.id, first.message, first.request)


def test_the_command_passes_once_the_bug_is_fixed(cli, monkeypatch, tmp_path):
    engine = teech_with(tmp_path, "combo.rank > table.rank", "combo.rank >= table.rank")
    ran = cli("conform", "teech", "--level", "judge", "--examples", 2, "--json", "--", *engine)
    again = shlex.split(ran.json["failures"][0]["reproduce"])[1:]
    forbid_making_cases(monkeypatch)
    assert cli(*again).code == 1
    teech_with(tmp_path)
    assert cli(*again).code == 0


def test_a_damaged_case_is_bad_input():
    case = case_of(examples_of(check("tichu", Raising(), levels=["judge"], examples=3))[0])
    for game, text in (("tichu", case[:-9]), ("tichu", case[:17] + "é"), ("teech", case)):
        with pytest.raises(BadInput, match=f"the case {case[:16]}"):
            check(game, Raising(), cases=[text])
