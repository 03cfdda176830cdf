"""Runs parts of the benchmark, prints their tables, and keeps their figures as JSON."""

import json
import logging
import sys
import time
import traceback
from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path

import uvloop

from tests.bench import (
    cluster,
    crowd,
    freshness,
    growth,
    heavy,
    idle,
    importing,
    ingest,
    latency,
    pseudocode,
    wide,
)
from tests.bench.figures import hardware
from tests.bench.plot import draw
from tests.bench.run import Run
from tests.instance import ROOT

# In the order in which they run: those that add listeners come after those that ask for answers.
USUAL = {
    "latency": latency,
    "freshness": freshness,
    "wide": wide,
    "ingest": ingest,
    "import": importing,
    "algorithms": pseudocode,
}
AT_SCALE = {"idle": idle, "growth": growth, "heavy": heavy, "crowd": crowd, "cluster": cluster}
PARTS = USUAL | AT_SCALE


def read_options():
    parser = ArgumentParser(prog="python -m tests.bench", description=__doc__)
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"of {', '.join(PARTS)}")
    add("--at-scale", action="store_true", help=f"by default, run {', '.join(AT_SCALE)}")
    add("--size", type=float, default=1, help="the share of the full size")
    add("--output", type=Path, default=ROOT / "bench-results", help="the folder for JSON and plot")
    add("--weeks", type=int, nargs="+", default=[4, 52], help="the span of each backlog to ingest")
    add("--peers", nargs="*", metavar="NAME", help="only these; none, if no name follows")
    add("--peers-python", type=Path, default=ROOT / ".venv-peers" / "bin" / "python")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    options.parts = options.parts or (AT_SCALE if options.at_scale else USUAL)
    return options


def report(run, part):
    began, options = time.monotonic(), run.options
    run.results[part] = result = uvloop.run(PARTS[part].measure(run))
    about = {"hardware": hardware(), "data": run.data, "size": options.size}
    kept = json.dumps(about | asdict(result), indent=1, ensure_ascii=False)
    (options.output / f"{part}.json").write_text(kept)
    print(
        f"## {part}\n\n{result.markdown()}\n\n{hardware()}. Size {options.size:g}, on {run.data}. "
        f"This part took {time.monotonic() - began:.0f} s.\n",
        flush=True,
    )


def main():
    options, failed = read_options(), []
    options.output.mkdir(parents=True, exist_ok=True)
    # Kafka's client logs each failure that it goes on to raise.
    logging.getLogger("aiokafka").addHandler(logging.NullHandler())
    with Run(options) as run:
        for part in [name for name in PARTS if name in options.parts]:
            (options.output / f"{part}.json").unlink(missing_ok=True)
            try:
                report(run, part)
            except Exception:  # the other parts are still worth their minutes
                traceback.print_exc()
                failed.append(part)
    draw(options.output, options.size)
    if failed:
        sys.exit(f"These parts failed: {', '.join(failed)}.")


if __name__ == "__main__":
    main()
