"""Tower Siege for `moves`, `judge` and `ask`."""

from collections.abc import Collection, Iterable
from textwrap import wrap

from cardproof.core.rulings import ListedPlay
from cardproof_spec.cards import Card, names
from cardproof_spec.errors import BadInput, IllegalMove
from cardproof_spec.tower_siege import Rules, write_move
from cardproof_spec.tower_siege.state import Attack, EndTurn, Move, Reshuffle, State

KEY = (
    "Each seat plays for itself. Suits: `c` clubs ♣, `d` diamonds ♦, `h` hearts ♥, `s` spades ♠. `T` is the "
    "Ten. A line has its head on the right, and the pile its top on the left."
)


def position_of(rules: Rules, hand: str, table: str | None, wish: str | None, play: str | None) -> State:
    raise BadInput("a Tower Siege ruling depends on the lines and the pile, so give --position, not --hand")


def reworded(state: State, move: Move, refusal: IllegalMove) -> IllegalMove:
    return refusal


def describe_play(state: State, move: Move) -> ListedPlay | None:
    if not isinstance(move, Attack):
        return None
    head = state.lines[move.line][-1]
    return ListedPlay(move.cards, "attack", head.rank, write_move(move), {"line": move.line})


def is_pass(move: Move) -> bool:
    return isinstance(move, EndTurn)


def score(before: State, after: State) -> None:
    """There are no points, only a winner."""


def is_public(move: Move) -> bool:
    return not isinstance(move, Reshuffle)


def draw(state: State, marked: Collection[Card]) -> str:
    """The lines run down from the tower, so that their heads face the players."""

    def face(card: Card) -> str:
        return f"*{card}*" if card in marked else f"[{card}]"

    def row(cells: Iterable[str]) -> str:
        return "".join(cell.center(8) for cell in cells)

    depth = max(map(len, state.lines))
    tower = f" the tower, guarded by {state.guard} " if state.guard else " the tower "
    rows = [f"{'':8}{tower:=^{8 * len(state.lines)}}"]
    for level in range(depth):
        label = "head" if level == depth - 1 else "foot" if level == 0 else ""
        rows.append(
            f"{label:8}" + row(face(line[level]) if level < len(line) else "" for line in state.lines)
        )
    rows += [f"{'':8}" + row(f"line {index}" for index in range(len(state.lines))), ""]
    rows += [f"seat {seat}   " + " ".join(map(face, sorted(hand))) for seat, hand in enumerate(state.hands)]
    for label, cards in (("pile", state.pile), ("discards", sorted(state.discards))):
        rows += wrap(names(cards), 60, initial_indent=f"{label:9}", subsequent_indent=" " * 9)
    return "\n".join(line.rstrip() for line in rows)
