"""A part of `verify`: predicates mean the same in the engine's recorded rounds as on the spec."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import numpy as np

from cardproof.core.assertions import Expect
from cardproof.core.game import Game
from cardproof.core.parts import Check, M, R, S
from cardproof.tools.ask.recordings import RandomRounds
from cardproof.tools.ask.vocabulary import RoundPredicates
from cardproof_proofs.conditions import Condition, evaluate

_ROWS, _MOVES_CHECKED = 1000, 200
_SHARE_ASKED = 0.1  # of each predicate's usual answers, since the spec is slow to list plays

Predicate = tuple[str, tuple[object, ...]]  # a name and its arguments


def predicates_check(
    game: Game[R, S, M], predicates: RoundPredicates[R, S, M], draw: Callable[[Random], Sequence[Predicate]]
) -> Check:
    """`draw` gives each predicate with some arguments."""
    claim = "the predicates of questions mean the same in recorded rounds"
    return Check("words", claim, "move", partial(_run, game, predicates, draw), jobs=2)


def _run(
    game: Game[R, S, M],
    predicates: RoundPredicates[R, S, M],
    draw: Callable[[Random], Sequence[Predicate]],
    number: int,
    rng: Random,
) -> int:
    assert game.generators
    spec, expect = game.spec, Expect[S, M]("words")
    rules = spec.rules_of(game.generators.new_game(rng))
    recording = predicates.recorder()(rules, rng.getrandbits(32), _ROWS, ["calls"] * (number % 2))
    rounds, checked = RandomRounds(recording), 0
    for start, end in zip(rounds.starts, rounds.ends, strict=True):
        deal, opening = predicates.opening(recording.state(start))
        state, asked = spec.start(deal, rules), [Condition(game.name, *predicate) for predicate in draw(rng)]
        for move in opening:
            state = spec.apply(state, move)
        cards = sorted(card for zone in spec.zones(recording.state(start)) for card in zone.cards)
        expect.equal("the deck at a recorded first lead", cards, sorted(spec.deck(rules)))
        columns = [evaluate(predicate, recording) for predicate in asked]
        for row in range(start, end):
            later = spec.apply(state, move := recording.move(row))
            for predicate, column in zip(asked, columns, strict=True):
                is_rare = np.mean(column[start:end] == column[row]) < _SHARE_ASKED
                is_asked = is_rare or rng.random() < _SHARE_ASKED
                if is_asked and column[row] != evaluate(predicate, predicates.on_spec(state, move, later)):
                    place = f"at {spec.write_move(move)} in\n{spec.write_state(state)}"
                    expect.fail(
                        f"{predicate.name}{predicate.arguments} is wrongly {bool(column[row])} {place}"
                    )
            state = later
        expect.that(spec.to_act(state) is None, "a recorded round stops before its end")
        if (checked := checked + int(end - start)) >= _MOVES_CHECKED:
            break
    return checked
