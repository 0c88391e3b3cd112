"""Claims that Teech's kernels judge, make and score moves as the model does, in every valid state."""

from collections.abc import Iterator
from typing import Any

import z3

from cardproof_engine.teech import game as engine
from cardproof_engine.teech import moves
from cardproof_engine.teech.cards import SPARE_BITS
from cardproof_engine.teech.combinations import reading
from cardproof_proofs.kernels.claims import Claim, verdicts
from cardproof_proofs.kernels.machine_words import BITS, Word, merged, word
from cardproof_proofs.kernels.memory import Array, agree
from cardproof_proofs.kernels.symbolic import Lemma, Run
from cardproof_proofs.logic import both, choice, every, implies, same, some, value
from cardproof_proofs.solver import Formula
from cardproof_proofs.teech.game import EACH_SETTING, Game, pass_turn, play_cards
from cardproof_proofs.teech.kernel_claims import cards_word, is_reading, widened, word_of
from cardproof_proofs.teech.model import FIVE, KINDS, Play, byte, in_one_deck
from cardproof_spec import teech as spec
from cardproof_spec.climbing import Pass
from cardproof_spec.errors import IllegalMove
from cardproof_spec.teech import state as real
from cardproof_spec.teech.cards import LADDER

_SEAT, _WORD = z3.Bool("seat"), z3.BitVec("move", BITS)
_CODES = {kind: moves.KIND_NAMES.index(kind) for kind in KINDS}


def words_of(game: Game) -> list[Word]:
    placed = {
        **{engine.HANDS + seat: cards_word(hand) for seat, hand in enumerate(game.hands)},
        **{engine.SCORES + seat: widened(score) for seat, score in enumerate(game.scores)},
        engine.DEALER: game.dealer,
        engine.TURN: game.turn,
        engine.TABLE: merged(game.has_table, word_of(game.table), moves.PASS),
        engine.PLAYED: cards_word(game.played),
        engine.ASIDE: cards_word(game.aside),
        engine.TARGET: widened(game.target),
        engine.MULTIPLES: game.rules.multiple_sequences,
    }
    return [word(placed[place]) for place in range(len(placed))]


def _seems_to_be(move: Word, play: Play) -> Formula:
    """The play that a word appears to encode. This is defined for any word with at most seven of a rank."""

    def nibble(shift: int) -> Formula:
        return z3.ZeroExt(4, z3.Extract(shift + 3, shift, move))

    return both(
        move & SPARE_BITS == 0,
        *(play.cards.counts[card.rank] == nibble(4 * place) for place, card in enumerate(LADDER)),
        play.rank == nibble(moves.RANK_SHIFT) + FIVE,
        *(implies(move >> moves.KIND_SHIFT == _CODES[kind], play.kind == n) for n, kind in enumerate(KINDS)),
    )


def _told(model: Any, game: Game, move: real.Move | None) -> dict[str, str]:
    return {"position": spec.write_state(game.read(model)), "move": spec.write_move(move) if move else "none"}


def _move_in(model: Any, play: Play | None) -> real.Move:
    seat = int(value(model, _SEAT))
    return real.Play(seat, play.cards.read(model), play.read(model).kind) if play else Pass(seat)


def _after(state: real.State, move: real.Move) -> real.State | None:
    try:
        return spec.apply(state, move)
    except IllegalMove:
        return None


def naming_claim(play: Play) -> Claim:
    return Claim(
        "every play's word is read back as that play",
        Run(),
        both(in_one_deck(play.cards), play.is_legal),
        both(word_of(play) != moves.PASS, _seems_to_be(word_of(play), play)),
        lambda model: {"play": spec.write_move(_move_in(model, play))},
    )


def judging_claim(game: Game, play: Play) -> Claim:
    code, multiples, found = (
        _WORD >> moves.KIND_SHIFT,
        game.rules.multiple_sequences,
        z3.BitVec("reading", BITS),
    )
    applies = both(in_one_deck(play.cards), some(code == each for each in _CODES.values()))
    is_read = every(
        implies(both(applies, code == _CODES[kind]), is_reading(found, play.cards, kind, multiples))
        for kind in KINDS
    )
    before = words_of(game)
    state, run = (
        Array(before),
        Run(lemmas=[Lemma(reading, (cards_word(play.cards), code, multiples), applies, found)]),
    )
    allows = run.call(engine.judge, state, _SEAT, _WORD) == engine.LEGAL
    is_pass, is_play = moves.PASS == _WORD, both(word_of(play) == _WORD, play.is_legal)
    is_legal = choice(
        is_pass, pass_turn(game, _SEAT).is_legal, both(is_play, play_cards(game, _SEAT, play).is_legal)
    )

    def describe(model: Any) -> dict[str, str]:
        move = _move_in(model, play) if value(model, is_play) else None
        move = _move_in(model, None) if value(model, is_pass) else move
        ruled = bool(move and _after(game.read(model), move))
        told = _told(model, game, move) | {"word": f"{value(model, _WORD):#x}"}
        return told | verdicts(ruled, value(model, allows))

    return Claim(
        "`judge` allows exactly the words of the legal moves",
        run,
        both(game.is_sound(), _seems_to_be(_WORD, play), is_read),
        both(same(allows, is_legal), agree({"state": before}, {"state": state.cells})),
        describe,
    )


def making_claim(game: Game, play: Play | None) -> Claim:
    """Without a play, the move is a pass."""
    is_legal, later = play_cards(game, _SEAT, play) if play else pass_turn(game, _SEAT)
    state, expected, run = Array(words_of(game)), words_of(later), Run()
    run.call(engine.make_move, state, word_of(play) if play else moves.PASS)

    def describe(model: Any) -> dict[str, str]:
        move = _move_in(model, play)
        ruled, found = ([hex(value(model, cell)) for cell in cells] for cells in (expected, state.cells))
        is_right = _after(game.read(model), move) == later.read(model)
        return _told(model, game, move) | verdicts(
            " ".join(ruled) if is_right else "not the model's state", " ".join(found)
        )

    return Claim(
        f"after a {'play' if play else 'pass'}, `make_move` leaves the model's state",
        run,
        both(game.is_sound(), is_legal),
        agree({"state": expected}, {"state": state.cells}),
        describe,
    )


def all_claims() -> Iterator[Claim]:
    settings = [(Game.unknown("game", rules), Play("play", rules, number=byte)) for rules in EACH_SETTING]
    yield from (naming_claim(play) for _, play in settings)
    yield from (judging_claim(game, play) for game, play in settings)
    yield from (making_claim(game, None) for game, _ in settings)
    yield from (making_claim(game, play) for game, play in settings)
