"""The language tests again, with real cards and the compiled versions of the kit's functions."""

from cardproof import standard_deck
from tests.jit import snippets
from tests.native.kit import PRELUDE, with_kit

ARGUMENTS = 3, (3, 1, 4, 1, 5), standard_deck("29K", "sc"), "ab"


def test_supported_code_gives_pythons_result():
    program = with_kit(*snippets.program(snippets.SUPPORTED, PRELUDE))
    assert program.wrong_results(snippets.SUPPORTED, ARGUMENTS) == {}


def test_other_code_bails_out_with_its_line_and_reason():
    program = with_kit(*snippets.program([snippet for snippet, _ in snippets.UNSUPPORTED], PRELUDE))
    assert program.wrong_bailouts(snippets.UNSUPPORTED, ARGUMENTS) == {}
