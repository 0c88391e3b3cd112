"""A small Tichu engine that shares no code with cardproof. `tichu_adapter.py` puts it to the test.

Like most servers it ends a trick by itself.
"""

from collections import Counter, namedtuple
from functools import cache, lru_cache
from itertools import combinations, product

Combo = namedtuple("Combo", "kind cards rank phoenix")
RANKS = {"DOG": 0, "MAH": 1, "DRG": 15, "PHX": 16}
RANKS |= {face + suit: rank for rank, face in enumerate("23456789TJQKA", 2) for suit in "jspt"}
POINTS = {5: 5, 10: 10, 13: 10, 15: 25, 16: -25}
HOUSE_RULES = {
    "one_call_a_team": False,
    "no_call_after_first_out": False,
    "no_grand": False,
    "last_dragon_kept": False,
    "dragon_to_active": False,
    "double_win": 200,
    "target": 1000,
}


@cache
def shape(*ranks):
    """The kind and rank of two or more ranks, if they have one."""
    counts = Counter(ranks)
    sizes, top = sorted(counts.values()), max(ranks)
    in_a_row = top - min(ranks) + 1 == len(counts)
    if len(counts) == 1 and len(ranks) <= 4:
        return {2: "pair", 3: "triple", 4: "bomb"}[len(ranks)], top
    if sizes == [2, 3]:
        return "full-house", counts.most_common(1)[0][0]
    if in_a_row and set(sizes) == {2}:
        return "stairs", top
    if in_a_row and set(sizes) == {1} and len(ranks) >= 5:
        return "straight", top
    return None, None


def combos(cards, table=None):
    """Every way to play these cards."""
    if cards == ["PHX"]:
        rank = min(table.rank, 14) + 0.5 if table and table.kind == "single" else 1.5
        return [Combo("single", cards, rank, rank)]
    if len(cards) == 1:
        return [Combo("single", cards, RANKS[cards[0]], None)]
    if "DOG" in cards or "DRG" in cards:
        return []
    real, found = sorted(RANKS[card] for card in cards if card != "PHX"), []
    for phoenix in range(2, 15) if "PHX" in cards else [None]:
        kind, rank = shape(*real, phoenix) if phoenix else shape(*real)
        if kind == "straight" and len({card[-1] for card in cards}) == 1:
            kind = "bomb"
        if kind and not (kind == "bomb" and phoenix):
            found.append(Combo(kind, cards, rank, phoenix))
    return found


def beats(combo, table):
    if table is None:
        return True
    if combo.kind == "bomb":
        return table.kind != "bomb" or (len(combo.cards), combo.rank) > (len(table.cards), table.rank)
    return combo.kind == table.kind and len(combo.cards) == len(table.cards) and combo.rank > table.rank


@lru_cache(maxsize=256)
def candidates(*hand):
    """Groups of cards that may be combinations: a few of one or two ranks, or one or two of each in a run."""
    by_rank = {rank: [card for card in hand if RANKS[card] == rank] for rank in range(17)}
    wild = [[], ["PHX"]] if "PHX" in hand else [[]]
    sets = [list(part) for cards in by_rank.values() for n in (1, 2, 3, 4) for part in combinations(cards, n)]
    groups = sets + [a + b for a, b in combinations(sets, 2) if len(a + b) in (4, 5)]
    for width, low in product((1, 2), range(1, 14)):
        runs = [([], len(wild) - 1)]  # with the number of cards that each may yet fall short
        for cards in (by_rank[rank] for rank in range(low, 15)):
            runs = [
                ([*run, *part], spare - short)
                for run, spare in runs
                for short in range(spare + 1)
                for part in combinations(cards, width - short)
            ]
            groups += [run for run, _ in runs if len(run) > 2]
    unique = {frozenset(group + extra) for group in groups for extra in wild}
    return [[card for card in hand if card in group] for group in sorted(unique, key=sorted)]


def covers_in(hand, table):
    return [combo for cards in candidates(*hand) for combo in combos(cards, table) if beats(combo, table)]


def grants(combo, wish):
    return any(RANKS[card] == wish for card in combo.cards)


def points(cards):
    return sum(POINTS.get(RANKS[card], 0) for card in cards)


def may_call(rules, calls, seat):
    return not (rules["one_call_a_team"] and calls[(seat + 2) % 4] in ("tichu", "grand"))


