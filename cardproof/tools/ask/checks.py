"""A part of `verify`: a question's words mean the same in the engine's recorded rounds as on the spec."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import numpy as np

from cardproof.core.assertions import Expect
from cardproof.core.game import Game
from cardproof.core.parts import Check, M, R, S
from cardproof.tools.ask.recordings import RandomRounds
from cardproof.tools.ask.vocabulary import RoundWords
from cardproof_proofs.conditions import Condition, evaluate

_ROWS, _MOVES_CHECKED = 1000, 200
_SHARE_ASKED = 0.1  # of each word's usual answers, since the spec is slow to list plays

Word = tuple[str, tuple[object, ...]]  # with its arguments


def words_check(
    game: Game[R, S, M], words: RoundWords[R, S, M], draw: Callable[[Random], Sequence[Word]]
) -> Check:
    """`draw` gives each word with some arguments."""
    claim = "the predicates of questions mean the same in recorded rounds"
    return Check("words", claim, "move", partial(_run, game, words, draw), jobs=2)


def _run(
    game: Game[R, S, M],
    words: RoundWords[R, S, M],
    draw: Callable[[Random], Sequence[Word]],
    number: int,
    luck: Random,
) -> int:
    assert game.generators
    spec, expect = game.spec, Expect[S, M]("words")
    rules = spec.rules_of(game.generators.new_game(luck))
    recording = words.recorder()(rules, luck.getrandbits(32), _ROWS, ["calls"] * (number % 2))
    rounds, checked = RandomRounds(recording), 0
    for start, end in zip(rounds.starts, rounds.ends, strict=True):
        deal, opening = words.opening(recording.state(start))
        state, asked = spec.start(deal, rules), [Condition(game.name, *word) for word in draw(luck)]
        for move in opening:
            state = spec.apply(state, move)
        cards = sorted(card for zone in spec.zones(recording.state(start)) for card in zone.cards)
        expect.equal("the deck at a recorded first lead", cards, sorted(spec.deck(rules)))
        columns = [evaluate(word, recording) for word in asked]
        for row in range(start, end):
            later = spec.apply(state, move := recording.move(row))
            for word, column in zip(asked, columns, strict=True):
                is_rare = np.mean(column[start:end] == column[row]) < _SHARE_ASKED
                is_asked = is_rare or luck.random() < _SHARE_ASKED
                if is_asked and column[row] != evaluate(word, words.on_spec(state, move, later)):
                    place = f"at {spec.write_move(move)} in\n{spec.write_state(state)}"
                    expect.fail(f"{word.word}{word.arguments} is wrongly {bool(column[row])} {place}")
            state = later
        expect.that(spec.to_act(state) is None, "a recorded round stops before its end")
        if (checked := checked + int(end - start)) >= _MOVES_CHECKED:
            break
    return checked
