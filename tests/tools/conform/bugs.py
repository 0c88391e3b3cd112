"""Faults to plant in the example engine: the level that shows each best, its rule, and the change."""

NO_SPECIALS = '    if "DOG" in cards or "DRG" in cards:\n'
STRAIGHT = "if in_a_row and set(sizes) == {1} and len(ranks) >= 5:"
FOUND = "    return found\n"
COVERS = "for combo in combos(cards, table) if beats(combo, table)]"
BEATS = '    if combo.kind == "bomb":\n'
BOUND = "return any(grants(combo, self.wish) for combo in covers_in(self.hands[seat], self.table))"
MAY_BE_BOUND = "seat == self.owner or not self.wish:"
PLAYS = "    def plays(self, seat):\n"
DOG_GOES = "self.collect(seat, seat + 2)"
NEW_WISH = "self.wish = wish or (None if grants(combo, self.wish) else self.wish)"
ENDS = "elif self.is_over():"
STAKE = "score[seat % 2] += stake if seat == first else -stake"


def pair_with(special):
    pair = f'[Combo("pair", cards, RANKS["{special}"], RANKS["{special}"])]'
    return NO_SPECIALS, f'    if sorted(cards) == ["{special}", "PHX"]:\n        return {pair}\n{NO_SPECIALS}'


def beating(condition, verdict):
    return BEATS, f"    if {condition}:\n        return {verdict}\n{BEATS}"


def unlisted(condition):
    return COVERS, f"{COVERS[:-1]} and not ({condition})]"


def unbound(condition):
    """The engine overlooks these plays when it asks whether the wish can be granted."""
    return BOUND, f"{BOUND[:-1]} if not ({condition}))"


