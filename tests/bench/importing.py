"""`segue import` on an empty instance, the whole command, beside the fastest peer's live rate."""

from tests.bench.figures import Figure, Result
from tests.bench.ingest import RATE


async def measure(run):
    stage = run.usual()
    peers = {}
    for figure in run.results["ingest"].figures if "ingest" in run.results else []:
        peers[figure.beside] = max(figure.other or 0, peers.get(figure.beside) or 0) or None
    ran = stage.imported
    rate = stage.size / ran.seconds
    return Result(
        [
            Figure("`segue import`", rate, RATE, *peer, 3, 8, more_is_better=True)
            for peer in (peers or {"Peers": None}).items()
        ],
        {f"{stage.size:,} listens in {ran.seconds:.1f} s": ran.rows(stage.size)},
    )
