import gzip
import itertools
import math
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import command, command_json
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env

import botwright
from botwright import FEATURES, HIGH_ACTIONS, Actions, ArgumentError, Env, Observation

STILL = [1, 1, 4, 2, 0, 0]


def play(env, seed, choose=None):
    """Each step's observation, reward and info."""
    env.action_space.seed(5)
    observation, info = env.reset(seed=seed)
    steps, is_over = [(observation, 0, info)], False
    while not is_over:
        action = choose(observation) if choose else env.action_space.sample()
        observation, reward, terminated, truncated, info = env.step(action)
        steps.append((observation, reward, info))
        is_over = terminated or truncated
    return steps


def plain(steps):
    return [(observation.tobytes(), reward, info) for observation, reward, info in steps]


def feature(observation, name):
    return observation[FEATURES.index(name)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", ["Arena-v0", "OpenArena-v0", "HunterAttack-v0"])
def test_gymnasium_accepts_it(name):
    with gymnasium.make(f"botwright/{name}") as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize("actions", ["low", "high"])
def test_a_seed_and_the_actions_decide_an_episode(server, actions):
    with Env("hunter", "attack", server, actions=actions, seconds=40) as env:
        first, other, again = (plain(play(env, seed)) for seed in (3, 4, 3))
    assert len(first) > 10
    assert first == again != other


def test_a_game_that_was_prepared_is_the_game_of_its_seed():
    with Env(server="openarena:aggressor", seconds=5) as env:
        env.reset(seed=1)
        drawn = [play(env, None) for _ in range(3)]
        seeds = [steps[0][2]["seed"] for steps in drawn]
        assert len(set(seeds)) == 3
        assert plain(drawn[2]) == plain(play(env, seeds[2]))


def test_the_whole_bot_gets_every_tick_in_which_it_lives(server):
    with Env(server=server, opponents="none", seconds=3) as env:
        env.reset(seed=0)
        ends = [env.step(STILL)[2:] for _ in range(60)]
        assert np.diff([info["time"] for *_, info in ends]) == pytest.approx(0.05)
        assert [end[:2] for end in ends[-2:]] == [(False, False), (False, True)]
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step(STILL)


def test_a_score_limit_terminates():
    with Env(opponents="fight:5", score_limit=1) as env:
        env.reset(seed=0)
        while not any((step := env.step(STILL))[2:4]):
            pass
    assert step[2:4] == (True, False)
    assert step[4]["result"] == "lost"


def test_the_learner_acts_in_its_state_alone_and_why_shows_that():
    with Env("hunter", "attack", record="game-{seed}.rec", seconds=60) as env:
        times = [info["time"] for *_, info in play(env, 1)[:-1]]
    ticks = botwright.read_recording("game-1.rec")[:-1]  # Nothing is decided in the last.
    assert list(ticks[ticks.state == "attack"].time) == pytest.approx(times)
    assert 0 < len(times) < len(ticks) / 2
    assert "attack" in command("why", "game-1.rec", "--at", str(times[0])).stdout
    command("inspect", "game-1.rec", "-o", "game.html")


def test_rewards_sum_to_the_games_totals_however_long_an_action_lasts():
    def lead(me, gains):
        return gains.kills - gains.deaths

    with Env("hunter", "attack", actions="high", repeat=5, reward=lead) as env:
        steps = play(env, 2)
    last = steps[-1][2]
    assert last["kills"] + last["deaths"] > 0
    assert sum(reward for _, reward, _ in steps) == last["kills"] - last["deaths"]
    assert np.median(np.diff([info["time"] for *_, info in steps])) == pytest.approx(0.25)


def test_low_actions_and_features_are_in_the_bots_own_frame():
    with Env(opponents="none") as env:
        env.reset(seed=0)
        env.step(STILL)  # No time has passed in which to turn.
        yaw = env.agent.body.facing.yaw
        env.step([1, 1, 7, 2, 0, 0])
        assert math.remainder(env.agent.body.facing.yaw - yaw, 360) == pytest.approx(12, abs=0.01)
        ahead = env.step([2, 1, 4, 2, 0, 0])[0]
        left = env.step([1, 2, 4, 2, 0, 0])[0]
    assert [feature(ahead, "velocity_ahead"), feature(left, "velocity_left")] == pytest.approx(
        [0.5, 0.5], abs=0.01
    )


def test_it_has_the_senses_and_limits_of_any_bot():
    with Env(limits={"view": 60, "turn": 100}, opponents="wander,wander,wander") as env:
        steps = play(env, 0, lambda observation: [1, 1, 8, 2, 0, 0])
        seen = [feature(o, "enemy_ahead") for o, _, _ in steps if feature(o, "enemy_visible")]
        assert len(seen) > 20
        assert min(seen) > math.cos(math.radians(31))
        env.reset(seed=0)
        env.step(STILL)  # No time has passed in which to turn.
        yaw = env.agent.body.facing.yaw
        env.step([1, 1, 8, 2, 0, 0])
        assert math.remainder(env.agent.body.facing.yaw - yaw, 360) == pytest.approx(5, abs=0.01)


def test_a_high_action_goes_to_the_item_that_the_observation_shows():
    with Env(opponents="none", actions="high", seconds=20) as env:
        steps = play(env, 0, lambda observation: HIGH_ACTIONS.index("go_to_armour"))
    assert feature(steps[0][0], "armour") == 0 < feature(steps[-1][0], "armour")


def test_observation_actions_and_reward_can_be_replaced():
    def hunt(me, action):
        enemy, item = me.nearest_enemy(), me.nearest_item("weapon", "ammo", "armour", "health")
        me.shoot_at(enemy if action else None)
        if goal := enemy or item:
            me.go_to(goal.position)

    with Env(
        opponents="wander",
        observation=Observation(spaces.Discrete(2), lambda me: int(bool(me.enemy_in_sight()))),
        actions=Actions(spaces.Discrete(2), hunt),
        reward=lambda me, gains: gains.damage_dealt,
        repeat=3,
    ) as env:
        assert sum(reward for _, reward, _ in play(env, 0, lambda sees: sees)) >= 100
        assert sum(reward for _, reward, _ in play(env, 0, lambda sees: 0)) == 0
        env.reset()
        with pytest.raises(ArgumentError, match="action 2"):
            env.step(2)


def test_until_finishes_a_state_that_nothing_interrupts():
    def count_steps(until):
        with Env("hunter:retreat_below=90", "retreat", until=until) as env:
            return len(play(env, 1, lambda observation: STILL)) - 1

    assert 0 < 5 * count_steps(lambda me: True) < count_steps(None)


def test_a_rival_is_a_bot_in_c():
    with Env(rivals=["duelist"]) as env:
        steps = play(env, 0, lambda observation: STILL)
        assert [line.name for line in env.agent.scores] == ["learner", "duelist"]
    assert steps[-1][2]["deaths"] > 0


def test_a_bot_from_a_folder_and_one_with_a_machine_file():
    command("new", "mine")
    for bot, state in (("mine", "collect"), ("guard", "Patrol")):
        with Env(bot, state, seconds=2) as env:
            assert len(play(env, 0)) > 10


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"bot": "huntr"}, "huntr"),
        ({"bot": "hunter", "state": "atack"}, '"atack"; did you mean "attack"'),
        ({"state": "attack"}, "attack"),
        ({"server": "arena:moon"}, "moon"),
        ({"server": "openarena:moon"}, "moon"),
        ({"server": "chess:board"}, "chess"),
        ({"opponents": "dragon"}, "dragon"),
        ({"rivals": ["dragon"]}, "dragon"),
        ({"bot": "hunter:courage=1", "state": "attack"}, "courage"),
        ({"limits": {"smell": 1}}, "smell"),
        ({"actions": "medium"}, "medium"),
        ({"repeat": 0}, "repeat"),
        ({"bot": "squad", "state": "attack"}, "attack"),
    ],
)
def test_a_wrong_argument_is_named(arguments, named):
    with pytest.raises(ArgumentError, match=named):
        Env(**arguments)


