"""Theorems on the play of a round, by induction over its moves, under every setting of the switches."""

from dataclasses import replace

from cardproof_proofs.answers import Answer
from cardproof_proofs.logic import Number, both, choice, either, every, implies, no, number_if, some
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_proofs.solver import Formula, Trail, prove
from cardproof_proofs.tichu.model.available_plays import grants
from cardproof_proofs.tichu.model.cards import CardSet, any_switches, card_points
from cardproof_proofs.tichu.model.combinations import NO_PLAY, Play, is_play, may_follow
from cardproof_proofs.tichu.model.round import Round, Seat, overlap, pick, shifted
from cardproof_proofs.tichu.model.trick import Move, after, is_legal
from cardproof_proofs.tichu.theorems.plays import options_are_plays
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu.cards import DECK, DOG, DRAGON
from cardproof_spec.tichu.combinations import Kind
from cardproof_spec.tichu.state import SEATS


def any_state() -> tuple[Round, Formula]:
    """A state, and the invariant that `cards_are_conserved` proves of every state of a round."""
    state = Round.unknown("state", any_switches())
    return state, both(state.is_sound(), state.has_every_card_once())


def _any_step() -> tuple[Round, Move, Round, Formula]:
    (state, holds), move = any_state(), Move.unknown("move")
    return state, move, after(state, move), both(holds, is_legal(state, move))


@theorem("tichu.cards-are-conserved", seconds=TEN_MINUTES)
def cards_are_conserved(rules: Rules) -> Answer:
    """Is every card always in exactly one place?"""
    trail = Trail()
    state, move, later, step = _any_step()
    with trail.step("at the first lead each card is in one place, and the table and the seats are in order"):
        prove(state.is_first_lead(), both(state.is_sound(), state.has_every_card_once()))
    with trail.step("every legal move leaves each card in exactly one place"):
        prove(step, later.has_every_card_once())
    with trail.step("it keeps the turn, the order of going out and the owner of the table in order"):
        prove(step, later.is_orderly())
    with trail.step("it leaves the table empty, as it was, or with the play just made, which is not the Dog"):
        now = later.table
        is_table_of = [
            both(now.cards.equals(old.cards), now.reads_as(old)) for old in (NO_PLAY, state.table, move.play)
        ]
        laid = both(is_table_of[2], move.is_play, no(move.play.of_kind[Kind.DOG]))
        prove(step, either(*is_table_of[:2], laid))
    return trail.proved("After any moves, each of the 56 cards is in exactly one place.")


@theorem("tichu.leader-has-cards", seconds=TEN_MINUTES, rests_on=[cards_are_conserved])
def leader_has_cards(rules: Rules) -> Answer:
    """Does the lead always go to a seat with cards?"""
    trail = Trail()
    state, holds = any_state()
    with trail.step(
        "by the invariant, with the table empty and the round going on, the seat on turn has cards"
    ):
        prove(
            both(holds, no(state.table.cards.any), no(state.is_over)), overlap(state.turn, state.holds_cards)
        )
    return trail.proved("Whoever is to lead holds a card.")


@theorem("tichu.hundred-points", seconds=TEN_MINUTES, rests_on=[cards_are_conserved])
def hundred_points(rules: Rules) -> Answer:
    """Do the card points of a round total 100, a double win aside?"""
    trail = Trail()
    state, holds = any_state()
    with trail.step("by the invariant, when three are out each card counts for exactly one team"):
        won = [state.cards_won(team) for team in (0, 1)]
        prove(
            both(holds, state.is_over, no(state.is_double_win)), won[1].equals(CardSet.known(DECK) - won[0])
        )
    with trail.step("however the deck is split in two, the parts' points add up to 100"):
        part = CardSet.unknown("part")
        prove(True, card_points(part) + card_points(CardSet.known(DECK) - part) == 100)
    return trail.proved("The teams' card points total 100 in every round but a double win.")


@theorem("tichu.someone-can-move", seconds=TEN_MINUTES, rests_on=[cards_are_conserved, options_are_plays])
def someone_can_move(rules: Rules) -> Answer:
    """Can the seat on turn always move, under any wish?"""
    trail = Trail()
    state, holds = any_state()
    playing = both(holds, no(state.is_over))
    with trail.step("a seat that has won the trick can take it, or give it away"):
        takes = [Move(state.turn, trick_to=shifted(state.turn, steps)) for steps in range(4)]
        prove(both(playing, state.is_won), some(is_legal(state, take) for take in takes))
    with trail.step("a seat that follows, and is not bound by the wish, can pass"):
        follows = both(state.table.cards.any, no(state.is_won))
        prove(both(playing, follows, no(state.must_grant)), is_legal(state, Move(state.turn)))
    with trail.step("a leader has a play, and so has a seat that the wish binds"):
        prove(
            both(playing, no(state.is_won), either(no(follows), state.must_grant)), state.options.can_play()
        )
    with trail.step("any play that it has is legal, if it grants the wish or the wish does not bind"):
        play = Play.unknown("play")
        has_it = both(
            play.cards.within(state.options.hand),
            is_play(play, state.switches),
            may_follow(play, state.table),
        )
        keeps_wish = implies(state.must_grant, grants(play.cards, state.wish))
        prove(both(playing, no(state.is_won), has_it, keeps_wish), is_legal(state, Move(state.turn, play)))
    return trail.proved("Until the round is over the seat on turn has a legal move, whatever was wished.")


