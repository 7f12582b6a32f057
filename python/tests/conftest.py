import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD", ROOT / "build"))


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    folder = tmp_path / "a földer"
    folder.mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("BOTWRIGHT_PYTHON", sys.executable)


@pytest.fixture(params=["arena:yard", "openarena:aggressor"])
def server(request):
    return request.param


def command(*words, status=0):
    """Runs the program that `make` built, which has no Python of its own."""
    run = subprocess.run([BUILD / "botwright", *words], capture_output=True, text=True, timeout=120)
    assert run.returncode == status, run.stderr
    return run


def command_json(*words):
    return json.loads(command(*words, "--json").stdout)
