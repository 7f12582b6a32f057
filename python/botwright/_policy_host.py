"""Runs .py files for the command: the Python half of python/native/policy_host.c."""

import contextlib
import ctypes
import hashlib
import itertools
import linecache
import os
import random
import sys
import traceback
import types
from collections.abc import Iterator
from ctypes import CFUNCTYPE, POINTER, c_char_p, c_float, c_int, c_size_t, c_void_p
from importlib.util import decode_source
from pathlib import Path
from typing import Any

import numpy as np

from ._native import ERROR_FORMAT, CParam, Error, PolicyFile, function
from .agent import Agent
from .policy import Policy

_PACKAGE = Path(__file__).parent
_MAX_FRAMES = 4  # in a line of 512 bytes

_PolicyFunction = CFUNCTYPE(None, c_void_p, c_void_p, POINTER(c_float))
_fail = function("bot_fail", c_int, c_void_p, c_int, c_char_p)
_give_up = function("bot_give_up", None, c_void_p, c_char_p)

_open_files: dict[int, object] = {}  # by address, with all that C points to
_module_numbers = itertools.count(1)
_files_read: list[set[str]] = []  # by the file that is loading, if one is


def _tell_of(fault: BaseException) -> bytes:
    """Prints its traceback, without the package's own frames, and sums that up in a line."""
    whole = traceback.TracebackException.from_exception(fault)
    whole.stack[:] = [frame for frame in whole.stack if Path(frame.filename).parent != _PACKAGE]
    print("".join(whole.format()), end="", file=sys.stderr, flush=True)
    frames = (f"{Path(f.filename).name}:{f.lineno} in {f.name}" for f in whole.stack)
    trail = " > ".join(list(frames)[-_MAX_FRAMES:])
    summary = f"{type(fault).__name__}: {fault}"[:200]
    return (f"{summary} ({trail})" if trail else summary).encode(errors="replace")


# Loading


def _note_opening(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _files_read:
        path, _, flags = arguments
        if not isinstance(path, int) and flags & os.O_ACCMODE == os.O_RDONLY:
            _files_read[-1].add(os.fsdecode(path))


def _is_own(file: str | None, folder: Path) -> bool:
    """Whether a file is the user's, and not part of a Python that lies in the same folder."""
    if not file or file.endswith(".pyc"):
        return False
    path = Path(file).resolve()
    is_installed = any(path.is_relative_to(Path(p).resolve()) for p in (sys.prefix, _PACKAGE))
    return path.is_relative_to(folder) and path.is_file() and not is_installed


@contextlib.contextmanager
def _apart(folder: Path) -> Iterator[set[str]]:
    """Lets a file import copies of its neighbours, and notes the files that it reads."""
    before = set(sys.modules)
    files: set[str] = set()
    _files_read.append(files)
    sys.path.insert(0, str(folder))
    try:
        yield files
    finally:
        _files_read.pop()
        sys.path.remove(str(folder))
        for name in sys.modules.keys() - before:
            if _is_own(file := vars(sys.modules[name]).get("__file__", ""), folder):
                files.add(file)
                del sys.modules[name]


def _digest(files: set[str], policy_file: Path) -> int:
    digest = hashlib.blake2b(digest_size=8)
    own = {Path(file).resolve() for file in files if _is_own(file, policy_file.parent)} - {
        policy_file
    }
    for path in sorted(own):
        digest.update(hashlib.blake2b(path.read_bytes()).digest())
    return int.from_bytes(digest.digest(), "little")


def _seed_generators() -> None:
    """So that a game repeats, even if its policy draws from them."""
    random.seed(0)
    np.random.seed(0)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(0)


def _run(path: Path, source: bytes) -> tuple[Policy, int]:
    module = types.ModuleType(f"__bot_{next(_module_numbers)}__")
    module.__file__ = str(path)
    # A traceback quotes what is played, which may be a database's copy.
    linecache.cache[str(path)] = (0, None, decode_source(source).splitlines(True), str(path))
    _seed_generators()
    with _apart(path.parent) as files:
        sys.modules[module.__name__] = module
        try:
            exec(compile(source, path, "exec"), vars(module))
        finally:
            del sys.modules[module.__name__]
    _seed_generators()
    policies = {value for value in vars(module).values() if isinstance(value, Policy)}
    if len(policies) != 1:
        raise Error(f"a bot's file has one botwright.Policy in a variable, not {len(policies)}")
    return policies.pop(), _digest(files, path)


def _base_of(policy: Policy, folder: Path) -> bytes:
    """A plain word is an example's name, unless the user has a bot of that name."""
    name = os.fspath(policy.bot)
    is_own = "/" in name or "." in name or any((folder / name).glob("*.c"))
    return os.fsencode(folder / name if is_own else name)


def _policy_function(policy: Policy) -> Any:
    def tick(address: int, turn: int, values: Any) -> None:
        me = Agent(address)
        try:
            policy._tick(me, turn, {name: values[i] for i, name in enumerate(policy.params)})
        except BaseException as fault:
            _give_up(address, b"%s", _tell_of(fault))
        me._address = None

    return _PolicyFunction(tick)


def _describe(policy: Policy, digest: int, path: Path) -> int:
    params = (CParam * len(policy.params))(
        *(
            CParam(name.encode(), 0, param.initial, param.low, param.high, param.help.encode())
            for name, param in policy.params.items()
        )
    )
    tick = _policy_function(policy)
    policy_file = PolicyFile(
        _base_of(policy, path.parent),
        digest,
        os.fsencode(path.stem),
        policy.state.encode(),
        ctypes.addressof(params),
        len(params),
        ctypes.cast(tick, c_void_p),
    )
    _open_files[ctypes.addressof(policy_file)] = policy_file, params, tick
    return ctypes.addressof(policy_file)


def _open(path: bytes, source: int, size: int, error: int) -> int | None:
    file = Path(os.fsdecode(path))
    try:
        return _describe(*_run(file, ctypes.string_at(source, size)), file)
    except BaseException as fault:
        _fail(error, ERROR_FORMAT, b"cannot load bot %s: %s", path, _tell_of(fault))
        return None


def _close(policy_file: int) -> None:
    del _open_files[policy_file]


_OPENER = CFUNCTYPE(c_void_p, c_char_p, c_void_p, c_size_t, c_void_p)(_open)
_CLOSER = CFUNCTYPE(None, c_void_p)(_close)


def connect() -> None:
    sys.addaudithook(_note_opening)
    function("policy_host_connect", None, c_void_p, c_void_p)(_OPENER, _CLOSER)
