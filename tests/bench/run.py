"""One run of the benchmarks: its options, its data, and the instance that its parts share."""

import os
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import polars as pl

from segue.simulation.population import Size, write_population
from tests.bench.stage import Stage

_STAND_IN = Size(850, 41_000, 3_900_000, 180)  # like the real file


class Run(ExitStack):
    def __init__(self, options):
        super().__init__()
        self.options = options
        self.results = {}  # by part
        self.data = ""  # where the present instance's listens come from
        self._open = {}

    def scaled(self, number, least=1):
        return max(least, round(number * self.options.size))

    def usual(self):
        """The stage with real listeners, where there are any."""
        folder = os.environ.get("SEGUE_TEST_DATA")
        if not folder:
            return self.simulated(*_STAND_IN)
        real = Path(folder).resolve() / "lastfm-1k" / "listens.parquet"
        credit = "part of the Last.fm 1K set (Òscar Celma and Last.fm)"
        return self._stage(credit, real, partial(self._some_of, real))

    def simulated(self, listeners, tracks, listens, weeks):
        shape = (
            self.scaled(listeners, 40),
            self.scaled(tracks, 10_000),
            self.scaled(listens, 20_000),
        )

        def write(path):
            write_population(path, *shape, weeks, seed=0)
            return path

        return self._stage("simulated listeners", (shape, weeks), write)

    def empty(self):
        return self._stage("an empty instance", "empty", lambda _: None)

    def clear(self, data=""):
        """Stops the instance, so that it takes nothing from what is measured next."""
        self.close()
        self._open, self.data = {}, data

    def _stage(self, data, key, make_file):
        if key not in self._open:
            self.clear(data)
            self._open[key] = self.enter_context(Stage.open(make_file))
        return self._open[key]

    def _some_of(self, real, path):
        if self.options.size >= 1:
            return real
        listens = pl.read_parquet(real)
        users = listens["user"].unique().sort()
        chosen = users.head(self.scaled(len(users), 40)).implode()
        listens.filter(pl.col("user").is_in(chosen)).write_parquet(path)
        return path
