"""Plays the deals of a built-in game or a house rule: compiled if they can be, and else in Python."""

from collections.abc import Sequence
from copy import copy
from types import ModuleType
from typing import cast

from cardproof.jit.errors import Mismatch, UnsupportedCode
from cardproof.loaders.builtin.space import SomeSpecSpace
from cardproof.native.runtime import splitmix
from cardproof.tools.study.keyed_random import digest_of_atom, key_at
from cardproof.tools.study.seats import SideSeats
from cardproof.tools.study.spec_play import Choosers, SpecDeal, SpecSetup, play_deal
from cardproof.tools.study.traces import SeatTraces
from cardproof.workers.tasks import StartOver
from cardproof_spec.hooks import HasHooks

_CHECKED_EVERY = 500  # deals, which Python plays again. So it does with each that takes a new branch.


class SpecDealer:
    """`rules` are by side, and `policies` by seat. `space` has the house rule, if either side has one."""

    def __init__(
        self,
        space: SomeSpecSpace,
        setup: SpecSetup,
        rules: Sequence[object],
        policies: tuple[Choosers, ...],
        compiles: bool,
    ) -> None:
        self._place, self._setup, self._rules, self._policies = space.place, setup, rules, policies
        self.remark: str | None = None
        self._program = None
        if compiles:
            from cardproof.native.spec_program import SpecProgram

            try:
                self._program = SpecProgram(
                    [play_deal],
                    setup,
                    [policies],
                    cast(ModuleType, space.usual_spec),
                    cast(Sequence[HasHooks], rules),
                    space.texts,
                    space.preset.shortcuts,
                    {key_at: (splitmix.tagged_key,)},
                    [digest_of_atom],
                )
            except UnsupportedCode as error:
                self._note(error)

    def _note(self, error: UnsupportedCode) -> None:
        error.place = error.place or self._place
        self.remark = self.remark or str(error)

    def play(
        self, side: int, key: int, number: int, seats: SideSeats, traces: SeatTraces | None = None
    ) -> SpecDeal:
        key = key_at(key, number)
        arguments = self._rules[side], self._policies, key, seats.seating(key)
        if traces:
            setup = copy(self._setup)
            setup.tallies += (traces.step,)
            deal = play_deal(setup, *arguments)
            traces.see(deal.start)
            return deal._replace(tallies=deal.tallies[:-1])
        try:
            found, is_new = self._program.run(play_deal, *arguments) if self._program else (None, True)
        except UnsupportedCode as error:
            self._note(error)
            found, is_new = None, True
        if not is_new and number % _CHECKED_EVERY:
            return cast(SpecDeal, found)
        plain = play_deal(self._setup, *arguments)
        if found and found != plain:
            raise StartOver(str(Mismatch("how a game goes", self._place)))
        return plain
