"""Rounds that cover each stage of play: every move offered at each stage, and the rare endings."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice, permutations, product
from random import Random

from cardproof.core.play import Transition
from cardproof.games.tichu.conformance.conventions import is_won
from cardproof.games.tichu.conformance.offers import every_offer
from cardproof.games.tichu.conformance.rounds import ruled_endgame
from cardproof.games.tichu.conformance.scripts import PlayStyle, choice, script
from cardproof.games.tichu.house_plays import likely_bombs
from cardproof.games.tichu.positions import deal_with_bombs
from cardproof.games.tichu.shapes import cards_of
from cardproof.tools.conform.cases import Case, legal_steps
from cardproof.tools.conform.corpus import Family, in_turn, repeatedly
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANKS, Card, Cards
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DOG, DRAGON, FULL_HAND, MAH_JONG, PHOENIX
from cardproof_spec.tichu.combinations import readings
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.state import SEATS, Call, Exchange, Grand, Move, Phase, Play, State, Tichu, after
from cardproof_spec.tichu.trick import dragon_on_top
from cardproof_spec.tichu.wish import grants

Round = Case[State, Move]
Begin = Callable[[Rules, Random], Round]

_AFTERWARDS = 6  # legal moves after a refusal, to reveal a corrupted state
_TRIES = 40


_OPENING: dict[str, Callable[[State], bool]] = {
    "nobody has decided": lambda state: set(state.calls) == {Call.UNDECIDED},
    "some have decided": lambda state: state.phase is Phase.GRAND and set(state.calls) != {Call.UNDECIDED},
    "nobody has given": lambda state: state.phase is Phase.EXCHANGE and not any(state.gifts),
    "one has given": lambda state: state.phase is Phase.EXCHANGE and sum(map(bool, state.gifts)) == 1,
    "more have given": lambda state: state.phase is Phase.EXCHANGE and sum(map(bool, state.gifts)) > 1,
    "the first lead": lambda state: state.phase is Phase.PLAY and not state.table and not any(state.tricks),
    "the first trick": lambda state: bool(state.table) and not any(state.tricks),
}
_PLAY: dict[str, Callable[[State], bool]] = {
    "a lead": lambda state: state.phase is Phase.PLAY and not state.table and any(state.tricks),
    "a seat is out": lambda state: state.phase is Phase.PLAY and bool(state.table and state.out),
    "a wish": lambda state: bool(state.wish),
    "a trick is won": lambda state: is_won(state) and not dragon_on_top(state),
    "the Dragon has won": lambda state: is_won(state) and dragon_on_top(state),
    "the last gift": lambda state: state.phase is Phase.LAST_GIFT,
    "the end": lambda state: spec.to_act(state) is None,
}


def families(rules: Rules) -> Sequence[Family[State, Move]]:
    stages = [*product([_dealt], _OPENING.values())] * 10 + [
        *product([_thinned, _endgame], _PLAY.values())
    ] * 4
    orders, wishes = list(permutations(SEATS)), list(product((5, 6, 9), (2, 5, 6, 10, 14)))
    makers = {
        "every move": (len(stages), in_turn(stages, partial(_every_move, rules))),
        "short rounds": (150, repeatedly(partial(_short_round, rules))),
        "calls": (60, repeatedly(partial(_calls, rules))),
        "bombs out of turn": (80, repeatedly(partial(_bombed, rules))),
        "wishes with a straight": (60, in_turn(wishes, partial(_wishing, rules))),
        "any order": (len(orders), in_turn(orders, partial(_in_order, rules))),
    }
    return [Family(name, count, make, edition=2, share=2) for name, (count, make) in makers.items()]


def _dealt(rules: Rules, rng: Random) -> Round:
    deal = deal_with_bombs(rng)
    return Case("round", spec.start(deal, rules), deal=deal)


def _endgame(rules: Rules, rng: Random) -> Round:
    return Case("round", ruled_endgame(rules, rng))


def _end_of(case: Round) -> State:
    steps = legal_steps(spec, case)
    return steps[-1].after if steps else case.start


def _then(case: Round, moves: Sequence[Move]) -> Round:
    return replace(case, moves=(*case.moves, *moves))


def _played(state: State, style: PlayStyle, rng: Random) -> Iterator[Transition[State, Move]]:
    while spec.to_act(before := state) is not None:
        state = spec.apply(before, move := choice(before, style, rng))
        yield Transition(before, move, state)


def _onwards(case: Round, rng: Random, moves: int = _AFTERWARDS) -> Round:
    return _then(
        case, [step.move for step in islice(_played(_end_of(case), PlayStyle.drawn(rng), rng), moves)]
    )


def _up_to_the_lead(rules: Rules, hands: Sequence[Cards], rng: Random) -> Round:
    """A deal, and an opening that leaves the seats with these hands."""
    received = [rng.sample(sorted(hand), 3) for hand in hands]
    gifts = [tuple(received[after(seat, steps)][steps - 1] for steps in (1, 2, 3)) for seat in SEATS]
    dealt = [sorted(hands[seat].difference(received[seat]).union(gifts[seat])) for seat in SEATS]
    deal: tuple[Card, ...] = tuple(card for hand in dealt for card in rng.sample(hand, FULL_HAND))
    case = Case[State, Move]("round", spec.start(deal, rules), deal=deal)
    if case.start.phase is Phase.GRAND:
        case = _onwards(case, rng, len(SEATS))
    return _then(case, [Exchange(seat, gifts[seat]) for seat in SEATS])


def _one_of_each_rank(rng: Random) -> tuple[int, list[Cards]]:
    """The leader, and hands that are each a long straight and a special card."""
    leader, hands = rng.choice(SEATS), list[Cards]()
    specials = [MAH_JONG, *rng.sample([DOG, DRAGON, PHOENIX], 3)]
    for seat in SEATS:
        hands.append(cards_of(rng, RANKS, frozenset().union(*hands)) | {specials[(seat - leader) % 4]})
    return leader, hands


def _thinned(rules: Rules, rng: Random) -> Round:
    """From a deal, a trick of four straights leaves four cards each: an endgame for any engine."""
    leader, hands = _one_of_each_rank(rng)
    case = _up_to_the_lead(rules, hands, rng)
    for steps in SEATS:
        seat = after(leader, steps)
        cards = tuple(card for card in sorted(hands[seat]) if card.rank in RANKS[steps : steps + 10])
        case = _then(case, [Play(seat, cards, readings(cards, rules)[0].kind)])
    return case


def _short_round(rules: Rules, rng: Random) -> Iterator[Round]:
    case = _thinned(rules, rng)
    yield _then(case, list(script(_end_of(case), rng, replace(PlayStyle.drawn(rng), hoards=True))))


def _every_move(rules: Rules, of: tuple[Begin, Callable[[State], bool]], rng: Random) -> Iterator[Round]:
    begin, is_stage = of
    for _ in range(_TRIES):
        case, style = begin(rules, rng), replace(PlayStyle.drawn(rng), any_reading=False)
        state = _end_of(case)
        steps = islice(_played(state, style, rng), 12 if begin is _dealt else None)
        while not is_stage(state) and (step := next(steps, None)):
            case, state = _then(case, [step.move]), step.after
        if is_stage(state):
            offers = [move for move in every_offer(state, rng) if not is_legal(state, move)]
            yield _onwards(_then(case, rng.sample(offers, len(offers))), rng)
            return


def _calls(rules: Rules, rng: Random) -> Iterator[Round]:
    """Many calls, at each point where house rules differ: after the partner's, a play, or going out."""
    leader, hands = _one_of_each_rank(rng)
    opening = _up_to_the_lead(rules, hands, rng)
    case = replace(opening, moves=())
    for seat in SEATS if case.start.phase is Phase.GRAND else ():
        case = _then(case, [Grand(seat, rng.random() < 0.35)])
        case = (
            case
            if spec.to_act(state := _end_of(case)) != seat or state.phase is not Phase.GRAND
            else _onwards(case, rng, 1)
        )
    cards = tuple(sorted(hands[leader]))[: rng.choice([1, FULL_HAND, FULL_HAND])]
    for moves in (opening.moves[-4:-2], opening.moves[-2:], [Play(leader, cards)]):
        case = _then(case, [*(Tichu(seat) for seat in SEATS if rng.random() < 0.1), *moves])
    yield _onwards(_then(case, [Tichu(seat) for seat in rng.sample(SEATS, len(SEATS))]), rng)


