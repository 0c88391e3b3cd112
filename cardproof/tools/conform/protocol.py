"""The messages between `cardproof conform` and an engine. The published JSON Schema is made from them."""

from typing import Annotated, Any, Literal, TypeVar, get_args

import msgspec
from msgspec import Meta, Struct

from cardproof.tools.conform.errors import EngineError, ErrorKind
from cardproof_spec.errors import BadInput
from cardproof_spec.text import choose

VERSION = 1

Level = Literal["name", "judge", "list", "round", "score"]
LEVELS: tuple[Level, ...] = get_args(Level)
Message = dict[str, Any]
Switches = dict[str, bool | int | str]

T = TypeVar("T")


class Move(Struct):
    """A move. Which of the optional fields it has depends on its type and the game."""

    type: str
    text: str
    seat: int | None = None
    cards: list[str] = []
    kind: str | None = None
    rank: float | None = None
    phoenix: float | None = None
    wish: int | None = None
    give_to: int | None = None
    line: int | None = None


Position = Annotated[Message, Meta(description="The fields of the game's state, and its `text`.")]
Facts = Annotated[Message, Meta(description="`turn`, and any other fields of a position, to be compared.")]
Listed = Annotated[str | list[str] | Message, Meta(description="A move as text, as its cards, or as a Move.")]

Cited = Annotated[str | None, Meta(description="Of a refusal, if the engine declares `cites_rules`.")]


class Request(Struct, tag_field="op", tag=lambda name: name.removesuffix("Request").lower()):
    id: int


class HelloRequest(Request):
    """The first request to each process. `switches` are those that the command line set."""

    protocol: int
    game: str
    switches: Switches


class NameRequest(Request):
    """Which combinations are these cards, as a lead?"""

    cards: list[str]


class JudgeRequest(Request):
    """May this seat make this move?"""

    seat: int
    hand: list[str]
    position: Position
    move: Move


class ListRequest(Request):
    """Which moves does this seat have?"""

    seat: int
    hand: list[str]
    position: Position


class StartRequest(Request):
    """Begin a round. Only an engine that declares `loads` is given a position without a deal."""

    position: Position
    deal: list[str] | None


class MoveRequest(Request):
    """Make this move in the round begun, or refuse it and change nothing."""

    move: Move


class ScoreRequest(Request):
    """What is the result? The position has the scores from before the round."""

    position: Position


class Seated(Struct):
    """A position as a `list` request has it."""

    seat: int
    hand: list[str]
    position: Position


class TimeMovesRequest(Request, tag="time_moves"):
    """List the moves of each position, `repeat` times over, if `times_moves` is declared."""

    positions: list[Seated]
    repeat: int


class Hello(Struct, frozen=True):
    """What the engine supports, and its conventions."""

    protocol: int
    levels: tuple[Level, ...]
    name: str = ""
    switches: Switches = {}
    loads: bool = False
    cites_rules: bool = False
    times_moves: bool = False
    lists_all: bool = False
    merges_suits: bool = False
    spares_phoenix: bool = False
    phoenix: Literal["omitted", "highest", "stated"] = "omitted"
    out_of_turn: bool = False
    takes_tricks: bool = False
    passes_to_take: bool = False
    wish_step: bool = False
    skips_opening: bool = False
    grand_any_order: bool = False
    deals_at_once: bool = False
    deals_singly: bool = False
    gives_dragon: bool = False


class Reading(Struct):
    kind: str
    rank: float | None = None
    phoenix: float | None = None


class Named(Struct):
    """Empty for cards that are no combination."""

    readings: list[Reading]


class Judged(Struct):
    legal: bool
    rule: Cited = None


class Moves(Struct):
    moves: list[Listed]


class Started(Struct):
    state: Facts


class Moved(Struct):
    """`state` is needed after a legal move. After a refusal it shows that nothing has changed."""

    legal: bool
    state: Facts | None = None
    rule: Cited = None


class Scored(Struct):
    scores: list[int] | None = None
    dealer: int | None = None
    over: bool | None = None
    winners: list[int] | None = None


class Timed(Struct):
    """`seconds` is for all passes, by the engine's own clock. `count` is the moves listed in one pass."""

    seconds: Annotated[float, Meta(ge=0)]
    count: Annotated[int, Meta(ge=0)]


class Unsupported(Struct):
    """The engine cannot answer this one request. That is never a pass."""

    unsupported: bool | str


class Error(Struct):
    """The engine failed. That is never a refusal."""

    error: str


def parse(reply: object, shape: type[T]) -> T:
    try:
        return msgspec.convert(reply, shape)
    except msgspec.ValidationError as error:
        raise EngineError(ErrorKind.MALFORMED, f"the reply does not fit the protocol: {error}") from None


def parse_hello(reply: Message) -> Hello:
    """Rejects unknown fields, since a misspelt convention would silently change what is checked."""
    if reply.get("protocol", VERSION) != VERSION:
        raise EngineError(
            ErrorKind.MALFORMED, f"it speaks protocol {reply['protocol']!r:.20}, and this is {VERSION}"
        )
    try:
        fields = {choose(name, Hello.__struct_fields__, "field"): value for name, value in reply.items()}
        if isinstance(fields.get("levels"), list):
            fields["levels"] = [choose(str(level), LEVELS, "level") for level in fields["levels"]]
    except BadInput as error:
        raise EngineError(ErrorKind.MALFORMED, f"in its reply to hello, {error}") from None
    return parse(fields, Hello)


def schema() -> Message:
    replies = (Hello, Named, Judged, Moves, Started, Moved, Scored, Timed, Unsupported, Error)
    requests = Request.__subclasses__()
    references, definitions = msgspec.json.schema_components([*requests, *replies])
    definitions["Scored"]["anyOf"] = [{"required": ["scores"]}, {"required": ["over"]}]
    definitions["Request"] = {"oneOf": list(references[: len(requests)])}
    definitions["Reply"] = {
        "type": "object",
        "properties": {"id": {"type": "integer", "description": "That of the request."}},
        "required": ["id"],
        "anyOf": list(references[len(requests) :]),
    }
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"One line of the cardproof conform protocol, version {VERSION}",
        "anyOf": [{"$ref": "#/$defs/Request"}, {"$ref": "#/$defs/Reply"}],
        "$defs": definitions,
    }
