"""The original game for Z3, move by move up to the first reshuffle. Bit j is the deal's j-th card."""

import z3


def can_win_within(deal, rules, horizon):
    def mask(start, count):
        return z3.BitVecVal((1 << count) - 1 << start, 64)

    ranks = [
        sum(1 << j for j, card in enumerate(deal) if card.rank == rank) for rank in {c.rank for c in deal}
    ]

    def alike(one, other):
        return z3.Or([z3.And(one & rank != 0, other & rank != 0) for rank in ranks])

    def one_of(card, cards):
        return z3.And(card & cards != 0, card & card - 1 == 0)

    dealt = rules.players * rules.hand_size
    hands = [mask(seat * rules.hand_size, rules.hand_size) for seat in range(rules.players)]
    lines = [mask(dealt + line * rules.line_length, rules.line_length) for line in range(rules.lines)]
    owed = [z3.BitVecVal(0, 64)] * rules.players  # as many low bits as the hand is short of cards
    top, guard, turn = mask(dealt + rules.lines * rules.line_length, 1), mask(0, 0), z3.BitVecVal(0, 3)
    solver, alive, wins = z3.SolverFor("QF_BV"), z3.BoolVal(True), []
    for step in range(horizon):
        attack, assault = z3.Bools(f"attack{step} assault{step}")
        paid, struck = z3.BitVecs(f"paid{step} struck{step}", 64)
        at = [z3.BitVec(f"line{step}", 3) == line for line in range(rules.lines)]
        end = z3.Not(z3.Or(attack, assault))
        hand = sum(z3.If(turn == seat, hands[seat], 0) for seat in range(rules.players))
        line = sum(z3.If(at[index], lines[index], 0) for index in range(rules.lines))
        is_head = z3.And(one_of(struck, line), z3.ULT(line, struck << 1))
        legal = z3.And(
            z3.Or(at),
            z3.Implies(attack, z3.And(z3.Not(assault), one_of(paid, hand), is_head, alike(paid, struck))),
            z3.Implies(assault, line == 0),
        )
        turned = z3.And(assault, guard == 0)
        guard, top = z3.If(turned, top, guard), z3.If(turned, top << 1, top)
        alive = z3.And(alive, legal, z3.ULE(top, 1 << len(deal)))
        wins.append(z3.And(alive, assault, alike(hand, guard)))

        last = z3.And(end, turn == rules.players - 1)
        for index in range(rules.lines):
            kept = z3.If(z3.And(attack, at[index]), lines[index] ^ struck, lines[index])
            refilled = z3.If(z3.And(assault, at[index]), (top << rules.line_length) - top, kept)
            lines[index] = z3.If(last, refilled | top << index, refilled)
        top = z3.If(assault, top << rules.line_length, z3.If(last, top << rules.lines, top))
        guard, turn = z3.If(last, 0, guard), z3.If(last, 0, z3.If(end, turn + 1, turn))
        for seat in range(rules.players):
            spends, draws = z3.And(attack, turn == seat), z3.And(end, turn == seat)
            drawn = z3.If(
                draws, sum(z3.If(owed[seat] >> k & 1 == 1, top << k, 0) for k in range(rules.hand_size)), 0
            )
            hands[seat] = z3.If(spends, hands[seat] ^ paid, hands[seat] | drawn)
            owed[seat] = z3.If(spends, owed[seat] << 1 | 1, z3.If(draws, 0, owed[seat]))
            top += drawn
        alive = z3.And(alive, z3.ULE(top, 1 << len(deal)))
    return solver.check(z3.Or(wins)) == z3.sat
