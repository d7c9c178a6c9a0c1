import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from engines import IllegalMove, Outcome, SetupError, game_ids, get_game
from ladder import learning
from ladder.sdk.training import reward

TABLES = [(game, players) for game in game_ids() for players in get_game(game).player_counts]


def short(game):
    return {} if game == "manila" else {"round_cap": 3}


# Its advice to have no dict of observation and mask, and to render, which its own games are spared.
@pytest.mark.filterwarnings("ignore::UserWarning:pettingzoo")
@pytest.mark.parametrize(("game", "players"), TABLES)
def test_pettingzoos_own_tests_pass(game, players):
    api_test(learning.env(game, players, short(game)), num_cycles=150)
    seed_test(lambda: learning.env(game, players, short(game)), num_cycles=15)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("game", game_ids())
def test_gymnasiums_own_check_passes(game):
    check_env(learning.single(game, ["random", "greedy"], short(game)), skip_render_check=True)


@pytest.mark.parametrize("rules", [1, 2])
def test_an_episode_is_the_engines_own_game(rules):
    env, game = learning.env("manila", 3, rules_version=rules), get_game("manila", rules)
    env.reset(seed=7)
    state, rewards = game.start(3, "7"), {}
    for agent in env.agent_iter():
        seen, rewards[agent], terminated, _, info = env.last()
        if terminated:
            assert info["outcome"]["scores"] == state.outcome().scores
            assert not seen["action_mask"].any()
            env.step(None)
            continue
        view, moves = state.view(state.to_act), state.legal_moves()
        assert agent == f"player_{state.to_act}"
        assert (seen["observation"] == game.encoding.observe(view)).all()
        assert (seen["action_mask"] == game.encoding.mask(view, moves)).all()
        env.step(game.encoding.action_ids(view, moves)[0])
        state.apply(moves[0])
    assert rewards == {f"player_{seat}": reward(state.outcome(), seat) for seat in range(3)}
    assert any(rewards.values())
    env.reset()
    assert env.game_state.snapshot() == game.start(3, "7/1").snapshot()


def test_an_agent_that_waits_sees_its_own_side_and_no_moves():
    env = learning.env("manifest", 2)
    env.reset(seed=1)
    seen = env.observe("player_1")
    assert (seen["observation"] == env.encoding.observe(env.game_state.view(1))).all()
    assert not seen["action_mask"].any()


def test_rewards_add_up_to_nothing_and_share_ties():
    outcome = Outcome([1, 2, 2, 4], [9, 5, 5, 1], "target")
    assert [reward(outcome, seat) for seat in range(4)] == [1, 0, 0, -1]
    assert reward(Outcome([1, 1], [0, 30], "round-cap"), 1) == 0


def test_a_masked_action_loses_and_no_action_is_an_error():
    env, solo = learning.env("manifest", 2), learning.single("manifest", "random")
    with pytest.raises(ResetNeeded):
        env.last()
    for each in (env, solo):
        with pytest.raises(ResetNeeded):
            each.step(0)
        each.reset(seed=1)
        with pytest.raises(ValueError, match="from 0 to"):
            each.step(-1)
    env.step(0)
    assert env.rewards == {"player_0": -1, "player_1": 0} and all(env.terminations.values())
    _, earned, terminated, _, info = solo.step(np.array(0))
    assert (earned, terminated, info["illegal_action"]) == (-1, True, 0)


def test_a_bots_choose_is_an_opponent_and_the_reward_is_ones_own():
    seats = set()

    def idle(turn):
        seats.add(turn.seat)
        return turn.imagine().default_move()

    env = learning.single("manila", [idle])
    _, info = env.reset(seed=3, options={"seat": 1})
    env.action_space.seed(0)
    terminated = False
    while not terminated:
        assert (env.action_masks() == info["action_mask"]).all()
        _, earned, terminated, _, info = env.step(env.action_space.sample(info["action_mask"]))
    assert seats == {0}
    assert earned == {1: 1, 2: -1}[info["outcome"]["places"][1]]
    assert {env.reset(seed=seed)[1]["seat"] for seed in range(6)} == {0, 1}


def test_mistakes_are_named():
    for make, cause in [
        (lambda: learning.env("manila", 5), "seats 2 to 4"),
        (lambda: learning.env("manifest", 2, {"mood": 1}), "mood"),
        (lambda: learning.single("manila", []), "not 1"),
        (lambda: learning.single("manila", ["gready"]), "no house bot 'gready'"),
        (lambda: learning.single("manila", "random").reset(options={"seat": 2}), "from 0 to 1"),
    ]:
        with pytest.raises(SetupError, match=cause):
            make()
    with pytest.raises(IllegalMove, match="`return` missing"):
        learning.single("manifest", lambda turn: None).reset(options={"seat": 1})
