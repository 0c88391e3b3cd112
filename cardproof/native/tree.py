"""The GameTree of compiled code. Its states and moves are the game's own values.

It falls back wherever a Position would find a fault, and leaves the message to Python. The steps that
`runtime/sampling.py` picks are reported to `crosscheck.py`.
"""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple, NoReturn, cast

from cardproof.core.tree import CHANCE
from cardproof.jit.codegen.operands import Static
from cardproof.jit.errors import Reason
from cardproof.jit.runtime import memory, twister
from cardproof.jit.runtime.instructions import inline
from cardproof.jit.stdlib.intrinsics import Value, bail_out, collected
from cardproof.loaders.file.definition import ROLLING, SEALED, Audience, Definition
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.laws import is_verdict
from cardproof.loaders.file.rolls import outcomes_in, weighted
from cardproof.loaders.file.values import spell
from cardproof.native.runtime import features, games, move_order, sampling, splitmix
from cardproof.native.runtime.games import guard_result
from cardproof.native.table import NativeArena, NativeTable


class Call(IntEnum):
    START, WINNERS, TO_SHUFFLE, MOVES, APPLY, SHUFFLED, TO_ROLL, ROLLED = range(8)
    IS_SEALED, EXAMINE, MEASURE, PRIZES, CHOOSE = range(8, 13)


_START, _WINNERS, _TO_SHUFFLE, _MOVES, _APPLY, _SHUFFLED, _TO_ROLL, _ROLLED = map(int, list(Call)[:8])
_IS_SEALED, _EXAMINE, _MEASURE, _PRIZES, _CHOOSE = map(int, list(Call)[8:])


class NativeRoll(NamedTuple):
    """A move of chance. No move of a game can have this class."""

    outcome: Value
    weight: int


@inline
def _sampled(step: int, arguments: Value, result: Value) -> Value:
    """The commonest steps have this written out, so as to make their tuples only when need be."""
    if sampling.is_due(step):
        sampling.check_step((step, arguments, result))
    return result


class _Zones(Static):
    """A linked list, so that compiled code unrolls a pass through them."""

    def __init__(self, zones: Mapping[str, Audience]) -> None:
        (self.field, audience), *rest = zones.items()
        self.is_whole, self.is_hidden = audience in ("everyone", "nobody"), audience == "nobody"
        self.audience: Value = audience if callable(audience) else None
        self.rest = _Zones(dict(rest)) if rest else None

    def entries(self, held: Value) -> Value:
        guard_result(isinstance(held, tuple | list | dict))
        return tuple(held) if isinstance(held, dict) else tuple(range(len(held)))

    def seats(self, state: Value, entry: Value) -> Value:
        seats = (entry,) if self.audience is None else self.audience(state, entry)
        return [games.as_seat(seat) for seat in seats]

    def weight(self, state: Value) -> Value:
        held = getattr(state, self.field)
        if not self.is_whole:
            guard_result(self.audience is not None or len(held) == games.the_players())
            if self.audience is not None or not isinstance(held, tuple):
                for entry in self.entries(held):
                    self.seats(state, entry)
        own = games.fingerprint(held)
        return own if self.rest is None else games.add_fingerprints(own, self.rest.weight(state))

    def gather_places(self, state: Value, seat: int, places: Value) -> None:
        """As `SeatTree.sight` gives them."""
        held = getattr(state, self.field)
        if self.is_whole:
            places.append(_place(held, not self.is_hidden))
        else:
            places += [_place(held[each], seat in self.seats(state, each)) for each in self.entries(held)]
        if self.rest is not None:
            self.rest.gather_places(state, seat, places)

    def gather_hand(self, state: Value, seat: int, cards: Value) -> None:
        held = getattr(state, self.field)
        if self.audience is not None:
            for entry in self.entries(held):
                if seat in (seats := self.seats(state, entry)) and len(set(seats)) < games.the_players():
                    games.gather_cards(held[entry], cards)
        elif not self.is_whole and games.the_players() > 1:
            games.gather_cards(held[seat], cards)
        if self.rest is not None:
            self.rest.gather_hand(state, seat, cards)


def _place(held: Value, is_seen: bool) -> Value:
    cards: Value = games.gather_cards(held, cast(Value, []))
    return (cards, 0) if is_seen else ((), len(cards))


