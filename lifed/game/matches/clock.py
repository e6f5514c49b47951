"""How a match follows the game's clock: its graph, the end of a round, and its result."""

from msgspec.structs import replace

from lifed.game.matches.match import Contestant, DuelResult, Match, Span
from lifed.game.state import State
from lifed.protocol.messages import Event

_POINTS = 60  # of the graph, beside those at the ends of rounds


def generations_to_next_point(match: Match, generation: int) -> int:
    """A tick goes no further, so the graph and the rounds are the same at any speed."""
    terms = match.terms
    spacing = -(-terms.rounds * terms.generations // _POINTS)
    return min(each - generation % each for each in (spacing, terms.generations))


def after_tick(state: State) -> tuple[State, Event | None]:
    """A game whose match is running has just been stepped."""
    match, generation = state.match, state.generation
    assert match
    terms = match.terms
    if generations_to_next_point(match, generation - 1) > 1:
        return state, None
    match = match.with_point(generation, state.board)
    if generation % terms.generations:
        return state.with_match(match), None
    if terms.kind == "duel" and match.round < terms.rounds:
        match = replace(match, phase="placing", round=match.round + 1)
        summary = f"round {match.round} of {terms.rounds} has begun"
        return state.with_match(match), Event("round", "", generation, summary)
    match = finished(match, state)
    unrated = (*state.unrated, *filter(None, [_result_of(match)]))
    state = replace(state.with_match(match), unrated=unrated)
    return state, Event("over", "", generation, _verdict(match))


def finished(match: Match, state: State) -> Match:
    """Hidden moves that never appeared go with it."""
    return replace(
        match.with_point(state.generation, state.board),
        phase="over",
        paused=False,
        seats=tuple(replace(seat, move=(), ready=False) for seat in match.seats),
        finished=Span(state.past.last.id, state.generation, match.terms.teams),
    )


def _verdict(match: Match) -> str:
    scores = " to ".join(f"{score:,}" for score in sorted(match.last_scores, reverse=True))
    outcome = f"{match.terms.name_of(match.winner)} wins" if match.winner else "it is a draw"
    return f"the match is over: {outcome}, {scores}"


def _result_of(match: Match) -> DuelResult | None:
    """A duel counts if each team has had someone with an identity since its first round."""
    teams = tuple(
        tuple(
            Contestant(seat.identity, seat.name)
            for seat in match.seats_of(team)
            if seat.identity and seat.first_round <= 1
        )
        for team in match.terms.team_numbers
    )
    if match.terms.kind != "duel" or not all(teams):
        return None
    return DuelResult(match.id, teams, tuple(match.last_scores))
