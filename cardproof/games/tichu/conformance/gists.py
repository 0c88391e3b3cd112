"""What a shrunk failure is about, and the simpler questions whose wrong answer would explain it."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace
from random import Random

from cardproof.games.tichu.conformance.blame import ENDED
from cardproof.games.tichu.conformance.offers import spelt
from cardproof.games.tichu.conformance.traits import granting_plays
from cardproof.games.tichu.shapes import SPECIALS, facing
from cardproof.tools.conform.cases import Case, Finding, verdict
from cardproof.tools.conform.plain import type_of
from cardproof.tools.conform.protocol import Level
from cardproof_spec import tichu as spec
from cardproof_spec.cards import Card
from cardproof_spec.errors import IllegalMove
from cardproof_spec.tichu import Rule
from cardproof_spec.tichu.cards import DOG, MAH_JONG, PHOENIX, SUITED
from cardproof_spec.tichu.combinations import Combination, Kind, readings
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.scoring import STAKES, is_double_win
from cardproof_spec.tichu.state import Move, Pass, Play, State, is_on_turn, partner

_Finding = Finding[State, Move]
_Case = Case[State, Move]

_OF_READING = {
    *map(Rule, Kind),
    Rule.NO_COMBINATION,
    Rule.SPECIAL_ALONE,
    Rule.PHOENIX_WILD,
    Rule.PHOENIX_NO_BOMB,
}
_OF_CARDS = {*_OF_READING, Rule.BEAT_SAME_SHAPE, Rule.BEAT_BOMB, Rule.PHOENIX_SINGLE}


def gist(finding: _Finding, direction: str, rule: str) -> Hashable:
    """A misread or misranked combination errs both ways and under several rules, so those are left out."""
    state, move = finding.before, finding.move
    if direction == "differs":
        return rule if rule == Rule.GAME_END else (rule, *_outcome(state, move))
    if rule == Rule.WISH_MUST_GRANT and move and state.wish:
        return direction, rule, *_wish(state, move, direction, is_cut=not finding.case.deal)
    trusts_the_phoenix = (finding.check, finding.rule) == ("accepts", Rule.PHOENIX_WILD)
    if not isinstance(move, Play) or rule not in _OF_CARDS or direction == "miscites" or trusts_the_phoenix:
        cards = spec.cards_of(move) if move else ()
        return direction, rule, type_of(move), len(set(cards)) < len(cards)
    shape, table = _shape(move.cards), state.table
    specials = frozenset(() if finding.case.deal else SPECIALS)  # only shrinking shows that they matter
    if not table or (finding.rule in _OF_READING):
        return shape, specials.intersection(move.cards), bool(readings(move.cards, state.rules))
    is_other_length = shape == table.kind and len(move.cards) != table.length
    compared = {*move.cards, *table.cards} if shape == table.kind == Kind.SINGLE else set(move.cards)
    return frozenset([shape, table.kind]), is_other_length, specials & compared


def _shape(cards: Sequence[Card]) -> Kind:
    """The kind that the cards are, or most resemble."""
    real = [card for card in cards if card != PHOENIX]
    copies = Counter(card.rank for card in real)
    if len(cards) < 4:
        return (Kind.SINGLE, Kind.PAIR, Kind.TRIPLE)[len(cards) - 1]
    if len(cards) == 4 and len(copies) == 1:
        return Kind.FOUR_BOMB
    if len(cards) == 5 and len(copies) <= 2:
        return Kind.FULL_HOUSE
    if len(cards) >= 2 * len(copies):
        return Kind.STAIRS
    return Kind.STRAIGHT_BOMB if len({card.suit for card in cards}) == 1 else Kind.STRAIGHT


def _wish(state: State, move: Move, direction: str, is_cut: bool) -> Iterator[Hashable]:
    hand, table = state.hands[spec.seat_of(move) or 0], state.table
    if not table:
        cards = spec.cards_of(move)
        yield "lead", cards == (DOG,), any(each.is_bomb for each in readings(cards, state.rules))
    elif is_cut and direction == "accepts" and state.wish:
        plays = granting_plays(hand, table, state.wish, state.rules)
        yield frozenset("bomb" if play.is_bomb else play.kind for play in plays)
        yield all(PHOENIX in play.cards for play in plays), type_of(move)
    elif is_cut:
        yield table.kind, PHOENIX in hand, any(card.rank == state.wish for card in hand)


def _outcome(state: State, move: Move | None) -> Iterator[Hashable]:
    if not move or isinstance(then := verdict(spec, state, move), IllegalMove):
        return
    if then.phase in ENDED:
        callers = [seat for seat, call in enumerate(then.calls) if call in STAKES]
        yield (is_double_win(then), then.out[0] in callers) if callers else None
    elif isinstance(move, Play) and move.cards == (DOG,):
        yield partner(move.seat) in state.out


def roots(finding: _Finding) -> Iterator[_Case]:
    state, move = finding.before, finding.move
    if finding.check in ("differs", "miscites") or not isinstance(move, Play | Pass):
        return
    if state.wish and state.table and is_on_turn(state, move.seat):
        yield from _without_the_wish(finding, state.table, state.wish, move)
    if (
        isinstance(move, Play)
        and finding.rule in (None, *_OF_CARDS)
        and len(set(move.cards)) == len(move.cards)
    ):
        if state.table and not state.wish:
            yield from _on_its_own(finding, move.cards)
            yield from _on_its_own(finding, state.table.cards)
            yield from _as_singles(finding, state.table, move)
        elif not state.wish and len(move.cards) > 1:
            yield from _with_a_plain_card(finding, move)


def _asked(finding: _Finding, state: State, move: Move) -> Iterator[_Case]:
    """At the failure's own level first, since an engine may have other code for each."""
    levels: list[Level] = ["judge", "list"] if state.table or state.wish else ["name", "judge", "list"]
    for level in sorted(levels, key=lambda level: level != finding.case.level):
        yield Case(level, state, (move,), spec.seat_of(move) or 0, finding.case.order)


