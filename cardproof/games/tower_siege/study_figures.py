"""The text, tables and plots of the Tower Siege study."""

from collections.abc import Iterator, Sequence

from cardproof.base.figures import Definitions, Figure, Plot, Table
from cardproof.base.intervals import Estimate
from cardproof.games.tower_siege.findings import POLICY, PolicyRow, SiegeResult, VariantRow, ranked
from cardproof.games.tower_siege.glossary import POLICIES, STUDY, SWITCHES, TALLIES, VARIANTS
from cardproof.tools.study.glossary import ESTIMATES

_TERMS = ESTIMATES | SWITCHES | TALLIES | STUDY | {"greedy": POLICIES["greedy"]}


def figures(result: SiegeResult, seed: int) -> Iterator[Figure]:
    rows = result["rows"]
    yield from overview(result, seed)
    yield from details(result)
    yield "A deal is dead if nobody can win it, however well all play:"
    yield Table(
        ["variant", "players", "dead", "undecided", "locked from the start"],
        [
            [
                r["variant"],
                r["players"],
                r["dead_share"].percent(2),
                r["undecided"],
                r["locked_at_start"].percent(2),
            ]
            for r in rows
        ],
        naming=2,
    )
    if dead := sum(row["dead"] for row in rows):
        yield f"The spec confirmed a sample of {result['dead_confirmed']:,} of the {dead:,} dead verdicts."
    for policy in rows[0]["policies"]:
        yield f"Every seat plays {policy}, for at most {result['turn_limit']} turns:"
        yield Table(
            [
                "variant",
                "players",
                "won",
                "stalled",
                "cut off",
                "turns to win",
                "each seat's share of the wins",
            ],
            [[row["variant"], row["players"], *_cells(row["policies"][policy])] for row in rows],
            naming=2,
        )


def overview(result: SiegeResult, seed: int) -> Iterator[Figure]:
    """The main finding, and definitions of its terms."""
    scores = result["unluckiest_seat"]
    yield result["findings"][0]
    yield Table(
        ["variant", "score", "what it is"],
        [[name, scores[name].percent(0), VARIANTS[name.partition(" ")[0]]] for name in ranked(scores)],
    )
    yield (
        f"The score is how often the unluckiest seat wins when all play {POLICY}, as a part of an equal "
        f"share of all games. There were {result['deals']:,} deals for each variant and number of players, "
        f"from seed {seed}. In brackets are 95% intervals."
    )
    policies = result["rows"][0]["policies"]
    yield Table(["policy", "how it plays"], [[name, POLICIES[name]] for name in policies])
    yield Definitions(_TERMS)


def details(result: SiegeResult) -> Iterator[Figure]:
    yield from _plots(result["rows"])
    yield from result["findings"][1:]
    yield Definitions(_TERMS)


def _cells(games: PolicyRow) -> list[str]:
    length = games["turns_to_win"].plain() if games["turns_to_win"] else "-"
    seats = "  ".join(seat.percent(0) for seat in games["seat_shares"] or ()) or "-"
    return [*(share.percent() for share in (games["won"], games["stalled"], games["cut_off"])), length, seats]


def _plots(rows: Sequence[VariantRow]) -> Iterator[Plot]:
    dead: dict[str, dict[str, Estimate]] = {}
    for row in rows:
        dead.setdefault(row["variant"], {})[f"{row['players']} players"] = row["dead_share"]
    yield Plot("Dead deals, by variant", "deals that nobody can win", dead, rows_are="variant")
    for players in sorted({row["players"] for row in rows}):
        shares = {
            row["variant"]: {
                f"seat {seat}": share
                for seat, share in enumerate(row["policies"][POLICY]["seat_shares"] or ())
            }
            for row in rows
            if row["players"] == players
        }
        title = f"Seat fairness with {players} {POLICY} players, by variant"
        yield Plot(title, "share of the wins", shares, line=("fair", 1 / players), rows_are="variant")