SEEN_IN_PUBLIC_ENGINES = {
    "mah-jong pair": ("name", "special.alone", pair_with("MAH")),
    "dragon pair": ("name", "special.alone", pair_with("DRG")),
    "dog pair": ("name", "special.alone", pair_with("DOG")),
    "dragon straight": ("name", "special.alone", (NO_SPECIALS, '    if "DOG" in cards:\n')),
    "phoenix fills any gap": (
        "name",
        "play.no-combination",
        (
            FOUND,
            '    if "PHX" in cards and len(set(real)) == len(real) > 3 and not found and min(real) > 1:\n'
            '        return [Combo("straight", cards, max(real), None)]\n' + FOUND,
        ),
    ),
    "straight with a gap": (
        "name",
        "play.no-combination",
        (STRAIGHT, "if top - min(ranks) <= len(ranks) and set(sizes) == {1} and len(ranks) >= 5:"),
    ),
    "straight with a pair": (
        "name",
        "play.no-combination",
        (STRAIGHT, "if top - min(ranks) + 1 == len(ranks) >= 5:"),
    ),
    "five of a kind": ("name", "play.no-combination", ("sizes == [2, 3]", "sizes in ([2, 3], [5])")),
    "phoenix of any rank": ("judge", "phoenix.wild", ("phoenix in (None, combo.phoenix)", "True")),
    "one card twice": ("judge", "play.not-held", ("len(set(cards)) < len(cards) or ", "")),
    "bomb hides straight": (
        "list",
        "straight",
        unlisted(
            'combo.kind == "straight" and not combo.phoenix and any('
            "all(card[0] + suit in hand for card in cards) for suit in 'jspt')"
        ),
    ),
    "no phoenix below the jack": (
        "list",
        "phoenix.wild",
        unlisted('combo.kind == "straight" and combo.rank == 14 and combo.phoenix == 15 - len(cards)'),
    ),
    "bomb needs a sorted hand": (
        "list",
        "straight-bomb",
        unlisted('combo.kind == "bomb" and cards != sorted(cards, key=RANKS.get)'),
    ),
    "array cut short": (
        "list",
        "engine.list-cut-short",
        ("in game.plays(seat)]", "in game.plays(seat)[:1300]]"),
    ),
    "array overflows": (
        "list",
        "engine.error",
        (PLAYS, PLAYS + "        ([None] * 1300)[len(covers_in(self.hands[seat], self.table))]\n"),
    ),
    "full house with its pair below": (
        "list",
        "beat.same-shape",
        beating('combo.kind == "full-house" and combo.rank > min(map(RANKS.get, combo.cards))', False),
    ),
    "overlapping stairs": (
        "list",
        "beat.same-shape",
        beating('combo.kind == "stairs" and min(map(RANKS.get, combo.cards)) <= table.rank', False),
    ),
    "bomb on four cards": (
        "list",
        "beat.bomb",
        beating(
            '(table.kind, combo.kind) == ("stairs", "bomb") and len(table.cards) == len(combo.cards)',
            False,
        ),
    ),
    "straight bomb on four": (
        "list",
        "beat.bomb",
        ("(len(combo.cards), combo.rank) > (len(table.cards), table.rank)", "combo.rank > table.rank"),
    ),
    "phoenix is always 1.5": (
        "judge",
        "phoenix.single",
        ('if table and table.kind == "single" else', "if False else"),
    ),
    "phoenix on the dragon": ("list", "phoenix.single", ("min(table.rank, 14)", "table.rank")),
    "phoenix pair on a single": (
        "judge",
        "beat.same-shape",
        beating('combo.kind == "pair" and combo.phoenix and table.kind == "single"', True),
    ),
    "no wish on a lead": ("judge", "wish.must-grant", (MAY_BE_BOUND, f"not self.table or {MAY_BE_BOUND}")),
    "dog escapes the wish": (
        "judge",
        "wish.must-grant",
        ("not bound or grants", 'not bound or combo.cards == ["DOG"] or grants'),
    ),
    "no wish on the mah jong": (
        "round",
        "wish.must-grant",
        (MAY_BE_BOUND, f'(self.table and self.table.cards == ["MAH"]) or {MAY_BE_BOUND}'),
    ),
    "bomb off turn grants nothing": (
        "round",
        "wish.stands",
        ("None if grants(", "None if seat == self.turn and grants("),
    ),
    "wish never ends": ("round", "wish.stands", (NEW_WISH, "self.wish = wish or self.wish")),
    "wish is forced": (
        "round",
        "wish.make",
        ("if not combo or (", 'if not combo or ("MAH" in cards and not wish) or ('),
    ),
    "dog, partner out": (
        "round",
        "dog.lead",
        (DOG_GOES, "self.collect(seat, seat + 1 + bool(self.hands[(seat + 2) % 4]))"),
    ),
    "dog as last card": (
        "round",
        "dog.lead",
        (DOG_GOES, "self.collect(seat, seat + 1 + bool(self.hands[seat]))"),
    ),
    "singles after the dog": (
        "round",
        "dog.lead",
        (
            DOG_GOES,
            f"{DOG_GOES}\n            self.dog = sum(map(len, self.hands))",
            "if not combo or (",
            'if not combo or (len(cards) > 1 and vars(self).get("dog") == sum(map(len, self.hands))) or (',
        ),
    ),
    "trick ends a pass early": (
        "round",
        "trick.end",
        (
            "        self.advance(seat)\n        return True\n\n    def give",
            "        self.advance(seat)\n"
            "        if self.table and not self.hands[self.owner] and (self.turn + 1) % 4 == self.owner:\n"
            "            self.advance(self.turn)\n        return True\n\n    def give",
        ),
    ),
    "bomb on an empty table": (
        "judge",
        "bomb.any-time",
        ('"bomb" and self.table:', '"bomb" and (self.table or seat != self.turn):'),
    ),
    "bomber acts again": (
        "round",
        "bomb.any-time",
        (
            "        else:\n            self.advance(seat)",
            "        else:\n            self.advance(self.turn)",
        ),
    ),
    "dragon only to those still in": (
        "round",
        "dragon.gift",
        ("or to not in (", "or to in self.out or to not in ("),
    ),
    "empty hand leads": (
        "round",
        "trick.next-lead",
        (
            "        self.collect(to, seat)\n",
            "        self.collect(to, seat)\n        self.turn = self.turn if self.turn is None else seat\n",
        ),
    ),
    "round hangs": (
        "round",
        "round.end",
        (ENDS, "elif self.is_double_win() or (self.is_over() and self.pile == cards):"),
    ),
    "last dragon is kept": ("round", "round.end", ('len(self.out) == 3 and cards == ["DRG"]', "False")),
    "double win only in order": (
        "round",
        "round.double-win",
        ("and sum(self.out) % 2 == 0", "and self.out[1] == self.out[0] + 2"),
    ),
    "no double win on the dog": (
        "round",
        "round.double-win",
        (
            ENDS,
            'elif cards == ["DOG"] and self.is_double_win():\n'
            f"            self.table, self.turn = None, (seat + 3) % 4\n        {ENDS}",
        ),
    ),
    "no penalty in a double win": ("score", "score.calls", (STAKE, f"{STAKE} * (not self.is_double_win())")),
    "tichu doubled in a double win": (
        "score",
        "score.calls",
        ("+= stake if", "+= stake * (1 + self.is_double_win()) if"),
    ),
}

