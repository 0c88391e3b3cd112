"""Games of four or five cards, put together at random, and their mutants."""

import ast
from copy import deepcopy
from pathlib import Path
from string import Template

_GAME = Template("""
from dataclasses import dataclass, replace

from cardproof import put, standard_deck, without


@dataclass(frozen=True)
class Rules:
    players: int = 2


@dataclass(frozen=True)
class State:
    hands: tuple
    pile: tuple
    stock: tuple
    turn: int = 0
    count: int = 0
    mark: object = None


ZONES = {"hands": "owner", "pile": "everyone", "stock": "nobody"}


def deck(rules):
    return $deck


def start(deal, rules):
    return State($start)


def plays(state, seat):
    top = state.pile[-1]
    return [card for card in state.hands[seat] if $fits]


def moves(state):
    return $moves


def apply(state, move):
    seat, hand = state.turn, state.hands[state.turn]
    state = replace(state, turn=(seat + 1) % 2)
    if move == "pass":
        return $passed
    if move == "draw":
        card, stock = $drawn
        return replace(state, hands=put(state.hands, seat, $taken), stock=stock)
    state = replace(state, $noted)
    return replace(state, hands=put(state.hands, seat, $left), $played)


def winners(state):
    out = [seat for seat, hand in enumerate(state.hands) if not hand]
    return $winners


def size(state):
    return len(state.stock) + len(state.pile) + sum(map(len, state.hands))


def goal(state):
    return $goal


LAWS = {"law": lambda state: $law}
STEP_LAWS = {"step law": lambda before, move, after: $step_law}
$shuffle
""")
_SHUFFLE = """
def to_shuffle(state):
    return state.pile[:-1] if not state.stock and len(state.pile) > 2 else ()


def shuffled(state, order):
    return replace(state, stock=tuple(order), pile=state.pile[-1:])
"""
_CONDITIONS = [
    "state.count < 2",
    "state.count <= len(state.pile)",
    "len(state.pile) >= 1",
    "len(state.pile) < 4",
    "len(state.hands[0]) < 3",
    "any(state.hands)",
    "state.mark != 3",
    "state.pile[0].rank <= state.pile[-1].rank",
    "state.pile[-1] not in state.stock",
    "not state.stock or state.stock[0].rank != state.stock[-1].rank or state.count < 1",
    "size(state) >= 4",
    "len(set(state.pile)) == len(state.pile)",
    "bool(state.stock or state.turn == 0 or plays(state, 1))",
]
_PARTS = {
    "deck": [
        'standard_deck("23", "cd")',
        'standard_deck("2345", "c")',
        'standard_deck("23", "c") * 2',
        '[*standard_deck("23", "cd"), *standard_deck("4", "c")]',
        '[*standard_deck("23", "cd"), *standard_deck("2", "c")]',
    ],
    "start": [
        "(deal[:1], deal[1:2]), deal[2:3], deal[3:]",
        "(deal[0:2], deal[2:3]), (deal[3],), deal[4:]",
        "(deal[0:3:2], deal[1:2]), deal[-1:], deal[3:-1]",
        "(deal[-1:], deal[-2:-1]), deal[:1], deal[1:-2]",
        "(tuple(sorted(deal[:2])), deal[2:3]), deal[3:4], deal[4:][::-1], int(deal[0].rank > 2)",
    ],
    "fits": [
        "card.rank == top.rank or card.suit == top.suit",
        "card.rank >= top.rank",
        "abs(card.rank - top.rank) == 1",
        "card != top and card.rank != state.mark",
        "card == max(state.hands[seat])",
        "card == state.hands[seat][0] or card.rank > state.pile[0].rank",
    ],
    "moves": [
        'plays(state, state.turn) or ["draw" if state.stock else "pass"]',
        'plays(state, state.turn) + ["draw"] * (len(state.stock) > 0)',
        '[*plays(state, state.turn), "draw" if len(state.stock) >= 1 else "pass"]',
    ],
    "passed": ["state", "replace(state, count=min(state.count + 1, 3))"],
    "drawn": [
        "state.stock[0], state.stock[1:]",
        "state.stock[-1], state.stock[:-1]",
        "min(state.stock), without(state.stock, min(state.stock))",
        "state.stock[0], state.stock[:0:-1]",
    ],
    "taken": ["(*hand, card)", "(card,) + hand", "tuple(sorted((*hand, card)))"],
    "noted": [
        "count=0",
        "mark=move.rank",
        "count=min(state.count + (move.rank > 2), 3)",
        "mark=move if move.rank == 3 else None",
        "turn=seat if move.rank == 2 else 1 - seat",
    ],
    "left": ["without(hand, move)", "tuple(c for c in hand if c != move)", "without(hand[::-1], move)"],
    "played": [
        "pile=(*state.pile, move)",
        "pile=(*state.pile, move)",
        "pile=(move, *state.pile)",
        "pile=(move,), stock=state.stock + state.pile",
    ],
    "winners": [
        "out or None",
        "out if out or state.count >= 2 else None",
        "out if out or not (state.stock or plays(state, 0) or plays(state, 1)) else None",
        "[seat for seat in out if state.pile[-1].rank > 2] if out else None",
    ],
    "goal": [f"not ({condition})" for condition in _CONDITIONS],
    "law": _CONDITIONS,
    "step_law": [
        "after.turn != before.turn",
        "len(after.stock) <= len(before.stock)",
        "after.count >= before.count",
        "move in ('draw', 'pass') or after.pile[-1] == move",
        "move not in after.hands[before.turn]",
        "after.hands[1 - before.turn] == before.hands[1 - before.turn]",
        "size(after) == size(before)",
    ],
    "shuffle": ["", "", _SHUFFLE],
}
_SWAPS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.GtE,
    ast.GtE: ast.Gt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.And: ast.Or,
    ast.Or: ast.And,
}
_UNMUTATED = {"deck", "goal", "size"}
_EXAMPLES = Path(__file__).parents[2] / "examples"
_SHRINKINGS = {
    "goofspiel": {'standard_deck(suits="cds")': 'standard_deck("23", "cds")'},
    "black_hole": {
        "standard_deck()": 'standard_deck("23KA", "s") + standard_deck("2", "c")',
        "first + 3] for first in range(0, 51, 3)": "first + 2] for first in range(0, 4, 2)",
        "== 52": "== 5",
    },
    "hearts": {
        "standard_deck()": '[*standard_deck("23", "ch")]',
        "players: int = 4": "players: int = 2",
        "passes: int = 3": "passes: int = 1",
        "(0, 0, 0, 0)": "(0, 0)",
        "::4]": "::2]",
        "range(4)": "range(2)",
        "* 4": "* 2",
        "% 4": "% 2",
        "< 4": "< 2",
        "passed[3]": "passed[1]",
        "< 52": "< 4",
    },
}
EXAMPLES = list(_SHRINKINGS)