class Opening:
    """From the deal to the end of the exchange."""

    def __init__(self, rules, deal):
        seen = 14 if rules["no_grand"] else 8
        self.rules, self.calls, self.gifts = rules, ["none" if seen == 14 else "undecided"] * 4, {}
        self.hands = [deal[first : first + seen] for first in range(0, 56, 14)]
        self.undealt = [deal[first + seen : first + 14] for first in range(0, 56, 14)]

    def decide(self, seat, called):
        if self.calls[seat] != "undecided" or (called and not may_call(self.rules, self.calls, seat)):
            return False
        self.calls[seat] = "grand" if called else "none"
        if "undecided" not in self.calls:
            self.hands = [hand + rest for hand, rest in zip(self.hands, self.undealt, strict=True)]
        return True

    def call_tichu(self, seat):
        if "undecided" in self.calls or self.calls[seat] != "none":
            return False
        if allowed := may_call(self.rules, self.calls, seat):
            self.calls[seat] = "tichu"
        return allowed

    def exchange(self, seat, cards):
        if "undecided" in self.calls or seat in self.gifts or len(set(cards) & set(self.hands[seat])) != 3:
            return False
        self.gifts[seat] = cards
        return True

    def first_lead(self):
        """The round, once all have given."""
        hands = [[card for card in self.hands[seat] if card not in self.gifts[seat]] for seat in range(4)]
        for seat, step in product(range(4), range(3)):
            hands[(seat + step + 1) % 4].append(self.gifts[seat][step])
        leader = next(seat for seat in range(4) if "MAH" in hands[seat])
        return Round(self.rules, hands, leader, None, None, None, [[], [], [], []], [], [], self.calls)


class Round:
    def __init__(self, rules, hands, turn, table, owner, wish, tricks, pile, out, calls):
        self.hands, self.turn, self.table, self.owner, self.wish = hands, turn, table, owner, wish
        self.rules, self.tricks, self.pile, self.out, self.calls = rules, tricks, pile, out, calls

    def is_bound(self, seat):
        """Must this seat grant the wish?"""
        if seat != self.turn or seat == self.owner or not self.wish:
            return False
        return any(grants(combo, self.wish) for combo in covers_in(self.hands[seat], self.table))

    def allows(self, seat, combo, bound):
        if self.turn is None or len(self.out) == 3 or not beats(combo, self.table):
            return False
        if combo.kind == "bomb" and self.table:
            return True
        return seat == self.turn != self.owner and (not bound or grants(combo, self.wish))

    def plays(self, seat):
        bound = self.is_bound(seat)
        return [combo for combo in covers_in(self.hands[seat], self.table) if self.allows(seat, combo, bound)]

    def find(self, seat, cards, phoenix):
        """The legal play that these cards make, or None."""
        if len(set(cards)) < len(cards) or not set(cards) <= set(self.hands[seat]):
            return None
        meant = [combo for combo in combos(cards, self.table) if phoenix in (None, combo.phoenix)]
        return next((combo for combo in meant if self.allows(seat, combo, self.is_bound(seat))), None)

    def may_pass(self, seat):
        return seat == self.turn != self.owner and self.table is not None and not self.is_bound(seat)

    def play(self, seat, cards, phoenix, wish):
        combo = self.find(seat, cards, phoenix)
        if not combo or (wish is not None and not ("MAH" in cards and 2 <= wish <= 14)):
            return False
        self.hands[seat] = [card for card in self.hands[seat] if card not in cards]
        self.wish = wish or (None if grants(combo, self.wish) else self.wish)
        self.table, self.owner, self.pile = combo, seat, self.pile + cards
        if not self.hands[seat]:
            self.out.append(seat)
        if len(self.out) == 3 and cards == ["DRG"] and not self.rules["last_dragon_kept"]:
            self.turn = seat
        elif self.is_over():
            self.collect(seat, None)
        elif cards == ["DOG"]:
            self.collect(seat, seat + 2)
        else:
            self.advance(seat)
        return True

    def pass_turn(self, seat):
        if not self.may_pass(seat):
            return False
        self.advance(seat)
        return True

    def give(self, seat, to):
        if self.rules["dragon_to_active"] and to in self.out:
            return False
        if not seat == self.turn == self.owner or to not in ((seat + 1) % 4, (seat + 3) % 4):
            return False
        self.collect(to, seat)
        return True

    def call_tichu(self, seat):
        if self.calls[seat] != "none" or len(self.hands[seat]) < 14 or self.is_over():
            return False
        if not may_call(self.rules, self.calls, seat) or (self.out and self.rules["no_call_after_first_out"]):
            return False
        self.calls[seat] = "tichu"
        return True

    def advance(self, seat):
        seats = [(seat + step) % 4 for step in (1, 2, 3, 4)]
        self.turn = next(other for other in seats if self.hands[other] or other == self.owner)
        if self.turn == self.owner and self.table.cards != ["DRG"]:
            self.collect(self.owner, self.owner)

    def collect(self, taker, leader):
        self.tricks[taker] += self.pile
        self.table, self.owner, self.pile, self.turn = None, None, [], None
        if not self.is_over():
            self.turn = next(seat % 4 for seat in range(leader, leader + 4) if self.hands[seat % 4])

    def is_double_win(self):
        return len(self.out) == 2 and sum(self.out) % 2 == 0

    def is_over(self):
        return len(self.out) == 3 or self.is_double_win()

    def score(self):
        score, first = [0, 0], self.out[0]
        for seat, call in enumerate(self.calls):
            stake = {"tichu": 100, "grand": 200}.get(call, 0)
            score[seat % 2] += stake if seat == first else -stake
        if self.is_double_win():
            score[first % 2] += self.rules["double_win"]
            return score
        for seat in range(4):
            score[(seat if seat in self.out else first) % 2] += points(self.tricks[seat])
            score[1 - seat % 2] += points(self.hands[seat])
        return score
