"""The worlds that the general player searches are games that its seat cannot tell from the real one."""

from collections import Counter
from random import Random

import pytest

from cardproof.core.digests import Stream
from cardproof.core.seating import Seating
from cardproof.games import find_entry
from cardproof.search.ismcts.player import _RESTARTS, _STALLS
from cardproof.search.ismcts.repair import extended, restored
from cardproof.search.ismcts.sampling import sampled
from cardproof.search.ismcts.worlds import Seen
from tests.tables import ROOT

SEAT = 0


class Table:
    """A game in which seat 0 has a player that watches, while every move is chosen for it."""

    def __init__(self, name, playouts=2, settings=()):
        entry = find_entry(str(ROOT / name) if name.endswith(".py") else name)
        self.spec, self.rules = entry.game.spec, entry.game.rules(None, list(settings))
        self.players = entry.space.search_players(self.rules, playouts, False)
        self.tree = self.players.tree

    def deal(self, order, seed=0):
        self.seating = Seating(self.spec, {SEAT: self.players}, seed)
        self.show(self.tree.start(tuple(order)))

    def show(self, state):
        self.state = state
        self.seating.show(state)

    def play(self, move):
        if self.tree.actor(self.state) == SEAT:
            self.seating.tell(self.state, SEAT, move)
        self.show(self.tree.apply(self.state, move))

    def play_randomly(self, steps, rng):
        """Stops before the end. Yields each state before its move, with the move."""
        tree = self.tree
        for _ in range(steps):
            if cards := tree.to_shuffle(self.state):
                self.show(tree.shuffled(self.state, tuple(rng.sample(cards, len(cards)))))
                continue
            move = rng.choice(tree.moves(self.state))
            if tree.winners(tree.apply(self.state, move)) is not None:
                return
            yield self.state, move
            self.play(move)

    def worlds(self, number):
        player = self.seating.players[SEAT]
        assert player._has_world(1)
        known, rng = Seen(SEAT, player._history), Stream(1)
        world = restored(self.tree, player._world, known, rng)
        return sampled(self.tree, self.players.prepared.model, world, known, number, rng)[0]


def shuffled_deck(table, rng):
    deck = table.tree.deck()
    return rng.sample(deck, len(deck))


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("name", "steps"),
    [
        ("teech", 6),
        ("tests/data/games/hanabi.py", 8),
        ("examples/goofspiel.py", 5),
        slow("tests/data/games/love_letter.py", 4),
        slow("tests/data/games/crazy_eights.py", 25),
        slow("tests/data/games/big_two.py", 20),
        slow("tower-siege", 12),
    ],
)
def test_worlds_differ_but_give_the_seat_its_view(name, steps):
    table, rng = Table(name), Random(2)
    table.deal(shuffled_deck(table, rng))
    assert list(table.play_randomly(steps, rng))
    spec, worlds = table.spec, table.worlds(12)
    assert all(spec.view(world, SEAT) == spec.view(table.state, SEAT) for world in worlds)
    hidden = {repr(getattr(world, "state", world)) for world in worlds}
    assert len(hidden) > 2


def test_a_seat_that_did_not_follow_suit_holds_none_of_it():
    """The view says neither who played which card nor what was led, so only the history shows this."""
    table, rng = Table("examples/hearts.py", settings=["passes=0"]), Random(4)
    table.deal(shuffled_deck(table, rng))
    voids = {
        (position.state.turn, position.state.trick[0].suit)
        for position, move in table.play_randomly(28, rng)
        if position.state.trick and move.value.suit != position.state.trick[0].suit
    }
    unseen = Counter(card.suit for hand in table.state.state.hands[1:] for card in hand)
    assert any(seat != SEAT and unseen[suit] > 2 for seat, suit in voids)  # a blind redeal would break it
    hands = {world.state.hands for world in table.worlds(20)}
    assert len(hands) > 5
    assert not any(card.suit == suit for each in hands for seat, suit in voids for card in each[seat])


def test_two_games_that_a_seat_cannot_tell_apart_get_the_same_move():
    table = Table("examples/hearts.py")
    first = shuffled_deck(table, Random(5))
    held = table.tree.hand(table.tree.start(tuple(first)), SEAT)
    others = iter([card for card in first if card not in held][::-1])
    twin = [card if card in held else next(others) for card in first]

    def choices(order):
        for seed in range(8):
            table.deal(order, seed)
            yield table.spec.write_move(table.seating.ask(table.state, SEAT))

    chosen = list(choices(first))
    hand_of_1 = table.tree.hand(table.state, 1)
    assert chosen == list(choices(twin))
    assert table.tree.hand(table.state, 1) != hand_of_1
    assert len(set(chosen)) > 1  # so the worlds matter


@pytest.mark.parametrize(("restarts", "is_lost"), [(_RESTARTS - 1, False), (_RESTARTS, True)])
def test_restarts_are_counted_for_each_choice(monkeypatch, restarts, is_lost):
    """Restarts that ended in a world must not bring a later choice nearer to moving at random."""
    table = Table("tests/data/games/hanabi.py")
    table.deal(shuffled_deck(table, Random(2)))
    run, stalls = table.players.prepared.run, []

    def stalling(function, *arguments):
        return stalls.pop() if function is extended and stalls else run(function, *arguments)

    monkeypatch.setattr(table.players.prepared, "run", stalling)
    for _ in range(2):
        stalls[:] = [([], [], [])] * (restarts * _STALLS)
        table.seating.ask(table.state, SEAT)
    assert any("at random" in each for each in table.players.remarks) == is_lost
