"""The playout policy: a softmax over the features of each move. It sees only what the mover does."""

from collections.abc import Mapping, Sequence
from math import exp, log
from typing import NamedTuple

from cardproof.core.digests import Stream, mixed, text_digest
from cardproof.core.node import weighted_index
from cardproof.core.parts import M, S
from cardproof.search.ismcts.tree import Description, Parts, Pile, SeatTree, sight_digest
from cardproof_spec.cards import Card

FEATURES, VERBS = 1 << 17, 251  # the first features are those of the verbs
ONE = 1 << 12  # a logit or a probability of 1
POINT = 1000  # the payoff of one point, or of a win in a game without scores

MOST_COMPARED = 64  # of a state's moves
_RARE = 3  # copies of a feature that seldom occurs, so that it is learnt as soon as the others
_CAUTION = (-3, 1, 0, -2, -3, -4, -5)  # the logit of each level of risk, before training
_SMALL = 4  # cards in a place
_LOG = tuple(round(ONE * log(max(1, each))) for each in range(MOST_COMPARED + 1))
_STEP = ONE // 16
_EXP = tuple(max(1, round(ONE * exp(-each * _STEP / ONE))) for each in range(128))

# For a seat and a move that may lose at once: the paths to a few parts of its sight, and by the digest of
# those parts how likely that is, from 1 to 6. Level 0 is unknown.
Risks = Mapping[int, tuple[tuple[int, ...], Mapping[int, int]]]


class Model(NamedTuple):
    """What self-play has shown about a game."""

    weights: Sequence[int]  # by feature
    risks: Risks
    paths: Sequence[int]  # all those of the risks
    most_steps: int  # of a playout
    cut_off: int  # the payoff after that
    sign: int  # -1 if low scores win
    spread: int  # the typical difference between two payoffs from one deal


class Preferences(NamedTuple):
    features: list[list[int]]  # by move
    learnt: list[int]  # the part of each logit that comes from training
    logits: list[int]
    weights: list[int]


def _features(move: Description, hand: Sequence[Card], context: int, names_cards: bool) -> list[int]:
    digest, verb, cards, groups, _ = move
    left = len(hand) - len(cards)
    found = [
        verb % VERBS,
        digest ^ context,
        (verb ^ context) + 1 + 8 * min(len(cards), 7) + min(max(0, left), 7),
    ]
    for group, number, rank, suit in groups:
        of_rank = min(3, max(0, len([card for card in hand if card.rank == rank]) - number))
        found += [(group ^ context) + of_rank, (verb ^ context) + 100 + 4 * min(number, 7) + of_rank]
        if len(cards) == 1:
            found.append((verb ^ context) + 200 + min(5, len([card for card in hand if card.suit == suit])))
    if not names_cards:  # as in a bid or a bet
        found += [digest ^ context ^ text_digest(card.name) for card in hand]
    return found


def _table_features(places: Sequence[Pile], hand: Sequence[Card]) -> list[int]:
    """The size of each small place, and whether the hand has the rank of its last card."""
    ranks, found = [card.rank for card in hand], []
    for number, (cards, hidden) in enumerate(places):
        if (size := len(cards) + hidden) <= _SMALL:
            found.append(64 * number + 2 * size + (len(cards) > 0 and cards[-1].rank in ranks))
    return found


def risk_key(paths: Sequence[int], parts: Parts) -> int:
    key = 0
    for path in paths:
        key = mixed(key, parts.get(path, 0))
    return key


def _add_risks(
    features: list[list[int]],
    logits: list[int],
    moves: Sequence[Description],
    model: Model,
    seat: int,
    parts: Parts,
    hand: Sequence[Card],
) -> None:
    """A risky move is judged by its risk. The others get the parts that decide risks, to learn hints from."""
    held = [text_digest(card.name) for card in hand]
    found = [mixed(path + parts.get(path, 0), card) for path in model.paths for card in held]
    keys = [other + risk_key(paths, parts) for other, (paths, _) in model.risks.items()]
    found += [mixed(key, card) for key in keys for card in held] * _RARE
    for index, (digest, verb, _, _, _) in enumerate(moves):
        if (risk := model.risks.get(digest + seat)) is not None:
            key = risk_key(risk[0], parts)
            level = risk[1].get(key, 0)
            features[index] = [verb + 300 + level] * _RARE + [digest ^ key] * 2
            logits[index] = _CAUTION[level] * ONE
            found += [key, mixed(digest, level)]
    for index, (digest, _, _, _, _) in enumerate(moves):
        if digest + seat not in model.risks:
            features[index] += [digest ^ each for each in found]


def preferences_of(
    tree: SeatTree[S, M], model: Model, state: S, seat: int, moves: Sequence[M]
) -> Preferences:
    """The verbs on offer stand for the situation: whether the seat may pass, say."""
    described, hand = [tree.described(move) for move in moves], tree.hand(state, seat)
    verbs, names_cards = 0, False
    for _, verb, cards, _, _ in described:
        verbs, names_cards = verbs | 1 << (verb & 31), names_cards or len(cards) > 0
    context = mixed(verbs, 0)
    features = [_features(each, hand, context, names_cards) for each in described]
    alike = [verb for _, verb, _, _, _ in described]
    logits = [-_LOG[min(alike.count(verb), MOST_COMPARED)] for verb in alike]  # all verbs start out equal
    sight = tree.sight(state, seat)
    table = _table_features(sight[0], hand)
    for index, each in enumerate(described):
        features[index] += [each[4] + 1000 + feature for feature in table]
    if model.risks:
        parts: Parts = {}
        sight_digest(sight, seat, parts)
        _add_risks(features, logits, described, model, seat, parts, hand)
    learnt = [sum([model.weights[each & (FEATURES - 1)] for each in own]) for own in features]
    logits = [logit + learnt[index] for index, logit in enumerate(logits)]
    return Preferences(features, learnt, logits, softmax(logits))


def softmax(logits: Sequence[int]) -> list[int]:
    most = max(logits)
    return [_EXP[min((most - each) // _STEP, len(_EXP) - 1)] for each in logits]


def compared(moves: Sequence[M], rng: Stream) -> Sequence[M]:
    return moves if len(moves) <= MOST_COMPARED else [rng.choice(moves) for _ in range(MOST_COMPARED // 2)]


def drawn(weights: Sequence[int], rng: Stream) -> int:
    return weighted_index(weights, rng.below(sum(weights)))


def next_choice(tree: SeatTree[S, M], state: S, rng: Stream, most_steps: int) -> S:
    """The state after any shuffles and rolls."""
    for _ in range(most_steps):
        if tree.winners(state) is not None:
            break
        if cards := tree.to_shuffle(state):
            state = tree.shuffled(state, tuple(rng.shuffled(cards)))
        elif tree.actor(state) < 0:
            rolls = tree.moves(state)
            state = tree.apply(state, rolls[drawn(tree.weights(rolls), rng)])
        else:
            break
    return state


def payoffs(tree: SeatTree[S, M], model: Model, state: S, since: S, steps: int) -> list[int]:
    """By seat. A win counts for a little less the longer it takes, so that nobody puts it off for ever."""
    if (winners := tree.winners(state)) is None:
        return [model.cut_off] * tree.seats()
    if (scores := tree.scores(state, since)) is not None:
        return [int(model.sign * POINT * each) for each in scores]
    length = POINT * steps // (4 * model.most_steps)
    loss = length if tree.seats() == 1 else 0  # in a patience, getting further leads to the rare win
    return [POINT - length if seat in winners else loss for seat in range(tree.seats())]
