"""An itemised score adds up to the spec's own."""

from collections import Counter
from dataclasses import replace
from itertools import islice
from random import Random

from cardproof.core.play import play
from cardproof.games import GAMES, find_game
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, points
from cardproof_spec.tichu.state import Call, Phase
from tests.tables import ROOT


def sums(score):
    gained = [
        sum(item.points for item in score.items if item.side == side) for side in range(len(score.sides))
    ]
    return tuple(had + more for had, more in zip(score.before, gained, strict=True))


def last_step(game, state, seed):
    for move in game.load_engine()(state).play_out(seed):
        before, state = state, game.spec.apply(state, move)
    return before, state


def test_tichu_on_random_rounds():
    game, rng, rules = GAMES["tichu"], Random(1), Counter()
    cards = {card.name: card for card in DECK}
    for seed in range(300):
        dealt = game.spec.start(game.deal(game.rules(), seed), game.rules())
        start = replace(
            dealt,
            hands=tuple(map(frozenset.union, dealt.hands, dealt.undealt)),
            undealt=(frozenset(),) * 4,
            phase=Phase.PLAY,
            calls=tuple(rng.choices([Call.NONE, Call.TICHU, Call.GRAND], k=4)),
            scores=(rng.randrange(-200, 1000, 5), rng.randrange(-200, 1000, 5)),
        )
        before, after = last_step(game, start, seed)
        score = game.rulings.score(before, after)
        assert (score.settled, score.before, sums(score)) == (True, start.scores, after.scores)
        assert not game.rulings.score(start, before).settled
        for item in score.items:
            rules[item.rule] += 1
            if named := item.text.partition(": ")[2]:
                assert points(map(cards.get, named.split()), Rules()) == item.points
    assert {rule for rule, seen in rules.items() if seen > 20} == {
        *("score.cards", "score.last", "score.calls", "round.double-win")
    }


def test_teech_on_random_hands():
    game = GAMES["teech"]
    for seed in range(100):
        start = game.spec.start(game.deal(game.rules(), seed), game.rules(), (seed % 3, seed % 2))
        before, after = last_step(game, start, seed)
        score = game.rulings.score(before, after)
        assert (score.settled, score.before, sums(score)) == (True, start.scores, after.scores)


def test_a_game_of_ones_own():
    game, rng = find_game(str(ROOT / "examples/hollywood.py")), Random(1)
    start = game.spec.start(game.deal(game.rules(), 1), game.rules())
    steps = list(islice(play(game.spec, start, lambda _, legal: rng.choice(legal)), 150))
    scores = [game.rulings.score(step.before, step.after) for step in steps]
    assert list(map(sums, scores)) == [step.after.state.scores for step in steps]
    assert 1 < sum(score.settled for score in scores) < len(steps)
