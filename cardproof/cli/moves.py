"""`cardproof moves`."""

from fractions import Fraction

from cardproof.base import figures
from cardproof.base.text import count
from cardproof.cli.options import GameName, Json, Settings, Variant
from cardproof.cli.output import say, say_table, write_json
from cardproof.cli.situation import Hand, Position, Seat, Table, Using, Wish, situation

_MOST_SHOWN = 20  # of the moves that play no card


def moves(
    game: GameName,
    hand: Hand = None,
    table: Table = None,
    wish: Wish = None,
    position: Position = None,
    seat: Seat = None,
    using: Using = "spec",
    variant: Variant = None,
    settings: Settings = None,
    as_json: Json = False,
) -> None:
    """List a player's legal plays.

    Example: cardproof moves tichu --hand "5 5 9 9 phoenix" --table "7j 7s"
    """
    at = situation(game, hand, table, wish, None, position, seat, variant, settings)
    spec, rulings, engine = at.game.spec, at.game.rulings, at.engine(using)
    legal = engine.legal_moves(at.seat) if engine else spec.legal_moves(at.state, at.seat)
    described = {move: rulings.describe_play(at.state, move) for move in legal if not rulings.is_pass(move)}
    plays = sorted(filter(None, described.values()), key=lambda p: (len(p.cards), p.kind, p.rank, p.text))
    # A hand alone does not show whether its holder may still call.
    others = sorted(spec.write_move(move) for move, play in described.items() if position and not play)
    may_pass = any(map(rulings.is_pass, legal))
    total = sum((weights := at.game.rolls(at.state)).values())
    rolls = {spec.write_move(roll): str(Fraction(weight, total)) for roll, weight in weights.items()}
    if as_json:
        write_json(
            {
                "seat": at.seat,
                "moves": [play.to_json() for play in plays],
                "may_pass": may_pass,
                "other_moves": others,
                **({"rolls": rolls} if rolls else {}),
            }
        )
        return
    if rolls:
        say_table(
            figures.Table(("outcome", "probability"), sorted(rolls.items(), key=lambda row: len(row[0])))
        )
        say("A roll is due.")
        return
    for text in [play.text for play in plays] + others[-_MOST_SHOWN:]:
        say(text)
    if len(others) > _MOST_SHOWN:
        say(f"... and {len(others) - _MOST_SHOWN:,} more moves, which --json lists")
    say(f"{count(len(plays), 'play')}; {'may' if may_pass else 'may not'} pass.")
