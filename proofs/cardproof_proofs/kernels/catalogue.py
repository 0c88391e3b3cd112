"""The theorems on the engines' own code."""

from cardproof_proofs.answers import Question

QUESTIONS = [
    Question(name, text, f"cardproof_proofs.kernels.{function}", expects="yes", seconds=600)
    for name, function, text in (
        ("tichu.kernel.readings", "tichu:readings", "Does the engine know what every set of cards is?"),
        ("tichu.kernel.covers", "tichu:covering", "Does the engine know which play covers which?"),
        ("tichu.kernel.bombs", "tichu:bombs", "Does the engine know which hands hold a bomb?"),
        ("tichu.kernel.points", "tichu:scoring", "Does the engine count the points of any cards right?"),
        ("tichu.kernel.wishes", "tichu:wishes", "Does the engine know when a hand can grant the wish?"),
        ("teech.kernels", "teech:kernels", "Does the engine know what any cards are, and what covers what?"),
    )
]
