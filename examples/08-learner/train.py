"""Teaches the hunter's `attack` with PPO. Writes the weights and curve.png beside this file."""

import argparse
from pathlib import Path
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import torch
from numpy.typing import NDArray
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import botwright

HERE = Path(__file__).parent
GAMES_AT_ONCE = 32
SETTINGS = {"n_steps": 256, "batch_size": 512, "n_epochs": 4, "gamma": 0.97, "learning_rate": 1e-3}
SMOOTHING = 50  # games


def make_env() -> botwright.Env:
    """Against the arena's fighter. learner.py has to name the same state and `repeat`."""
    return botwright.Env(bot="hunter", state="attack", opponents="fight", repeat=2)


def layers_of(model: PPO) -> list[NDArray[np.float32]]:
    """The weights and the bias of each layer, from the observation to the action."""
    policy = model.policy
    tensors = [*policy.mlp_extractor.policy_net.parameters(), *policy.action_net.parameters()]
    return [tensor.detach().numpy().copy() for tensor in tensors]


def plot(steps: list[int], rewards: list[float]) -> None:
    means = [np.mean(rewards[max(0, i - SMOOTHING) : i + 1]) for i in range(len(rewards))]
    _, axes = plt.subplots(figsize=(7, 3.5), layout="constrained")
    axes.plot(steps, rewards, ".", color="lightsteelblue", markersize=3, label="one game")
    axes.plot(steps, means, label=f"mean of the last {SMOOTHING}")
    axes.set(xlabel="steps of training", ylabel="reward in a game of two minutes")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.legend()
    plt.savefig(HERE / "curve.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000)
    parser.add_argument("--seed", type=int, default=1_000_000, help="far from a match's seeds")
    options = parser.parse_args()

    torch.set_num_threads(1)  # A network this small is only slowed by more.
    envs = make_vec_env(make_env, GAMES_AT_ONCE)
    model = PPO("MlpPolicy", envs, seed=options.seed, **SETTINGS)
    untrained = layers_of(model)
    steps: list[int] = []
    rewards: list[float] = []

    def note_games(variables: dict[str, Any], _: object) -> bool:
        for game in filter(None, (info.get("episode") for info in variables["infos"])):
            steps.append(model.num_timesteps)
            rewards.append(game["r"])
            if len(rewards) % SMOOTHING == 0:
                print(f"{steps[-1]:>10,} steps: reward {np.mean(rewards[-SMOOTHING:]):5.1f}")
        return True

    model.learn(options.steps, note_games)
    np.savez(HERE / "untrained.npz", *untrained)
    np.savez(HERE / "trained.npz", *layers_of(model))
    plot(steps, rewards)


if __name__ == "__main__":
    main()
