"""The questions on Teech for Two."""

from cardproof_proofs.answers import Question

QUESTIONS = [
    Question(
        "teech.covering-order",
        "Is covering a strict partial order?",
        "cardproof_proofs.teech.plays:covering_order",
        expects="yes",
    ),
    Question(
        "teech.two-readings",
        "Is A 2 X the only group of cards that can be played in two ways?",
        "cardproof_proofs.teech.plays:two_readings",
        expects="yes",
    ),
    Question(
        "teech.uncoverable",
        "Are there plays that no opponent, dealt two Twos and a Joker, can ever cover?",
        "cardproof_proofs.teech.hands:uncoverable",
        expects="yes",
    ),
    Question(
        "teech.fewest-plays",
        "Can a dealt hand be emptied in two plays, and what is the fewest that will do?",
        "cardproof_proofs.teech.hands:fewest_plays",
        expects="yes",
    ),
    Question(
        "teech.unbeatable-hand",
        "Is there a hand with which the leader wins against every opposing hand and any defence?",
        "cardproof_proofs.teech.hands:unbeatable_hand",
        expects="yes",
    ),
]
