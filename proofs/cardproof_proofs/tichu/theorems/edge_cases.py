"""Can it happen? Each answer is a position with the fewest cards, or a round with the fewest moves."""

from collections.abc import Callable
from dataclasses import replace

from cardproof_proofs.answers import Answer
from cardproof_proofs.logic import both, every, no, some
from cardproof_proofs.questions import TEN_MINUTES, theorem
from cardproof_proofs.solver import Formula, Trail
from cardproof_proofs.tichu.model import trick
from cardproof_proofs.tichu.model.available_plays import Options
from cardproof_proofs.tichu.model.cards import CardSet
from cardproof_proofs.tichu.model.combinations import BOMBS, NO_PLAY, PLAIN, Play
from cardproof_proofs.tichu.model.round import Round
from cardproof_proofs.tichu.positions import any_position, cards_in, find_position, none_exists, shown
from cardproof_proofs.tichu.theorems.plays import options_are_plays
from cardproof_proofs.tichu.whole_rounds import shortest_round
from cardproof_spec import tichu as spec
from cardproof_spec.cards import RANKS
from cardproof_spec.tichu import Rules
from cardproof_spec.tichu import state as real
from cardproof_spec.tichu.cards import DOG, PHOENIX
from cardproof_spec.tichu.combinations import Combination, Kind, bombs
from cardproof_spec.tichu.game import is_legal
from cardproof_spec.tichu.state import Phase, State
from cardproof_spec.tichu.trick import legal_plays

THE_DOG = Combination(Kind.DOG, (DOG,), 0)


def _smallest(
    state: Round, condition: Formula, is_right: Callable[[State], bool], sentence: str, *moves: real.Move
) -> Answer:
    trail = Trail()
    if (model := find_position(state, condition, trail)) is None:
        return none_exists(trail)
    found = state.read(model)
    return shown(found, is_right, f"{sentence} It takes {cards_in(found)} cards.", trail, *moves)


def _is_forced(state: State, fits: Callable[[Combination], bool]) -> bool:
    plays = legal_plays(state, 0)
    return bool(plays) and all(map(fits, plays)) and not is_legal(state, real.Pass(0))


@theorem("tichu.wish-forces-bomb", seconds=TEN_MINUTES, rests_on=[options_are_plays])
def wish_forces_bomb(rules: Rules) -> Answer:
    """Can a wish force a bomb?"""
    state = any_position(rules)
    forced = both(state.must_grant, no(state.options.can_grant(state.wish, PLAIN)))
    sentence = "Seat 0 may not pass, and can play nothing but a bomb."
    return _smallest(state, forced, lambda found: _is_forced(found, lambda play: play.is_bomb), sentence)


@theorem("tichu.wish-forces-phoenix", seconds=TEN_MINUTES, rests_on=[options_are_plays])
def wish_forces_phoenix(rules: Rules) -> Answer:
    """Can a wish force the Phoenix?"""
    state = any_position(rules)
    without = Options(state.hands[0] - CardSet.known([PHOENIX]), state.table, state.switches)
    forced = both(state.must_grant, no(without.can_grant(state.wish)), no(without.can_play(BOMBS)))
    sentence = "Seat 0 may not pass, and can play nothing without the Phoenix."
    return _smallest(
        state, forced, lambda found: _is_forced(found, lambda play: PHOENIX in play.cards), sentence
    )


@theorem("tichu.dog-comes-back", seconds=TEN_MINUTES)
def dog_comes_back(rules: Rules) -> Answer:
    """Can the Dog give the lead back to its own player?"""
    state = any_position(rules)
    move, played = trick.Move(state.turn, Play.known(THE_DOG)), real.Play(0, (DOG,), Kind.DOG)
    later = trick.after(state, move)

    def is_right(found: State) -> bool:
        return is_legal(found, played) and spec.to_act(spec.apply(found, played)) == 0

    comes_back = both(trick.is_legal(state, move), no(later.has_ended), later.turn[0])
    return _smallest(
        state, comes_back, is_right, "The partner and the seat after the partner are out.", played
    )


@theorem("tichu.four-bombs", seconds=TEN_MINUTES, rests_on=[options_are_plays])
def four_bombs(rules: Rules) -> Answer:
    """Can all four players hold bombs?"""
    state = any_position(rules)
    armed = every(Options(hand, NO_PLAY, state.switches).can_play(BOMBS) for hand in state.hands)
    return _smallest(state, armed, lambda found: all(map(bombs, found.hands)), "Each seat holds a bomb.")


