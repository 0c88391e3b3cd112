"""Reports, switches and the known-failures file."""

import shlex
import sys
from xml.etree import ElementTree

import pytest

from cardproof.conform import check
from cardproof.tools.conform.junit import junit
from cardproof.tools.conform.known import Known, known_text
from cardproof.tools.conform.report import Example, Failure, Report, Tally
from cardproof_spec.errors import BadInput
from tests.tools.conform.bugs import BUGS
from tests.tools.conform.planting import planted, with_bug


def checked(engine, *levels, **options):
    return check("tichu", engine, levels=levels, **{"examples": 3} | options)


def first_example(report, rule):
    return next(failure for failure in report.failures if failure.rule == rule).examples[0]


def test_an_engine_that_accepts_everything_fails():
    class Lenient:
        def judge(self, request):
            return {"legal": True}

    for game in ("tichu", "teech", "tower-siege"):
        report = check(game, Lenient, examples=1)
        assert not report.ok
        assert "play.not-held" in [failure.rule for failure in report.failures]


def test_the_verdict_says_how_many_cases_passed():
    levels = {"judge": Tally(True, passed=1250, failed=3, unanswered=1)}
    example = Example("a", "judge", "accepts", "", shrunk=True)
    report = Report(
        "tichu", levels=levels, failures=[Failure("dog.lead", "", ["a", "b", "c"], [example] * 2)]
    )
    assert str(report).endswith("Failed: 2 causes, under 1 rule. 1,250 of 1,254 cases passed.")


def test_a_failure_is_shrunk_to_the_fewest_cards():
    example = first_example(checked(with_bug("no wish on a lead"), "judge"), "wish.must-grant")
    assert (example.shrunk, len(example.request["hand"]), example.request["position"]["table"]) == (
        True,
        2,
        None,
    )


def test_a_round_is_shrunk_to_the_fewest_moves():
    example = first_example(checked(with_bug("dog as last card"), "round"), "dog.lead")
    assert [move.split()[-1] for move in example.moves] == ["DOG"]


@pytest.mark.parametrize(
    ("bug", "switch"),
    [
        pytest.param("wish binds bombs", "wish_binds_bombs", marks=pytest.mark.slow),
        ("five of a kind", "five_as_full_house"),
    ],
)
def test_an_undeclared_switch_is_named_and_the_run_still_fails(bug, switch):
    level, rule, _ = BUGS[bug]
    report = checked(with_bug(bug), level)
    [failure] = report.to_json()["failures"]
    assert (report.ok, failure["rule"], failure["switch"]) == (False, rule, f"{switch}=on")
    assert checked(with_bug(bug, switches={switch: True}), level).ok
    assert checked(with_bug(bug), level, switches=[switch]).ok


def test_a_wish_that_binds_bombs_binds_none_out_of_turn():
    binds = (*BUGS["wish binds bombs"][2], "seat != self.turn or seat == self.owner or not", "not")
    report = checked(planted(*binds, switches={"wish_binds_bombs": True}), "judge")
    assert "wish.bomb" in [failure.rule for failure in report.failures]


def test_no_switch_is_named_for_a_plain_bug():
    assert [failure.switch for failure in checked(with_bug("dragon pair"), "name").failures] == [None]


LISTED = "[combo._asdict() for combo in game.plays(seat)]"
MERGED = (
    LISTED,
    "[*{(c.kind, c.phoenix, *sorted(n[:-1] for n in c.cards)): c._asdict() "
    "for c in game.plays(seat)}.values()]",
)


def test_merging_suits_does_not_excuse_a_lost_straight():
    report = checked(planted(*MERGED, *BUGS["bomb hides straight"][2], merges_suits=True), "list")
    assert "straight" in [failure.rule for failure in report.failures]


def test_spelling_does_not_matter():
    spelt = (
        "[{'kind': c.kind.upper().replace('-', '_'), 'phoenix': c.phoenix, 'cards': "
        "[n.lower().replace('phx', 'Phoenix') if len(n) > 2 else n.replace('T', '10').upper() "
        "for n in c.cards]} "
        "for c in game.plays(seat) * 2]"
    )
    assert checked(planted(LISTED, spelt), "list").ok


def test_unsupported_is_never_a_pass():
    class Shy:
        def judge(self, request):
            raise NotImplementedError

    report = check("teech", Shy(), examples=1)
    assert (report.ok, report.checked, report.failures) == (False, 0, [])
    assert report.levels["judge"].unsupported > 0
    assert "declined every case" in str(report)
    assert "declares none of these levels" in str(check("teech", object()))
    suite = ElementTree.fromstring(junit(report))[0]
    assert (suite.get("skipped"), suite.get("errors"), suite.get("tests")) == ("5", "1", "6")


@pytest.mark.parametrize(
    ("ways", "words"),
    [({"merge_suits": True}, "did you mean merges_suits?"), ({"protocol": 2}, "speaks protocol 2")],
)
def test_a_wrong_handshake_is_explained(ways, words):
    report = checked(planted(**ways))
    assert (report.ok, words in report.failures[0].examples[0].message) == (False, True)