def _without_the_wish(finding: _Finding, table: Combination, wish: int, move: Play | Pass) -> Iterator[_Case]:
    """An engine that overlooks a play, or imagines one, is also wrong about who can grant a wish."""
    seat, free = move.seat, replace(finding.before, wish=None)
    granting = granting_plays(free.hands[seat], table, wish, free.rules)
    plays: list[Move] = []
    if finding.rule == Rule.WISH_MUST_GRANT and len({play.cards for play in granting}) == 1:
        plays = [Play(seat, play.cards, play.kind, play.phoenix) for play in granting[-1:]]
    elif finding.check in ("refuses", "omits") and not granting:
        hands = (free.hands[seat], free.hands[seat].difference(spec.cards_of(move)))
        imagined = [spelt(free, seat, cards, Random(0)) for cards in hands if cards]
        plays = [play for play in imagined if not is_legal(free, play)]
    for play in plays:
        yield from _asked(finding, free, play)
    if isinstance(move, Play) and finding.rule == Rule.WISH_MUST_GRANT:
        yield from _asked(finding, finding.before, Pass(seat))


def _on_its_own(finding: _Finding, cards: Sequence[Card]) -> Iterator[_Case]:
    """An engine that misreads some cards as a lead has no chance to compare them rightly."""
    if len(cards) > 1:
        lead = facing(finding.before.rules, frozenset(cards))
        yield from _asked(finding, lead, spelt(lead, 0, cards, Random(0)))


def _as_singles(finding: _Finding, table: Combination, move: Play) -> Iterator[_Case]:
    """A wrong comparison of ranks may have nothing to do with the kind."""
    rules = finding.before.rules
    for play in readings(move.cards, rules, table):
        if (
            1 < play.length == table.length
            and play.kind == table.kind
            and move.phoenix in (None, play.phoenix)
        ):
            mine, theirs = ([card for card in SUITED if card.rank == each.rank] for each in (play, table))
            state = facing(rules, frozenset(mine[:1]), readings(tuple(theirs[-1:]), rules)[0])
            yield from _asked(finding, state, Play(0, tuple(mine[:1])))


def _with_a_plain_card(finding: _Finding, move: Play) -> Iterator[_Case]:
    """A misread combination may not need its special cards, or may need nothing but the Mah Jong."""
    if finding.case.level == "round" and not finding.rule and MAH_JONG in move.cards:
        alone = Play(move.seat, (MAH_JONG,), wish=move.wish)
        yield replace(finding.case, moves=(*finding.case.moves[:-1], alone))
    specials = [card for card in move.cards if card == PHOENIX or (card in SPECIALS and finding.rule)]
    # The Phoenix goes first, or a bug of its own could make any replacement for another card fail too.
    for special in sorted(specials, key=lambda card: card != PHOENIX):
        rest = [card for card in move.cards if card != special]
        spare = {card.rank: card for card in SUITED if card not in rest}
        ranks = [move.phoenix] if special == PHOENIX and move.phoenix else sorted(spare)
        for cards in ([*rest, spare[int(rank)]] for rank in ranks if rank in spare):
            is_imagined = not readings(tuple(sorted(cards)), finding.before.rules)
            if _shape(cards) == _shape(move.cards) and is_imagined == bool(finding.rule):
                yield next(_on_its_own(finding, cards))
