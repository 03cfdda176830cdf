"""A running instance with a file of listens, which is imported and trained on when first needed."""

import json
import time
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from tests.bench.usage import Usage, watch
from tests.instance import Instance


class Stage:
    def __init__(self, segue, file, pids=None):
        """`pids` are for processes that `segue up` did not start."""
        self.segue = segue
        self.file = file
        self.folder = segue.home.parent
        self.usage = Usage(pids) if pids else Usage.of(segue)
        self.seconds_to_start = None
        self.rounds = 0  # of listens that have been added to each history since the file

    @classmethod
    @contextmanager
    def open(cls, make_file):
        """`make_file` is given a path that it may write to, and returns the file to use."""
        with TemporaryDirectory(prefix="segue-bench-") as folder:
            file = make_file(Path(folder) / "listens.parquet")
            # The rate limit would refuse a benchmark's requests.
            segue = Instance(Path(folder) / "home", auto_train="false", rate_limit=1_000_000)
            began = time.perf_counter()
            with segue.running():
                seconds, stage = time.perf_counter() - began, cls(segue, file)
                stage.seconds_to_start = seconds
                yield stage

    @property
    def listens(self):
        """Lazily, as the fields of a scrobble."""
        listens = pl.scan_parquet(self.file).select("user", "listened_at", "artist", "track")
        if listens.collect_schema()["listened_at"].is_temporal():
            return listens.with_columns(pl.col("listened_at").dt.epoch("s"))
        return listens

    @cached_property
    def listeners(self):
        """With their `listens`, and the time of the `last`; in an order that means nothing."""
        about = self.listens.group_by("user").agg(listens=pl.len(), last=pl.max("listened_at"))
        return (
            about.collect(engine="streaming").sort("user").sample(fraction=1, shuffle=True, seed=0)
        )

    @property
    def size(self):
        return self.listeners["listens"].sum()

    @cached_property
    def imported(self):
        return self.run_import(self.file, self.size)

    @cached_property
    def trained(self):
        assert self.imported
        return self.run_train()

    @cached_property
    def map(self):
        assert self.trained
        self.segue.run("export", "map", self.folder / "map.parquet")
        return pl.read_parquet(self.folder / "map.parquet")

    def run_import(self, file, rows):
        before = self.stored()
        ran = watch(self.segue, self.usage, "import", file, "--json")
        report = json.loads(ran.output)
        assert report["accepted"] == rows, report
        # A file may hold a listen twice, but hardly one in a hundred.
        assert self.stored() - before == report["stored"] > 0.99 * rows, report
        return ran

    def run_train(self):
        self.segue.settle()
        ran = watch(self.segue, self.usage, "train", "--json")
        assert self.segue.settle()["model"] == json.loads(ran.output)["model"] is not None
        return ran

    def stored(self):
        """How many listens, once every service has caught up."""
        status = self.segue.settle()
        assert status["dead_letters"] == 0
        return status["listens"]
