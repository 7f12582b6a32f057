"""Our CMA-ES beside pycma, on the noisy functions of tests/lab/tune/noisy.c."""

import math
import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import cma

SEEDS = 101


class Size(NamedTuple):
    dimension: int
    population: int
    generations: int


# As in searches of 3,000 and of 7,000 games.
SIZES = [Size(3, 48, 23), Size(10, 72, 36)]


def sphere(xs: Sequence[float]) -> float:
    return sum(x * x for x in xs)


def ellipsoid(xs: Sequence[float]) -> float:
    return sum(math.pow(1e4, i / (len(xs) - 1)) * x * x for i, x in enumerate(xs))


def rosenbrock(xs: Sequence[float]) -> float:
    return sum(100 * (y - x * x) ** 2 + (1 - x) ** 2 for x, y in pairwise(xs))


def rastrigin(xs: Sequence[float]) -> float:
    return sum(x * x + 10 - 10 * math.cos(math.tau * x) for x in xs)


def search(
    function: Callable[[Sequence[float]], float], size: Size, seed: int, active: bool
) -> float:
    """The function's true value at pycma's last mean."""

    def true_value(point: Sequence[float]) -> float:
        return function([10 * float(place) - 5 for place in point])

    def noisy_value(point: Sequence[float]) -> float:
        return true_value(point) * math.exp(noise.gauss(0, 0.5)) + noise.gauss(0, 1)

    noise = random.Random(seed)
    options = {
        "popsize": size.population,
        "bounds": [0, 1],
        "seed": seed + 1,
        "CMA_active": active,
        "verbose": -9,
    }
    strategy = cma.CMAEvolutionStrategy([0.8] * size.dimension, 0.3, options)
    for _ in range(size.generations):
        points = strategy.ask()
        strategy.tell(points, [noisy_value(point) for point in points])
    return true_value(strategy.result.xfavorite)


def main(ours: str) -> None:
    print(f"Medians over {SEEDS} seeds; pycma {cma.__version__}")
    print("| Function | Parameters | Ours | pycma, positive weights | pycma, default |")
    for size in SIZES:
        for function in (sphere, ellipsoid, rosenbrock, rastrigin):
            command = [ours, function.__name__, *map(str, size), str(SEEDS)]
            medians = [float(subprocess.check_output(command))] + [
                statistics.median(search(function, size, seed, active) for seed in range(SEEDS))
                for active in (False, True)
            ]
            cells = " | ".join(f"{median:.3g}" for median in medians)
            print(f"| {function.__name__} | {size.dimension} | {cells} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
