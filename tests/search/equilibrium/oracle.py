"""A best response by plain recursion over every order of every deal and shuffle, through the game's spec."""

from collections import defaultdict
from itertools import permutations
from math import factorial

from cardproof.search.equilibrium.extensive_form import NO_ACTION


def best_response(entry, rules, solved, seat):
    """Seat 0's score if `seat` answers the solved strategy as well as it can."""
    spec, sign = entry.game.spec, (1 - 2 * seat) * solved.payoff.sign

    def seen(worlds):
        """Each world is a position, its weight, and the opponent's history and last action."""
        total, groups = 0, defaultdict(list)
        for at, weight, history, action in worlds:
            if at.winners is not None:
                total += sign * weight * at.definition.module.scores(at.state)[0]
            else:
                sight = solved.expander.sight(spec.view(at, 1 - seat), at.turn)
                known = solved.form.histories[history, action, sight]
                groups[repr(spec.view(at, seat)), at.turn].append((at, weight, known))
        return total + sum(value(group, turn) for (_, turn), group in groups.items())

    def value(group, turn):
        if turn == seat:
            return max(
                seen([(at.after(at.moves[key]), weight, known, NO_ACTION) for at, weight, known in group])
                for key in group[0][0].moves
            )
        return seen(
            (at.after(step), weight * chance, known, action)
            for at, weight, known in group
            for step, chance, action in steps(at, known)
        )

    def steps(at, known):
        if cards := at.to_shuffle:
            return [
                (spec.shuffled(order), 1 / factorial(len(cards)), NO_ACTION) for order in permutations(cards)
            ]
        if rolls := at.rolls.values():
            return [(roll, roll.weight / sum(each.weight for each in rolls), NO_ACTION) for roll in rolls]
        actions = solved.form.sets[known].actions
        return [
            (move, solved.strategy[each], each) for move, each in zip(at.moves.values(), actions, strict=True)
        ]

    deals = list(permutations(spec.deck(rules)))
    return sign * seen(
        (spec.start(deal, rules).unchecked(), 1 / len(deals), seat - 2, NO_ACTION) for deal in deals
    )