class _Laws(Static):
    """Some of the file's laws, as a linked list. `names` are their keys in the definition's functions."""

    def __init__(self, definition: Definition, names: Sequence[str]) -> None:
        self.name, *rest = names
        self.law: Value = definition.functions[self.name]
        self.rest = _Laws(definition, rest) if rest else None

    def check_state(self, state: Value) -> None:
        if self._begin():
            self._end((state, self.name), self.law(state))
        if self.rest is not None:
            self.rest.check_state(state)

    def check_move(self, before: Value, move: Value, after: Value) -> None:
        if self._begin():
            self._end((before, self.name, move, after), self.law(before, move, after))
        if self.rest is not None:
            self.rest.check_move(before, move, after)

    @inline
    def _begin(self) -> bool:
        if self.name in cast(Value, games.laws_left_out()):
            return False
        games.note_law(cast(Value, self.name))
        memory.begin_call()
        return True

    @inline
    def _end(self, arguments: Value, result: Value) -> None:
        if result is not True:
            result = games.drained(result)
            guard_result(is_verdict(result) and bool(result))
        _sampled(_MEASURE, arguments, result)
        games.note_law(cast(Value, None))


class _Queries(Static):
    def __init__(self, definition: Definition, functions: Sequence[str]) -> None:
        own: Mapping[str, Value] = definition.functions
        self._adopted = {name: own[name] for name in functions if name != "view"}
        self._sealed = own.get(SEALED)

    def holds(self, name: str, state: Value) -> Value:
        found = self.measure(name, state)
        return None if found is None else bool(found)

    def prizes(self, name: str, state: Value, seat: int) -> Value:
        memory.begin_call()
        found: Value = games.drained(self._adopted[name](state, seat))
        guard_result(not isinstance(found, str))
        prizes = [name] * found if isinstance(found, bool) else sorted([spell(each) for each in found])
        return _sampled(_PRIZES, (state, name, seat), prizes)

    def choose(self, policy: str, state: Value, moves: Value, rng: Value) -> Value:
        memory.begin_call()
        sampling.save_rng(rng)
        index = games.index_among(moves, self._adopted[policy](state, list(moves), rng))
        return _sampled(_CHOOSE, (state, policy), index)

    def measure(self, name: str, state: Value) -> Value:
        memory.begin_call()
        return _sampled(_MEASURE, (state, name), games.drained(self._adopted[name](state)))

    def is_sealed(self, state: Value) -> bool:
        if self._sealed is None:
            return False
        memory.begin_call()
        return cast(bool, _sampled(_IS_SEALED, (state,), bool(self._sealed(state))))


class _Features(Static):
    """What guides the fuzzer."""

    def __init__(self, view: Value) -> None:
        self._view = view

    def show(self, state: Value) -> None:
        """Asks for each seat's view, which may crash."""
        if self._view is not None:
            for seat in range(games.the_players()):
                memory.begin_call()
                games.drained(self._view(state, seat))

    def begin(self) -> None:
        features.begin_features()

    def count(self, state: Value, moves: int) -> int:
        features.measure_fields(state)
        return features.count_visits(moves)

    def saved(self) -> Value:
        return features.saved_features()

    def restore(self, saved: Value) -> None:
        features.restore_features(saved)

    def equals_record(self, feature: int) -> bool:
        return features.equals_record(cast(Value, feature))

    def beats_a_record(self) -> bool:
        return features.beats_a_record()


