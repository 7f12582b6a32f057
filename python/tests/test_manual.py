import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import ROOT, command, command_json

import botwright


@pytest.mark.parametrize("page", ["README.md", "docs/python.md"])
def test_its_code_runs(page):
    text = (ROOT / page).read_text()
    programs = re.findall(r"```python (\S+)\n(.*?)```", text, re.DOTALL)
    assert programs
    for name, source in programs:
        Path(name).write_text(source)
        subprocess.run([sys.executable, name], check=True)
    for line in "".join(re.findall(r"```shell\n(.*?)```", text, re.DOTALL)).splitlines():
        command(*line.split()[1:])


def test_it_counts_the_features():
    assert f"It is {len(botwright.FEATURES)} numbers" in (ROOT / "docs/python.md").read_text()


def test_the_example_trains_and_enters_a_match():
    shutil.copytree(ROOT / "examples/08-learner", ".", dirs_exist_ok=True)
    subprocess.run([sys.executable, "train.py", "--steps=8192"], check=True)
    assert Path("curve.png").read_bytes().startswith(b"\x89PNG")
    before, after = (
        command_json("run", f"learner.py:trained={trained}", "--opponents=fight", "--seconds=30")
        for trained in (0, 1)
    )
    assert before["states"] != after["states"]
