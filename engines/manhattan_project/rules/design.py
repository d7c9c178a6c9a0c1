"""Design Bomb: the face-up row is drafted in secret."""

from engines.manhattan_project.events import LastDesignKept, PacketReceived, RowDealt
from engines.manhattan_project.moves import DECLINE, DraftBomb
from engines.manhattan_project.position import Draft, Nation, Position
from engines.manhattan_project.rules import scoring
from engines.records import Move


def deal_row(state: Position) -> None:
    size = state.players + 1
    if len(state.bomb_deck) >= size:
        # Sorted, as hands are, so that the order of a packet tells nothing.
        state.bomb_row = tuple(sorted(state.bomb_deck[:size]))
        state.bomb_deck = state.bomb_deck[size:]
    state.announce(RowDealt(state.bomb_row))


def design_bombs(state: Position, nation: Nation) -> None:
    if not state.bomb_row:
        state.resume_turn()
        return
    packet, state.bomb_row = state.bomb_row, ()
    state.drafts += (Draft(nation.seat, packet),)
    _pass_packet(state, nation, packet)


def _packet(state: Position) -> tuple[str, ...]:
    draft = state.drafts[-1]
    return draft.packet(len(draft.picks))


def _pass_packet(state: Position, nation: Nation, packet: tuple[str, ...]) -> None:
    seat = nation.seat
    state.confide(seat, PacketReceived(seat, packet), public=PacketReceived(seat, None))
    state.ask(nation, "draft")


def draft_choices(state: Position, nation: Nation) -> list[Move]:
    moves: list[Move] = [DraftBomb(bomb) for bomb in _packet(state)]
    if state.ruleset.draft_is_optional and not state.drafts[-1].picks:
        moves.append(DECLINE)
    return moves


def call_off_draft(state: Position) -> None:
    """The row lay face up, so the designer has learnt nothing by holding it."""
    state.bomb_row, state.drafts = state.drafts[-1].row, state.drafts[:-1]


def draft_bomb(state: Position, nation: Nation, move: DraftBomb) -> None:
    _keep(state, nation, move.bomb)
    packet, neighbour = _packet(state), state.left_of(nation)
    if len(packet) > 1:
        _pass_packet(state, neighbour, packet)
        return
    seat = neighbour.seat
    _keep(state, neighbour, packet[0])
    state.confide(seat, LastDesignKept(seat, packet[0]), public=LastDesignKept(seat, None))
    deal_row(state)
    state.note_advance()
    state.resume_turn()
    scoring.end_if_unreachable(state)


def _keep(state: Position, nation: Nation, bomb: str) -> None:
    nation.hand = tuple(sorted((*nation.hand, bomb)))
    draft = state.drafts[-1]
    state.drafts = (*state.drafts[:-1], Draft(draft.designer, draft.row, (*draft.picks, bomb)))
