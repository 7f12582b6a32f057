"""The bot as a Python function knows it: its view, its orders and its toolbox.

Each method is the C function of the same name with `bot_` before it; see docs/bots.md and
docs/toolbox.md. The bot knows no more here than it does there.
"""

from ctypes import byref, c_bool, c_char_p, c_double, c_float, c_int, c_uint, c_void_p
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import Error, function, names_from
from ._struct import copy_all, copy_one
from .world import (
    Body,
    Event,
    Flag,
    Gait,
    HeardPlayer,
    Item,
    ItemKind,
    LevelStart,
    Nav,
    Node,
    Player,
    Projectile,
    Score,
    Sound,
    Vec,
    View,
    Weapon,
)

FEATURES: tuple[str, ...] = tuple(names_from("feature_name"))
"""The names of the default observation's numbers."""


def _of_agent(name: str, result: Any, *arguments: Any) -> Any:
    return function(f"bot_{name}", result, c_void_p, *arguments)


_features_read = function("features_read", None, c_void_p, c_void_p)
_go_to = _of_agent("go_to", c_int, Vec)
_move = _of_agent("move", None, Vec)
_halt = _of_agent("halt", None)
_face = _of_agent("face", None, Vec)
_aim = _of_agent("aim", None, Vec)
_face_ahead = _of_agent("face_ahead", None)
_fire = _of_agent("fire", None, c_bool)
_jump = _of_agent("jump", None)
_set_gait = _of_agent("set_gait", None, c_int)
_choose_weapon = _of_agent("choose_weapon", None, c_int)
_use_holdable = _of_agent("use_holdable", None)
_say = _of_agent("say", None, c_char_p)
_shoot_at = _of_agent("shoot_at", c_bool, c_void_p)
_strafe = _of_agent("strafe", c_bool, Vec, c_float)
_dodge = _of_agent("dodge", c_bool)
_best_weapon = _of_agent("best_weapon", c_int, c_void_p, c_float)
_enemy_in_sight = _of_agent("enemy_in_sight", c_void_p)
_nearest_enemy = _of_agent("nearest_enemy", c_void_p)
_nearest_item = _of_agent("nearest_item", c_void_p, c_uint)
_find_cover = _of_agent("find_cover", c_bool, Vec, c_float, c_void_p)
_distance_to = _of_agent("distance_to", c_float, Vec)
_angle_to = _of_agent("angle_to", c_float, Vec)
_travel_seconds = _of_agent("travel_seconds", c_float, Vec)
_line_is_clear = _of_agent("line_is_clear", c_bool, Vec, Vec)
_can_walk = _of_agent("can_walk", c_bool, Vec, c_float)
_random = _of_agent("random", c_float, c_float, c_float)
_log = _of_agent("log", None, c_int, c_char_p)
_measure = _of_agent("measure", None, c_char_p, c_double)


