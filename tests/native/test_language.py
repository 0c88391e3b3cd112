from cardproof import standard_deck
from cardproof.native.setbacks import Setback
from tests.native import snippets
from tests.native.both_ways import Program, is_same

TAKEN = snippets.TAKEN.strip().splitlines()
HANDED_BACK = [line.split(" ~ ") for line in snippets.HANDED_BACK.strip().splitlines()]
GIVEN = 3, (3, 1, 4, 1, 5), standard_deck("29K", "sc"), "ab"


def test_what_people_write_compiles_and_means_the_same():
    program = Program(*snippets.program(TAKEN))
    results = {
        snippet: (program.compiled(f"f{number}", *GIVEN), program.plain(f"f{number}", *GIVEN))
        for number, snippet in enumerate(TAKEN)
    }
    assert {snippet: pair for snippet, pair in results.items() if not is_same(*pair)} == {}


def test_the_rest_is_handed_back_with_its_line_and_reason():
    program = Program(*snippets.program([snippet for snippet, _ in HANDED_BACK]))
    results = {
        (snippet, reason): program.compiled(f"f{number}", *GIVEN)
        for number, (snippet, reason) in enumerate(HANDED_BACK)
    }
    assert {
        key: found
        for key, found in results.items()
        if not (isinstance(found, Setback) and key[1] in found.construct and ", line " in found.place)
    } == {}