def small_example(name):
    code = (_EXAMPLES / f"{name}.py").read_text()
    for old, new in _SHRINKINGS[name].items():
        assert old in code
        code = code.replace(old, new)
    return code


def parts_of_a_game(rng):
    return {name: rng.choice(options) for name, options in _PARTS.items()}


def game_of(parts):
    return _GAME.substitute(parts)


def with_another_part(parts, rng):
    name = rng.choice(["start", "fits", "moves", "drawn", "taken", "noted", "left", "played", "winners"])
    return parts | {name: rng.choice([each for each in _PARTS[name] if each != parts[name]])}


def _changes(node):
    match node:
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + step) for step in (1, -1))
        case ast.BoolOp(op, values):
            yield from (ast.BoolOp(_SWAPS[type(op)](), values), *values)
        case ast.BinOp(left, op, right) if type(op) in _SWAPS:
            yield from (ast.BinOp(left, _SWAPS[type(op)](), right), left)
        case ast.Compare(left, [op], others) if type(op) in _SWAPS:
            yield ast.Compare(left, [_SWAPS[type(op)]()], others)
        case ast.IfExp(_, body, orelse):
            yield from (body, orelse)
        case ast.UnaryOp(_, operand):
            yield operand


def mutant(code, rng):
    """With an operator swapped, a constant off by one, or a condition dropped."""
    tree = ast.parse(code)
    functions = [
        each for each in tree.body if isinstance(each, ast.FunctionDef) and each.name not in _UNMUTATED
    ]
    old, new = rng.choice([(n, new) for each in functions for n in ast.walk(each) for new in _changes(n)])
    return ast.unparse(deepcopy(tree, {id(old): new}))
