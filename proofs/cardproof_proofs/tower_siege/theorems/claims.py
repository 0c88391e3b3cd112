"""Readers' claims that Z3 and the spec settle between them."""

from dataclasses import replace
from random import Random

import z3

from cardproof_proofs.answers import Answer, ProofFault
from cardproof_proofs.questions import question, theorem
from cardproof_proofs.solver import Trail, prove
from cardproof_proofs.tower_siege.model.deals import Deal
from cardproof_proofs.tower_siege.model.layout import Layout, Transition
from cardproof_proofs.tower_siege.model.lock import locked
from cardproof_proofs.tower_siege.theorems.lock import can_lock, prove_lock
from cardproof_proofs.tower_siege.theorems.silence import always_able
from cardproof_proofs.tower_siege.witnesses import random_game, witness_of
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.tower_siege.attacks import attacks
from cardproof_spec.tower_siege.lock import is_locked
from cardproof_spec.tower_siege.rules import Discarding, Rules, TwoCardAttack
from cardproof_spec.tower_siege.state import Discard, EndTurn, PickLine, State

GAMES_TRIED = 300


def under(variant: str, rules: Rules, *kinds: TwoCardAttack) -> Rules:
    """A claim about a variant is checked on that variant, unless the rules are already in its family."""
    if rules.two_card_attack in (spec.VARIANTS[variant].two_card_attack, *kinds):
        return rules
    if rules != Rules(rules.players):
        raise BadInput(f"this claim is about the variant {variant}, so it does not apply to these rules")
    return replace(spec.VARIANTS[variant], players=rules.players)


def _with_only_these_in_lines(cards: list[Card], rules: Rules) -> State:
    return State(
        rules, (), tuple((card,) for card in cards), tuple(c for c in spec.deck(rules) if c not in cards)
    )


def ranks_that_lock(rules: Rules, trail: Trail) -> list[int]:
    """The ranks that are proved to make a deal dead if they have one card in each line."""
    if rules.lines != 4:
        raise BadInput("this claim is about four lines")
    layout = Layout(rules, "any")
    sound, unlocked = layout.each_card_in_one_place(), z3.Not(locked(layout))
    shared = {r: z3.And([layout.has_rank(layout.at[line], r) for line in layout.lines]) for r in layout.ranks}
    ranks = [
        rank for rank, cards in layout.ranks.items() if is_locked(_with_only_these_in_lines(cards, rules))
    ]
    if ranks:
        with trail.step("such a rank, with a card in every line, locks the table"):
            prove(z3.And(sound, z3.Or([shared[rank] for rank in ranks])), z3.Not(unlocked))
        prove_lock(rules, trail)
    return ranks


@theorem("tower-siege.one-each")
def one_each(rules: Rules) -> Answer:
    """If four players each hold one card of a rank, do those stay in their hands for good?"""
    rules, trail = replace(rules, players=4), Trail()
    if rules.two_card_attack is TwoCardAttack.NONE and rules.discard is Discarding.NONE:
        step = Transition(rules)
        before, after = step.before, step.after
        kept = [
            z3.Implies(
                z3.And([before.has_rank(before.at[hand], rank) for hand in before.hands]),
                z3.And(
                    [before.at[hand][card] == after.at[hand][card] for hand in before.hands for card in cards]
                ),
            )
            for rank, cards in before.ranks.items()
        ]
        with trail.step(
            "while four hands each hold a card of a rank, no step moves one; so by induction none ever does"
        ):
            prove(step.by(), z3.And(kept))
        sentence = "With four players: no card of that rank is left to become a head, so none can be played."
        return Answer("yes", "proof", sentence, tuple(trail.steps))

    rng, deck = Random(0), spec.deck(rules)
    for _ in range(GAMES_TRIED):
        cards = rng.sample(deck[4:], len(deck) - 4)
        for seat, two in enumerate(deck[:4]):
            cards.insert(seat * rules.hand_size, two)
        start, moves = spec.start(cards, rules), []
        for _, move, state in random_game(start, rng, 12):
            moves.append(move)
            if not state.discards.isdisjoint(deck[:4]):
                sentence = "Four players are each dealt a Two, and this random game on the spec spends one."
                return Answer(
                    "no", "witness", sentence, (), witness_of(cards, rules, moves), start, frozenset(deck[:4])
                )
    return Answer("unknown", "bounded", f"No such card left a hand in {GAMES_TRIED} short random games.")