class NativeTree(Static):
    """`functions` names those of the file that an algorithm will ask for."""

    def __init__(self, definition: Definition, functions: Sequence[str]) -> None:
        own: Mapping[str, Value] = definition.functions
        self._start, self._moves, self._apply = own["start"], own["moves"], own["apply"]
        self._winners, self._zones = own["winners"], _Zones(definition.zones)
        self._to_shuffle, self._shuffled = own.get("to_shuffle"), own.get("shuffled")
        self._to_roll, self._rolled = (own[name] if definition.has_rolls else None for name in ROLLING)
        self._laws, self._step_laws = (
            _Laws(definition, list(each.values())) if each else None
            for each in (definition.laws, definition.step_laws)
        )
        self.table, self.arena, self.queries = NativeTable(), NativeArena(), _Queries(definition, functions)
        self.features = _Features(own["view"] if "view" in functions else None)

    def deck(self) -> Value:
        return games.the_deck()

    def rng(self, *seed: Value) -> Value:
        return twister.seeded(cast(Value, seed))

    @inline
    def rng_key(self, key: int, index: int) -> int:
        return splitmix.tagged_key(key, index)

    @inline
    def rng_below(self, key: int, index: int, limit: int) -> int:
        return splitmix.tagged_below(key, index, limit)

    def rng_from(self, key: Value) -> Value:
        return splitmix.filled_twister(key)

    def start(self, deal: Value) -> Value:
        games.prepare_deck()
        memory.begin_call()
        state = self._start(deal, games.the_rules())
        if sampling.is_due(_START):
            sampling.check_step((_START, (deal,), state))
        return state

    @inline
    def winners(self, state: Value) -> Value:
        memory.begin_call()
        found = self._winners(state)
        seats = None if found is None else games.as_seats(found)
        if sampling.is_due(_WINNERS):
            sampling.check_step((_WINNERS, (state,), seats))
        return seats

    @inline
    def to_shuffle(self, state: Value) -> Value:
        if self._to_shuffle is None:
            return ()
        memory.begin_call()
        cards: Value = ()
        if found := self._to_shuffle(state):
            guard_result(isinstance(found, tuple | list | set | frozenset))
            guard_result(all(type(each) is Card for each in found))
            cards = tuple(sorted(found))
        if sampling.is_due(_TO_SHUFFLE):
            sampling.check_step((_TO_SHUFFLE, (state,), cards))
        return cards

    def _rolls(self, state: Value) -> Value:
        """In the order of `Position.rolls`."""
        memory.begin_call()
        rolls: Value = ()
        if self._to_roll is not None and (found := games.drained(self._to_roll(state))):
            pairs: Value = weighted(found)
            guard_result(pairs is not None)
            totals: Value = {}
            for outcome, weight in pairs:
                key = move_order.text_hash(outcome)
                totals[key] = totals.get(key, 0) + weight
            outcomes: Value = move_order.in_text_order(collected(outcomes_in(pairs)))
            rolls = tuple([NativeRoll(each, totals[move_order.text_hash(each)]) for each in outcomes])
        return _sampled(_TO_ROLL, (state,), rolls)

    @inline
    def _is_roll(self, move: Value) -> bool:
        return self._rolled is not None and isinstance(move, NativeRoll)

    @inline
    def weights(self, moves: Value) -> Value:
        if self._rolled is not None and moves and isinstance(moves[0], NativeRoll):
            return [roll.weight for roll in moves]
        return ()

    @inline
    def turn(self, state: Value) -> Value:
        return CHANCE if self._to_roll is not None and self._rolls(state) else self._seat(state)

    @inline
    def _seat(self, state: Value) -> Value:
        turn: Value = getattr(state, "turn", 0 if games.the_players() == 1 else None)
        return games.as_seat(turn)

    @inline
    def moves(self, state: Value) -> Value:
        if self._to_roll is not None and (rolls := self._rolls(state)):
            return rolls
        memory.begin_call()
        seat = self._seat(state)
        moves = move_order.in_text_order(collected(self._moves(state)))
        if sampling.is_due(_MOVES):
            sampling.check_step((_MOVES, (state,), (seat, moves)))
        return moves

    @inline
    def apply(self, state: Value, move: Value) -> Value:
        memory.begin_call()
        if self._rolled is not None and self._is_roll(move):
            return _sampled(_ROLLED, (state, move.outcome), self._rolled(state, move.outcome))
        after = self._apply(state, move)
        if sampling.is_due(_APPLY):
            sampling.check_step((_APPLY, (state, move), after))
        return after

    def shuffled(self, state: Value, order: Value) -> Value:
        memory.begin_call()
        after = state if self._shuffled is None else self._shuffled(state, order)
        return _sampled(_SHUFFLED, (state, order), after)

    def move_key(self, move: Value) -> Value:
        return move_order.text_hash(move.outcome if self._is_roll(move) else move)

    def examine(self, state: Value) -> None:
        memory.begin_call()
        guard_result(self._zones.weight(state) == games.deck_fingerprint())
        if sampling.is_due(_EXAMINE):
            sampling.check_step((_EXAMINE, (state,), None))
        if self._laws is not None:
            self._laws.check_state(state)

    @inline
    def examine_move(self, before: Value, move: Value, after: Value) -> None:
        if self._step_laws is not None and not self._is_roll(move):
            self._step_laws.check_move(before, move, after)

    def stuck(self, state: Value) -> NoReturn:  # type: ignore[misc]
        bail_out(Reason.BAD_RESULT)

    @inline
    def note(self, line: Value) -> None:
        games.note(line)