@pytest.mark.parametrize(
    "action", [[1, 1, 9, 2, 0, 0], [-1] * 6, [1, 1], 1, None, "fire", [0.5] * 6]
)
def test_a_wrong_action_is_named_and_changes_nothing(action):
    with Env() as env:
        env.reset(seed=0)
        with pytest.raises(ArgumentError, match="the action .* is not in MultiDiscrete"):
            env.step(action)
        assert env.step(STILL)[4]["time"] == 0.05


def test_a_state_that_never_comes_is_an_error():
    with pytest.raises(botwright.Error, match='"attack" was never active'):
        Env("hunter", "attack", opponents="none", seconds=1).reset()


def test_what_it_gives_outlasts_the_game_but_the_agent_does_not():
    with Env() as env:
        env.reset(seed=0)
        me, items = env.agent, env.agent.items
    assert items[0].kind in ("health", "armour", "weapon", "ammo")
    with pytest.raises(botwright.Error):
        me.halt()


def test_only_a_recording_is_replaced():
    Path("thesis.txt").write_text("Chapter 1")
    with Env(seconds=1) as env:
        with pytest.raises(ArgumentError, match="thesis.txt"):
            env.reset(options={"record": "thesis.txt"})
        for _ in range(2):
            env.reset(options={"record": "game.rec"})
    assert Path("thesis.txt").read_text() == "Chapter 1"
    assert b'"type":"end"' in gzip.decompress(Path("game.rec").read_bytes())


