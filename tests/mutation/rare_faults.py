"""Faults of the kind that tuning causes, each too rare for a few hundred random positions."""

from dataclasses import dataclass

from tests.tables import ROOT

ENGINE = ROOT / "engine/cardproof_engine"


@dataclass(frozen=True)
class Planted:
    what: str
    place: str
    old: str
    new: str

    @property
    def path(self):
        return ENGINE / self.place

    def source(self):
        before, after = self.path.read_text().split(self.old)
        return before + self.new + after

    def __str__(self):
        return f"{self.place}  {self.what}"


RARE_FAULTS = [
    Planted(
        "seven pairs with the Phoenix are no lead",
        "tichu/plays.py",
        "while size != wanted and (",
        "while size != wanted and not (size == 12 and hand & PHOENIX) and (",
    ),
    Planted(
        "in quiet play the Phoenix is offered on the Dragon",
        "tichu/quiet_play.py",
        "[-1, -1, -1, 0]",
        "[-1, -1, -1, PHOENIX << LATE]",
    ),
    Planted(
        "a move that some parts do not win with is taken as lost",
        "teech/solver/winning_moves.py",
        "~(wins if player is mover else",
        "~(is_open if player is mover else",
    ),
    Planted(
        "a copy loop stops at 32", "tichu/plays.py", "while done < count:", "while done < min(count, 32):"
    ),
    Planted(
        "a count of straights wraps at 8 bits",
        "tichu/lead_count.py",
        "ways), ways\n        total += more\n    return total % _WILD + total // _WILD",
        "ways), ways\n        total += more\n    return total % _WILD + total // _WILD & 255",
    ),
    Planted("a trick's taker never bombs", "tichu/playout.py", "5 if state.turn == state.owner else 4", "4"),
    Planted(
        "a redeal forgets an old refusal of the wish",
        "tichu/bots/memory.py",
        "range(memory.count - 1, -1, -1)",
        "range(memory.count - 1, max(memory.count - 9, -1), -1)",
    ),
    Planted(
        "the endgame table forgets whose tricks have the points",
        "tichu/solver/keys.py",
        "key = key << 5 | pile // 5 + 5",
        "key = key << 5",
    ),
    Planted(
        "the endgame table overlooks the Phoenix's straights",
        "tichu/solver/keys.py",
        "(4 if hand & PHOENIX else 3)",
        "3",
    ),
    Planted(
        "any card beats the guard of a stalled game",
        "tower_siege/game.py",
        "beaten = held & same_rank(state.guard) != 0",
        "beaten = held != 0",
    ),
    Planted("a stall counts as seat 3's win", "tower_siege/playout.py", "CUT_OFF = 4, 5", "CUT_OFF = 3, 5"),
    Planted(
        "a scored round is redealt",
        "tichu/bots/redeal.py",
        "phase >= SCORED_PHASE",
        "phase > SCORED_PHASE",
    ),
    Planted("a partial loss is trusted", "teech/solver/duel.py", "if wins or chosen is None:", "if True:"),
    Planted(
        "a partial loss is trusted at the last try",
        "teech/solver/duel.py",
        "if wins or chosen is None:",
        "if wins or chosen is None or len(chosen) == self._tries[-1]:",
    ),
    *(
        Planted(
            f"wild cards are pruned as if {run} were no run",
            "teech/solver/wild_pruning.py",
            "middles = held & held << 4 & held >> 4",
            f"middles = held & held << 4 & held >> 4 & ~({middle})",
        )
        for run, middle in (("5 6 7", "16"), ("K A 2", "TWO >> 4"), ("A 2 X", "TWO"))
    ),
    Planted(
        "a sequence with a wild card is pruned like a set",
        "teech/solver/wild_pruning.py",
        "play >> KIND_SHIFT != SET or",
        "play >> KIND_SHIFT == SET + 1 or",
    ),
    Planted(
        "a hand of just the table's length is made to pass",
        "tichu/solver/choices.py",
        "popcount(hand) >= popcount(table & DECK)",
        "popcount(hand) > popcount(table & DECK)",
    ),
    Planted(
        "a trial's lead is five points out",
        "tichu/bots/trials.py",
        "= state.scores[1] = 0",
        "= 0; state.scores[1] = 5",
    ),
    Planted("a straight bomb's top card is merged", "tichu/bots/suit_symmetry.py", " | feet << 16", ""),
    Planted(
        "the endgame table forgets which rank is the Kings",
        "tichu/solver/keys.py",
        "place(ranks, _TENS), place(ranks, _KINGS)",
        "place(ranks, _TENS), 0",
    ),
    Planted(
        "the guard's rank counts as frozen",
        "tower_siege/symmetry.py",
        "outside if state.guard == NONE else outside | 1 << state.guard",
        "outside",
    ),
    Planted(
        "cards in the lines never help to free a rank",
        "tower_siege/symmetry.py",
        "two_can_remove(deck ^ frozen,",
        "two_can_remove(outside,",
    ),
]
