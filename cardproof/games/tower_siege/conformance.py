"""Tower Siege's support for `conform`."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

from cardproof.core.game import Game
from cardproof.games.tower_siege import generators
from cardproof.tools.conform import plain
from cardproof.tools.conform.cases import Case, Finding
from cardproof.tools.conform.conformance import Conformance
from cardproof.tools.conform.corpus import Family
from cardproof.tools.conform.playouts import RandomCases
from cardproof.tools.conform.protocol import Hello, Level, Listed
from cardproof_spec import tower_siege as spec
from cardproof_spec.cards import names
from cardproof_spec.tower_siege import Rule, Rules
from cardproof_spec.tower_siege.game import is_stalled
from cardproof_spec.tower_siege.notation import read_cards
from cardproof_spec.tower_siege.state import Assault, Move, State, Task

_VERBS = {"end-turn": "end", "pick-line": "strengthen"}
_DECIDED_BY = {"hands": Rule.REFILL, "lines": Rule.STRENGTHEN, "guard": Rule.ASSAULT_GUARD}


def conformance(
    game: Game[Rules, State, Move], rules: Rules, hello: Hello
) -> Conformance[Rules, State, Move]:
    base = plain.conformance(game, rules, hello)
    in_play = RandomCases(game, rules, generators.weight, generators.near_misses, _may_ask)

    def families(level: Level) -> Sequence[Family[State, Move]]:
        return [*in_play.families(level), *in_play.families(level, partial(late, rules), "endgames")]

    switched = {
        Rule.ATTACK_TWO_CARDS: rules.two_card_attack != Rules().two_card_attack,
        Rule.DUPLICATES: rules.duplicates != Rules().duplicates,
    }
    return replace(
        base,
        cases=replace(
            base.cases,
            families=families,
            rules=[rule for rule in Rule if switched.get(rule, True)],
            cuts_cards=True,
            show=partial(plain.lines_of, spec),
            suspects=partial(_suspects, game),
        ),
        wire=replace(
            base.wire,
            read=_read,
            facts=_facts,
            agrees=partial(plain.agrees, plain.UNORDERED, lambda name: names(read_cards(name))),
        ),
        conventions=replace(base.conventions, may_ask=_may_ask),
    )


def late(rules: Rules, rng: Random) -> Case[State, Move]:
    """Short lines and few cards to draw, so that assaults, reshuffles and stalls come soon."""
    cards = spec.deck(rules)
    ranks = rng.sample(sorted({card.rank for card in cards}), min(rules.ranks, rng.choice([5, 8, 13])))
    supply = iter(sorted((card for card in cards if card.rank in ranks), key=lambda _: rng.random()))
    hands = tuple(frozenset(islice(supply, rules.hand_size)) for _ in range(rules.players))
    lines = tuple(tuple(islice(supply, rng.choice([0, 1, 1, 2]))) for _ in range(rules.lines))
    pile, discards = (tuple(islice(supply, rng.choice([0, 0, 1, 3]))) for _ in range(2))
    state = State(rules, hands, lines, pile, frozenset(discards))
    return Case("round", replace(state, turn=rng.randrange(rules.players)))


def _may_ask(level: Level, state: State, move: Move) -> bool:
    return level != "judge" or spec.seat_of(move) == spec.to_act(state)


def _read(entry: Listed, state: State, seat: int) -> Move:
    if isinstance(entry, dict) and isinstance(entry.get("type"), str):
        verb, cards = entry["type"].lower().replace("_", "-"), entry.get("cards") or []
        parts = [_VERBS.get(verb, verb), entry.get("line"), *(cards if isinstance(cards, list) else [cards])]
        entry = " ".join(str(part) for part in parts if part is not None)
    return plain.read(spec, entry, state, seat)


def _facts(state: State) -> dict[str, object]:
    """Pending chores, and the cards once the game is won, are up to the engine and are not compared."""
    unsettled = ("hands", "lines", "pile", "discards", "guard") if state.winner is not None else ()
    return plain.facts(spec, state) | dict.fromkeys(("chores", *unsettled), ...)


def _in_assault(state: State, move: Move) -> bool:
    """An assault may have had to wait for a reshuffle."""
    return isinstance(move, Assault) or any(chore.task is Task.FACE_GUARD for chore in state.chores)


def _suspects(game: Game[Rules, State, Move], finding: Finding[State, Move]) -> list[str]:
    if finding.rule or finding.move is None:
        return [finding.rule or Rule.SETUP]
    if {"over", "winners"}.intersection(finding.fields):
        after = spec.apply(finding.before, finding.move)
        assaulted = _in_assault(finding.before, finding.move) and not is_stalled(after)
        return [Rule.ASSAULT_WIN if assaulted or after.winner is not None else Rule.STALL]
    if "turn" in finding.fields and _in_assault(finding.before, finding.move):
        return [Rule.ASSAULT_FAIL]
    return plain.suspects(game, finding, _DECIDED_BY.get(next(iter(finding.fields), ""), Rule.WRONG_PHASE))
