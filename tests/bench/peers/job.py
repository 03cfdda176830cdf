"""What a peer's process is told, and how it answers the benchmark. It needs no library."""

import gc
import json
import os
import sys
from pathlib import Path
from threading import Thread

WEEK = 7 * 86_400
CHECKED = "00"  # how the names end of the listeners whose centroids are compared
# Segue's clock runs until its state is on disk. A peer's state may be this far behind.
SNAPSHOT_SECONDS = 1
# By default librdkafka rests for a second whenever its queue is full, and so starves a fast reader.
FAST_FETCHES = {"fetch.queue.backoff.ms": "10"}


def week_of(time):
    """Weeks begin on Monday, and 1970 began on a Thursday."""
    return (time + 3 * 86_400) // WEEK


class Job:
    def __init__(self):
        told = json.loads(sys.argv[1])
        self.kafka, self.redis, self.topic = told["kafka"], told["redis"], told["topic"]
        self.number, self.cores = told["number"], told["cores"]
        self.addresses = told["addresses"]  # for processes that talk to each other
        self.folder = Path(told["folder"])
        rows = json.loads((self.folder / "map.json").read_text())
        self.points = {(artist, track): point for artist, track, point in rows}
        self.count = 0
        self._weeks = {}
        # What a library prints must not pass for an answer.
        self._answers = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)

    def note(self, user, week, plays, total):
        if user.endswith(CHECKED):
            self._weeks[user, week] = plays, [float(each) / plays for each in total]

    def attend(self):
        """Call it last before running."""
        # The same relief from the collector that Segue's services give themselves.
        gc.freeze()
        gc.set_threshold(100_000)
        Thread(target=self._answer, daemon=True).start()

    def _answer(self):
        for question in sys.stdin:
            weeks = ([*key, *week] for key, week in self._weeks.items())
            answer = self.count if question.strip() == "count" else list(weeks)
            print(json.dumps(answer), file=self._answers, flush=True)
        os._exit(0)