def _bombed(rules: Rules, rng: Random) -> Iterator[Round]:
    """Many of them grant a wish."""
    state, seat = ruled_endgame(rules, rng), rng.choice(SEATS)
    for bomb in (
        likely_bombs(state.hands[seat], state.rules, state.table)[:1]
        if state.table and seat != state.turn
        else ()
    ):
        wish = rng.choice(bomb.cards).rank
        may_stand = (
            not any(MAH_JONG in hand for hand in state.hands)
            and state.table
            and not grants(state.table, wish)
        )
        start = replace(state, wish=wish) if may_stand and rng.random() < 0.7 else state
        yield _onwards(Case("round", start, (Play(seat, bomb.cards, bomb.kind),)), rng, 12)


def _wishing(rules: Rules, of: tuple[int, int], rng: Random) -> Iterator[Round]:
    """The first lead is a straight of that length with the Mah Jong, and the wish is in it or above it."""
    leader, hands = _one_of_each_rank(rng)
    length, wish = of
    cards = tuple(sorted(hands[leader]))[:length]
    lead = Play(leader, cards, readings(cards, rules)[0].kind, wish=wish)
    case = _then(_up_to_the_lead(rules, hands, rng), [lead])
    yield _then(case, list(islice(script(_end_of(case), rng), 2 * _AFTERWARDS)))


def _in_order(rules: Rules, order: Sequence[int], rng: Random) -> Iterator[Round]:
    decisions = [Grand(seat, rng.random() < 0.3) for seat in order]
    yield _onwards(_then(_dealt(rules, rng), decisions), rng, 10)