@theorem("tichu.rounds-end", seconds=TEN_MINUTES, rests_on=[cards_are_conserved])
def rounds_end(rules: Rules) -> Answer:
    """Does every round end?"""
    trail = Trail()
    state, move, later, step = _any_step()

    def wait(moment: Round) -> Number:
        """The most moves before a card must be played: the passes up to the table's owner, and a take."""
        return sum(number_if(overlap(shifted(moment.turn, n), moment.played_by), n + 1, 0) for n in range(4))

    with trail.step("no move adds a card to a hand, and every play takes one away"):
        shrink = every(later.hands[seat].within(state.hands[seat]) for seat in SEATS)
        prove(
            step,
            both(shrink, implies(move.is_play, some((state.hands[s] - later.hands[s]).any for s in SEATS))),
        )
    with trail.step("a pass or a take shortens the wait for the next play, which is from 0 to 4 moves"):
        prove(step, both(wait(later) >= 0, wait(later) <= 4, either(move.is_play, wait(later) < wait(state))))
    return trail.proved(f"A round has at most {5 * len(DECK)} plays, passes and takes: five for each card.")


def _first_with_cards(state: Round, start: Seat, found: Seat) -> Formula:
    """`found` holds cards, and nobody does from `start` up to it."""
    holds = [overlap(shifted(start, steps), state.holds_cards) for steps in range(4)]
    return some(both(overlap(shifted(start, n), found), holds[n], no(some(holds[:n]))) for n in range(4))


@theorem("tichu.dog-passes-lead", seconds=TEN_MINUTES, rests_on=[cards_are_conserved])
def dog_passes_lead(rules: Rules) -> Answer:
    """Does the Dog always give the lead to the right seat?"""
    trail = Trail()
    state, move, later, step = _any_step()
    played = both(step, move.play.cards[DOG])
    with trail.step("the Dog is played only alone, as a lead, and leaves nothing on the table to bomb"):
        as_lead = both(no(state.table.cards.any), overlap(move.seat, state.turn))
        prove(played, both(move.play.cards.is_only(DOG), as_lead, no(later.table.cards.any)))
    with trail.step("the lead goes to the partner, or to the first after the partner who holds cards"):
        prove(both(played, no(later.is_over)), _first_with_cards(later, shifted(move.seat, 2), later.turn))
    return trail.proved("The Dog always gives the lead to the first seat with cards from the partner on.")


@theorem("tichu.dragon-is-given", seconds=TEN_MINUTES, rests_on=[cards_are_conserved])
def dragon_is_given(rules: Rules) -> Answer:
    """Does the Dragon's trick, and no other, go to an opponent?"""
    trail = Trail()
    state, move, later, step = _any_step()
    on_top = choice(move.is_play, move.play.cards[DRAGON], state.table.cards[DRAGON])
    winner = [choice(move.is_play, move.seat[seat], state.played_by[seat]) for seat in SEATS]
    trick = state.beneath | state.table.cards | move.play.cards
    collected = both(step, no(later.table.cards.any))

    def goes_to(*steps: int) -> Formula:
        return some(trick.within(pick(shifted(winner, n), later.tricks)) for n in steps)

    is_kept = both(state.switches["last_dragon_kept"], move.is_play)
    with trail.step("a trick that the Dragon wins goes whole to an opponent, unless a double win voids it"):
        prove(both(collected, on_top, no(later.is_double_win), no(is_kept)), goes_to(1, 3))
    with trail.step("last_dragon_kept spares only the trick that ends the round"):
        prove(both(collected, on_top, is_kept), both(later.is_over, goes_to(0)))
    with trail.step("with dragon_to_active, that opponent still has cards"):
        is_given = both(step, move.is_take, on_top, state.switches["dragon_to_active"])
        prove(is_given, some(both(later.holds_cards[s], trick.within(later.tricks[s])) for s in SEATS))
    with trail.step("any other trick stays with its winner, even with a bombed Dragon in it"):
        prove(both(collected, no(on_top)), goes_to(0))
    with trail.step("the lead does not go with the gift"):
        prove(both(collected, on_top, no(later.is_over)), _first_with_cards(later, winner, later.turn))
    if rules.last_dragon_kept:
        return replace(
            trail.proved("With last_dragon_kept, all go but one that ends the round."), answer="no"
        )
    return trail.proved(
        "A trick is given to an opponent exactly when the Dragon wins it, and the lead is kept."
    )