def test_the_picture_shows_the_bot_move(server):
    with Env("hunter", "attack", server, render_mode="rgb_array", repeat=10) as env:
        env.reset(seed=0)
        before = env.render()
        env.step([2, 2, 4, 2, 0, 0])
        assert before.shape == (512, 512, 3)
        assert len(np.unique(before.reshape(-1, 3), axis=0)) >= 5
        assert (env.render() != before).any()


def test_a_vector_of_them_plays_each_seed_as_one_alone_does():
    envs = botwright.vector(2, seconds=1)
    envs.reset(seed=7)
    together = [envs.step(np.array([STILL, STILL]))[0][1] for _ in range(20)]
    envs.close()
    with Env(seconds=1) as env:
        alone = [observation for observation, _, _ in play(env, 8, lambda observation: STILL)[1:]]
    assert np.array_equal(together, alone)


def test_an_episode_is_the_game_that_its_policy_plays_as_a_bot():
    Path("turner.py").write_text(
        "import botwright\n"
        "def act(observation):\n"
        "    is_left = observation[botwright.FEATURES.index('aim_left')] > 0\n"
        "    return [2, 0, 6 if is_left else 2, 2, 1, 0]\n"
        "bot = botwright.Policy(act, 'hunter', 'attack', repeat=2)\n"
    )
    command_json("run", "turner.py", "--opponents=fight", "--seconds=60", "--record=run.rec")
    with Env("hunter", "attack", repeat=2, seconds=60, record="env.rec") as env:
        play(env, 0, lambda o: [2, 0, 6 if feature(o, "aim_left") > 0 else 2, 2, 1, 0])
    run, episode = botwright.read_recording("run.rec"), botwright.read_recording("env.rec")
    assert (run.state == "attack").any()
    assert run.equals(episode)


def descendants(pid):
    tasks = Path(f"/proc/{pid}/task").glob("*/children")
    children = [int(child) for task in tasks for child in task.read_text().split()]
    return children + [*itertools.chain(*map(descendants, children))]


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


@pytest.mark.parametrize("making", ["Env(", "vector(2, "])
def test_ctrl_c_leaves_no_server_behind(making):
    program = (
        # A shell's background job starts with the signal ignored.
        "import signal\nsignal.signal(signal.SIGINT, signal.default_int_handler)\n"
        f"import botwright\nenv = botwright.{making}server='openarena:aggressor', seconds=9000)\n"
        "env.reset()\nprint(flush=True)\nwhile True: env.step(env.action_space.sample())"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", program], process_group=0, **pipes) as python:
        python.stdout.readline()
        started = descendants(python.pid)
        assert any(b"ioq3ded" in Path(f"/proc/{p}/cmdline").read_bytes() for p in started)
        os.killpg(python.pid, signal.SIGINT)
        assert b"KeyboardInterrupt" in python.communicate(timeout=30)[1]
    deadline = time.monotonic() + 10
    while any(map(is_running, started)):
        assert time.monotonic() < deadline
        time.sleep(0.02)
