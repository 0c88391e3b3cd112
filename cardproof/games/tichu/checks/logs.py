"""Checks `replay --using engine` against the spec, on valid and damaged logs."""

from collections.abc import Iterable, Iterator
from io import StringIO
from random import Random

from cardproof.core.assertions import Expect
from cardproof.core.parts import Check
from cardproof.games.tichu.brettspielwelt.lines import CARDS, WISHES
from cardproof.games.tichu.brettspielwelt.reader import read_log
from cardproof.games.tichu.checks.rounds import moments
from cardproof.games.tichu.game import GAME
from cardproof_spec import tichu as spec
from cardproof_spec.cards import Card
from cardproof_spec.tichu.state import SEATS, Call, Exchange, Move, Pass, Phase, Play, State, Take, Tichu

_CARDS = {card: name.capitalize() if card.suit is None else name.upper() for name, card in CARDS.items()}
_WISHES = {rank: name.upper() for name, rank in reversed(WISHES.items())}
_ROUNDS, _DAMAGES = 6, 60


def _written(cards: Iterable[Card]) -> str:
    return " ".join(_CARDS[card] for card in cards)


def _heading(title: str) -> str:
    return f"---------------{title}------------------"


def _lines_of(state: State, move: Move) -> Iterator[str]:
    match move:
        case Play():
            yield f"({move.seat})name: {_written(move.cards)}"
            yield from [f"Wunsch:{_WISHES[move.wish]}"] if move.wish else []
        case Pass() | Take():
            yield from [f"({move.seat})name passt."] if state.hands[move.seat] else []
            if isinstance(move, Take) and move.give_to is not None:
                yield f"Drache an: ({move.give_to})name"
        case Tichu():
            yield f"Tichu: ({move.seat})name"
        case Exchange():
            yield f"({move.seat})name gibt:" + "".join(f" name: {_CARDS[card]} -" for card in move.cards)


def _random_log(rng: Random) -> list[str]:
    start = spec.start(GAME.deal(spec.Rules(), rng.getrandbits(32)), spec.Rules())
    lines = [_heading("Gr.Tichukarten"), *(f"({s})name {_written(sorted(start.hands[s]))}" for s in SEATS)]
    phase = start.phase
    for at in moments(start, rng):
        state = at.state
        if phase is not state.phase is Phase.EXCHANGE:
            lines += [
                _heading("Startkarten"),
                *(f"({s})name {_written(sorted(state.hands[s]))}" for s in SEATS),
            ]
            lines += [f"Grosses Tichu: ({s})name" for s in SEATS if state.calls[s] is Call.GRAND]
            lines.append("Schupfen:")
        elif phase is not state.phase is Phase.PLAY:
            lines.append(_heading("Rundenverlauf"))
        phase = state.phase
        lines += _lines_of(state, at.move) if at.move else ["Ergebnis: {} - {}".format(*state.scores)]
    return lines


def _damaged(lines: list[str], rng: Random) -> list[str]:
    """Damage targets the opening and the score, since they are only a few lines among many."""
    at = rng.choice([rng.randrange(len(lines))] * 3 + [rng.randrange(16), len(lines) - rng.randint(1, 2)])
    line, words = lines[at], lines[at].split()
    cards = [place for place, word in enumerate(words) if word in _CARDS.values()]
    numbers = [place for place, word in enumerate(words) if word.lstrip("-").isdigit()]
    if cards:
        words[rng.choice(cards)] = rng.choice([*_CARDS.values()])
    elif numbers:
        place = rng.choice(numbers)
        words[place] = str(int(words[place]) + 5)
    changes = [[], [line, line], [" ".join(words)], [rng.choice(lines)], [line, rng.choice(lines)]]
    return [*lines[:at], *rng.choice([*changes, [line, "Wunsch:8"]]), *lines[at + 1 :]]


def _is_confirmed(lines: list[str]) -> bool:
    """Raises a Fault if the engine confirms a log that the spec does not."""
    text = "\n".join(lines) + "\n"
    filtered = list(read_log(StringIO(text), True))
    if not any(each.is_engine_only for each in filtered):
        return False
    found, due = ([(each.flaw, each.gap) for each in side] for side in (filtered, read_log(StringIO(text))))
    Expect("logs").that(found == due, f"the engine passes this log, in which the spec finds {due}:\n{text}")
    return True


def _run(number: int, rng: Random) -> int:
    logs = [_random_log(rng) for _ in range(_ROUNDS)]
    confirmed = [lines for lines in logs if _is_confirmed(lines)]
    Expect("logs").that(confirmed, f"the engine confirms none of {_ROUNDS} sound logs")
    for lines in confirmed:
        for _ in range(_DAMAGES):
            _is_confirmed(_damaged(lines, rng))
    return len(confirmed) * (1 + _DAMAGES)


LOGS = Check("logs", "the spec accepts every logged round that the engine accepts", "log", _run, jobs=2)
