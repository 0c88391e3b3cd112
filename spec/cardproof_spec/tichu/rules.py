"""Every rule in plain words, and the points on which tables differ."""

from dataclasses import dataclass, field, fields

from cardproof_spec.errors import BadInput, Rulebook
from cardproof_spec.hooks import HasHooks


@dataclass(frozen=True)
class Rules(HasHooks):
    chaos: bool = False  # each team has to call a Grand Tichu
    wish_binds_bombs: bool = False  # on turn, a wish that can be granted rules out other bombs
    wish_frees_bomb_lead: bool = False  # any bomb may be led in spite of the wish
    bomb_on_empty_table: bool = False  # a bomb may steal the lead
    wish_on_single_only: bool = False  # the Mah Jong brings no wish in a straight
    flush_as_straight: bool = False  # a one-suit straight need not count as a bomb
    phoenix_as_one: bool = False  # the Phoenix may sit below the 2 of a straight
    five_as_full_house: bool = False  # four of a rank and the Phoenix make a full house

    # House rules
    one_call_a_team: bool = False  # no call once the partner has called
    no_call_after_first_out: bool = False  # no Tichu once a player is out
    no_grand: bool = False  # all 14 cards come at once, and there is no Grand Tichu
    last_dragon_kept: bool = False  # a Dragon's trick that ends the round is not given away
    dragon_to_active: bool = False  # the Dragon's trick goes only to an opponent who still has cards
    double_win: int = field(default=200, metadata={"range": (0, 1000)})  # its points
    target: int = field(default=1000, metadata={"range": (1, 100_000)})  # the score that ends the game

    def __post_init__(self) -> None:
        if self.chaos and self.no_grand:
            raise BadInput("no_grand cannot go with chaos, in which each team has to call a Grand Tichu")


HOUSE_RULES = [each.name for each in fields(Rules)][8:]
VARIANTS = {"standard": Rules(), "chaos": Rules(chaos=True)}


class Rule(Rulebook):
    WRONG_PHASE = "move.wrong-phase", "Each move belongs to one stage of the round, and is made only then."
    NOT_HELD = "play.not-held", "You use only cards from your own hand, and each of them once."
    NO_COMBINATION = "play.no-combination", "Cards played together must form one of the combinations."

    CALL_GRAND = (
        "call.grand",
        "On your first eight cards you decide, once, whether to call Grand Tichu. "
        "The other six come when everyone has decided.",
    )
    CALL_TICHU = (
        "call.tichu",
        "If you have made no call, you may call Tichu whenever you like between getting 14 cards "
        "and playing your first. A pass does not cost you that right.",
    )
    EXCHANGE = (
        "exchange",
        "You hand one card to each of the other three, once. The cards are picked up when all four "
        "players have given.",
    )
    LEAD_FIRST = "lead.first", "After the exchange the holder of the Mah Jong opens, with any play."

    SINGLE = "single", "One card other than the Dog. The Mah Jong counts 1 and the Dragon 15."
    PAIR = "pair", "Two cards of one rank."
    TRIPLE = "triple", "Three cards of one rank."
    STAIRS = "stairs", "At least two pairs in neighbouring ranks, ranked by the top pair."
    FULL_HOUSE = "full-house", "Three cards of one rank and two of a different one, ranked by the three."
    STRAIGHT = (
        "straight",
        "At least five ranks in a row, ranked by the top one. The Mah Jong can be the 1; the Ace cannot.",
    )
    FOUR_BOMB = "four-bomb", "All four cards of a rank."
    STRAIGHT_BOMB = "straight-bomb", "A straight in a single suit. It always counts as a bomb."
    DOG = "dog", "The Dog by itself, with rank 0."

    PHOENIX_WILD = (
        "phoenix.wild",
        "With other cards the Phoenix takes a rank from 2 to Ace that completes the combination. "
        "If two ranks would, its player picks one.",
    )
    PHOENIX_NO_BOMB = "phoenix.no-bomb", "No bomb contains the Phoenix or the Mah Jong."
    PHOENIX_SINGLE = (
        "phoenix.single",
        "By itself the Phoenix counts half a rank more than the single under it, and 1.5 as a lead. "
        "The Dragon is too high for it.",
    )
    SPECIAL_ALONE = (
        "special.alone",
        "The Dog and the Dragon are always played alone; the Mah Jong alone or in a straight.",
    )
    BEAT_SAME_SHAPE = (
        "beat.same-shape",
        "To cover a play you need the same kind, the same number of cards and a higher rank.",
    )
    BEAT_BOMB = (
        "beat.bomb",
        "A bomb covers every other kind of play. Only a longer bomb, or a higher one as long, covers it.",
    )

    TURN_ORDER = (
        "turn.order",
        "Players with cards take turns in seat order. A leader has to play. The others cover or pass, "
        "and a pass does not shut them out of the trick.",
    )
    BOMB_ANY_TIME = (
        "bomb.any-time",
        "While a play lies on the table anyone may bomb it, even its own player, and the turn moves on "
        "from the bomber. An empty table is the leader's alone.",
    )
    TRICK_END = (
        "trick.end",
        "Once the turn returns to whoever played last, that player takes the trick, even with no cards "
        "left. Bombs are allowed until it is taken.",
    )
    TRICK_NEXT_LEAD = (
        "trick.next-lead",
        "Whoever took the trick leads, or else the first player after them who still has cards.",
    )
    DOG_LEAD = (
        "dog.lead",
        "The Dog is played only as a lead, and nobody can bomb it. It hands the lead to the partner, "
        "or else to the first player after the partner who still has cards.",
    )
    DRAGON_GIFT = (
        "dragon.gift",
        "If the Dragon wins a trick, its player gives the trick to either opponent and keeps the lead. "
        "No other trick is given away.",
    )
    WISH_MAKE = (
        "wish.make",
        "With the Mah Jong you may wish for one rank from 2 to Ace. Only later plays can grant the wish.",
    )
    WISH_MUST_GRANT = (
        "wish.must-grant",
        "If on your turn any legal play of yours has a real card of the wished rank, you must make such "
        "a play, even if it takes a bomb or the Phoenix. Taking a trick does not count as a turn.",
    )
    WISH_BOMB = (
        "wish.bomb",
        "The wish never forbids a bomb that covers the table, since it could be thrown out of turn.",
    )
    WISH_STANDS = (
        "wish.stands",
        "A wish holds from trick to trick until someone plays a real card of its rank. "
        "The Phoenix is not one.",
    )

    DOUBLE_WIN = (
        "round.double-win",
        "When the first two players out are partners, the round stops and they score 200 in place of "
        "all card points.",
    )
    ROUND_END = (
        "round.end",
        "Any other round stops when a third player is out. The open trick is theirs, "
        "to give away if the Dragon won it.",
    )
    SCORE_CARDS = (
        "score.cards",
        "Each Five scores 5, each Ten and King 10, the Dragon 25 and the Phoenix -25, which makes 100.",
    )
    SCORE_LAST = (
        "score.last",
        "The player left with cards gives them to the opponents, and all tricks taken to the first one out.",
    )
    SCORE_CALLS = (
        "score.calls",
        "Every Tichu wins 100 and every Grand Tichu 200 if its caller is first out, and loses as much "
        "if not.",
    )
    GAME_END = (
        "game.end",
        "When a round leaves a team with at least 1000 and there is no tie, the team ahead wins the game.",
    )
