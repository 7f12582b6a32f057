"""The package's structs and enumerations against the headers that they mirror."""

import ctypes
import subprocess

from conftest import BUILD, ROOT

from botwright import _native, world

WHOLE = {
    world.Vec: "bot_vec",
    world.Angles: "bot_angles",
    world.Body: "bot_self",
    world.Player: "bot_player",
    world.Item: "bot_item",
    world.Projectile: "bot_projectile",
    world.Sound: "bot_sound",
    world.HeardPlayer: "bot_heard_player",
    world.Flag: "bot_flag",
    world.Score: "bot_score",
    world.Event: "bot_event",
    world.Node: "bot_node",
    world.View: "bot_view",
    world.Weapon: "bot_weapon",
    _native.CError: "bot_error",
    _native.CParam: "bot_param",
    _native.EpisodeOptions: "struct episode_options",
    _native.Gains: "struct gains",
    _native.Progress: "struct progress",
}
STARTS = {world.LevelStart: "bot_level", _native.TurnStart: "struct turn"}
WORDS = {
    world.Team: "BOT_TEAM",
    world.ItemKind: "BOT_ITEM",
    world.SoundKind: "BOT_SOUND",
    world.FlagState: "BOT_FLAG",
    world.Result: "BOT_RESULT",
    world.EventKind: "BOT_EVENT",
    world.Nav: "BOT_NAV",
    world.Gait: "BOT_GAIT",
}


def claims():
    for struct, c_type in WHOLE.items():
        yield f"sizeof({c_type}) == {ctypes.sizeof(struct)}"
    for struct, c_type in (WHOLE | STARTS).items():
        for name, _ in struct._fields_:
            field, member = getattr(struct, name), name.removeprefix("_c_").lstrip("_")
            yield f"offsetof({c_type}, {member}) == {field.offset}"
            yield f"sizeof((({c_type} *)0)->{member}) == {field.size}"
    for words, prefix in WORDS.items():
        yield from (f"{prefix}_{word.name} == {value}" for value, word in enumerate(words))
    for status in ("ERROR_ARGUMENT", "ERROR_FORMAT", "ERROR_UNSUPPORTED"):
        yield f"BOT_{status} == {getattr(_native, status)}"


def test_python_and_c_agree():
    source = '#include "episode.h"\n' + "".join(f'_Static_assert({c}, "{c}");\n' for c in claims())
    compiler = ["cc", "-fsyntax-only", f"-I{BUILD}/include", f"-I{ROOT}/python/native", "-xc", "-"]
    subprocess.run(compiler, input=source, text=True, check=True)
