"""Recordings and results as pandas's DataFrames."""

import io
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from ._native import HOME, ArgumentError
from .role import PathLike

if TYPE_CHECKING:
    import pandas

RESULTS_ID = 1113018964
RESULTS_VERSION = 2
TABLES = (
    "bots",
    "games",
    "sides",
    "states",
    "measures",
    "forfeits",
    "output",
    "set_aside",
    "candidates",
)


def read_recording(path: PathLike) -> "pandas.DataFrame":
    """A row for each tick, with what the bot knew and did: `botwright report --table ticks`."""
    import pandas  # which takes long, and most programs do without

    command = [str(HOME / "botwright"), "report", "--table", "ticks", os.path.abspath(path)]
    report = subprocess.run(command, capture_output=True)
    messages = report.stderr.decode(errors="replace")
    if report.returncode:
        raise ArgumentError(messages.removeprefix("botwright: ").strip())
    print(messages, end="", file=sys.stderr)
    # A player may well be called "None".
    return pandas.read_csv(
        io.BytesIO(report.stdout), keep_default_na=False, na_values=[""], low_memory=False
    )


def read_results(path: PathLike) -> dict[str, "pandas.DataFrame"]:
    """The tables of a tournament or a search, by name, as docs/results-format.md has them.

    Each row about a side of a game also has that side's `bot` and its name, as `entrant`.
    """
    import pandas

    try:
        with closing(sqlite3.connect(f"{Path(path).absolute().as_uri()}?mode=ro", uri=True)) as db:
            db.execute("BEGIN")  # so that all the tables are of one moment
            (application,) = db.execute("PRAGMA application_id").fetchone()
            (version,) = db.execute("PRAGMA user_version").fetchone()
            if application != RESULTS_ID or version > RESULTS_VERSION:
                raise sqlite3.DatabaseError("it holds no results that this release can read")
            there = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
            tables = {n: pandas.read_sql(f"SELECT * FROM {n}", db) for n in TABLES if n in there}
    except (sqlite3.Error, pandas.errors.DatabaseError) as fault:
        raise ArgumentError(f"cannot read {os.fspath(path)}: {fault}") from None
    names = tables["bots"][["bot", "name"]].rename(columns={"name": "entrant"})
    tables["sides"] = tables["sides"].merge(names, "left", on="bot")
    entrants = tables["sides"][["game", "side", "bot", "entrant"]]
    for name, table in tables.items():
        if name != "sides" and "side" in table:
            tables[name] = table.merge(entrants, "left", on=["game", "side"])
    return tables
