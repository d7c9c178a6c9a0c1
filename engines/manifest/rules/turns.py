"""How a turn begins and ends, and how the game does."""

from engines.manifest.events import Ending, GameEnded
from engines.manifest.moves import DONE, Discard, Done, EndTurn
from engines.manifest.position import Position, Turn
from engines.manifest.prompts import Acting, Discarding, RollsOwed
from engines.manifest.rules.cards import play_card, refill_hand
from engines.manifest.rules.cargo import TOKEN_PRICE
from engines.manifest.rules.contracts import fill_display
from engines.records import ROUND_CAP, Move, TurnBegan

MOST_IDLE_ROUNDS = 3


def begin_turn(state: Position, seat: int) -> None:
    state.turn += 1
    company = state.companies[seat]
    state.current = Turn(seat, purse=-company.debt)
    company.debt = 0
    state.announce(TurnBegan(seat, state.round))


def next_prompt(state: Position) -> Acting | RollsOwed:
    """What the turn's owner is asked when nothing else is pending."""
    current = state.current
    if current.rolls_owed:
        if any(state.companies[current.seat].ships[current.voyage].holds):
            return RollsOwed(current.seat, current.voyage)
        current.rolls_owed = 0
    return Acting(current.seat)


def end_turn(state: Position, seat: int, move: EndTurn) -> None:
    _offer_discards(state, seat)


def _offer_discards(state: Position, seat: int) -> None:
    if state.expert and state.companies[seat].hand:
        state.prompts.append(Discarding(seat))
    else:
        _finish_turn(state, seat)


def discards(state: Position, prompt: Discarding) -> list[Move]:
    return [DONE, *map(Discard, dict.fromkeys(state.companies[prompt.seat].hand))]


def discard(state: Position, prompt: Discarding, move: Discard | Done) -> None:
    if type(move) is Discard:
        play_card(state, prompt.seat, move.card)
        _offer_discards(state, prompt.seat)
    else:
        _finish_turn(state, prompt.seat)


def _finish_turn(state: Position, seat: int) -> None:
    if state.ruleset.halves_must_follow and (state.current.halves or state.current.purse < 0):
        _charge_for_halves(state, seat)
    _clear_away(state, seat)
    refill_hand(state, seat)
    if not all(state.display):
        fill_display(state)
    state.idle_turns = state.idle_turns + 1 if state.current.idle else 0
    if reason := _reason_to_end(state):
        state.ending = reason
        state.current = Turn(seat)
        state.announce(GameEnded(reason, tuple(company.score for company in state.companies)))
    else:
        begin_turn(state, (seat + 1) % state.players)


def _charge_for_halves(state: Position, seat: int) -> None:
    """A half that nothing followed was a dump. What the purse cannot pay stays owed."""
    company, current = state.companies[seat], state.current
    purse = min(0, current.purse) if company.cash_crisis else current.purse
    company.debt = max(0, TOKEN_PRICE * len(current.halves) - purse)


def _clear_away(state: Position, seat: int) -> None:
    owner = state.companies[seat]
    for ship in owner.ships:
        ship.stop()
    if owner.cash_crisis:
        owner.played += (owner.cash_crisis,)
        owner.cash_crisis = None
    for number, company in enumerate(state.companies):
        if company.played:
            state.deck_of(number).discards += company.played
            company.played = ()
            company.spare_defence = False


def _reason_to_end(state: Position) -> Ending | None:
    if state.last_turn is not None:
        return "target" if state.turn == state.last_turn else None
    if state.turn >= state.options.round_cap * state.players:
        return ROUND_CAP
    if state.idle_turns >= MOST_IDLE_ROUNDS * state.players:
        return "idle"
    return None
