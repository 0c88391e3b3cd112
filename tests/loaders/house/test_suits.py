"""A house rule is judged on bare ranks only if it cannot tell which suits they were given."""

import pytest

from tests.loaders.house.samples import PHOENIX, SAMPLES, written
from tests.tables import ROOT

PLAY = "--hand", "5 5 5 9 9", "--play", "9 9"
READ = [
    "cards[0].name[-1] == cards[1].name[-1]",
    "cards[0].name.endswith('j')",
    "cards[0].name in ('9j', 'PHX')",
    "'j' in str(cards)",
    "'j' in f'{cards[0]}'",
    "'j' in '%s' % (cards,)",
    "cards[0][1] == cards[1][1]",
    "len({suit for _, suit, _ in cards}) == 1",
    "len(set(list(zip(*cards))[1])) == 1",
    "0 in max(cards)",
    "getattr(cards[0], 'su' + 'it') == 0",
    "cards[0] > (9, 1)",
    "second(cards[0]) == 0",
    "hash(cards[0]) % 2 == 0",
    "len(set(map(max, cards))) == 1",
    "sorted(cards, key=lambda card: -card[1])[0].rank == 9",
    "cards[0].count(0) == 1",
    "[filled(row, cards) or row[0][1] for row in [[]]] == [0]",
]
BLIND = [
    "any(card.name == 'PHX' for card in cards)",
    "all(high.rank - low.rank < 2 for low, high in zip(cards, cards[1:]))",
    "max(cards, key=lambda card: card.rank).rank + rank_of(cards[-1]) > len(cards)",
    "len({card.rank for card in cards if card.name not in ('DOG', 'MAH')}) == 1",
]
HELPERS = {
    "filled(": "def filled(into, cards): into.extend(cards)",
    "second(": "def second(card): return card[1]",
    "rank_of(": "def rank_of(card): return card.rank",
}


def judged(cli, folder, test):
    helpers = "".join(f"{code}\n" for name, code in HELPERS.items() if name in test)
    code = f"{helpers}def readings(cards, usual): return usual(cards) if {test} else []"
    return cli("judge", written(folder, "rule", "tichu", code), *PLAY)


@pytest.mark.parametrize("test", READ)
def test_it_asks_for_the_suits(cli, tmp_path, test):
    assert "give each card its suit" in judged(cli, tmp_path, test).err


@pytest.mark.parametrize("test", BLIND)
def test_ranks_are_enough(cli, tmp_path, test):
    assert judged(cli, tmp_path, test).err == ""


def test_the_samples(cli, tmp_path):
    files = [written(tmp_path, name) for name, (game, _) in SAMPLES.items() if game == "tichu"]
    files += [PHOENIX, ROOT / "tests/data/faults/house_suit_by_name.py"]
    asking = [file.stem for file in files if "its suit" in cli("judge", file, *PLAY).err]
    assert asking == ["flushes", "house_suit_by_name"]
