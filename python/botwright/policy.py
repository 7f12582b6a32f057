"""A function of observations, as a bot for the command."""

from collections.abc import Callable, Mapping
from ctypes import c_bool, c_int, c_void_p
from dataclasses import dataclass
from typing import Any

from ._native import ArgumentError, TurnStart, function
from .agent import Agent
from .role import WHOLE_BOT, WHOLE_STATE, ActionChoice, Observation, PathLike, Role, Until

_action_take = function("action_take", c_bool, c_void_p, c_void_p, c_int, c_void_p)


@dataclass(frozen=True)
class Param:
    """A number of a policy's own, which `--set`, sweeps and `tune` can change."""

    initial: float
    low: float = 0
    high: float = 0
    help: str = ""


class Policy:
    """Makes the .py file that holds it a bot.

    `act` is given an observation, and each of `params` by name, and returns an action. The other
    arguments are as for the Env that it was trained in. A path counts from the file's folder.
    """

    def __init__(
        self,
        act: Callable[..., Any],
        bot: PathLike | None = None,
        state: str | None = None,
        *,
        observation: Observation | None = None,
        actions: ActionChoice = "low",
        repeat: int = 1,
        until: Until | None = None,
        params: Mapping[str, Param] | None = None,
    ) -> None:
        if state is not None and bot is None:
            raise ArgumentError(f'name the bot whose state "{state}" is')
        self.act, self.params = act, dict(params or {})
        self.bot = WHOLE_BOT if bot is None or state is None else bot
        self.state = WHOLE_STATE if state is None else state
        self._role = Role(observation, actions, repeat, until)
        self._action: Any = None

    def _tick(self, me: Agent, turn: int, values: Mapping[str, float]) -> None:
        role = self._role
        if (TurnStart.from_address(turn).ticks - 1) % role.repeat == 0:
            role.see_if_done(me, turn)
            self._action = self.act(role.observation.read(me), **values)
            role.take(self._action)
        if role.own_actions:
            role.own_actions.apply(me, self._action)
        elif not _action_take(me._me, turn, role.action_set, role.parts.ctypes.data):
            raise role.refusal(self._action)
