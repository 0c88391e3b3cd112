"""A user's game as a state space."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import cast

from cardproof.base.memory import MemoryLimit
from cardproof.core.node import Order, Shuffle, Step
from cardproof.core.players import PlayerFactory
from cardproof.core.violations import Fault
from cardproof.loaders.file import examination, laws
from cardproof.loaders.file.definition import SCORES, Definition
from cardproof.loaders.file.expander import FileExpander
from cardproof.loaders.file.game import FileGame
from cardproof.loaders.file.guidance import guidance_of
from cardproof.loaders.file.observer import FileObserver
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.seat_tree import FileSeatTree
from cardproof.loaders.file.source import is_path
from cardproof.loaders.file.summary import summary_of
from cardproof.loaders.file.tree import FileTree
from cardproof.loaders.file.values import cards_within
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.watch import Watch
from cardproof.pages.scenes import Closing, Story, story_through
from cardproof.search.equilibrium.extensive_form import Expander, FormNode
from cardproof.search.ismcts.player import SearchPlayers
from cardproof.search.ismcts.preparation import ALGORITHMS
from cardproof.search.playouts import any_order, played_out
from cardproof.search.runner import Runner
from cardproof.search.space import Guidance, StateSpace, Summary
from cardproof_spec.cards import Card
from cardproof_spec.errors import BadInput
from cardproof_spec.text import tidy

_MOST_SCENES = 500  # only the last ones are kept


@dataclass(frozen=True)
class FileSpace(StateSpace[Rules, Position, Step, Position]):
    game: FileGame

    @property
    def definition(self) -> Definition:
        return self.game.definition

    @property
    def digest(self) -> str:
        return self.definition.source.digest()

    @property
    def move_limit(self) -> int | None:
        return None if self.definition.may_repeat else self.definition.most_moves

    @property
    def has_shuffles(self) -> bool:
        return "to_shuffle" in self.definition.functions

    @property
    def has_rolls(self) -> bool:
        return self.definition.has_rolls

    def check_start(self, rules: Rules, may_deal_decide: bool = False) -> None:
        laws.play_begins(self.definition, rules, may_deal_decide)

    def write_rules(self, rules: Rules) -> str:
        return self.definition.write_rules(rules)

    def read_rules(self, text: str) -> Rules:
        return self.definition.rules_from(text)

    def read_deal(self, text: str, rules: Rules) -> Order:
        return self.game.spec.read_cards(text, rules)

    def start(self, rules: Rules, deal: Order) -> Position:
        return self.game.spec.start(deal, rules)

    def random_start(self, rules: Rules, rng: Random) -> Position:
        return Position(self.definition, rules, any_order(self.definition.deck(rules), rng))

    def node_of(self, state: Position) -> Position:
        return state

    def state_of(self, node: Position) -> Position:
        return node

    def read_step(self, text: str, node: Position) -> Step:
        return self.game.spec.listed(node, self.game.spec.read_move(text, node))

    def examine(self, node: Position) -> None:
        examination.examine(node)

    def examine_step(self, node: Position) -> None:
        laws.cards_are_conserved(node)
        laws.own_laws_hold(node)

    def examine_own_laws(self, node: Position) -> None:
        laws.own_laws_hold(node)

    def goal(self, text: str, parameters: str) -> str | None:
        if tidy(text) == "win" and not hasattr(self.definition.module, "win"):
            return None
        if is_path(text.rpartition(":")[0]) or is_path(text):
            raise BadInput(
                f"the function must be in {self.definition.file}, or imported there; give its name"
            )
        return self.definition.adopt(text, parameters)

    def guidance(self, rules: Rules) -> Guidance:
        return guidance_of(self.definition, rules)

    def tree(
        self,
        rules: Rules,
        root: Position | None = None,
        limit: MemoryLimit | None = None,
        is_replay: bool = False,
    ) -> FileTree:
        """A root is reached from its deal."""
        return FileTree(self.definition, rules, Watch(early_tries=0) if is_replay else Watch(), limit)

    @contextmanager
    def limited(self, limit: MemoryLimit) -> Iterator[None]:
        self.definition.call.memory = limit
        try:
            yield
        finally:
            self.definition.call.memory = None

    def unsteady(self, function: str) -> Fault:
        return laws.unsteady(self.definition, function)

    def play_out(self, state: Position, seed: str, most_moves: int) -> tuple[int, ...] | None:
        tree = FileTree(self.definition, state.rules)
        return played_out(tree, state, tree.rng(seed), most_moves).winners

    def expander(self, rules: Rules, most_states: int) -> Expander[FormNode]:
        return cast(Expander[FormNode], FileExpander(self.definition, rules, most_states))

    def search_players(self, rules: Rules, playouts: int | None, compiles: bool) -> PlayerFactory[Step]:
        tree = FileSeatTree(self.definition, rules)
        functions = [SCORES] * tree.has_scores + ["view"] * ("view" in self.definition.functions)
        runner = self.runner(rules, ALGORITHMS, functions) if compiles else Runner()
        return cast(PlayerFactory[Step], SearchPlayers(tree, runner, rules, playouts))

    def cards_of(self, move: Step) -> Sequence[Card]:
        return move.cards if isinstance(move, Shuffle) else cast(Order, cards_within(move.value))

    def summary(self, rules: Rules) -> Summary:
        return summary_of(self.definition, rules)

    def observer(self) -> FileObserver:
        return FileObserver(self.definition)

    def story(self, title: str, end: Position, stop: Closing | None = None) -> Story:
        """The states are shown as they were, since faulty rules may not give them again."""
        first, *later = list(end.line())[:_MOST_SCENES][::-1]
        opening = f"The position after move {first.depth:,}" if first.depth else "The start"
        steps = [(opening, first), *((str(each.move), each) for each in later)]
        return story_through(self.game, title, steps, stop)