def _is_over(state: State) -> bool:
    return state.phase in (Phase.SCORED, Phase.OVER)


@theorem("tichu.out-in-one-play", seconds=TEN_MINUTES)
def out_in_one_play(rules: Rules) -> Answer:
    """Can a player go out in one play?"""
    trail = Trail()
    story = shortest_round(rules, lambda states: some(states[-1].out[0]), trail)
    return story.shown(lambda states: bool(states[1].out), "Seat 0 leads all 14 cards.", trail)


@theorem("tichu.wish-never-granted", seconds=TEN_MINUTES)
def wish_never_granted(rules: Rules) -> Answer:
    """Can a wish stay ungranted for a whole round?"""

    def goal(states: list[Round]) -> Formula:
        return both(
            states[-1].is_over, some(every(state.wish[rank] for state in states[1:]) for rank in RANKS)
        )

    def is_right(states: list[State]) -> bool:
        later = [card for move in story.moves[1:] if isinstance(move, real.Play) for card in move.cards]
        return _is_over(states[-1]) and bool(states[1].wish) and all(c.rank != states[1].wish for c in later)

    trail = Trail()
    story = shortest_round(rules, goal, trail)
    sentence = f"The wish is made with the first play, and the round is over in {len(story.moves)} moves."
    return story.shown(is_right, sentence, trail)


@theorem("tichu.never-able-to-play", seconds=TEN_MINUTES, rests_on=[options_are_plays])
def never_able_to_play(rules: Rules) -> Answer:
    """Can a player go through a round with no play open to them?"""

    def goal(states: list[Round]) -> Formula:
        def has_play(state: Round) -> Formula:
            return Options(state.hands[1], state.table, state.switches).can_play()

        unarmed = no(Options(states[0].hands[1], NO_PLAY, states[0].switches).can_play(BOMBS))
        return both(states[-1].is_over, unarmed, *(no(both(s.turn[1], has_play(s))) for s in states[:-1]))

    def is_right(states: list[State]) -> bool:
        return _is_over(states[-1]) and not any(legal_plays(state, 1) for state in states)

    trail = Trail()
    story = shortest_round(rules, goal, trail)
    return story.shown(
        is_right, f"Seat 1 has no legal play at any moment of these {len(story.moves)} moves.", trail
    )


@theorem("tichu.win-on-a-lost-round", seconds=TEN_MINUTES)
def win_on_a_lost_round(rules: Rules) -> Answer:
    """Can a team win the game in a round in which it scores less?"""

    def goal(states: list[Round]) -> Formula:
        """The winner must gain something, or the game would have been over already."""
        scores = [states[-1].score(team) for team in (0, 1)]
        return both(states[-1].is_over, scores[0] != scores[1], scores[0] > 0, scores[1] > 0)

    trail = Trail()
    story = shortest_round(rules, goal, trail)
    gains = story.replay()[-1].scores
    team = gains.index(min(gains))
    ahead, behind = rules.target - gains[team], min(0, rules.target - gains[1 - team] - 5)
    start = (behind, ahead) if team else (ahead, behind)
    story = replace(story, lead=replace(story.lead, scores=start))

    def is_right(states: list[State]) -> bool:
        ending = spec.outcome(states[-1])
        return gains[team] < gains[1 - team] and ending is not None and team in ending.winners

    sentence = f"A team on {ahead} scores {min(gains)} to the other's {max(gains)}, and wins the game."
    return story.shown(is_right, sentence, trail)


@theorem("tichu.endless-chaos", seconds=TEN_MINUTES)
def endless_chaos(rules: Rules) -> Answer:
    """Can a game of Tichu Chaos go on for ever?"""

    def goal(states: list[Round]) -> Formula:
        return both(states[-1].is_over, *(states[-1].score(team) <= 0 for team in (0, 1)))

    trail = Trail()
    story = shortest_round(replace(rules, chaos=True), goal, trail)
    sentence = (
        "This round scores {} and {}. Play does not depend on the score, so it can be dealt and played again "
        "for ever, and nobody nears {}."
    ).format(*story.replay()[-1].scores, rules.target)
    return story.shown(lambda states: _is_over(states[-1]) and max(states[-1].scores) <= 0, sentence, trail)