class Agent:
    """It lasts for an episode, or in a Policy for one call."""

    def __init__(self, address: int | None) -> None:
        self._address = address

    @property
    def _me(self) -> int:
        if not self._address:
            raise Error("this Agent's game is not being played")
        return self._address

    @property
    def _view(self) -> View:
        return View.from_address(c_void_p.from_address(self._me).value or 0)

    @property
    def _level(self) -> LevelStart:
        return LevelStart.from_address(self._view.level or 0)

    # What it knows

    @property
    def time(self) -> float:
        return self._view.time

    @property
    def body(self) -> Body:
        return Body.from_buffer_copy(self._view.self)

    @property
    def players(self) -> list[Player]:
        """Those in sight, or seen lately."""
        return copy_all(Player, self._view.players, self._view.player_count)

    @property
    def heard(self) -> list[HeardPlayer]:
        return copy_all(HeardPlayer, self._view.heard, self._view.heard_count)

    @property
    def items(self) -> list[Item]:
        return copy_all(Item, self._view.items, self._view.item_count)

    @property
    def projectiles(self) -> list[Projectile]:
        return copy_all(Projectile, self._view.projectiles, self._view.projectile_count)

    @property
    def flags(self) -> list[Flag]:
        return copy_all(Flag, self._view.flags, self._view.flag_count)

    @property
    def scores(self) -> list[Score]:
        return copy_all(Score, self._view.scores, self._view.score_count)

    @property
    def events(self) -> list[Event]:
        """Those of this tick alone."""
        return copy_all(Event, self._view.events, self._view.event_count)

    @property
    def sounds(self) -> list[Sound]:
        return copy_all(Sound, self._view.sounds, self._view.sound_count)

    @property
    def weapons(self) -> list[Weapon]:
        """The game's, by number."""
        return [Weapon.from_buffer_copy(weapon) for weapon in self._level.weapons]

    @property
    def nodes(self) -> list[Node]:
        return copy_all(Node, self._level.nodes, self._level.node_count)[1:]

    def features(self) -> NDArray[np.float32]:
        """The default observation."""
        values = np.empty(len(FEATURES), np.float32)
        _features_read(self._me, values.ctypes.data)
        return values

    # Questions

    def enemy_in_sight(self) -> Player | None:
        return copy_one(Player, found) if (found := _enemy_in_sight(self._me)) else None

    def nearest_enemy(self) -> Player | None:
        return copy_one(Player, found) if (found := _nearest_enemy(self._me)) else None

    def nearest_item(self, *kinds: str) -> Item | None:
        """Of any of those kinds, such as "health"; with none, of any kind."""
        bits = sum({1 << list(ItemKind).index(ItemKind(kind)) for kind in kinds})
        return copy_one(Item, found) if (found := _nearest_item(self._me, bits)) else None

    def find_cover(self, threat: Vec, seconds: float) -> Vec | None:
        place = Vec()
        return place if _find_cover(self._me, threat, seconds, byref(place)) else None

    def best_weapon(self, distance: float) -> int:
        return int(_best_weapon(self._me, None, distance))

    def distance_to(self, point: Vec) -> float:
        return float(_distance_to(self._me, point))

    def angle_to(self, point: Vec) -> float:
        return float(_angle_to(self._me, point))

    def travel_seconds(self, point: Vec) -> float:
        return float(_travel_seconds(self._me, point))

    def line_is_clear(self, start: Vec, end: Vec) -> bool:
        return bool(_line_is_clear(self._me, start, end))

    def can_walk(self, direction: Vec, distance: float) -> bool:
        return bool(_can_walk(self._me, direction, distance))

    def random(self, low: float = 0, high: float = 1) -> float:
        return float(_random(self._me, low, high))

    # Orders, which stand until the learner's state replaces them or ends

    def go_to(self, point: Vec) -> Nav:
        return list(Nav)[int(_go_to(self._me, point))]

    def move(self, direction: Vec) -> None:
        _move(self._me, direction)

    def halt(self) -> None:
        _halt(self._me)

    def face(self, point: Vec) -> None:
        _face(self._me, point)

    def aim(self, point: Vec) -> None:
        _aim(self._me, point)

    def face_ahead(self) -> None:
        _face_ahead(self._me)

    def fire(self, firing: bool = True) -> None:
        _fire(self._me, bool(firing))

    def jump(self) -> None:
        _jump(self._me)

    def set_gait(self, gait: str) -> None:
        _set_gait(self._me, list(Gait).index(Gait(gait)))

    def choose_weapon(self, number: int) -> None:
        _choose_weapon(self._me, int(number))

    def use_holdable(self) -> None:
        _use_holdable(self._me)

    def shoot_at(self, player: Player | None) -> bool:
        return bool(_shoot_at(self._me, byref(player) if player else None))

    def strafe(self, point: Vec, distance: float) -> bool:
        return bool(_strafe(self._me, point, distance))

    def dodge(self) -> bool:
        return bool(_dodge(self._me))

    def say(self, text: str) -> None:
        _say(self._me, b"%s", text.encode())

    def log(self, text: str) -> None:
        _log(self._me, 0, b"%s", text.encode())

    def measure(self, name: str, amount: float) -> None:
        _measure(self._me, name.encode(), amount)