HELD = "not set(cards) <= set(self.hands[seat])"
REFUSED = "        if not combo or ("
# Two ranks in a row are stairs for it, if the Phoenix can pair each of them.
PHOENIX_TWICE = (
    BOUND,
    f'{BOUND} or (self.table and self.table.kind == "stairs" and len(self.table.cards) == 4 '
    'and "PHX" in self.hands[seat] and any(top > self.table.rank and {top - 1, top} <= '
    "{RANKS[card] for card in self.hands[seat]} for top in (self.wish, self.wish + 1) if 2 < top < 15))",
)

SEEN_IN_PUBLIC_ENGINES |= {
    "a refused play loses its cards": (
        "round",
        "engine.refusal-changes-state",
        (
            REFUSED,
            "        if not combo and seat == self.turn:\n"
            "            self.hands[seat] = [card for card in self.hands[seat] if card not in cards]\n"
            + REFUSED,
        ),
    ),
    "a bomb out of turn need not be held": (
        "judge",
        "play.not-held",
        (HELD, f"({HELD} and seat == self.turn)"),
    ),
    "a straight grants its own wish": (
        "round",
        "wish.make",
        (
            "wish or (None if grants(combo, self.wish) else self.wish)",
            "None if grants(combo, wish or self.wish) else wish or self.wish",
        ),
    ),
    "a straight's wish is dropped": (
        "round",
        "wish.make",
        ("self.wish = wish or (", "self.wish = (wish if len(cards) == 1 else None) or ("),
    ),
    "the first lead must have the mah jong": (
        "judge",
        "lead.first",
        (HELD, f'({HELD} or (not self.table and "MAH" in set(self.hands[seat]) - set(cards)))'),
    ),
    "the mah jong covers a led phoenix": (
        "judge",
        "beat.same-shape",
        beating('combo.cards == ["MAH"] and table.rank == 1.5', True),
    ),
    "a second exchange": ("round", "exchange", (" or seat in self.gifts", "")),
    "the phoenix pairs two ranks for the wish": ("judge", "wish.must-grant", PHOENIX_TWICE),
}

