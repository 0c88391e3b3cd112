"""`conform` under a house rule."""

import pytest

from cardproof.conform import check
from cardproof.core.violations import Fault
from cardproof.games import GAMES, find_game
from tests.loaders.house.samples import JACK, PHOENIX, SAMPLES, written
from tests.tools.conform.planting import planted
from tests.tools.conform.reference import SpecEngine

# The example engine, which shares no code with the spec, taught the house rule.
PHOENIX_BOMBS = (
    '        if kind and not (kind == "bomb" and phoenix):\n',
    """        if kind == "straight" and phoenix and len({c[-1] for c in cards if c != "PHX"}) == 1:
            found.append(Combo("bomb", cards, rank, phoenix))
        if kind:
""",
    # The same cards may now be a straight or a bomb, so the adapter must heed the kind.
    *(
        'game.find(seat, move["cards"], move["phoenix"])',
        'game.find(seat, move["cards"], (move["phoenix"], move["kind"]))',
    ),
    *('move["phoenix"], move["wish"]', '(move["phoenix"], move["kind"]), move["wish"]'),
    "if phoenix in (None, combo.phoenix)]",
    'if phoenix[0] in (None, combo.phoenix) and (phoenix[1] == "straight") <= (combo.kind == "straight")]',
)


class Reporting(SpecEngine):
    def hello(self, request):
        self.greeted = request["game"]
        return super().hello(request)

    def facts(self):
        return super().facts() | ({"dealer": self.state.dealer} if self.spec.NAME == "teech" else {})


def test_an_ordinary_engine_fails_and_is_greeted_as_ever():
    usual, house = Reporting(GAMES["tower-siege"].spec), Reporting(find_game(str(JACK)).spec)
    reports = [check(str(JACK), engine, levels=["list"], examples=1) for engine in (usual, house)]
    assert "attack.pair" in [failure.rule for failure in reports[0].failures]
    assert (reports[1].ok, reports[1].notes, usual.greeted) == (True, [], "tower-siege")


def test_the_ordinary_tichu_engine_fails():
    assert not check(str(PHOENIX), planted(), levels=["list"], examples=1).ok


@pytest.mark.slow
def test_an_independent_engine_with_phoenix_bombs_passes():
    report = check(str(PHOENIX), planted(*PHOENIX_BOMBS), examples=20)
    assert (report.ok, report.notes) == (True, []), str(report)


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_each_rule_tells_the_two_engines_apart(tmp_path, name):
    path = str(written(tmp_path, name))
    specs = (find_game(path).spec, GAMES[SAMPLES[name][0]].spec)
    assert [check(path, Reporting(spec), examples=2).ok for spec in specs] == [True, False]


def test_a_run_that_never_meets_the_rule_says_so(tmp_path):
    path = written(tmp_path, "winner_leads")
    [note] = check(str(path), naming_engine(), levels=["name"], examples=1).notes
    assert "was not tested" in note


def naming_engine():
    engine, spec = SpecEngine(GAMES["teech"].spec), GAMES["teech"].spec

    def name(request):
        state = GAMES["teech"].rulings.position_of(spec.Rules(), " ".join(request["cards"]), None, None, None)
        whole = [move for move in spec.legal_moves(state, 0) if move.cards == state.hands[0]]
        return {"readings": [{"kind": move.kind} for move in whole]}

    engine.name = name
    return engine


def test_a_crash_of_the_rule_is_not_laid_at_the_engines_door(tmp_path):
    path = written(tmp_path, "crash", "teech", "def covers(play, table): return 1 / 0")
    with pytest.raises(Fault, match="line 2: ZeroDivisionError"):
        check(str(path), SpecEngine(GAMES["teech"].spec), levels=["list"], examples=1)
