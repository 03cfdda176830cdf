"""Everything that `segue evaluate` measures on listening histories."""

from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
from pydantic import BaseModel

from segue.discovery.truth import HORIZON
from segue.errors import TooLittleData
from segue.evaluation.discovery.measure import measure_discovery
from segue.evaluation.discovery.product import Product
from segue.evaluation.discovery.report import DiscoveryReport
from segue.evaluation.discovery.studies import household
from segue.evaluation.playlists.report import PlaylistReport, evaluate_runs
from segue.evaluation.thesis.measure import measure_thesis
from segue.evaluation.thesis.report import ThesisReport
from segue.history.calendar import WEEK, week_of, week_start
from segue.training.corpus import Corpus

# A tenth of what the playlist measures ask when they run alone.
_PLAYLIST_QUESTIONS = 3000


class Evaluation(BaseModel):
    cut: datetime
    plays_before: int
    discovery: DiscoveryReport
    thesis: ThesisReport
    playlists: PlaylistReport | None  # None where there are too few listening runs


def default_cut(corpus: Corpus) -> int:
    """The Monday that leaves the horizon after it, or a third of a shorter record."""
    ahead = min(HORIZON, (corpus.now - corpus.began) // 3)
    return int(week_start(week_of(np.array(corpus.now - ahead + WEEK // 2))))


def evaluate(
    corpus: Corpus,
    cut: int,
    ablation: bool = False,
    household_size: int = 0,
    announce: Callable[[str], None] = lambda _: None,
) -> Evaluation:
    """Raises TooLittleData."""
    announce("Training")
    product, lessons = Product.at(cut, corpus)
    past = product.task.past
    discovery = measure_discovery(product, lessons if ablation else None, announce)
    if household_size:
        announce("Training without the household")
        discovery.household = household(product, household_size)
    announce("Measuring playlists")
    playlists = None
    with suppress(TooLittleData):
        playlists = evaluate_runs(past, _PLAYLIST_QUESTIONS)
    announce("Repeating the thesis's measures")
    return Evaluation(
        cut=datetime.fromtimestamp(cut, UTC),
        plays_before=len(past),
        discovery=discovery,
        thesis=measure_thesis(past.charts, product.snapshot.atlas.map),
        playlists=playlists,
    )