ON_NO_LIST = {
    "a longer straight covers": (
        "judge",
        "beat.same-shape",
        beating(
            'combo.kind == table.kind == "straight" and len(combo.cards) > len(table.cards)',
            "combo.rank > table.rank",
        ),
    ),
    "stairs of six cover a straight of six": (
        "judge",
        "beat.same-shape",
        beating(
            '(combo.kind, table.kind, len(combo.cards), len(table.cards)) == ("stairs", "straight", 6, 6)',
            "combo.rank > table.rank",
        ),
    ),
    "level stairs cover": (
        "judge",
        "beat.same-shape",
        beating('combo.kind == table.kind == "stairs" and combo.rank == table.rank and combo.phoenix', True),
    ),
    "a higher straight bomb covers a longer one": (
        "judge",
        "beat.bomb",
        beating(
            'combo.kind == table.kind == "bomb" and len(combo.cards) > 4 and combo.rank > table.rank', True
        ),
    ),
    "the wish binds three of a rank and the phoenix": (
        "judge",
        "wish.must-grant",
        (
            BOUND,
            f'{BOUND} or ("PHX" in self.hands[seat] and '
            "[RANKS[card] for card in self.hands[seat]].count(self.wish) == 3)",
        ),
    ),
    "a leader dodges the wish with a bomb": (
        "list",
        "wish.must-grant",
        (
            "(not bound or grants(combo, self.wish))",
            '(not bound or grants(combo, self.wish) or combo.kind == "bomb")',
        ),
    ),
    "a gift need not be held": (
        "round",
        "play.not-held",
        ("len(set(cards) & set(self.hands[seat]))", "len(set(cards))"),
    ),
    "a tichu on eight cards": (
        "round",
        "move.wrong-phase",
        ('if "undecided" in self.calls or self.calls[seat] != "none"', 'if self.calls[seat] != "none"'),
    ),
    "a second decision": (
        "round",
        "call.grand",
        ('self.calls[seat] != "undecided" or', '"undecided" not in self.calls or'),
    ),
    **{
        f"wish, phoenix, {kind}": (
            "list",
            "wish.must-grant",
            unbound(f'combo.phoenix and combo.kind == "{kind}"'),
        )
        for kind in ("pair", "triple", "stairs", "full-house", "straight")
    },
    "wish in the pair of a phoenix full house": (
        "list",
        "wish.must-grant",
        unbound('combo.kind == "full-house" and combo.phoenix == self.wish != combo.rank'),
    ),
    "wish in a straight with the phoenix on top": (
        "list",
        "wish.must-grant",
        unbound('combo.kind == "straight" and combo.phoenix == combo.rank'),
    ),
    "wish in long phoenix stairs": (
        "list",
        "wish.must-grant",
        unbound('combo.kind == "stairs" and combo.phoenix == self.wish and len(combo.cards) > 4'),
    ),
    "wish by straight bomb": (
        "list",
        "wish.must-grant",
        unbound('combo.kind == "bomb" and len(combo.cards) > 4'),
    ),
    "phoenix grants the wish": (
        "list",
        "wish.must-grant",
        (
            "return any(RANKS[card] == wish",
            "return (wish and combo.phoenix == wish) or any(RANKS[card] == wish",
        ),
    ),
    "wish binds a hand that cannot cover": (
        "list",
        "wish.must-grant",
        ("in covers_in(self.hands[seat], self.table))", "in covers_in(self.hands[seat], None))"),
    ),
    "wish binds bombs": (
        "list",
        "wish.bomb",
        ('"bomb" and self.table:', '"bomb" and self.table and not bound:'),
    ),
    "phoenix bomb": ("name", "phoenix.no-bomb", (' and not (kind == "bomb" and phoenix)', "")),
    "tens score five": ("score", "score.cards", ("10: 10", "10: 5")),
    "last player keeps tricks": (
        "score",
        "score.last",
        ("(seat if seat in self.out else first) % 2", "seat % 2"),
    ),
    "a tie ends the game": ("score", "game.end", (" and scores[0] != scores[1]", "")),
    "late tichu": ("round", "call.tichu", ("len(self.hands[seat]) < 14", "len(self.hands[seat]) < 13")),
}

BUGS = SEEN_IN_PUBLIC_ENGINES | ON_NO_LIST

# Each of these is wrong in both directions, or at every level, and so has many symptoms.
WITH_MANY_SYMPTOMS = {
    "full house ranked by its top card": ("counts.most_common(1)[0][0]", "top"),
    "full house ranked by its pair": ("counts.most_common(1)[0][0]", "counts.most_common(2)[1][0]"),
    "four and one make a full house": ("sizes == [2, 3]", "sizes in ([2, 3], [1, 4])"),
    "stairs ranked by their foot": ('return "stairs", top', 'return "stairs", min(ranks)'),
    "stairs need three pairs": ("set(sizes) == {2}:", "set(sizes) == {2} and len(ranks) > 4:"),
    "straights of four": ("len(ranks) >= 5", "len(ranks) >= 4"),
    "no straight bombs": ('            kind = "bomb"\n', "            pass\n"),
    "the phoenix is never an ace": ("in range(2, 15) if", "in range(2, 14) if"),
    "level plays cover": ("and combo.rank > table.rank\n", "and combo.rank >= table.rank\n"),
}
