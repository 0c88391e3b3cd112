"""The questions on Tower Siege that need no search by the engine."""

from cardproof_proofs.tower_siege.theorems import attacks, claims, lock, silence

QUESTIONS = (
    silence.nobody_plays,
    lock.lock_is_final,
    claims.one_each,
    claims.no_useless_cards,
    claims.never_able_to_play,
    claims.three_nines,
    attacks.unremovable_heads,
    attacks.shortest_win,
)