@question("tower-siege.useless-cards")
def no_useless_cards(rules: Rules) -> Answer:
    """Do the two-suited changes stop useless cards from derailing the game?"""
    rules, trail = under("two-suited", rules), Trail()
    if can_lock(rules, trail) or not always_able(rules, trail):
        return Answer(
            "unknown", "bounded", "Some full hands cannot attack under these switches.", tuple(trail.steps)
        )
    sentence = (
        "In this sense: under two-suited a full hand can remove any head, "
        "since it has two of a suit, so no card is useless and none blocks a line. "
        "That is not a proof that every deal can be won."
    )
    return Answer("yes", "proof", sentence, tuple(trail.steps))


@question("tower-siege.never-able-to-play")
def never_able_to_play(rules: Rules) -> Answer:
    """Can a player go a whole game without being able to attack?"""
    trail = Trail()
    if always_able(rules, trail):
        sentence = "A player's first turn starts with a full hand, and that can remove any head."
        return Answer("no", "proof", sentence, tuple(trail.steps))
    rng, deck = Random(0), spec.deck(rules)
    # Long games make the better witnesses. Failing those, many short ones are tried.
    long_games = 400 if rules.discard is Discarding.NONE else 150  # with discards they seldom end
    lengths = [80] * long_games + [9] * (20 * GAMES_TRIED)
    most, answer = 0, Answer("unknown", "bounded", f"It did not happen in {len(lengths):,} random games.")
    for length in lengths:
        if most and length < lengths[0]:
            break
        cards = rng.sample(deck, len(deck))
        start = spec.start(cards, rules)
        game = list(random_game(start, rng, length))
        if not game or not spec.outcome(game[-1][2]):
            continue
        able = {state.turn for state, _, _ in game if not state.chores and any(attacks(state, state.turn))}
        ends = [
            move.seat for _, move, _ in game if isinstance(move, EndTurn | Discard) and move.seat not in able
        ]
        seat = max(ends, key=ends.count, default=0)
        if ends.count(seat) > most:
            most = ends.count(seat)
            sentence = (
                f"In this whole game, found by random play on the spec, seat {seat} has no attack in any of "
                f"its turns ({most})."
            )
            witness = witness_of(cards, rules, [move for _, move, _ in game]) | {"seat": seat}
            answer = Answer("yes", "witness", sentence, (), witness, start)
    return answer


@question("tower-siege.three-nines")
def three_nines(rules: Rules) -> Answer:
    """Under add-up, can three Nines as heads leave a player with no attack?"""
    rules, trail = under("add-up", rules, TwoCardAttack.SUM), Trail()
    deal = Deal(rules, top_cards=1)
    nines = [deal.has_rank(head, 9) for head in deal.heads[:3]]
    stuck = [z3.Not(deal.attacks("hand 0", head)) for head in (*deal.heads, *deal.top)]
    cards = deal.find(*nines, *stuck) if rules.lines > 3 else None
    if cards is None:
        return Answer("unknown", "bounded", "It cannot happen in the first turn; later turns were not tried.")
    state = spec.start(cards, rules)
    moves = [PickLine(0, rules.lines - 1)] if state.chores else []
    with trail.step("in Z3's deal seat 0 faces three Nines, and has no attack", "spec"):
        state = spec.apply(state, moves[0]) if moves else state
        heads = frozenset(line[-1] for line in state.lines if line[-1].rank == 9)
        if len(heads) < 3 or any(attacks(state, 0)):
            raise ProofFault("the spec sees it otherwise")
    sentence = "Seat 0 has no pair and no sum for any head here. It can only discard, or end its turn."
    return Answer(
        "yes", "witness", sentence, tuple(trail.steps), witness_of(cards, rules, moves), state, heads
    )
