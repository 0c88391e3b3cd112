"""The probability of a condition at the deal (exact if it can be counted) or in random play."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from time import monotonic

import numpy as np
from numpy.typing import NDArray

from cardproof.base.intervals import share
from cardproof.base.text import percent
from cardproof.core.parts import M, R, S
from cardproof.tools.ask.deal_counts import count_deals
from cardproof.tools.ask.frequencies import frequency_of
from cardproof.tools.ask.odds import Odds
from cardproof.tools.ask.vocabulary import RoundPredicates
from cardproof_proofs.answers import ProofFault
from cardproof_proofs.circuits import Circuit
from cardproof_proofs.conditions import Condition
from cardproof_proofs.deck import Dealing
from cardproof_spec.errors import BadInput
from cardproof_spec.interface import Spec

MOST_DEALS, MOST_DEALS_ON_THE_SPEC, ENOUGH_ROUNDS = 1 << 22, 20_000, 10_000
_BATCH, _CHECKED = 1 << 16, 3

Places = NDArray[np.uint8]  # a row for each card, with its place in each of many deals


def chance_at_the_deal(
    dealing: Dealing, condition: Condition, given: Condition | None, seconds: float
) -> Odds:
    started = monotonic()
    conditions = [condition, condition | ~condition] if given is None else [condition & given, given]
    if (hit := dealing.in_model(conditions[0])) is None:
        return _sampled_on_the_spec(dealing, conditions, started + seconds)
    deals = _Deals(dealing, conditions, Circuit([hit, given is None or dealing.in_model(given)]))
    deals.count(next(_shuffles(len(dealing.shuffle.cards), 1 << 10)), is_checked=True)
    if counts := count_deals(deals.circuit, dealing.shuffle, started + seconds / 4):
        if not counts[1]:
            raise BadInput("no deal meets the given condition, so the chance is undefined")
        return _exact(Fraction(*counts))
    hits = trials = 0
    for number, places in enumerate(_shuffles(len(dealing.shuffle.cards), _BATCH), start=1):
        more_hits, more_trials = deals.count(places)
        hits, trials = hits + more_hits, trials + more_trials
        if number * _BATCH >= MOST_DEALS or monotonic() > started + seconds:
            break
    return _sampled(hits, trials, number * _BATCH, "random deals")


def chance_in_play(
    spec: Spec[R, S, M],
    predicates: RoundPredicates[R, S, M],
    rules: R,
    condition: Condition,
    given: Condition | None,
    seconds: float,
) -> Odds:
    predicates.compile()
    deadline = monotonic() + seconds / 3
    found = frequency_of(
        spec,
        predicates,
        rules,
        condition,
        given,
        lambda so_far: so_far.hits >= ENOUGH_ROUNDS or monotonic() > deadline,
    )
    if found.example:
        found.example.witness_of(condition if given is None else condition & given)
    return _sampled(found.hits, found.trials, found.played, f"rounds of random play{found.manner}")


def _shuffles(cards: int, batch: int) -> Iterator[Places]:
    rng = np.random.default_rng(0)
    while True:
        yield np.ascontiguousarray(
            rng.permuted(np.tile(np.arange(cards, dtype=np.uint8), (batch, 1)), axis=1).T
        )


def _on_the_spec(dealing: Dealing, condition: Condition, places: Places) -> bool:
    return dealing.on_spec(condition, [dealing.shuffle.cards[card] for card in np.argsort(places)])


@dataclass(frozen=True)
class _Deals:
    dealing: Dealing
    conditions: Sequence[Condition]
    circuit: Circuit  # with an output for each

    def count(self, places: Places, is_checked: bool = False) -> list[int]:
        """Packs eight deals into a byte. A few passing and failing deals can be checked on the spec."""

        def unknown(name: str) -> NDArray[np.uint8]:
            card, span = self.dealing.shuffle.unknowns[name]
            return np.packbits((places[card] >= span.start) & (places[card] < span.stop))

        outputs = self.circuit.run(unknown, np.full(places.shape[1] // 8, 255, np.uint8))
        for condition, output in zip(self.conditions, outputs, strict=True) if is_checked else ():
            for truth in (False, True):
                for deal in np.flatnonzero(np.unpackbits(output) == truth)[:_CHECKED]:
                    if _on_the_spec(self.dealing, condition, places[:, deal]) != truth:
                        raise ProofFault(
                            "the model and the spec differ on whether a deal meets the condition"
                        )
        return [int(np.bitwise_count(output).sum()) for output in outputs]


def _sampled_on_the_spec(dealing: Dealing, conditions: Sequence[Condition], deadline: float) -> Odds:
    truths = []
    for places in next(_shuffles(len(dealing.shuffle.cards), MOST_DEALS_ON_THE_SPEC)).T:
        truths.append([_on_the_spec(dealing, condition, places) for condition in conditions])
        if monotonic() > deadline:
            break
    hits, trials = map(sum, zip(*truths, strict=True))
    return _sampled(hits, trials, len(truths), "random deals")


def _exact(chance: Fraction) -> Odds:
    fraction = {Fraction(0): "none", Fraction(1): "all"}.get(
        chance, f"{chance.numerator:,} in {chance.denominator:,}"
    )
    sentence = (
        f"{percent(float(chance), 6)}. That is exact: all deals were counted, and it holds of {fraction}."
    )
    return Odds(float(chance), chance, (float(chance), float(chance)), sentence)


def _sampled(hits: int, trials: int, drawn: int, what: str) -> Odds:
    if not trials:
        return Odds(None, None, (0.0, 1.0), f"Unknown. None of {drawn:,} {what} met the given condition.")
    found = share(hits, trials)
    among = (
        f"{trials:,} {what}"
        if trials == drawn
        else f"the {trials:,} that met the given condition, of {drawn:,} {what}"
    )
    sentence = (
        f"About {percent(found.value, 4)}, with a 95% interval from {percent(found.low, 4)} to "
        f"{percent(found.high, 4)}. That is sampled: it held in {hits:,} of {among}."
    )
    return Odds(found.value, None, (found.low, found.high), sentence)
