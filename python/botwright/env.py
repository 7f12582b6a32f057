"""The Gymnasium environment."""

import copy
import os
import threading
import weakref
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_int, c_void_p
from typing import Any, ClassVar, Literal

import gymnasium
import numpy as np
from numpy.typing import NDArray

from . import _native
from ._native import ArgumentError, CError, EpisodeOptions, Error, Gains, Progress, function
from .agent import FEATURES, Agent
from .picture import Painter
from .role import WHOLE_BOT, WHOLE_STATE, ActionChoice, Observation, PathLike, Role, Until

__all__ = ["Env", "Gains", "default_reward", "vector"]

TICKS_PER_SECOND = 20
MAX_SECONDS = 86400
MAX_SEED = 2**63 - 1
MAX_IDLE_GAMES = 20

_MODES = ("dm", "tdm", "ctf")
_package_open = function("bot_package_open", c_int, c_char_p, c_char_p, c_void_p, c_void_p)
_package_close = function("bot_package_close", None, c_void_p)
_episode_open = function("episode_open", c_void_p, c_void_p)
_episode_begin = function("episode_begin", c_int, c_void_p)
_episode_step = function("episode_step", c_int, c_void_p)
_episode_close = function("episode_close", c_int, c_void_p, c_void_p)


def default_reward(me: Agent, gains: Gains) -> float:
    """A point for each of its score, less one for a death; damage counts as a part of either."""
    return gains.score - gains.deaths + (gains.damage_dealt - gains.damage_taken) / 200


def _draw_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**48))


class _Preparation(threading.Thread):
    """Sets up the next game while this one is played, since OpenArena's server is slow to start."""

    def __init__(self, options: EpisodeOptions, seed: int) -> None:
        super().__init__()
        self._owner_of_strings = options
        self.options = EpisodeOptions.from_buffer_copy(options)
        self.options.seed = seed
        self.episode: int | None = None
        self.start()

    def run(self) -> None:
        self.episode = _episode_open(byref(self.options))


class _Holdings:
    """What C holds for an Env. A process that was forked from its maker leaves that alone."""

    def __init__(self) -> None:
        self.maker = os.getpid()
        self.packages: list[int | None] = []
        self.episode: int | None = None
        self.preparation: _Preparation | None = None
        self.agent = Agent(None)

    def add_package(self, spec: str) -> None:
        package, error = c_void_p(), CError()
        _package_open(os.fsencode(_native.HOME), os.fsencode(spec), byref(package), byref(error))
        error.check()
        self.packages.append(package.value)

    def end_episode(self) -> None:
        episode, self.episode, self.agent._address = self.episode, None, None
        error = CError()
        if episode and self.maker == os.getpid():
            _episode_close(episode, byref(error))
        error.check()

    def take_prepared(self, wanted: EpisodeOptions | None) -> int | None:
        """The game that was set up beforehand, if it is the one wanted. Any other is closed."""
        if not self.preparation or self.maker != os.getpid():
            return None
        self.preparation.join()
        prepared, self.preparation = self.preparation, None
        if wanted and bytes(wanted) == bytes(prepared.options):
            return prepared.episode
        if prepared.episode:
            _episode_close(prepared.episode, None)
        return None

    def release(self) -> None:
        try:
            self.take_prepared(None)
            self.end_episode()
        finally:
            while self.packages:
                _package_close(self.packages.pop())


def _limits_of(spec: str) -> str:
    """Those of a bot's settings that hold for any bot."""
    limits = [change for change in spec.partition(":")[2].split(",") if change.startswith("limit.")]
    return ":" + ",".join(limits) if limits else ""


