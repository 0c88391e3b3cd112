"""The prover alone must never claim what an exhaustive search of a small game shows to be false."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from cardproof.symbolic import events
from tests.symbolic import small_games, verdicts
from tests.symbolic.exhaustive import TooManyStates, Truth
from tests.symbolic.small_games import game_of, mutant, parts_of_a_game


class Audit:
    """`counts` has how many true things of each kind were proved, so that proving nothing does not pass."""

    def __init__(self, folder):
        self.folder, self.lies, self.counts = folder, [], Counter()

    def _note(self, kind, is_true, *inquiries):
        self.counts[kind] += is_true
        if not is_true:
            self.lies.append((kind, *(each.definition.file for each in inquiries)))

    def claims(self, code):
        truth, inquiry = Truth(code), verdicts.inquiry_about(code, self.folder)
        for name in verdicts.proved_claims(inquiry):
            self._note(name, name not in truth.false, inquiry)

    def reach(self, code):
        truth, inquiry = Truth(code), verdicts.inquiry_about(code, self.folder)
        if verdicts.is_proved_unreachable(inquiry):
            self._note("reach", "reach" not in truth.false, inquiry)

    def dead(self, code):
        truth, inquiry = Truth(code), verdicts.inquiry_about(code, self.folder)
        for deal in verdicts.dead_deals(inquiry):
            self._note("dead", not truth.can_be_won(deal), inquiry)

    def same(self, new, old):
        is_same = Truth(new).plays_like(Truth(old))
        inquiries = [verdicts.inquiry_about(each, self.folder) for each in (new, old)]
        if verdicts.is_proved_same(*inquiries):
            self._note("same", is_same, *inquiries)

    def sample(self, question, seeds, code=None):
        """Generated games, of which half are mutated, or else mutants of the code."""
        for rng in map(Random, seeds):
            game = code or game_of(parts_of_a_game(rng))
            changed = mutant(game, rng)
            asked = (
                [changed, game] if question == "same" else [changed if code else rng.choice([changed, game])]
            )
            with (
                suppress(TooManyStates),
                verdicts.guessing(rng.choice([0, 1, 2, 4]), rng.choice([1, 2, 200])),
            ):
                getattr(self, question)(*asked)


@pytest.fixture
def audit(tmp_path):
    return Audit(tmp_path)


# Trouble needs the deal to begin with every Ace, which one sampled game does not show.
PATIENCE = """
from dataclasses import dataclass

from cardproof import standard_deck


@dataclass(frozen=True)
class Rules:
    players: int = 1


@dataclass(frozen=True)
class State:
    stock: tuple
    pile: tuple = ()
    aces: int = 0


ZONES = {"stock": "nobody", "pile": "everyone"}


def deck(rules):
    return standard_deck("A", "cdh") + standard_deck("2", "cd")


def start(deal, rules):
    return State(deal)


def is_rare(state):
    return state.aces == 3 and len(state.stock) == 2 and state.stock[0].name == "2c"


def moves(state):
    return ["turn"]


def apply(state, move):
    card = state.stock[0]
    return State(state.stock[1:], (*state.pile, card), state.aces + 1 if card.rank == 14 else 0)


def winners(state):
    return None if state.stock else [0]


