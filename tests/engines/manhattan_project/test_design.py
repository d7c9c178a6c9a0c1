import pytest

from engines.manhattan_project import GAME
from engines.manhattan_project import events as e
from engines.manhattan_project import moves as m
from engines.manhattan_project.position import Worker
from engines.records import Played, PlayedInSecret
from tests.engines.manhattan_project.support import (
    V1,
    V2,
    can_use,
    give,
    go,
    idle_turn,
    listed,
    position,
    variant,
)


def designing(players=3, game=GAME):
    state = position(players, game, workers="LLLLES")
    row = state.bomb_row
    go(state, "design-bomb")
    return state, row


def finish_draft(state):
    while state.to_act is not None and state.decision == "draft":
        state.apply(state.legal_moves()[0])


def test_designing_takes_an_engineer_and_a_scientist_as_the_one_main_board_placement():
    state, _ = designing()
    finish_draft(state)
    assert state.board["design-bomb"] == (Worker("engineer", 0), Worker("scientist", 0))
    assert list(state.legal_moves()) == [m.END_TURN]


def test_the_row_passes_left_everyone_picks_and_the_designer_gets_the_last_card():
    state, row = designing()
    assert len(state.bomb_deck) == 26
    for seat in range(3):
        assert state.to_act == seat
        assert listed(state, m.DraftBomb) == [m.DraftBomb(bomb) for bomb in row[seat:]]
        state.apply(m.DraftBomb(row[seat]))
    assert [nation.hand for nation in state.nations] == [(row[0], row[3]), (row[1],), (row[2],)]
    assert (len(state.bomb_row), len(state.bomb_deck)) == (4, 22)


@pytest.mark.parametrize(("game", "may_decline"), [(V1, False), (V2, True)])
def test_only_the_designer_may_decline_the_draft_and_not_under_version_1(game, may_decline):
    state, row = designing(game=game)
    assert (m.DECLINE in state.legal_moves()) == may_decline
    assert state.default_move() == (m.DECLINE if may_decline else m.DraftBomb(row[0]))
    for bomb in row[:2]:
        state.apply(m.DraftBomb(bomb))
        assert m.DECLINE not in state.legal_moves()


def test_a_declined_draft_blocks_the_space_and_leaves_the_row_for_the_next_designer():
    state, row = designing(2)
    deck = state.bomb_deck
    give(state, 1, workers="LLLLES")
    state.apply(m.DECLINE)
    assert (state.bomb_row, state.bomb_deck, state.drafts) == (row, deck, ())
    assert not any(nation.hand for nation in state.nations)
    state.apply(m.END_TURN)
    assert not can_use(state, "design-bomb")
    idle_turn(state)
    state.apply(m.RETRIEVE)
    go(state, "design-bomb")
    assert state.view(1).prompt.packet == row


def test_an_imagined_designer_can_put_the_row_back():
    state, _ = designing()
    guess = GAME.imagine(state.view(0), "guess")
    for each in (state, guess):
        each.apply(m.DECLINE)
    assert guess.view(0) == state.view(0)


def test_cards_already_in_hand_stay_out_of_the_draft_and_have_no_limit():
    state, row = designing(2)
    nation = give(state, 0, hand=state.bomb_deck)
    assert [move.bomb for move in listed(state, m.DraftBomb)] == list(row)
    finish_draft(state)
    assert len(nation.hand) == 29


def test_picks_and_packets_are_shown_only_to_the_seat_that_holds_them():
    state, row = designing()
    state.apply(m.DraftBomb(row[1]))
    packet = (row[0], *row[2:])
    assert state.events(0) == [Played(0, m.DraftBomb(row[1])), e.PacketReceived(1, None)]
    assert state.events(1) == [PlayedInSecret(0), e.PacketReceived(1, packet)]
    assert state.events(2) == state.events(None) == [PlayedInSecret(0), e.PacketReceived(1, None)]
    assert state.view(1).prompt.packet == state.snapshot().prompt.packet == packet
    for watcher in (2, None):
        view = state.view(watcher)
        assert (view.prompt.packet, view.nations[0].hand, view.nations[0].hand_size) == (
            None,
            None,
            1,
        )
        assert (view.drafts[0].picks, view.drafts[0].packet) == ([None], None)


def test_a_view_remembers_the_row_the_packet_seen_and_its_own_picks():
    state, row = designing()
    finish_draft(state)
    assert e.LastDesignKept(0, row[3]) in state.events(0)
    assert e.LastDesignKept(0, None) in state.events(1)
    (draft,) = state.view(1).drafts
    assert (draft.row, draft.packet, draft.picks) == (row, row[1:], [None, row[1], None, None])
    assert state.snapshot().drafts[0].picks == list(row)


def test_imagine_varies_only_what_the_draft_left_uncertain():
    state, row = designing()
    finish_draft(state)
    state.apply(m.END_TURN)
    guesses = [GAME.imagine(state.view(1), str(seed)) for seed in range(20)]
    assert {tuple(nation.hand for nation in guess.nations) for guess in guesses} == {
        ((row[0], row[3]), (row[1],), (row[2],)),
        ((row[0], row[2]), (row[1],), (row[3],)),
    }
    assert len({guess.bomb_deck for guess in guesses}) == 20


def test_all_but_the_hands_is_public():
    state = position(yellowcake=3, buildings=["mine-1"], bombs=["U01"], hand=["U02"])
    own, rivals = state.view(0).nations[0], state.view(1).nations[0]
    assert (own.hand, rivals.hand) == (("U02",), None)
    rivals.hand = own.hand
    assert rivals == own


@pytest.mark.parametrize(("left", "row_size"), [(4, 4), (3, 0)])
def test_the_row_is_refilled_whole_or_not_at_all(left, row_size):
    state, _ = designing()
    give(state, 1, hand=state.bomb_deck[left:])
    state.bomb_deck = state.bomb_deck[:left]
    finish_draft(state)
    assert (len(state.bomb_row), len(state.bomb_deck)) == (row_size, left - row_size)


def test_once_designing_is_over_the_space_may_be_occupied_to_no_effect():
    state = position(workers="ES")
    state.bomb_row = ()
    go(state, "design-bomb")
    assert (state.nations[0].hand, list(state.legal_moves())) == ((), [m.END_TURN])


@pytest.mark.parametrize(("game", "places"), [(V1, [2, 1, 2, 2, 2]), (V2, [1] * 5)])
def test_a_card_set_too_poor_to_reach_the_goal_ends_the_game_as_dead(game, places):
    state, _ = designing(5, variant(game, bombs=GAME.components.bombs[:6]))
    give(state, 1, uranium=1)
    finish_draft(state)
    assert (state.to_act, state.outcome().reason) == (None, "goal-unreachable")
    assert state.outcome().places == places
