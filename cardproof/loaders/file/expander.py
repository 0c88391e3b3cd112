"""The tree of a user's game for two, with the probability of every deal, shuffle and roll.

A `Position` costs several times as much as most games' own rules. So this calls the rules directly, and has a
`Position` validate each result the first time that it comes up, and explain any fault.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import NoReturn, cast

from cardproof.base.values import ATOMS, is_frozen
from cardproof.core.node import Move, Order, Shuffle
from cardproof.loaders.file import laws, measures
from cardproof.loaders.file.calls import GameFault
from cardproof.loaders.file.definition import SCORES, Definition
from cardproof.loaders.file.draws import Draw, cards_to_shuffle, why_no_stand_ins
from cardproof.loaders.file.identity import Reader, are_alike, changed_fields, key_of
from cardproof.loaders.file.kit import Card
from cardproof.loaders.file.position import Position
from cardproof.loaders.file.sights import Sights
from cardproof.loaders.file.tree import FileTree
from cardproof.loaders.file.undrawn import Looked, Undrawn, looked_at
from cardproof.loaders.file.values import cards_within
from cardproof.loaders.file.variants import Rules
from cardproof.loaders.file.watch import Watch, examine_game, located
from cardproof.search.equilibrium.extensive_form import OVERRUN, GameEnd, TreeTooLarge
from cardproof.search.permutations import count_orders, orders
from cardproof_spec.cards import names
from cardproof_spec.errors import BadInput
from cardproof_spec.zones import View

_FROZEN: frozenset[type] = ATOMS | {Card, Undrawn}
_Draws = tuple[Draw, ...]
_Step = tuple[str, object, str]  # the game's function, its argument or the number of a `Draw`, and a key


class _Node:
    ending: GameEnd | None = None
    turn: int | None = None
    moves: tuple[str, ...] = ()
    sights = 0, 0
    state: object = None
    steps: Sequence[tuple[_Step, float]] = ()  # to its children, with their probabilities
    to_shuffle: Sequence[Card] = ()

    def __init__(self, before: "_Node | None", step: _Step, draws: _Draws, index: int, chance: float) -> None:
        self.before, self.step, self.draws, self.index, self.chance = before, step, draws, index, chance
        self.depth: int = before.depth + 1 if before else 0

    def blank_children(self) -> list["_Node"]:
        return [_Node(self, step, self.draws, at, chance) for at, (step, chance) in enumerate(self.steps)]

    def line(self) -> list[_Step]:
        found, node = [self.step], self.before
        while node:
            found.append(node.step)
            node = node.before
        return found[::-1]


class FileExpander:
    def __init__(self, definition: Definition, rules: Rules, most_states: int) -> None:
        self._definition, self._functions, self._rules = definition, definition.functions, rules
        self.states, self.most_states = 0, most_states
        self._deck = definition.deck(rules)
        self._template = Position(definition, rules, self._deck, watched=False)
        self._sights, self._rng = Sights(self._template), Random(0)
        self._score_label = measures.labels_of(definition, rules).get(SCORES)
        self._why_eager = why_no_stand_ins(definition, cast(Sequence[Card], self._deck))
        self._endings: dict[Hashable, GameEnd] = {}
        self._listings: dict[Hashable, tuple[list[tuple[int, str]], tuple[str, ...]]] = {}
        self._watch, self._rng_state = Watch(), definition.outside.rng_state()

    def children(self, node: _Node | None) -> Sequence[_Node]:
        if not node:
            return self._merged(self._deals())
        if node.depth >= self._definition.most_moves:
            raise BadInput(
                f"the game is too large to solve: play can last {node.depth:,} steps, and perhaps for ever. "
                "Limit its repeats and rerolls"
            )
        may_change = self._definition.outside.may_thaw or not is_frozen(node.state, _FROZEN)
        key = self._key(node) if may_change else None  # comparing keys is much slower
        if node.to_shuffle:
            found = self._merged(self._shuffles(node, node.to_shuffle))
            self._require_unchanged(node, key)
        elif key or not (found := self._all_at_once(node)):
            found = []
            for child in node.blank_children():
                found += self._merged(self._draws(child))
                self._require_unchanged(node, key)
        node.state, node.steps = None, ()
        return found

    def first_deals(self, number: int) -> Sequence[_Node]:
        found = list(islice(self._deals(), number))
        return self._merged(found) if len(found) == number else []

    def _deals(self) -> Iterator[_Node]:
        return self._shuffles(None, cast(Sequence[Card], self._deck))

    def _require_unchanged(self, node: _Node, key: Hashable) -> None:
        if key and not are_alike(key, now := self._key(node)):
            fields = ", ".join(f"`{field}`" for field in changed_fields(key, now)) or "a part"
            problem = f"the rules change {fields} of a state that they were given; change a copy instead"
            self._explain(node, self._definition.fault("in-place", "apply", problem))

    def _all_at_once(self, node: _Node) -> list[_Node]:
        """Makes the children in one guarded call, which is quicker. Nothing, if a card must be drawn."""
        found = node.blank_children()
        looked_at.clear()
        with suppress(Looked, GameFault):
            self._definition.call(list, map(self._fill, found))
            if not looked_at:
                self._count(len(found))
                return found
        return []

    def _key(self, node: _Node) -> Hashable:
        outside = self._definition.outside
        return self._definition.call(Reader(outside.constants, not outside.may_thaw).key, node.state)

    def _shuffles(self, before: _Node | None, cards: Sequence[Card]) -> Iterator[_Node]:
        draws = before.draws if before else ()
        step = "shuffled" if before else "start", len(draws), ""
        if not self._why_eager:
            return self._draws(_Node(before, step, (*draws, Draw.of(len(draws), cards)), 0, 1.0))
        if (total := count_orders(cast(Order, cards))) > self.most_states:
            raise TreeTooLarge(
                f"its {len(cards)} cards have over {self.most_states:,} orders. All must be tried, even of "
                f"cards that are never used, because {self._why_eager}"
            )

        def made(order: Order) -> _Node:
            node = _Node(before, step, (*draws, Draw(cast(tuple[Card, ...], order), ())), 0, 1 / total)
            self._make(node, is_replay=False)
            return node

        return map(made, orders(cast(Order, cards)))

    def _draws(self, node: _Node) -> Iterator[_Node]:
        """The node, once for each way to draw the cards that are read in making it."""
        look = self._make(node, is_replay=False)
        return self._each_draw(node, look) if look else iter([node])

    def _each_draw(self, first: _Node, look: Undrawn) -> Iterator[_Node]:
        waiting, made, share_made = [self._with_each_card(first, look, 1)], 0, 0.0
        while waiting:
            if not (found := next(waiting[-1], None)):
                waiting.pop()
                continue
            node, ways = found
            if (made + 1) / (share_made + 1 / ways) > OVERRUN * self.most_states:
                raise TreeTooLarge(
                    f"{node.step[0]}() leads to far more than the limit of {self.most_states:,} states, one "
                    "for each order of the cards that the rules read or the seats see"
                )
            if further := self._make(node, is_replay=True):
                waiting.append(self._with_each_card(node, further, ways))
            else:
                made, share_made = made + 1, share_made + 1 / ways
                yield node

    def _with_each_card(self, node: _Node, look: Undrawn, ways: int) -> Iterator[tuple[_Node, int]]:
        """`ways` is the product of the numbers of choices so far. A random order makes it a fair estimate."""
        source, draws = look.source, node.draws
        if source >= len(draws) or draws[source].order[look.place : look.place + 1] != (look,):
            raise BadInput("cannot solve the game: it keeps a card outside the state between calls")
        outcomes = draws[source].outcomes()
        self._rng.shuffle(outcomes)
        for card, chance in outcomes:
            drawn = (*draws[:source], draws[source].with_card(look.place, card), *draws[source + 1 :])
            yield _Node(node.before, node.step, drawn, node.index, node.chance * chance), ways * len(outcomes)

    def _merged(self, nodes: Iterable[_Node]) -> list[_Node]:
        """Many draws may make one state, as when a hand is sorted."""
        found: dict[Hashable, _Node] = {}
        firsts: dict[Hashable, _Node | None] = {}  # a state is read only if another looks like it
        for node in nodes:
            looks = node.ending or node.sights
            if (first := firsts.setdefault(looks, node)) is node:
                found[looks] = node
            elif node.ending:
                found[looks].chance += node.chance
            else:
                if first:
                    found[self._identity(first)], firsts[looks] = found.pop(looks), None
                if (same := found.setdefault(self._identity(node), node)) is not node:
                    same.chance += node.chance
        return list(found.values())

    def _identity(self, node: _Node) -> Hashable:
        return self._key(node), *(draw.left for draw in node.draws)

    def _make(self, node: _Node, is_replay: bool) -> Undrawn | None:
        """Fills in the node, or returns the card that must be drawn first."""
        looked_at.clear()
        try:
            self._definition.call(self._fill, node, is_replay)
        except Looked:
            pass
        except GameFault as fault:
            if not looked_at:
                self._explain(node, fault)
        if looked_at:
            return looked_at[0]
        self._count(1)
        return None

    def _count(self, states: int) -> None:
        self.states += states
        if self.states > self.most_states:
            raise TreeTooLarge(f"it has more than the limit of {self.most_states:,} states")

    def _fill(self, node: _Node, is_replay: bool = False) -> None:
        """A newly drawn card gets into the state by a replay from the deal."""
        functions, state = self._functions, node.before.state if node.before else None
        for name, argument, _ in node.line() if is_replay else (node.step,):
            before = state
            if name == "start":
                state = functions[name](node.draws[0].order, self._rules)
            else:
                drawn = node.draws[cast(int, argument)].order if name == "shuffled" else argument
                state = functions[name](state, drawn)
        if self._definition.laws or self._definition.step_laws:
            position = self._template.holding(state)
            if name == "apply":
                position.before, position.move = self._template.holding(before), Move(0, "", "", argument)
            laws.own_laws_hold(position)
        if (winners := functions["winners"](state)) is not None:
            node.ending = self._ending(state, winners)
            return
        node.state = state
        if "to_shuffle" in functions and (
            cards := list(cast(list[Card], functions["to_shuffle"](state) or ()))
        ):
            node.to_shuffle = cards_to_shuffle(cards, node.draws)
        elif self._definition.has_rolls and (rolls := self._template.holding(state).rolls.values()):
            _read_cards([roll.value for roll in rolls])
            total = sum(roll.weight for roll in rolls)
            node.steps = [(("rolled", roll.value, roll.key), roll.weight / total) for roll in rolls]
        else:
            self._list_moves(node, state)
        node.sights = self._sights.of_state(state, node.turn)

    def _ending(self, state: object, winners: object) -> GameEnd:
        scores = self._functions[SCORES](state) if self._score_label else ()
        is_plain = isinstance(winners, list | tuple) and isinstance(scores, list | tuple)
        key = (*winners, None, *scores) if is_plain else None  # type: ignore[misc]
        if not key or not (found := self._endings.get(key)):
            found = self._endings[key] = self._ending_at(self._template.holding(state))
        return found

    def _ending_at(self, end: Position) -> GameEnd:
        if not (label := self._score_label):
            return GameEnd(end.winners or (), None)
        values = measures.read_values(self._definition, {SCORES: label}, [end.ask(SCORES)], 2)
        first, second = (values.get(row) for row in measures.rows_of(label, 2)[1:])
        if first is None or second is None:
            raise self._definition.fault("interface", SCORES, "scores() must give a number for each seat")
        return GameEnd(end.winners or (), (float(first), float(second)))

    def _list_moves(self, node: _Node, state: object) -> None:
        turn = getattr(state, "turn", None)
        node.turn = turn if type(turn) is int and 0 <= turn <= 1 else self._template.holding(state).turn
        listed = self._functions["moves"](state)
        values = listed if type(listed) is list else self._definition.as_list("moves", listed)
        key = tuple(values) if {*map(type, values)} == {str} else key_of(tuple(values))
        if not (listing := self._listings.get(key)):
            _read_cards(values)
            position = self._template.holding(state)
            position.moves = position.keyed(values)
            laws.someone_can_move(position)
            indexes = {id(value): index for index, value in enumerate(values)}
            order = [(indexes[id(move.value)], move.key) for move in position.moves.values()]
            listing = self._listings[key] = order, tuple(move.text for move in position.moves.values())
        order, node.moves = listing
        node.steps = [(("apply", values[index], move), 1.0) for index, move in order]

    def _position(self, node: _Node, rng: Random, is_watched: bool = False) -> Position:
        """A real game that leads to the node."""
        deals = [cast(Order, draw.any_order(rng)) for draw in node.draws]
        at = Position(self._definition, self._rules, deals[0], is_watched)
        for name, argument, key in node.line()[1:]:
            with located(at):
                step = Shuffle(deals[cast(int, argument)]) if name == "shuffled" else None
                if not (step := step or (at.moves or at.rolls).get(key)):  # type: ignore[assignment]
                    raise laws.unsteady(self._definition, "moves")
                at = at.after(step)
        return at

    def _explain(self, node: _Node, fault: GameFault) -> NoReturn:
        end = examine_game(self._position(node, Random(0), is_watched=True), is_first=False)
        with located(end):
            for step in end.steps if fault.check == "in-place" else ():
                measures.can_be_taken(end.after(step))
            measures.can_be_taken(end)
            raise GameFault(fault.check, fault.place, fault.problem, fault.rule)

    def line(self, node: _Node) -> str:
        deal, *later = (draw.any_order(Random(0)) for draw in node.draws)
        steps = [
            f"shuffle {names(cast(Order, later[cast(int, argument) - 1]))}" if name == "shuffled" else key
            for name, argument, key in node.line()[1:]
        ]
        return f"deal: {names(cast(Order, deal))}; moves: {', '.join(steps) or 'none'}"

    def check(self, end: _Node, rng: Random) -> None:
        real = self._position(end, rng, is_watched=True)
        for at in list(real.line())[::-1]:
            self._watch.examine(at)
        with located(real):
            if real.winners is None or self._ending_at(real) != end.ending:
                raise laws.unsteady(self._definition, "apply")

    def leak(self, one: _Node, moves: Sequence[str]) -> BadInput:
        problem = (
            f"seat {one.turn}'s moves depend on what it has not seen: they are {', '.join(one.moves)} in one "
            f"game ({self.line(one)}), but {', '.join(moves)} in another that looks the same to it"
        )
        return self._definition.fault("secrecy", "moves", problem)

    def doubt(self) -> str | None:
        if self._rng_state != self._definition.outside.rng_state():
            return "it draws random numbers. Take all chance from the deal, to_shuffle() or to_roll()."
        return FileTree(self._definition, self._rules).doubt(is_proof=False, is_compiled=False)

    def sight(self, view: View, turn: int | None) -> int | None:
        return self._sights.of_view(view, turn)

    def described(self, sight: int) -> Mapping[str, str]:
        return self._sights.described(sight)


def _read_cards(values: Sequence[object]) -> None:
    """A replay reuses the values of moves and rolls, so they may hold no stand-in."""
    for card in cards_within(values):
        if isinstance(card, Undrawn):
            card.look()
