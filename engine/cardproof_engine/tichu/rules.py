"""The switches as one word, which is 0 for the standard game, and the codes for illegal moves."""

from cardproof_engine.jit import inline_kernel

SWITCH_NAMES = (
    "chaos",
    "wish_binds_bombs",
    "wish_frees_bomb_lead",
    "bomb_on_empty_table",
    "wish_on_single_only",
    "flush_as_straight",
    "phoenix_as_one",
    "five_as_full_house",
    "one_call_a_team",
    "no_call_after_first_out",
    "no_grand",
    "last_dragon_kept",
    "dragon_to_active",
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
    ONE_CALL_A_TEAM,
    NO_CALL_AFTER_FIRST_OUT,
    NO_GRAND,
    LAST_DRAGON_KEPT,
    DRAGON_TO_ACTIVE,
) = (1 << bit for bit in range(len(SWITCH_NAMES)))

# The two numbers are stored above those bits, each XORed with its usual value.
DOUBLE_WIN_SHIFT, TARGET_SHIFT, SWITCHES_END = 16, 26, 43
USUAL_DOUBLE_WIN, USUAL_TARGET = 200, 1000


@inline_kernel
def double_win_of(switches: int) -> int:
    return switches >> DOUBLE_WIN_SHIFT & (1 << TARGET_SHIFT - DOUBLE_WIN_SHIFT) - 1 ^ USUAL_DOUBLE_WIN


@inline_kernel
def target_of(switches: int) -> int:
    return switches >> TARGET_SHIFT ^ USUAL_TARGET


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
