"""Botwright from Python: a learner takes over one state of a bot that is written in C.

docs/python.md is the manual.
"""

from ._native import ArgumentError, Error
from .agent import FEATURES, Agent
from .data import read_recording, read_results
from .env import Env, Gains, default_reward, vector
from .policy import Param, Policy
from .role import HIGH_ACTIONS, Actions, Observation
from .world import Vec

__all__ = [
    "FEATURES",
    "HIGH_ACTIONS",
    "Actions",
    "Agent",
    "ArgumentError",
    "Env",
    "Error",
    "Gains",
    "Observation",
    "Param",
    "Policy",
    "Vec",
    "default_reward",
    "read_recording",
    "read_results",
    "vector",
]
