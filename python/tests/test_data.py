from pathlib import Path

import pytest
from conftest import ROOT, command, command_json

import botwright


def test_a_recording_is_a_row_a_tick():
    summary = command_json("run", "hunter", "--opponents=fight", "--seconds=60", "--record=a.rec")
    ticks = botwright.read_recording(Path("a.rec"))
    assert len(ticks) == 1201
    assert ticks.score.iloc[-1] == summary["score"]
    assert ticks.time.dtype == float


def test_results_are_tables_that_name_the_entrants():
    command("match", "hunter", "guard", "--games=4", "--seconds=10", "--db=a?b.db")
    tables = botwright.read_results("a?b.db")
    assert len(tables["games"]) == 4
    assert tables["sides"].groupby("entrant").points.sum().sum() == 4
    assert set(tables["states"].query("entrant == 'guard'").state) >= {"Patrol"}


def test_what_release_0_1_stored_is_read():
    assert len(botwright.read_results(ROOT / "tests/samples/version-1.db")["games"]) == 16
    assert len(botwright.read_recording(ROOT / "tests/samples/version-1.rec")) > 0


@pytest.mark.parametrize("read", [botwright.read_recording, botwright.read_results])
@pytest.mark.parametrize("name", ["missing", "notes.txt"])
def test_another_file_is_named(read, name):
    Path("notes.txt").write_text("Not a game, but long enough to be looked at. " * 5)
    with pytest.raises(botwright.ArgumentError, match=name):
        read(name)
    assert not Path("missing").exists()
