"""A user's few functions, made up into the whole `Spec` protocol."""

import re
from collections.abc import Callable, Mapping, Sequence
from itertools import islice

from cardproof.core.node import Move, Roll, Shuffle, Step
from cardproof.loaders.file import zones
from cardproof.loaders.file.definition import Definition
from cardproof.loaders.file.position import Position, move_key
from cardproof.loaders.file.variants import Rules
from cardproof_spec.cards import Card, check_deal, names
from cardproof_spec.errors import BadInput, IllegalMove, Rulebook
from cardproof_spec.interface import Outcome
from cardproof_spec.text import choose, quote, read_number, tidy, within, words, write_fields
from cardproof_spec.zones import View, Zone, glimpses

_SUIT_LETTERS = str.maketrans("♣♧♦♢♥♡♠♤", "ccddhhss")
_ROLLS_SHOWN = 12


class Rule(Rulebook):
    TURN = (
        "turn.order",
        "Only the seat on turn moves, and nobody while a shuffle or roll is due or after the end.",
    )
    LISTED = "move.listed", "A move is legal if the game's moves() lists it."
    SHUFFLE = "shuffle.cards", "A shuffle puts in order just the cards that the game's to_shuffle() gives."
    ROLL = "roll.outcome", "A roll has one of the outcomes that the game's to_roll() gives."


class FileSpec:
    """A position's text is its rules, its deal and the moves since, so any type of state has one."""

    Rule = Rule
    LONGEST_ROUND = None

    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.NAME = definition.source.name
        self.VARIANTS = definition.variants

    def deck(self, rules: Rules) -> tuple[Card, ...]:
        return self.definition.deck(rules)

    def start(self, deal: Sequence[Card], rules: Rules) -> Position:
        check_deal(deal, self.deck(rules))
        return Position(self.definition, rules, tuple(deal))

    def rules_of(self, position: Position) -> Rules:
        return position.rules

    def seats(self, position: Position) -> range:
        return range(position.rules.players)

    def to_act(self, position: Position) -> int | None:
        return position.turn

    def legal_moves(self, position: Position, seat: int) -> list[Step]:
        return list(position.moves.values()) if seat == position.turn else []

    def variations(self, position: Position, move: Step) -> list[Step]:
        return [move]

    def to_shuffle(self, position: Position) -> tuple[Card, ...]:
        return position.to_shuffle

    def shuffled(self, order: Sequence[Card]) -> Shuffle:
        return Shuffle(tuple(order))

    def seat_of(self, move: Step) -> int | None:
        return move.seat if isinstance(move, Move) else None

    def cards_of(self, move: Step) -> tuple[Card, ...]:
        """A seat's move is known by its words alone."""
        return move.cards if isinstance(move, Shuffle) else ()

    def apply(self, position: Position, move: Step) -> Position:
        return position.after(self.listed(position, move))

    def listed(self, position: Position, move: Step) -> Step:
        """The position's own form of a legal move."""
        return listed_among(move, position.turn, position.moves, position.to_shuffle, position.rolls)

    def outcome(self, position: Position) -> Outcome | None:
        return None if position.winners is None else Outcome(position.winners)

    def zones(self, position: Position) -> list[Zone]:
        found = zones.places(position)
        return [Zone(place.name, tuple(place.cards), place.seen_by) for place in found]  # type: ignore[arg-type]

    def view(self, position: Position, seat: int) -> View:
        return View(glimpses(self.zones(position), seat), zones.facts(position, seat))

    def write_move(self, move: Step) -> str:
        return str(move)

    def read_move(self, text: str, position: Position, seat: int | None = None) -> Step:
        """Words that name no listed move are read as a move, which `apply` then refuses."""
        first, _, rest = (key := move_key(" ".join(text.split()))).partition(" ")
        if not key:
            raise BadInput("the move is empty")
        if first == "shuffle" and rest and key not in position.moves:
            return Shuffle(self.read_cards(rest, position.rules))
        if first == "roll" and self.definition.has_rolls and key not in position.moves:
            if roll := position.rolls.get(key) or position.rolls.get(_plain_cards(key)):
                return roll
            if rest or position.rolls:
                return Roll(key, key)
        if seat is None:
            seat = position.turn or 0
        named = re.fullmatch(r"(?:seat )?(\d+):? (.+)", key)
        # A move may itself begin with a number. What `write_move` wrote always has the seat in front.
        if named and (key not in position.moves or (int(named[1]) == seat and named[2] in position.moves)):
            seat, key = read_number(named[1], 0, position.rules.players - 1, "a seat"), named[2]
        listed = position.moves.get(key) or position.moves.get(_plain_cards(key))
        if listed and listed.seat == seat:
            return listed
        typed = [word for word in text.split() if word.isascii() and word.isalnum()]
        spelling = {tidy(word): word for word in (*typed, *(card.name for card in self.deck(position.rules)))}
        return Move(seat, key, " ".join(spelling.get(word, word) for word in key.split()))

    def read_cards(self, text: str, rules: Rules) -> tuple[Card, ...]:
        known = {tidy(card.name): card for card in self.deck(rules)}
        cards = []
        for word in words(text):
            if not (card := known.get(word) or known.get(_plain_cards(word))):
                raise BadInput(f"{quote(word)} is not a card of {self.NAME}")
            cards.append(card)
        return tuple(cards)

    def write_state(self, position: Position) -> str:
        moves = ", ".join(map(self.write_move, position.history))
        rules = self.definition.write_rules(position.rules)
        return write_fields({"rules": rules, "deal": names(position.deal), "moves": moves})

    def read_state(self, text: str, amend: Callable[[Rules], Rules] = lambda rules: rules) -> Position:
        given: dict[str, str] = {}
        for line in text.splitlines():
            if line.partition("#")[0].strip():
                typed, _, value = line.partition(":")
                if (name := choose(typed, ("rules", "deal", "moves"), "field")) in given:
                    raise BadInput(f"{name} is given twice")
                given[name] = value if name == "rules" else value.partition("#")[0]
        rules = amend(self.definition.rules_from(given.get("rules", "")))
        if "deal" not in given:
            raise BadInput("the position has no deal")
        position = self.start(self.read_cards(given["deal"], rules), rules)
        for number, move in enumerate(filter(tidy, given.get("moves", "").split(",")), start=1):
            with within(f"move {number}"):
                try:
                    position = self.apply(position, self.read_move(move, position))
                except IllegalMove as refusal:
                    raise BadInput(refusal.reason) from None
        return position


