from pathlib import Path

import pytest
from conftest import command, command_json

import botwright

CHOOSER = """
import botwright
from botwright import FEATURES, HIGH_ACTIONS, Param

def act(observation, brave_above):
    is_well = observation[FEATURES.index("health")] > brave_above
    return HIGH_ACTIONS.index("attack" if is_well else "stand")

bot = botwright.Policy(
    act, "hunter", "attack", actions="high", params={"brave_above": Param(0.1, 0, 1)}
)
"""


def write(name, text):
    Path(name).write_text(text)
    return name


def test_it_runs_with_its_own_parameters_and_its_bots(server):
    def summary(*options):
        return command_json("run", bot, "--server", server, *opponent, "--seconds=60", *options)

    bot = write("chooser.py", CHOOSER)
    opponent = ("--opponents", "fight" if server.startswith("arena") else "Sarge:2")
    usual = summary()
    assert usual["name"] == "chooser"
    assert usual == summary() != summary("--set=brave_above=1")
    assert summary("--set=firepower=1000")["states"][3] == {
        "name": "attack",
        "entries": 0,
        "seconds": 0,
    }


def test_a_match_keeps_it_and_plays_it_again():
    bot = write("chooser.py", CHOOSER)
    command("match", bot, f"{bot}:brave_above=1,name=idler", "hunter", "--games=6", "--db=a.db")
    sides = botwright.read_results("a.db")["sides"]
    points = sides.groupby("entrant").points.sum()
    assert points["chooser"] > points["idler"]
    write(bot, "raise SystemExit")
    command("match", "--db=a.db", "--games=8")
    command("rematch", "a.db", "--game=1", "--record=game.rec")


def test_it_is_tuned_and_asked_what_if():
    bot = write("chooser.py", CHOOSER)
    search = ("--against=fight", "--param=brave_above", "--games=40", "--seconds=20", "--db=a.db")
    assert command_json("tune", bot, *search)["best"].keys() == {"brave_above"}
    command("run", bot, "--opponents=fight:2", "--seconds=30", "--record=game.rec")
    question = ("whatif", "game.rec", "--at=2", "--futures=20", "--seconds=60")
    assert command_json(*question, "--set=brave_above=0.1")["difference"] == 0
    assert command_json(*question, "--set=brave_above=1")["difference"] < 0
    assert command_json("diff", "game.rec", bot)["same"]
    assert "a test in C" in command("extract", "game.rec", "--at=2", status=1).stderr


def test_an_exception_is_a_forfeit_with_its_traceback():
    bot = write(
        "oops.py",
        "import botwright\ndef divide():\n    return 1 / 0\n"
        "bot = botwright.Policy(lambda observation: divide())\n",
    )
    run = command("match", bot, "hunter", "--games=2", "--db=a.db")
    assert "Traceback (most recent call last)" in run.stderr
    assert "return 1 / 0" in run.stderr
    forfeits = botwright.read_results("a.db")["forfeits"]
    assert list(forfeits.entrant) == ["oops", "oops"]
    assert set(forfeits.message) == {
        "ZeroDivisionError: division by zero (oops.py:4 in <lambda> > oops.py:3 in divide)"
    }
    assert "ZeroDivisionError" in command("run", bot, "--seconds=1", status=1).stderr


@pytest.mark.parametrize(
    ("source", "named"),
    [
        ("def f(:", "SyntaxError"),
        ("import sys; sys.exit(0)", "SystemExit"),
        ("x = 1", "one botwright.Policy"),
        ("import botwright; p = botwright.Policy(int, 'huntr', 'attack')", '"huntr"'),
        ("import botwright; p = botwright.Policy(int, 'hunter', 'atack')", '"atack"'),
        ("import botwright; p = botwright.Policy(int, 'bad.py', 'attack')", "a bot in C"),
        ("import botwright; p = botwright.Policy(lambda o: 99, actions='high')", "action 99"),
    ],
)
def test_a_faulty_file_is_named(source, named):
    assert named in command("run", write("bad.py", source), "--seconds=1", status=1).stderr


def test_one_that_does_not_load_is_set_aside_and_none_is_run_under_confinement():
    bot = write("marker.py", "open('mark', 'w')")
    command("match", bot, "hunter", "guard", "--games=2", "--seconds=1", "--confine", "--db=a.db")
    assert not Path("mark").exists()
    command("match", bot, "hunter", "guard", "--games=2", "--seconds=1", "--db=b.db")
    assert Path("mark").exists()
    for db in ("a.db", "b.db"):
        assert list(botwright.read_results(db)["set_aside"].name) == ["marker"]


def test_results_never_mix_two_versions_of_what_it_reads():
    write("choice.txt", "1")
    write("helper.py", "choice = int(open('choice.txt').read())")
    bot = write(
        "reader.py",
        "import botwright, helper\np = botwright.Policy(lambda o: helper.choice, actions='high')",
    )
    match = ("match", bot, "hunter", "--seconds=1", "--db=a.db")
    command(*match, "--games=2")
    command(*match, "--games=4")
    write("choice.txt", "2")
    assert "has changed" in command(*match, "--games=6", status=1).stderr
    assert "has changed" in command("match", "--db=a.db", "--games=6", status=1).stderr


def test_two_copies_have_variables_of_their_own():
    bot = write(
        "counter.py",
        "import botwright\nfrom gymnasium.spaces import Discrete\ncalls = []\n"
        "def apply(me, action):\n    calls.append(1)\n    me.measure('calls', len(calls))\n"
        "p = botwright.Policy(lambda o: 0, actions=botwright.Actions(Discrete(1), apply))\n",
    )
    summary = command_json("run", bot, bot, "--seconds=0.2", "--opponents=none")
    assert [seat["measures"]["calls"] for seat in summary["bots"]] == [10, 10]


def test_a_python_without_the_package_is_named(monkeypatch):
    monkeypatch.setenv("BOTWRIGHT_PYTHON", "no-such-python")
    assert "no-such-python" in command("run", write("a.py", ""), status=1).stderr
