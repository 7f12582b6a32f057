"""What an Env and a Policy share: whose state the learner has, what it sees and what it can do."""

import os
from collections.abc import Callable
from ctypes import c_int, c_int64, c_size_t
from dataclasses import dataclass
from itertools import count, takewhile
from typing import Any, Literal

import numpy as np
from gymnasium import spaces

from ._native import HOME, ArgumentError, TurnStart, function, names_from
from .agent import FEATURES, Agent

HIGH_ACTIONS: tuple[str, ...] = tuple(names_from("high_action_name"))
"""The names of the high actions, by number."""

WHOLE_BOT = str(HOME / "whole.so")
WHOLE_STATE = "learner"
MAX_REPEAT = 1000
OWN_ACTIONS = 0

_ACTION_SETS = {"low": 1, "high": 2}
_action_choices = function("action_choices", c_int64, c_int, c_size_t)


@dataclass(frozen=True)
class Observation:
    """In place of the default one. `read` gives a member of `space`."""

    space: spaces.Space[Any]
    read: Callable[[Agent], Any]


@dataclass(frozen=True)
class Actions:
    """In place of a ready set. `apply` gives an action's orders, in each tick that it lasts."""

    space: spaces.Space[Any]
    apply: Callable[[Agent, Any], object]


ActionChoice = Literal["low", "high"] | Actions
Until = Callable[[Agent], bool]
PathLike = str | os.PathLike[str]


class Role:
    def __init__(
        self,
        observation: Observation | None,
        actions: ActionChoice,
        repeat: int,
        until: Until | None,
    ) -> None:
        if not isinstance(repeat, int) or not 1 <= repeat <= MAX_REPEAT:
            raise ArgumentError(f"repeat is a whole number from 1 to {MAX_REPEAT}, not {repeat!r}")
        self.repeat, self.until = repeat, until
        self.observation = observation or Observation(
            spaces.Box(-1, 1, (len(FEATURES),), np.float32), Agent.features
        )
        self.own_actions = actions if isinstance(actions, Actions) else None
        if isinstance(actions, Actions):
            self.action_set, choices, self.action_space = OWN_ACTIONS, [], actions.space
        elif actions in _ACTION_SETS:
            self.action_set = _ACTION_SETS[actions]
            choices = list(takewhile(bool, (_action_choices(self.action_set, i) for i in count())))
            self.action_space = (
                spaces.MultiDiscrete(choices) if choices[1:] else spaces.Discrete(*choices)
            )
        else:
            raise ArgumentError(f'actions are "low", "high" or an Actions, not {actions!r}')
        # An action of a ready set, where C reads it and checks its range.
        self.parts = np.zeros(self.action_space.shape or (), np.int64)

    def take(self, action: Any) -> None:
        """Checks a newly chosen action, and keeps it if it is one of a ready set."""
        if self.own_actions:
            if action not in self.action_space:
                raise self.refusal(action)
            return
        try:
            given = np.asarray(action)
        except ValueError:
            raise self.refusal(action) from None
        if given.shape != self.parts.shape or given.dtype.kind not in "iub":
            raise self.refusal(action)
        self.parts[...] = given

    def refusal(self, action: Any) -> ArgumentError:
        return ArgumentError(f"the action {action!r} is not in {self.action_space}")

    def see_if_done(self, me: Agent, turn: int) -> None:
        if self.until and self.until(me):
            TurnStart.from_address(turn).is_done = True
