"""Steps a second of one Env that plays the whole bot, and its memory over a million steps."""

import itertools
import os
import time
from pathlib import Path

import botwright

REPEATS = 3


def play(env: botwright.Env, steps: int) -> float:
    """Seconds for so many random actions, with the resets between the games."""
    env.action_space.seed(0)
    actions = itertools.cycle([env.action_space.sample() for _ in range(1009)])
    began = time.perf_counter()
    env.reset()
    for action in itertools.islice(actions, steps):
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return time.perf_counter() - began


def megabytes() -> float:
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def main() -> None:
    for server, steps in (("arena:yard", 200_000), ("openarena:aggressor", 24_000)):
        with botwright.Env(server=server) as env:
            env.reset(seed=0)
            rates = [steps / play(env, steps) for _ in range(REPEATS)]
            print(f"  {server}: {', '.join(f'{rate:,.0f}' for rate in rates)} steps a second")
    with botwright.Env() as env:
        env.reset(seed=0)
        play(env, 10_000)
        before = megabytes()
        play(env, 1_000_000)
        print(
            f"  Memory on the arena: {before:.1f} MB, and a million steps later {megabytes():.1f}"
        )


if __name__ == "__main__":
    main()