def test_junit_has_a_test_for_each_broken_rule():
    suite = ElementTree.fromstring(junit(checked(with_bug("dragon pair"), "name", "score")))[0]
    results = {case.get("name"): [child.tag for child in case] for case in suite}
    assert results.pop("never compared") == ["skipped"]
    assert results == {"level name": ["failure"], "level score": [], "special.alone": ["failure"]}


def test_known_failures_pass_until_they_are_mended(tmp_path):
    known = tmp_path / "known.txt"
    known.write_text(known_text(first := checked(with_bug("dragon pair"), "name")))
    again = checked(with_bug("dragon pair"), "name", known=known)
    assert (again.ok, again.known) == (True, first.failures[0].cases)
    assert not checked(planted(*BUGS["dragon pair"][2], *BUGS["phoenix bomb"][2]), "name", known=known).ok
    mended = checked(planted(), "name", known=known)
    assert (mended.ok, mended.failures, mended.now_passing) == (False, [], again.known)


def test_a_whole_rule_can_be_known(tmp_path):
    (known := tmp_path / "known.txt").write_text("\ufeffSpecial.Alone  # soon\r\n")
    assert checked(with_bug("dragon pair"), "name", known=known).ok
    mended = checked(planted(levels=["name"]), known=known, examples=100)
    assert (mended.ok, mended.now_passing) == (False, ["special.alone"])


def test_a_bad_line_in_the_known_file_is_placed(tmp_path):
    (known := tmp_path / "known.txt").write_text("pair\nlist-12\n")
    with pytest.raises(BadInput, match=r"known\.txt: line 2: 'list-12' is not the id"):
        checked(planted(), known=known)


def test_the_command_that_is_shown_reproduces_the_failure(cli, tmp_path):
    (file := tmp_path / "my engine.py").write_text(
        "def name(request):\n    print('hm')\n    return {'readings': []}\n"
    )
    ran = cli(
        "conform",
        "teech",
        "--examples",
        1,
        "--seed",
        3,
        "--json",
        "--python",
        file,
        "--junit",
        tmp_path / "x",
    )
    example = ran.json["failures"][0]["examples"][0]
    again = cli("conform", "--json", *shlex.split(example["reproduce"])[2:])
    assert (ran.code, again.code, again.json["checked"]) == (1, 1, 1)
    assert again.json["failures"][0]["examples"][0]["message"] == example["message"]
    assert ElementTree.parse(tmp_path / "x").find(".//failure") is not None


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["tichu"], "name the engine"),
        (["tower-siege", "--level", "name", "--", "true"], "no tower-siege level 'name'"),
        (["tichu", "--case", "7", "--", "true"], "not the id of a case"),
        (["tichu", "--", "no-such-engine"], "cannot run 'no-such-engine'"),
        (["tichu", "--junit", "no/folder/x", "--", sys.executable], "its folder is missing"),
    ],
)
def test_bad_arguments(cli, arguments, words):
    ran = cli("conform", *arguments)
    assert (ran.code, words in ran.err) == (2, True)


def test_junit_has_times():
    root = ElementTree.fromstring(junit(checked(with_bug("no wish on a lead"), "judge")))
    [suite] = root
    level, *rules = (float(case.get("time")) for case in suite)
    assert float(root.get("time")) == float(suite.get("time")) >= level > 0 == sum(rules)


def test_a_known_rule_says_how_many_cases_it_covers_and_a_pin_holds_it_to_them(tmp_path):
    def listed(line, engine=None, **options):
        (tmp_path / "known").write_text(line)
        return checked(engine or with_bug("no wish on a lead"), "judge", known=tmp_path / "known", **options)

    loose = listed("wish.must-grant")
    cases = loose.to_json()["known_rules"]["wish.must-grant"]
    assert (loose.ok, len(loose.known)) == (True, cases)
    assert f"write: wish.must-grant {cases}" in " ".join(loose.notes)
    for form in ("wish.must-grant {}", "Wish.Must-Grant = {}  # soon", "wish.must-grant: {} cases"):
        assert listed(form.format(cases)).ok
    grown = listed(f"wish.must-grant {cases - 1}")
    assert (grown.ok, [failure.rule for failure in grown.failures]) == (False, ["wish.must-grant"])
    assert f"covers {cases} cases, but is pinned at {cases - 1}" in " ".join(grown.notes)
    with pytest.raises(BadInput, match=r"line 2: wish\.must-grant is pinned both at 1200 and at 3"):
        listed("wish.must-grant 1,200\nwish.must-grant 3")


@pytest.mark.parametrize(("whole", "stale"), [(True, ["pair"]), (False, [])])
def test_a_pin_that_is_too_high_is_out_of_date_after_a_whole_run(whole, stale):
    report = Report("tichu", whole=whole, failures=[Failure("pair", "", ["judge-0123456789"], [])])
    Known(rules={"pair": 2}).apply(report)
    assert (report.failures, report.now_passing) == ([], stale)
