import json
from collections import Counter
from dataclasses import replace
from itertools import permutations
from random import Random

import pytest

from cardproof.games import GAMES
from cardproof.games.tower_siege.generators import any_rules
from cardproof.games.tower_siege.solver import Continuation, Dead, solve
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import names
from cardproof_spec.tower_siege import futures
from cardproof_spec.tower_siege.certificate import BadCertificate, check_dead
from cardproof_spec.tower_siege.state import Reshuffle
from tests.games.tower_siege.horizon import can_win_within
from tests.tables import ROOT

GAME = GAMES["tower-siege"]
STORED = ROOT / "tests/releases/0.1.0/certificate.json"


def solved(deal, rules):
    return solve(spec.start(deal, rules), 300_000, 10**9)[0]


def plain_search(start, limit=600):
    """Winnable or not by every move and every order of every shuffle, with nothing merged or pruned."""
    seen, waiting = {start}, [start]
    while waiting:
        state = waiting.pop()
        cards = spec.to_shuffle(state)
        if len(seen) > limit or len(cards) > 5:
            return None
        for move in map(spec.shuffled, permutations(cards)) if cards else spec.legal_moves(state, state.turn):
            after = spec.apply(state, move)
            if after.winner is not None:
                return True
            if after not in seen:
                seen.add(after)
                waiting.append(after)
    return False


@pytest.mark.slow
def test_small_decks_agree_with_plain_search():
    verdicts = Counter()

    for seed in range(200):
        sizes = {"hand_size": 1 + seed % 2, "lines": 2, "line_length": 2, "ranks": 2 + (seed % 3 == 0)}
        rules = replace(any_rules(Random(seed)), players=2, **sizes)
        deal = GAME.deal(rules, seed)
        expected = plain_search(spec.start(deal, rules))
        if expected is None:
            continue
        verdict = solved(deal, rules)
        assert isinstance(verdict, Continuation if expected else Dead)
        shuffles = not expected and any(fork.unordered for fork in verdict.certificate)
        verdicts["won" if expected else "dead past a reshuffle" if shuffles else "dead"] += 1
    assert (len(verdicts), min(verdicts.values()) >= 3) == (3, True), verdicts


@pytest.mark.slow
def test_short_horizons_agree_with_z3():
    rules, seen = spec.Rules(hand_size=2, lines=2, line_length=2, ranks=4), Counter()
    for seed in range(24):
        deal = GAME.deal(rules, seed)
        verdict = solved(deal, rules)
        if isinstance(verdict, Dead):
            assert not can_win_within(deal, rules, 7)
            seen["dead"] += 1
        elif len(verdict.moves) <= 7 and not any(isinstance(move, Reshuffle) for move in verdict.moves):
            assert can_win_within(deal, rules, len(verdict.moves))
            seen["quick"] += 1
    assert (len(seen), min(seen.values()) >= 2) == (2, True), seen


def test_z3_finds_no_quick_win_in_a_full_dead_deal(dead):
    assert not can_win_within(dead[0], spec.Rules(), 5)


@pytest.mark.parametrize("variant", spec.VARIANTS)
def test_the_command_gives_a_win_that_replays(cli, variant):
    rules = replace(spec.VARIANTS[variant], players=3)
    deal = GAME.deal(rules, 1)
    ran = cli("solve", "tower-siege", "--deal", names(deal), "--variant", variant, "--players", 3, "--json")
    state = spec.start(deal, rules)
    for move in ran.json["moves"]:
        state = spec.apply(state, spec.read_move(move, state))
    assert (ran.code, ran.json["verdict"], state.winner) == (0, "winnable", ran.json["winner"])


@pytest.fixture(scope="module")
def dead():
    deal = GAME.deal(spec.Rules(), 28)
    return deal, solved(deal, spec.Rules())


def test_a_dead_deal_is_explained_and_its_certificate_checks(cli, dead, tmp_path):
    ran = cli("solve", "tower-siege", "--deal", names(dead[0]), "--certificate", tmp_path / "proof.json")
    assert (ran.code, ran.out[:5], "the table locks" in " ".join(ran.out.split())) == (0, "Dead.", True)
    checked = cli("solve", "tower-siege", "--check", tmp_path / "proof.json", "--json")
    assert (checked.json["verdict"], checked.json["certificate"]["positions"]) == ("dead", dead[1].doom.forks)


def test_engine_and_spec_merge_the_same_positions(dead):
    assert len(futures.explore(spec.start(dead[0], spec.Rules()), 1000)) == dead[1].doom.forks


def test_a_certificate_with_any_position_missing_fails(dead):
    start, forks = spec.start(dead[0], spec.Rules()), dead[1].certificate
    for gone in Random(0).sample(range(len(forks)), 10):
        with pytest.raises(BadCertificate, match="neither listed nor locked"):
            check_dead(start, forks[:gone] + forks[gone + 1 :])


def test_a_winnable_deal_has_no_certificate():
    rules = spec.Rules(2, 2, 1, 1, 2)
    deal = next(
        deal for seed in range(99) if isinstance(solved(deal := GAME.deal(rules, seed), rules), Continuation)
    )
    start = spec.start(deal, rules)
    with pytest.raises(BadCertificate, match="is won"):
        check_dead(start, futures.explore(start, 10_000))


def test_the_stored_certificate_checks_until_it_is_tampered_with(cli, tmp_path):
    assert cli("solve", "tower-siege", "--check", STORED).code == 0
    stored = json.loads(STORED.read_text())
    for change, code in (
        ({"deal": names(GAME.deal(spec.Rules(), 1))}, 1),
        ({"version": 2}, 2),
        ({"ordered": ["x"]}, 2),
    ):
        (tmp_path / "proof.json").write_text(json.dumps(stored | change))
        assert cli("solve", "tower-siege", "--check", tmp_path / "proof.json").code == code


def test_a_win_through_a_reshuffle_names_its_order():
    assert any(isinstance(move, Reshuffle) for move in solved(GAME.deal(spec.Rules(), 1), spec.Rules()).moves)


@pytest.mark.parametrize(("flag", "limit"), [("--nodes", "node limit"), ("--memory", "memory")])
def test_a_limit_gives_unknown(cli, dead, flag, limit):
    ran = cli("solve", "tower-siege", "--deal", names(dead[0]), flag, 1, "--json")
    assert (ran.code, ran.json["verdict"], limit in ran.json["reason"]) == (4, "unknown", True)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (lambda cards: cards[:-1], "lacks As"),
        (lambda cards: [*cards[:-1], "2c"], "more than one 2c and lacks As"),
        (lambda cards: [*cards[:-1], "Ax"], "'ax' is not a card"),
    ],
)
def test_a_bad_deal_is_refused_by_its_card(cli, change, complaint):
    ran = cli("solve", "tower-siege", "--deal", " ".join(change(names(spec.deck(spec.Rules())).split())))
    assert (ran.code, complaint in ran.err) == (2, True)
