"""`segue import` on an empty instance, the whole command, beside the fastest peer's live rate."""

from tests.bench.figures import Figure, Result
from tests.bench.ingest import RATE


async def measure(run):
    stage = run.usual()
    peer, peer_rate = "Peers", None
    if ingest := run.results.get("ingest"):
        best = max(ingest.figures, key=lambda figure: figure.other or 0)
        peer, peer_rate = best.beside, best.other
    ran = stage.imported
    rate = stage.size / ran.seconds
    return Result(
        [Figure("`segue import`", rate, RATE, peer, peer_rate, 3, 8, more_is_better=True)],
        {f"{stage.size:,} listens in {ran.seconds:.1f} s": ran.rows(stage.size)},
    )