class Env(gymnasium.Env[Any, Any]):
    """A game in which the learner acts while one state of a C bot is active.

    An episode is a game. A step lasts until that state next needs an action, however long the C
    machine is in other states meanwhile. docs/python.md explains the arguments.
    """

    metadata: ClassVar[dict[str, Any]] = {  # type: ignore[misc]
        "render_modes": ["rgb_array"],
        "render_fps": TICKS_PER_SECOND,
    }

    def __init__(
        self,
        bot: PathLike | None = None,
        state: str | None = None,
        server: str = "arena:yard",
        opponents: str | None = None,
        *,
        rivals: Sequence[PathLike] = (),
        observation: Observation | None = None,
        actions: ActionChoice = "low",
        reward: Callable[[Agent, Gains], float] = default_reward,
        repeat: int = 1,
        until: Until | None = None,
        limits: dict[str, float] | None = None,
        seconds: float = 120,
        score_limit: int = 0,
        mode: Literal["dm", "tdm", "ctf"] = "dm",
        record: PathLike | None = None,
        render_mode: str | None = None,
    ) -> None:
        if state is not None and bot is None:
            raise ArgumentError(f'name the bot whose state "{state}" is')
        if mode not in _MODES:
            raise ArgumentError(f"the mode is one of {_MODES}, not {mode!r}")
        if not 0.05 <= seconds <= MAX_SECONDS or not 0 <= score_limit <= 1_000_000:
            raise ArgumentError(
                f"seconds are from 0.05 to {MAX_SECONDS} and a score limit from 0 to a million, "
                f"not {seconds} and {score_limit}"
            )
        if isinstance(rivals, str) or len(rivals) >= _native.MAX_BOTS:
            raise ArgumentError(f"rivals are a list of fewer than {_native.MAX_BOTS}: {rivals!r}")
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ArgumentError(f'the render mode is "rgb_array", not {render_mode!r}')
        self._role = role = Role(observation, actions, repeat, until)
        self.observation_space, self.action_space = role.observation.space, role.action_space
        self.render_mode = render_mode
        self.metadata = {**self.metadata, "render_fps": max(1, TICKS_PER_SECOND // repeat)}  # type: ignore[misc]
        self._reward, self._record, self._episodes = reward, record, 0
        self._features = None if observation else np.zeros(len(FEATURES), np.float32)
        self._painter: Painter | None = None
        self._progress = Progress()

        self._held = _Holdings()
        self._release = weakref.finalize(self, self._held.release)
        for spec in (self._own_spec(bot, state, limits or {}), *rivals):
            self._held.add_package(os.fspath(spec))
        self._is_openarena = server.lower().startswith("openarena:")
        if opponents is None:
            opponents = "none" if rivals else "Sarge:3" if self._is_openarena else "fight"
        self._options = EpisodeOptions(
            tuple(self._held.packages),
            (WHOLE_STATE if state is None else state).encode(),
            os.fsencode(server),
            opponents.encode(),
            time_limit=round(seconds * 1e6),
            mode=_MODES.index(mode),
            score_limit=score_limit,
            repeat=repeat,
            actions=role.action_set,
            action=role.parts.ctypes.data,
            features=None if self._features is None else self._features.ctypes.data,
        )
        self._open()  # so that a wrong state or map is told of now
        self._end_episode()

    def _own_spec(self, bot: PathLike | None, state: str | None, limits: dict[str, float]) -> str:
        spec = WHOLE_BOT if bot is None else os.fspath(bot)
        if bot is not None and state is None:  # Only its limits count, but it has to exist.
            self._held.add_package(spec)
            _package_close(self._held.packages.pop())
            spec = WHOLE_BOT + _limits_of(spec)
        for name, value in limits.items():
            spec += f"{',' if '=' in spec else ':'}limit.{name}={float(value)!r}"
        return spec

    @property
    def agent(self) -> Agent:
        """The bot, as it stands at this step."""
        return self._held.agent

    def _check(self) -> None:
        error = CError.from_buffer_copy(self._progress.error)
        if error.status:
            self._end_episode()
            error.check()

    def _end_episode(self) -> None:
        self._progress, self._painter = Progress(), None
        self._held.end_episode()

    def _open(self) -> None:
        self._end_episode()
        held = self._held
        held.episode = held.take_prepared(self._options) or _episode_open(byref(self._options))
        if not held.episode:
            raise MemoryError
        self._progress = Progress.from_address(held.episode)
        self._check()

    def _begin(self) -> None:
        _episode_begin(self._held.episode)
        self._check()
        self._held.agent = Agent(self._progress.me)

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        progress, me = self._progress, self._held.agent
        total = progress.total
        info: dict[str, Any] = {"time": total.seconds, "score": total.score}
        if not progress.turn:
            info |= {"kills": total.kills, "deaths": total.deaths, "result": me._view.result.value}
        elif self._role.until:
            self._role.see_if_done(me, progress.turn)
        features = self._features
        return self._role.observation.read(me) if features is None else features.copy(), info

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """`seed` is the game's. `options` may have "record": a file for this episode alone."""
        if not self._release.alive:
            raise Error("this Env is closed")
        if unknown := (options or {}).keys() - {"record"}:
            raise ArgumentError(f'the only option is "record", not {unknown}')
        if seed is not None and seed > MAX_SEED:
            raise ArgumentError(f"a seed is at most {MAX_SEED}, not {seed}")
        super().reset(seed=seed)
        self._episodes += 1
        record = (options or {}).get("record", self._record)
        for _ in range(MAX_IDLE_GAMES):
            self._options.seed = game_seed = _draw_seed(self.np_random) if seed is None else seed
            self._options.recording = record and os.fsencode(
                os.fspath(record)
                .replace("{episode}", str(self._episodes))
                .replace("{seed}", str(game_seed))
            )
            self._open()
            if self._is_openarena and seed is None and not record:
                next_seed = _draw_seed(copy.deepcopy(self.np_random))
                self._held.preparation = _Preparation(self._options, next_seed)
            self._begin()
            if self._progress.turn:
                observation, info = self._observe()
                return observation, info | {"seed": game_seed}
            seed = None
        self._end_episode()
        state = (self._options.state or b"").decode()
        raise Error(f'the state "{state}" was never active in {MAX_IDLE_GAMES} games')

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        progress, role, held = self._progress, self._role, self._held
        if not progress.turn:
            raise gymnasium.error.ResetNeeded("no game is being played; call reset()")
        role.take(action)
        while True:
            if role.own_actions:
                role.own_actions.apply(held.agent, action)
            if _episode_step(held.episode):
                self._check()
                raise role.refusal(action)
            if progress.is_due:
                break
        reward = float(self._reward(held.agent, Gains.from_buffer_copy(progress.step)))
        observation, info = self._observe()
        is_decided = progress.is_decided
        return observation, reward, is_decided, not progress.turn and not is_decided, info

    def render(self) -> NDArray[np.uint8] | None:  # type: ignore[override]
        """The map from above, with what the bot knows of."""
        if self.render_mode is None:
            return None
        self._painter = self._painter or Painter(self.agent)
        return self._painter.paint(self.agent)

    def close(self) -> None:
        self._progress = Progress()
        self._release()


def vector(count: int | None = None, **arguments: Any) -> gymnasium.vector.AsyncVectorEnv:
    """So many Envs, each in a process of its own. By default there is one for each core."""
    if "{seed}" not in os.fspath(arguments.get("record") or "{seed}"):
        raise ArgumentError('the recordings of several Envs need "{seed}" in their name')
    count = len(os.sched_getaffinity(0)) if count is None else count
    return gymnasium.vector.AsyncVectorEnv([lambda: Env(**arguments)] * count)


gymnasium.register("botwright/Arena-v0", "botwright:Env")
gymnasium.register(
    "botwright/OpenArena-v0", "botwright:Env", kwargs={"server": "openarena:aggressor"}
)
gymnasium.register(
    "botwright/HunterAttack-v0", "botwright:Env", kwargs={"bot": "hunter", "state": "attack"}
)
