"""The things in a game. They mirror <botwright/bot/world.h>, which explains each field.

Times are in seconds. All of them are copies, and may be kept.
"""

import ctypes
from collections.abc import Iterator
from enum import auto
from typing import Annotated

from ._struct import Address, Float, Int, Name, Seconds, Size, Struct, Text, UInt, Words, laid_out

WEAPON_SLOTS = 16
POWERUP_SLOTS = 8


@laid_out
class Vec(Struct):
    """A point or a direction. z is up."""

    x: Float
    y: Float
    z: Float

    def __iter__(self) -> Iterator[float]:
        return iter((self.x, self.y, self.z))

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: "Vec") -> "Vec":
        return Vec(self.x - other.x, self.y - other.y, self.z - other.z)

    def __mul__(self, factor: float) -> "Vec":
        return Vec(self.x * factor, self.y * factor, self.z * factor)


@laid_out
class Angles(Struct):
    yaw: Float
    pitch: Float


Id = Annotated[tuple[int, int], ctypes.c_uint32 * 2, tuple]


class Team(Words):
    NONE = auto()
    RED = auto()
    BLUE = auto()


class ItemKind(Words):
    OTHER = auto()
    HEALTH = auto()
    ARMOUR = auto()
    WEAPON = auto()
    AMMO = auto()
    POWERUP = auto()
    HOLDABLE = auto()


class SoundKind(Words):
    OTHER = auto()
    SHOT = auto()
    STEP = auto()
    JUMP = auto()
    PAIN = auto()
    PICKUP = auto()
    ITEM_BACK = auto()
    ARRIVAL = auto()


class FlagState(Words):
    HOME = auto()
    CARRIED = auto()
    DROPPED = auto()


class Result(Words):
    UNFINISHED = auto()
    WON = auto()
    LOST = auto()
    DRAW = auto()


class EventKind(Words):
    SPAWNED = auto()
    DAMAGED = auto()
    PICKED_UP = auto()
    KILLED = auto()
    DIED = auto()
    CHAT = auto()
    UNIT_DAMAGED = auto()
    UNIT_DIED = auto()
    UNIT_PROMOTED = auto()
    ORDER_DROPPED = auto()
    MESSAGE = auto()
    OTHER_DIED = auto()
    HIT = auto()
    BUMPED = auto()


class Nav(Words):
    IDLE = auto()
    MOVING = auto()
    ARRIVED = auto()
    FAILED = auto()
    STUCK = auto()


class Gait(Words):
    RUN = auto()
    WALK = auto()
    CROUCH = auto()


@laid_out
class Body(Struct):
    """The bot's own: a bot_self."""

    id: Id
    team: Team
    alive: bool
    on_ground: bool
    in_water: bool
    has_flag: bool
    position: Vec
    eye: Vec
    velocity: Vec
    facing: Angles
    health: Int
    armour: Int
    weapon: Int
    has_weapon: Annotated[list[bool], ctypes.c_bool * WEAPON_SLOTS, list]
    ammo: Annotated[list[int], ctypes.c_int * WEAPON_SLOTS, list]
    score: Int
    under_water: bool
    crouching: bool
    powerups: Annotated[
        list[float], ctypes.c_int64 * POWERUP_SLOTS, lambda times: [time / 1e6 for time in times]
    ]
    holdable: Name


@laid_out
class Player(Struct):
    id: Id
    name: Name
    team: Team
    position: Vec
    velocity: Vec
    facing: Angles
    weapon: Int
    firing: bool
    has_flag: bool
    visible: bool
    seen_at: Seconds
    crouching: bool
    has_powerup: Annotated[list[bool], ctypes.c_bool * POWERUP_SLOTS, list]


@laid_out
class Item(Struct):
    id: Id
    name: Name
    kind: ItemKind
    position: Vec
    amount: Int
    limit: Int
    weapon: Int
    respawn: Seconds
    visible: bool
    available: bool
    back_at: Seconds
    first_from: Seconds
    first_until: Seconds
    is_timed: bool
    back_from: Seconds
    there_at: Seconds


@laid_out
class Projectile(Struct):
    id: Id
    owner: Id
    weapon: Int
    position: Vec
    velocity: Vec


@laid_out
class Sound(Struct):
    kind: SoundKind
    source: Id
    weapon: Int
    name: Name
    is_everywhere: bool
    position: Vec
    uncertainty: Float
    direction: Vec
    distance: Float
    made_at: Seconds


@laid_out
class HeardPlayer(Struct):
    id: Id
    name: Name
    team: Team
    position: Vec
    uncertainty: Float
    heard_at: Seconds
    sound: SoundKind


@laid_out
class Flag(Struct):
    team: Team
    state: FlagState
    base: Vec
    located: bool
    position: Vec
    carrier: Id
    visible: bool


@laid_out
class Score(Struct):
    id: Id
    name: Name
    team: Team
    score: Int


@laid_out
class Event(Struct):
    kind: EventKind
    other: Id
    amount: Int
    name: Name
    text: Text
    _side: Int
    position: Vec
    direction: Vec
    by: Id


@laid_out
class Node(Struct):
    """A piece of the level within which one can go straight."""

    centre: Vec
    min: Vec
    max: Vec
    first_link: UInt
    link_count: UInt
    has_floor: bool
    water: bool
    harmful: bool


# Only the package reads these, in place.


@laid_out
class View(Struct):
    time: Seconds
    level: Address
    field_of_view: Float
    result: Result
    self: Body
    players: Address
    player_count: Size
    items: Address
    item_count: Size
    projectiles: Address
    projectile_count: Size
    flags: Address
    flag_count: Size
    scores: Address
    score_count: Size
    team_scores: Annotated[list[int], ctypes.c_int * 3, list]
    events: Address
    event_count: Size
    units: Address
    unit_count: Size
    stocks: Address
    stock_count: Size
    movers: Address
    mover_count: Size
    missed_ticks: UInt
    sounds: Address
    sound_count: Size
    heard: Address
    heard_count: Size
    features: UInt


@laid_out
class Weapon(Struct):
    kind: Int
    name: Name
    damage: Int
    refire: Seconds
    range: Float
    spread: Float
    speed: Float
    splash_radius: Float
    falls: bool
    gravity: Float
    loft: Float
    muzzle: Float
    head_start: Seconds


@laid_out
class LevelStart(Struct):
    """The first fields of a bot_level."""

    name: Name
    mode: Int
    run_speed: Float
    gravity: Float
    weapons: Annotated[ctypes.Array[Weapon], Weapon * WEAPON_SLOTS]
    items: Address
    item_count: Size
    nodes: Address
    node_count: Size
