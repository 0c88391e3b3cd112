"""One report for each bug, and only hints that hold."""

import pytest

from cardproof.conform import check
from cardproof.games import ENTRIES, GAMES
from cardproof.tools.conform import diagnosis
from cardproof.tools.conform.known import known_text
from cardproof.tools.conform.page import conformance_page
from cardproof.tools.conform.schedule import cases_of
from tests.tools.conform.crowds import crowd, culprits, engine_with
from tests.tools.conform.planting import planted, with_bug


def causes(report):
    return [(failure.rule, example) for failure in report.failures for example in failure.examples]


def silent_on_refusals(adapter):
    move = adapter.move
    adapter.move = lambda request: reply if (reply := move(request))["legal"] else {"legal": False}
    return adapter


@pytest.mark.parametrize(
    ("shown", "words"), [(True, "as it should, but then has hands"), (False, "are omitted")]
)
def test_a_refusal_that_changes_the_state_is_one_cause_with_no_hint(shown, words):
    engine = with_bug("a refused play loses its cards")
    report = check("tichu", engine if shown else silent_on_refusals(engine), levels=["round"], examples=3)
    [(rule, example)] = causes(report)
    assert (rule, report.best_fit, example.convention) == ("engine.refusal-changes-state", None, None)
    assert words in example.message
    assert len(example.moves) <= (1 if shown else 3)


def test_a_refusal_that_changes_the_state_hides_no_other_bug():
    engine = silent_on_refusals(with_bug("a refused play loses its cards", "wish never ends"))
    report = check("tichu", engine, levels=["round"], examples=3)
    assert [rule for rule, _ in causes(report)] == ["engine.refusal-changes-state", "wish.stands"]


def test_a_bug_that_breaks_several_rules_at_several_levels_is_one_cause():
    report = check("tichu", with_bug("full house with its pair below"), levels=["judge", "list"], examples=3)
    [(rule, example)] = causes(report)
    assert (rule, example.also_breaks) == ("beat.same-shape", ["wish.must-grant"])
    assert len(example.cases) == sum(tally.failed for tally in report.levels.values())
    assert "the pair below the triple" in example.in_common


@pytest.mark.slow
def test_each_bug_under_one_rule_has_an_example():
    bugs = [
        "a longer straight covers",
        "phoenix pair on a single",
        "level stairs cover",
        "stairs of six cover a straight of six",
    ]
    report = check("tichu", with_bug(*bugs), levels=["judge"], examples=30)
    offered = [each.request["move"] for rule, each in causes(report) if rule == "beat.same-shape"]
    assert sorted((move["kind"], len(move["cards"]) > 5) for move in offered) == [
        ("pair", False),
        ("stairs", False),
        ("stairs", True),
        ("straight", True),
    ]


def test_the_order_of_cards_is_named_only_if_the_engine_is_right_in_order():
    [(_, example)] = causes(
        report := check("tichu", with_bug("bomb needs a sorted hand"), levels=["list"], examples=2)
    )
    assert example.needs_order
    assert "passes if the cards are sent lowest first" in str(report)

    class WrongEitherWay:
        def name(self, request):
            is_sorted = request["cards"] == sorted(request["cards"], key="56789TJQKA2X".index)
            return {"readings": [{"kind": "set", "rank": 99}] if is_sorted else []}

    examples = [example for _, example in causes(check("teech", WrongEitherWay(), examples=2))]
    assert any(example.check == "omits" for example in examples)
    assert not any(example.needs_order for example in examples)


def test_an_engine_that_answers_otherwise_when_asked_again_gets_no_hint():
    engine, seen = planted(), set()
    name = engine.name

    def forgetful(request):
        is_new = (cards := frozenset(request["cards"])) not in seen
        seen.add(cards)
        return {"readings": []} if is_new and len(cards) == 2 else name(request)

    engine.name = forgetful
    report = check("tichu", engine, levels=["name"], examples=6)
    assert {(each.repeats, each.needs_order, each.switch) for _, each in causes(report)} == {
        (False, False, None)
    }
    assert "asked again, it answered differently" in str(report)


