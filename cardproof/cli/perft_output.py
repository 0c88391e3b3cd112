"""What `cardproof perft` prints."""

from cardproof.base.figures import Table
from cardproof.base.text import count
from cardproof.cli.engines import say_wrong
from cardproof.cli.output import say, say_moves, say_table
from cardproof.tools.perft.external import Followed
from cardproof.tools.perft.suite import Start


def _reached(name: str, nodes: list[int]) -> str:
    return f"{name:<22} " + (f"depth {len(nodes):>2} {count(nodes[-1], 'line'):>19}" if nodes else "no count")


def say_counts(
    start: Start, nodes: list[int], shares: dict[str, int] | None, seconds: float, is_alone: bool
) -> None:
    wrong = [
        (at, due) for at, (found, due) in enumerate(zip(nodes, start.known, strict=False), 1) if found != due
    ]
    if is_alone:
        if shares is not None:
            say_table(
                Table(("first move", "lines"), [(move, f"{lines:,}") for move, lines in shares.items()])
            )
            say()
        say_table(Table(("depth", "lines"), [(at, f"{found:,}") for at, found in enumerate(nodes, 1)]))
        say(f"{count(sum(nodes), 'line')} in {seconds:.3f} s.")
    else:
        label = "WRONG" if wrong else "ok"
        say(f"{label:<6}{_reached(start.name, nodes)} {seconds:8.3f} s")
    for at, due in wrong[:1]:
        say(f"  At depth {at} there should be {count(due, 'line')}, not {nodes[at - 1]:,}.")
    if 0 < len(start.known) < start.depth:
        say(f"  No count is known past depth {len(start.known)}.")


def say_followed(name: str, found: Followed) -> None:
    label, depth = "WRONG" if found.first else "ok" if found.lists else "-", len(found.nodes)
    if not (found.lists or found.first):
        say(f"{label:<6}{name:<22} no move list could be requested")
        return
    say(f"{label:<6}{_reached(name, found.nodes)}, from {count(found.lists, 'list')}")
    if found.first:
        if depth and len(found.first.moves) < depth:
            say(
                f"  The spec counts {found.expected[-1]:,}. Wrong lists at that depth: {found.wrong_lists:,}."
            )
        say(
            f"  The first wrong list is for seat {found.first.seat}:"
            if found.wrong_lists
            else "  It stopped at:"
        )
        if found.first.moves:
            say_moves(found.first.moves, "  ")
        say_wrong(found.first.position, found.first.wrong)
