from random import Random

from cardproof.games import find_game
from cardproof.native.engine import CompiledEngine, runner_for
from tests.native.kit import HEAD

PARTS = [
    "0",
    "7",
    "10",
    "-1",
    "300",
    "2.5",
    "True",
    "None",
    '""',
    '"a"',
    '"Play"',
    '"nothing"',
    '"two,words"',
    '"é"',
    '"exactly8"',
    '"seven77"',
    '"(x)"',
    "DECK[0]",
    "DECK[-1]",
    "Phase.BID",
    "Rank.HIGH",
    "Suit.HEARTS",
    "Bid(1)",
    "Spot(1,None)",
    "Play(2)",
    "Sized(())",
    "()",
    '(1,"a")',
    "[DECK[3]]",
    "frozenset({2,11})",
    '"long"*9',
]


def test_moves_are_listed_in_the_order_of_their_text(tmp_path):
    rng = Random(0)
    move_lists = [
        [f"({','.join(rng.choices(PARTS, k=rng.randint(1, 5)))},)" for _ in range(n)]
        for n in (3, 9, 16, 40) * 8
    ]
    lists = ", ".join(f"[{', '.join([*moves, moves[0], *rng.sample(PARTS[:7], 2)])}]" for moves in move_lists)
    (file := tmp_path / "game.py").write_text(f"""{HEAD}
from cardproof.loaders.file.position import key_and_text
LISTS = [[*{{key_and_text(move)[0]: move for move in moves}}.values()] * 2 for moves in [{lists}]]
LISTS += [few for n in (1, 2, 3) for few in product((2, 11, "same start", "same start too"), repeat=n)]
State = namedtuple("State", "stock number turn")
ZONES = {{"stock": "nobody"}}
deck = lambda rules: DECK[:1]
start = lambda deal, rules: State(deal, 0, 0)
moves = lambda state: LISTS[state.number]
apply = lambda state, move: state._replace(number=state.number + 1)
winners = lambda state: None if state.number < len(LISTS) else []
""")
    game = find_game(str(file))
    at = game.spec.start(game.deal(game.rules(), 0), game.rules())
    while at.moves:
        assert CompiledEngine(game.definition, at).legal_moves(0) == list(at.moves.values())
        at = at.after(next(iter(at.moves.values())))
    assert (at.depth, runner_for(game.definition).remark) == (32 + 4 + 16 + 64, None)