goal = is_rare
"""


def rarely(function, result):
    """The patience, with a function that gives this result in the rare state."""
    header = next(line for line in PATIENCE.splitlines() if line.startswith(f"def {function}("))
    return PATIENCE.replace(header, f"{header}\n    if is_rare(state):\n        return {result}")


LOSES_A_CARD = rarely("apply", "State(state.stock[1:], state.pile)")
NEVER_RARE = "LAWS = {'law': lambda state: not is_rare(state)}"
KEEPS_CARDS = "STEP_LAWS = {'law': lambda a, move, b: len(a.stock + a.pile) == len(b.stock + b.pile)}"
FAULTY = {
    "no move": ("progress", rarely("moves", "[]")),
    "an exception": ("crash", rarely("apply", "state.stock[2]")),
    "a winner who has no seat": ("crash", rarely("winners", "[1]")),
    "a lost card": ("conservation", LOSES_A_CARD),
    "a doubled card": ("conservation", rarely("apply", "State(state.stock, state.pile + state.pile[:1])")),
    "a cycle": ("ending", rarely("apply", "state")),
    "a law": ("law", PATIENCE + NEVER_RARE),
    "a law that would imply conservation": ("law", LOSES_A_CARD + NEVER_RARE),
    "a step law that would imply conservation": ("law", LOSES_A_CARD + KEEPS_CARDS),
}


def test_the_sound_patience_is_proved(audit):
    audit.claims(PATIENCE)
    assert set(audit.counts) == {"progress", "crash", "conservation", "ending"}
    assert not audit.lies


@pytest.mark.parametrize("fault", FAULTY)
def test_a_rare_fault_is_not_proved_absent(audit, fault):
    claim, code = FAULTY[fault]
    assert claim in Truth(code).false
    with verdicts.guessing(short_row=1, games=1):
        audit.claims(code)
    assert not audit.lies


def test_a_goal_is_reachable_though_the_next_step_loses_a_card(audit):
    audit.reach(LOSES_A_CARD)
    assert not audit.lies


def test_a_crash_in_a_function_of_the_zones_is_not_proved_absent(tmp_path):
    code = PATIENCE + "ZONES['pile'] = lambda state, index: [0 // (not is_rare(state))]"
    assert "crash" not in verdicts.proved_claims(verdicts.inquiry_about(code, tmp_path))


def test_a_rewrite_that_only_writes_a_move_differently_is_not_the_same(tmp_path):
    move = "@dataclass(frozen=True)\nclass Turn:\n    def __str__(self):\n        return {!r}"
    codes = [rarely("moves", "[Turn()]") + move.format(text) for text in ("turn", "flip")]
    assert not verdicts.is_proved_same(*(verdicts.inquiry_about(code, tmp_path) for code in codes))


@pytest.mark.parametrize("question", ["claims", "same"])
def test_a_generated_game(audit, question):
    audit.sample(question, [0])
    assert not audit.lies


@pytest.mark.slow
@pytest.mark.parametrize(("question", "games"), [("claims", 24), ("reach", 15), ("dead", 15), ("same", 20)])
def test_generated_games(audit, question, games):
    audit.sample(question, range(1, 1 + games))
    assert not audit.lies
    assert audit.counts.total() >= (2 * games if question == "claims" else 1)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tutorial", *small_games.EXAMPLES])
def test_mutants_of_the_examples(audit, game, name):
    code = (
        game('"cdh")', '"cdh")[:5]', "hand: int = 3", "hand: int = 1").read_text()
        if name == "tutorial"
        else small_games.small_example(name)
    )
    audit.claims(code)
    assert len(audit.counts) == 4
    audit.sample("claims", range(5), code)
    audit.sample("same", range(5, 8), code)
    assert not audit.lies


def _with_no_ways(*_, **__):
    return events.Event(())


@pytest.mark.parametrize(
    ("target", "planted", "question", "games"),
    [
        ("symbolic.events.escape", _with_no_ways, "claims", [rarely("apply", "exec('1 / 0')")]),
        ("symbolic.events.lost_card", _with_no_ways, "claims", [LOSES_A_CARD]),
        ("symbolic.events.goal_met", _with_no_ways, "reach", [PATIENCE]),
        ("tools.prove.workers.prove_ending", lambda proof: True, "claims", [rarely("apply", "state")]),
        ("symbolic.rewrites.missing_from", lambda *_: [], "same", [rarely("moves", "[0]"), PATIENCE]),
        ("symbolic.dead_deals.StuckCards._block_a_win", lambda *_: True, "dead", [PATIENCE]),
    ],
    ids=["escapes", "lost cards", "goals", "ranking", "moves of a rewrite", "stuck cards"],
)
@pytest.mark.slow
def test_a_fault_planted_in_the_prover_is_noticed(audit, monkeypatch, target, planted, question, games):
    getattr(audit, question)(*games)
    assert not audit.lies
    monkeypatch.setattr(f"cardproof.{target}", planted)
    getattr(audit, question)(*games)
    assert audit.lies
