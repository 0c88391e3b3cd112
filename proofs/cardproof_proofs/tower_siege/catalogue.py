"""The questions on Tower Siege that need no engine."""

from cardproof_proofs.answers import Question

_ASKED = [
    (
        "dead-deal-nobody-plays",
        "silence:nobody_plays",
        "Is there a dead deal in which nobody can ever attack?",
    ),
    (
        "lock",
        "lock:lock_is_final",
        "Once every line holds a card that cannot be removed, is the game lost for good?",
    ),
    (
        "one-each",
        "claims:one_each",
        "If four players each hold one card of a rank, do those stay in their hands for good?",
    ),
    (
        "useless-cards",
        "claims:no_useless_cards",
        "Do the two-suited changes stop useless cards from derailing the game?",
    ),
    (
        "never-able-to-play",
        "claims:never_able_to_play",
        "Can a player go a whole game without being able to attack?",
    ),
    (
        "three-nines",
        "claims:three_nines",
        "Under add-up, can three Nines as heads leave a player with no attack?",
    ),
    (
        "unremovable-heads",
        "attacks:unremovable_heads",
        "Are there heads that a two-card attack can never remove, and which?",
    ),
    (
        "shortest-win",
        "attacks:shortest_win",
        "Can the game be won in its first turn, and what is the shortest win?",
    ),
]
_THEOREMS = ("lock", "one-each", "unremovable-heads", "shortest-win", "dead-deal-nobody-plays")
QUESTIONS = [
    Question(
        f"tower-siege.{name}", text, f"{__package__}.{function}", expects="yes" if name in _THEOREMS else None
    )
    for name, function, text in _ASKED
]
