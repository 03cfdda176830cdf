"""Each command, run once. What one changes, a later one puts back."""

import time
from contextlib import contextmanager

import polars as pl

from segue.simulation.listeners import FIRST_MONDAY, simulate
from tests.bench.usage import Usage
from tests.services import serving

_TAGS = 20


class Stopwatch:
    def __init__(self, stage):
        self.stage = stage
        self.rows = []

    def run(self, command, *arguments, size=""):
        began = time.perf_counter()
        self.stage.segue.run(*command.split(), *arguments)
        self.note(command, time.perf_counter() - began, size)

    def note(self, command, seconds, size=""):
        self.rows.append({"what": f"segue {command}", "input": size, "seconds": seconds})


@contextmanager
def with_catalogue(watch):
    """Every artist has a tag, and every second track is in the library."""
    folder, tracks = watch.stage.folder, watch.stage.map.select("artist", "track")
    tag = "tag " + (pl.int_range(pl.len()) % _TAGS).cast(pl.String)
    parts = {
        "tags": tracks.select(pl.col("artist").unique().sort()).with_columns(tag=tag),
        "library": tracks.gather_every(2).with_row_index("id").cast(pl.String),
    }
    for part, table in parts.items():
        table.write_parquet(folder / f"{part}.parquet")
        watch.run(f"{part} import", folder / f"{part}.parquet")
    yield
    for part in parts:
        watch.run(f"{part} clear")


def for_listener(watch, case):
    user, folder = case.user, watch.stage.folder
    song, artist = "{artist} - {track}".format(**case.song(0)), case.song(0)["artist"]
    playlist, own, copy = folder / "list.xspf", folder / "own.jsonl", f"{user}-copy"
    for command, *arguments in (
        ("recommend", user, "-n", case.count),
        ("recommend --like", song, "-n", case.count),
        ("history", user),
        ("playlist", "--user", user, "-n", case.count, "--output", playlist),
        ("programme save", "Timed", playlist, "--user", user),
        ("programme list", "--user", user),
        ("programme delete", "Timed", "--user", user),
        *((verb, user, song) for verb in ("love", "dislike", "block")),
        ("rate", user, song, "--stars", 4),
        ("leave-out", user, artist),
        ("preferences", user),
        ("put-back", user, artist),
        *((verb, user, song) for verb in ("unblock", "unrate")),
        ("user export", user, "--output", own),
        ("import", own, "--user", copy),
        ("user add", copy),
        ("user rotate-token", copy),
        ("user delete-listen", copy, case.listens["listened_at"][0], "--artist", artist),
        ("user erase", copy),
    ):
        watch.run(command, *arguments, size=case.size)
    history = [(FIRST_MONDAY + 300 * n, f"Song {n}") for n in range(25 * case.count)]
    with serving(history) as source:
        watch.run("sync listenbrainz", f"{user}-synced", "--url", source.url, size=case.size)
    watch.stage.segue.run("user", "erase", f"{user}-synced")


def for_instance(watch):
    stage = watch.stage
    model, few = stage.segue.json("status")["model"], stage.folder / "few.parquet"
    simulate(listeners=48, weeks=80, plays_a_week=10).listens.write_parquet(few)
    watch.note("import", stage.imported.seconds, "everybody")
    watch.note("train", stage.trained.seconds, "everybody")
    watch.note("up --detach", stage.seconds_to_start, "empty")
    for command in ("--help", "status", "status --wait", "user list", "model list"):
        watch.run(command)
    watch.run("export map", stage.folder / "map.parquet")
    watch.run("model export", stage.folder / "model.npz")
    watch.run("model import", stage.folder / "model.npz")
    watch.run("model use", model)
    watch.run("down")
    # Meanwhile: these two need no instance, or start their own.
    watch.run("evaluate", few, size="simulated")
    watch.run("demo", few, size="simulated")
    watch.run("up --detach", size="everybody")
    stage.usage = Usage.of(stage.segue)
