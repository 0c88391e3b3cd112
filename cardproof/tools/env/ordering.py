"""PettingZoo's check that calls come in order, without its cost at each step."""

from operator import attrgetter

from pettingzoo.utils.wrappers import OrderEnforcingWrapper


class QuickOrderWrapper(OrderEnforcingWrapper):  # type: ignore[misc]
    """The original finds each attribute by a failed look-up, which takes longer than the step itself.

    Before `reset` the environment lacks these, so the original still has the last word.
    """

    agents = property(attrgetter("env.agents"))
    agent_selection = property(attrgetter("env.agent_selection"))
    rewards = property(attrgetter("env.rewards"))
    terminations = property(attrgetter("env.terminations"))
    truncations = property(attrgetter("env.truncations"))
    infos = property(attrgetter("env.infos"))

    def last(self, observe: bool = True) -> object:
        return self.env.last(observe) if self._has_reset else super().last(observe)

    def step(self, action: int | None) -> None:
        if self._has_reset and self.env.agents:
            self._has_updated = True
            self.env.step(action)
        else:
            super().step(action)

    def __str__(self) -> str:
        return str(self.env)
