"""The environment of any game, against the spec: for `verify`."""

from dataclasses import dataclass
from itertools import compress
from random import Random
from typing import TYPE_CHECKING, Generic

from cardproof.base.extras import missing_extra
from cardproof.base.values import HoldsModules
from cardproof.core.expect import Expect
from cardproof.core.game import Game
from cardproof.core.laws import cards_are_conserved
from cardproof.core.parts import Check, M, R, S
from cardproof.core.violations import History
from cardproof.tools.env.encoding import COMMIT, WAIT, Encoding, EnvOptions, places

if TYPE_CHECKING:
    from cardproof.tools.env.aec import CardEnv

_EPISODES, _MOST_MOVES = 12, 16


def env_check(game: Game[R, S, M], encoding: Encoding[R, S, M]) -> Check:
    claim = (
        "the environment asks each seat that may play, its masks spell the spec's moves, and it steps alike"
    )
    lacks = missing_extra("pettingzoo", "envs", "it")
    return Check("environment", claim, "move", _Encoded(game, encoding).run, jobs=2, lacks=lacks)


@dataclass(frozen=True)
class _Encoded(HoldsModules, Generic[R, S, M]):
    game: Game[R, S, M]
    encoding: Encoding[R, S, M]

    def run(self, number: int, luck: Random) -> int:
        from cardproof.tools.env.aec import CardEnv

        spec, generators, count = self.game.spec, self.game.generators, 0
        assert generators
        for _ in range(_EPISODES):
            start = generators.any_start(luck)
            rules = spec.rules_of(start)
            env = CardEnv(self.game, rules, self.encoding, EnvOptions(True, _MOST_MOVES, "ansi"))
            deal = self.game.deal(rules, luck.getrandbits(32))
            dealt = self.encoding.dealt(deal, rules).state()
            Expect[S, M]("environment").equal("the start of an episode", dealt, spec.start(deal, rules))
            env.reset(luck.getrandbits(32), {"position": spec.write_state(start)})
            count += self._episode(env, start, luck)
        return count

    def _episode(self, env: "CardEnv[R, S, M]", start: S, luck: Random) -> int:
        spec, state, made = self.game.spec, start, 0
        while True:
            expect = Expect("environment", History[S, M](state))
            rewards, shown = self.encoding.rewards(lambda: start, state), spec.read_state(env.render() or "")
            if rewards is None and spec.to_shuffle(state):  # in an order that only the environment knows
                cards_are_conserved(spec, state, shown)
                state = shown
                continue
            expect.equal("the environment's position", shown, state)
            ending = [*env.terminations.values()], [*env.truncations.values()], [*env.rewards.values()]
            is_over, seats = rewards is not None, len(env.agents)
            due = (
                [is_over] * seats,
                [not is_over and made == _MOST_MOVES] * seats,
                [*(rewards or [0] * seats)],
            )
            expect.equal("who is terminated, truncated and rewarded", ending, due)
            self._watch(env, state, luck.choice(env.possible_agents), expect)
            if is_over or made == _MOST_MOVES:
                return made
            state, made = spec.apply(state, self._next_move(env, state, luck, expect)), made + 1

    def _watch(self, env: "CardEnv[R, S, M]", state: S, agent: str, expect: Expect[S, M]) -> None:
        seat = env.possible_agents.index(agent)
        due = self.encoding.features(self.game.spec.view(state, seat), seat) + [0] * len(env.action_names)
        observed = env.observe(agent)["observation"].tolist() == due
        expect.that(observed, f"seat {seat}'s observation is not that of its view")

    def _next_move(self, env: "CardEnv[R, S, M]", state: S, luck: Random, expect: Expect[S, M]) -> M:
        spec, actor = self.game.spec, self.game.spec.to_act(state)
        legal = {seat: spec.legal_moves(state, seat) for seat in spec.seats(state)}
        assert actor is not None
        to_ask = iter([*self.encoding.may_interrupt(spec.view(state, actor)), actor])
        while True:
            seat = env.possible_agents.index(env.agent_selection)
            expect.equal("the seat that is asked", seat, next(to_ask))
            forms = [form for move in legal.pop(seat) for form in spec.variations(state, move)]
            options: dict[tuple[str, ...], M | None] = {self.encoding.spell(form): form for form in forms}
            expect.that(len(options) == len(forms), f"two moves of seat {seat} are spelt alike")
            options |= {} if seat == actor else {(WAIT,): None}
            if seat == actor:
                plays = (self.game.rulings.describe_play(state, m) for moves in legal.values() for m in moves)
                expect.that(not any(plays), "a seat that could play out of turn is not asked")
            spelling = luck.choice([*options])
            self._spell(env, state, seat, [*options], spelling, expect)
            if (move := options[spelling]) is not None:
                return move

    def _spell(
        self,
        env: "CardEnv[R, S, M]",
        state: S,
        seat: int,
        options: list[tuple[str, ...]],
        spelling: tuple[str, ...],
        expect: Expect[S, M],
    ) -> None:
        features = self.encoding.features(self.game.spec.view(state, seat), seat)
        for place, action in enumerate(spelling):
            due = {each[place] for each in options if each[:place] == spelling[:place]}
            if COMMIT in spelling[:place] and len(due) == 1:
                continue
            seen = env.observe(env.possible_agents[seat])
            allowed = set(compress(env.action_names, seen["action_mask"]))
            expect.equal(f"seat {seat}'s mask after {list(spelling[:place])}", allowed, due)
            observed = seen["observation"].tolist() == features + places(spelling[:place], env.action_names)
            expect.that(observed, f"seat {seat}'s observation is not that of its view")
            env.step(env.action_names.index(action))
