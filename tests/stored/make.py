"""Stores an instance in the present format: python -m tests.stored.make"""

import gzip
import json
from pathlib import Path
from tempfile import TemporaryDirectory

from segue.simulation.listeners import simulate
from segue.store.format import present_format
from tests.instance import Instance
from tests.stored import FOLDER, LISTENERS, told_by


def furnish(segue, folder):
    """Gives an instance some of everything that it can store. Returns a listener's token."""
    user, listens = LISTENERS[0], simulate(listeners=12, weeks=60, plays_a_week=4).listens
    files = {
        "tags.csv": "artist,tag\nAmber Horns,brass\n",
        "library.csv": "id,artist,title\nown-1,Amber Horns,Slow Signal\n",
        "mix.csv": "playlist,position,artist,track\nMix,1,Low,Words\nMix,2,Ólafur,海\n",
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    listens.write_parquet(folder / "listens.parquet")
    segue.run("import", folder / "listens.parquet")
    segue.run("tags", "import", folder / "tags.csv")
    segue.run("library", "import", folder / "library.csv")
    segue.run("love", user, "Amber Horns")
    segue.run("block", user, "Basalt Fiddlers")
    segue.run("programme", "save", "Mix", folder / "mix.csv", "--user", user)
    segue.run("user", "delete-listen", user, listens["listened_at"][0])
    segue.run("user", "erase", "simulated_005")
    segue.run("train")
    segue.run("programme", "save", "Gone", folder / "mix.csv", "--user", user)
    segue.run("programme", "delete", "Gone", "--user", user)
    return segue.json("user", "add", user)["token"]


if __name__ == "__main__":
    name = FOLDER / f"format-{present_format()}"
    with TemporaryDirectory() as home:
        made = Instance(Path(home, "home"), auto_train="false", buckets=4, horizon_weeks=40)
        with gzip.open(f"{name}.json.gz", "xt") as expected, made.running():
            token = furnish(made, Path(home))
            made.settle()
            made.run("backup", f"{name}.zip")
            json.dump({"token": token, "told": told_by(made)}, expected)
