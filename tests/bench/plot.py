"""Draws the headline figures that a folder of results holds."""

import json

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from tests.bench.figures import shown
from tests.bench.ingest import RATE

_OURS, _THEIRS = "#1b6ca8", "#b4bcc4"


def draw(folder, size):
    kept = {path.stem: json.loads(path.read_text()) for path in folder.glob("*.json")}
    kept = {part: result for part, result in kept.items() if result["size"] == size}
    panels = {
        "Listens a second (more is better)": dict(_rates(kept)),
        "Milliseconds over Kafka (less is better)": dict(_times(kept)),
    }
    if not (panels := {title: bars for title, bars in panels.items() if bars}):
        return
    figure = Figure(figsize=(5.5 * len(panels), 3.2), layout="constrained")
    (row,) = figure.subplots(1, len(panels), squeeze=False)
    for axes, (title, bars) in zip(row, panels.items(), strict=True):
        colours = [_OURS if name.startswith("Segue") else _THEIRS for name in bars]
        drawn = axes.barh(list(bars), list(bars.values()), color=colours)
        axes.bar_label(drawn, map(shown, bars.values()), padding=3)
        axes.set_title(title, loc="left", fontsize=11)
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        axes.margins(x=0.18)
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(folder / "benchmarks.png", dpi=100)


def _rates(kept):
    if "import" in kept:
        yield "Segue, import", kept["import"]["figures"][0]["value"]
    if "ingest" in kept:
        for row in next(iter(kept["ingest"]["tables"].values())):
            yield row["who"].replace("Segue", "Segue, live"), row[RATE]


def _times(kept):
    if "latency" in kept:
        for figure, name in zip(kept["latency"]["figures"], ("median", "p99"), strict=True):
            yield f"Bare echo, {name}", figure["other"]
            yield f"Segue's answer, {name}", figure["value"]
    if "freshness" in kept:
        yield "Segue, scrobble to answer, p99", kept["freshness"]["figures"][0]["value"]
