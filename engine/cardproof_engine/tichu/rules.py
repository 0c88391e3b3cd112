"""The switches as bits, and the codes with which kernels refuse a move."""

SWITCH_NAMES = (
    "chaos",
    "wish_binds_bombs",
    "wish_frees_bomb_lead",
    "bomb_on_empty_table",
    "wish_on_single_only",
    "flush_as_straight",
    "phoenix_as_one",
    "five_as_full_house",
)
(
    CHAOS,
    WISH_BINDS_BOMBS,
    WISH_FREES_BOMB_LEAD,
    BOMB_ON_EMPTY_TABLE,
    WISH_ON_SINGLE_ONLY,
    FLUSH_AS_STRAIGHT,
    PHOENIX_AS_ONE,
    FIVE_AS_FULL_HOUSE,
) = (1 << bit for bit in range(len(SWITCH_NAMES)))

RULE_IDS: dict[int, str] = {}


def _refusal(rule_id: str) -> int:
    RULE_IDS[len(RULE_IDS) + 1] = rule_id
    return len(RULE_IDS)


LEGAL = 0
WRONG_PHASE = _refusal("move.wrong-phase")
NOT_HELD = _refusal("play.not-held")
NO_COMBINATION = _refusal("play.no-combination")
CALL_GRAND = _refusal("call.grand")
CALL_TICHU = _refusal("call.tichu")
BAD_EXCHANGE = _refusal("exchange")
LEAD_FIRST = _refusal("lead.first")
PHOENIX_WILD = _refusal("phoenix.wild")
PHOENIX_NO_BOMB = _refusal("phoenix.no-bomb")
PHOENIX_SINGLE = _refusal("phoenix.single")
SPECIAL_ALONE = _refusal("special.alone")
BEAT_SAME_SHAPE = _refusal("beat.same-shape")
BEAT_BOMB = _refusal("beat.bomb")
TURN_ORDER = _refusal("turn.order")
BOMB_ANY_TIME = _refusal("bomb.any-time")
TRICK_END = _refusal("trick.end")
DOG_LEAD = _refusal("dog.lead")
DRAGON_GIFT = _refusal("dragon.gift")
WISH_MAKE = _refusal("wish.make")
WISH_MUST_GRANT = _refusal("wish.must-grant")
