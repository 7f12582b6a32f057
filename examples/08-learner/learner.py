"""The hunter, with the `attack` that train.py taught it. It plays with NumPy alone."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import botwright

CHOICES = (3, 3, 9, 5, 2, 2)  # for each part of a low action
PART_STARTS = np.cumsum(CHOICES[:-1])

NETWORKS = [
    list(np.load(Path(__file__).with_name(name)).values())
    for name in ("untrained.npz", "trained.npz")
]


def act(observation: NDArray[np.float32], trained: float) -> list[int]:
    w1, b1, w2, b2, w3, b3 = NETWORKS[round(trained)]
    logits = w3 @ np.tanh(w2 @ np.tanh(w1 @ observation + b1) + b2) + b3
    # With this noise, the largest of each part is a draw from its softmax, as in training.
    noisy = logits + np.random.gumbel(size=len(logits))
    return [int(part.argmax()) for part in np.split(noisy, PART_STARTS)]


policy = botwright.Policy(
    act,
    bot="hunter",
    state="attack",
    repeat=2,
    params={"trained": botwright.Param(1, 0, 1, "0 plays the network as it was before training")},
)
