"""The C libraries, and the structs of python/native."""

import ctypes
from collections.abc import Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import Annotated, Any

from ._struct import (
    Address,
    Double,
    Float,
    Int,
    Int64,
    Message,
    Size,
    String,
    Struct,
    UInt,
    UInt64,
    laid_out,
)

HOME = Path(__file__).resolve().parent / "_home"
MAX_BOTS = 16

# Bots are plug-ins, which look for the API among the process's symbols.
_library = ctypes.CDLL(str(HOME / "libbotwright-learner.so"), ctypes.RTLD_GLOBAL)


def function(name: str, result: Any, *arguments: Any) -> Any:
    found = _library[name]
    found.restype, found.argtypes = result, arguments
    return found


def names_from(name: str) -> Iterator[str]:
    """Of a function that gives one for each index, and then NULL."""
    name_at = function(name, ctypes.c_char_p, ctypes.c_size_t)
    return (found.decode() for found in takewhile(bool, map(name_at, count())))


class Error(RuntimeError):
    """A bot or a game has failed."""


class ArgumentError(Error, ValueError):
    """A bot, state, map, opponent, setting or action that there is not."""


ERROR_ARGUMENT, ERROR_FORMAT, ERROR_UNSUPPORTED = 2, 4, 6


@laid_out
class CError(Struct):
    status: Int
    message: Message

    def check(self) -> None:
        if self.status:
            is_callers = ERROR_ARGUMENT <= self.status <= ERROR_UNSUPPORTED
            raise (ArgumentError if is_callers else Error)(self.message)


@laid_out
class CParam(Struct):
    name: String
    offset: Size
    initial: Float
    min: Float
    max: Float
    help: String


@laid_out
class TurnStart(Struct):
    """The first fields of a struct turn."""

    ticks: UInt
    is_done: bool


@laid_out
class EpisodeOptions(Struct):
    bots: Annotated[ctypes.Array[ctypes.c_void_p], ctypes.c_void_p * MAX_BOTS]
    state: String
    server: String
    opponents: String
    recording: String
    seed: UInt64
    time_limit: Int64
    mode: Int
    score_limit: Int
    repeat: UInt
    actions: Int
    action: Address
    features: Address


@laid_out
class Gains(Struct):
    """What has happened to the bot over some time, whichever state was active."""

    seconds: Double
    score: Double
    kills: Double
    deaths: Double
    damage_dealt: Double
    damage_taken: Double
    pickups: Double


@laid_out
class Progress(Struct):
    me: Address
    turn: Address
    is_due: bool
    is_decided: bool
    step: Gains
    total: Gains
    error: CError


@laid_out
class PolicyFile(Struct):
    base: String
    digest: UInt64
    name: String
    state: String
    params: Address
    param_count: Size
    tick: Address
    learner: Address
