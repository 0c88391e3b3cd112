"""Learns from a seat's sight when a move is likely to lose at once, as a misplay does in Hanabi.

Each such move gets a decision table on a few parts of the sight, chosen greedily on held-out games.
"""

from collections.abc import Collection, Sequence

from cardproof.core.digests import Stream, mixed
from cardproof.core.parts import M, S
from cardproof.search.ismcts.policy import ONE, Risks, next_choice, risk_key
from cardproof.search.ismcts.tree import Parts, SeatTree, sight_digest

Trial = tuple[Parts, tuple[tuple[int, bool], ...]]  # a sight, and for each move a key and whether it lost

_MOST_MOVES = 16  # of a state whose moves are tried
_FIRST_TRIALS, _FEWEST_TRIES = 2000, 50
_MOST_PARTS = 5
_UNTRIED = (0, 0)
_LEVELS = (3, 8, 20, 40, 70)  # per cent


def _trials(tree: SeatTree[S, M], number: int, risky: Collection[int], rng: Stream) -> list[Trial]:
    """From random play that sees all and avoids such losses. Sights are kept only where a move is `risky`."""
    found: list[Trial | None] = [None] * number
    done = 0
    while done < number:
        mark, state = tree.arena.mark(), tree.start(tuple(rng.shuffled(tree.deck())))
        done += 1
        while done < number and (seat := tree.actor(state := next_choice(tree, state, rng, number))) >= 0:
            if tree.winners(state) is not None or not (moves := tree.moves(state)):
                break
            moves = moves if len(moves) <= _MOST_MOVES else [rng.choice(moves)]
            afters = [tree.apply(state, move) for move in moves]
            loses = [(ended := tree.winners(each)) is not None and seat not in ended for each in afters]
            keys = [tree.described(move)[0] + seat for move in moves]
            if all(loses):
                break
            parts: Parts = {}
            if any(key in risky for key in keys):
                sight_digest(tree.sight(state, seat), seat, parts)
            found[done], done = tree.arena.keep((parts, tuple(zip(keys, loses, strict=True)))), done + 1
            state = rng.choice([each for index, each in enumerate(afters) if not loses[index]])
        tree.arena.release(mark)
    return [each for each in found if each is not None]


def _tallies(keys: Sequence[int], losses: Sequence[bool]) -> dict[int, tuple[int, int]]:
    """Tries and losses."""
    found: dict[int, tuple[int, int]] = {}
    for index, key in enumerate(keys):
        tries, lost = found.get(key, _UNTRIED)
        found[key] = tries + 1, lost + losses[index]
    return found


def _error(keys: Sequence[int], losses: Sequence[bool]) -> int:
    """The squared error on the last third of the tries, of a table made from the others."""
    split = 2 * len(keys) // 3
    tallies, total = _tallies(keys[:split], losses), 0
    for index in range(split, len(keys)):
        tries, lost = tallies.get(keys[index], _UNTRIED)
        total += (ONE * (2 * lost + 1) // (2 * tries + 2) - ONE * losses[index]) ** 2
    return total


def _best_path(
    tree: SeatTree[S, M], sights: Sequence[Parts], losses: Sequence[bool], paths: list[int]
) -> int:
    """To add to these, or -1 if none helps."""
    keys = [risk_key(paths, parts) for parts in sights]
    best, bar = -1, _error(keys, losses) * 199 // 200
    for path in sorted(sights[0]):
        mark = tree.arena.mark()
        error = _error([key + mixed(path, sights[at].get(path, 0)) for at, key in enumerate(keys)], losses)
        tree.arena.release(mark)
        if error < bar:
            best, bar = path, error
    return best


def _table(
    tree: SeatTree[S, M], sights: Sequence[Parts], losses: Sequence[bool]
) -> tuple[tuple[int, ...], dict[int, int]]:
    """The first choice is made again at the end, since a whole tends to win over its parts at first."""
    paths: list[int] = []
    for again in (True, False):
        while len(paths) < _MOST_PARTS and (path := _best_path(tree, sights, losses, paths)) >= 0:
            paths.append(path)
        paths = paths[1:] if again else paths
    keys = [risk_key(paths, parts) for parts in sights]
    return tuple(paths), {
        key: 1 + len([level for level in _LEVELS if 100 * (3 * lost + 1) > level * (3 * tries + 2)])
        for key, (tries, lost) in _tallies(keys, losses).items()
    }


def learnt_risks(tree: SeatTree[S, M], number: int) -> Risks:
    """From this many states."""
    rng = Stream(0)
    tries = [pair for _, own in _trials(tree, min(number, _FIRST_TRIALS), (), rng) for pair in own]
    tallies = _tallies([key for key, _ in tries], [has_lost for _, has_lost in tries])
    risky = [key for key, (n, lost) in tallies.items() if n >= _FEWEST_TRIES and n <= 5 * lost < 5 * n]
    trials = _trials(tree, number, risky, rng) if risky else []
    found = {}
    for key in risky:
        own = [(parts, has_lost) for parts, made in trials for each, has_lost in made if each == key]
        if own:
            found[key] = _table(tree, [parts for parts, _ in own], [has_lost for _, has_lost in own])
    return found