def test_errors_are_told_apart_by_their_words():
    class Crashing:
        def name(self, request):
            raise KeyError(request["cards"][0]) if len(request["cards"]) > 2 else ValueError("too few")

    report = check("teech", Crashing(), examples=2)
    assert sorted(each.message.split()[2] for _, each in causes(report)) == ["KeyError:", "ValueError:"]


def test_failures_that_could_not_be_shrunk_are_kept_and_said_to_be_so(monkeypatch):
    monkeypatch.setattr(diagnosis, "_FOR_SHRINKING", 0)
    report = check("tichu", with_bug("dragon pair", "phoenix bomb"), levels=["name"], examples=6)
    assert (
        len({name for failure in report.failures for name in failure.cases}) == report.levels["name"].failed
    )
    assert "may be long, or cover more than one cause" in " ".join(report.notes)
    assert f"Failed: {report.causes} untraced groups" in str(report)
    page = conformance_page(GAMES["tichu"], GAMES["tichu"].rules(), report.to_json(), "")
    assert page.count("were not traced to a cause") == page.count("This group has") == report.causes


@pytest.mark.parametrize("requests", [40, pytest.param(80, marks=pytest.mark.slow)])
def test_a_cause_has_no_failures_that_the_budget_did_not_reach(monkeypatch, requests):
    """The two bugs give failures that look alike."""
    monkeypatch.setattr(diagnosis, "_FOR_SHRINKING", requests)
    bugs = ["phoenix fills any gap", "straight with a pair"]
    both, *alone = (
        check("tichu", with_bug(*some), levels=["name"], examples=6) for some in (bugs, bugs[:1], bugs[1:])
    )
    failing = [{name for failure in report.failures for name in failure.cases} for report in alone]
    assert 0 < both.untraced < both.causes
    for _, example in causes(both):
        assert example.is_untraced or any(each.issuperset(example.cases) for each in failing)


@pytest.mark.slow
def test_a_wrong_full_house_is_one_cause():
    engine = engine_with(["full house ranked by its top card"])
    [(rule, example)] = causes(check("tichu", engine, levels=["name", "judge", "list"], examples=3))
    assert (rule, "beat.same-shape" in example.also_breaks) == ("full-house", True)


def test_a_rule_that_only_another_bug_breaks_is_not_claimed():
    report = check(
        "tichu", with_bug("dragon straight", "phoenix fills any gap"), levels=["name"], examples=10
    )
    assert [(rule, example.also_breaks) for rule, example in causes(report)] == [
        ("play.no-combination", []),
        ("special.alone", []),
    ]
    [alone] = check("tichu", with_bug("dragon straight"), levels=["name"], examples=10).failures
    assert len(report.failures[1].cases) > len(alone.cases) / 2


@pytest.mark.slow
@pytest.mark.parametrize("seed", [1, 3])
def test_many_bugs_give_at_most_three_causes_for_every_two(seed):
    bugs = crowd(seed)
    found = list(culprits(check("tichu", engine_with(bugs)), bugs))
    assert len(found) <= 1.5 * len(bugs)
    assert {bug for _, _, failing in found for bug in failing} == set(bugs)


def test_an_older_known_file_covers_added_cases_of_its_causes_only(tmp_path):
    def checked(*bugs):
        return check("tichu", with_bug(*bugs), levels=["judge"], examples=6, known=path)

    (path := tmp_path / "known.txt").write_text("")
    first = checked("no wish on a lead")
    older = [name for name in first.failures[0].cases if name not in added_cases("judge", 6)]
    assert 0 < len(older) < len(first.failures[0].cases)

    path.write_text("\n".join(older))
    again = checked("no wish on a lead")
    assert (again.ok, again.known) == (True, first.failures[0].cases)
    both = checked("no wish on a lead", "a bomb out of turn need not be held")
    assert [failure.rule for failure in both.failures] == ["play.not-held"]

    path.write_text(f"wish.must-grant {len(older)}")
    assert checked("no wish on a lead").ok
    path.write_text("\n".join([*known_text(first).splitlines()[:2], *older]))
    assert not checked("no wish on a lead").ok


def added_cases(level, examples):
    game = GAMES["tichu"]
    cases = cases_of(ENTRIES["tichu"].conformance, game, game.rules(), level, 0, examples)
    return {name for name, case in cases.items() if case.edition > 1}
