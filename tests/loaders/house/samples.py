"""A house rule for each rule that can be replaced, most of them against a short cut of the spec."""

from textwrap import dedent

from tests.tables import ROOT

PHOENIX, JACK = (ROOT / "examples/house" / name for name in ("phoenix_bombs.py", "jack_removes_any.py"))

SAMPLES = {
    "triple_bombs": ("tichu", "def is_bomb(play, usual): return play.kind == 'triple' or usual(play)"),
    "dragon_bomb": ("tichu", "def is_bomb(play, usual): return play.rank == 15 or usual(play)"),
    "no_bombs": ("tichu", "def is_bomb(play): return False"),
    "tame_phoenix": ("tichu", "def phoenix_may_join(play): return False"),
    "no_stairs": (
        "tichu",
        "def readings(cards, usual): return [play for play in usual(cards) if play.kind != 'stairs']",
    ),
    "only_singles": ("tichu", "def readings(cards): return []"),
    "flushes": (
        "tichu",
        """
        def readings(cards, usual):
            is_flush = len(cards) == 5 and {card.suit for card in cards} in ({0}, {1}, {2}, {3})
            return usual(cards) or [("straight", cards[-1].rank)] * is_flush
        """,
    ),
    "longer_covers": (
        "tichu",
        """
        def covers(play, table, usual):
            return usual(play, table) or (not table.is_bomb and len(play.cards) > len(table.cards))
        """,
    ),
    "aces_score": ("tichu", "def points(card, usual): return 11 if card.rank == 14 else usual(card)"),
    "half_stakes": ("tichu", "def stake(call, usual): return usual(call) // 2"),
    "wild_aces": (
        "teech",
        "def stands_for(card, other, usual): return card.name == 'A' or usual(card, other)",
    ),
    "gapped_runs": (
        "teech",
        """
        def readings(cards, usual):
            steps = {high.rank - low.rank for low, high in zip(cards, cards[1:])}
            return [("sequence", cards[-1].rank)] if len(cards) > 2 and steps == {2} else usual(cards)
        """,
    ),
    "equal_covers": (
        "teech",
        "def covers(play, table, usual): return usual(play, table) or play.cards == table.cards",
    ),
    "points_by_cards": ("teech", "def hand_points(left): return len(left)"),
    "winner_leads": ("teech", "def next_dealer(scores, winner): return 1 - winner"),
    "three_of_a_suit": (
        "tower-siege",
        """
        def removes(cards, head, usual):
            return usual(cards, head) or [card.suit for card in cards] == [head.suit] * 3
        """,
    ),
    "higher_beats": ("tower-siege", "def beats_guard(card, guard): return card.rank >= guard.rank"),
}


def written(folder, name, game=None, code=None):
    """The sample of that name, or else the code."""
    game, code = SAMPLES.get(name, (game, code))
    (path := folder / f"{name}.py").write_text(f'BASED_ON = "{game}"\n{dedent(code).strip()}\n')
    return path