def listed_among(
    move: Step,
    turn: int | None,
    moves: Mapping[str, Move],
    to_shuffle: Sequence[Card],
    rolls: Mapping[str, Roll],
) -> Step:
    if isinstance(move, Roll):
        if move.key not in rolls:
            some = ", ".join(
                [*(roll.text for roll in islice(rolls.values(), _ROLLS_SHOWN)), "..."][: len(rolls)]
            )
            raise IllegalMove(Rule.ROLL, f"the outcomes are: {some}" if rolls else "no roll is due")
        return rolls[move.key]
    if isinstance(move, Shuffle):
        if not move.cards or tuple(sorted(move.cards)) != to_shuffle:
            due = names(to_shuffle)
            raise IllegalMove(Rule.SHUFFLE, f"the cards to shuffle are {due}" if due else "no shuffle is due")
        return move
    if move.seat != turn:
        raise IllegalMove(Rule.TURN, "a roll is due" if rolls else f"it is not seat {move.seat}'s turn")
    if not (listed := moves.get(move.key)):
        raise IllegalMove(Rule.LISTED, f"seat {move.seat} has no move {quote(move.text)}")
    return listed


def _plain_cards(text: str) -> str:
    """`10♥` as `th`."""
    return re.sub(r"\b10(?=[a-z]?\b)", "t", text.translate(_SUIT_LETTERS))
