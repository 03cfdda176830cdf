"""The catalogue of Prometheus metrics. No label names a listener or a track, and all are bounded.

A service exports only what is listed for it. `docs/monitoring.md` repeats this catalogue.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, get_args

from prometheus_client import Counter, Histogram, disable_created_metrics

from segue.contracts.edits import Edit
from segue.contracts.queries import Query
from segue.contracts.requests import Order
from segue.contracts.topics import SERVICES
from segue.errors import HeldBack, SegueError, TooLittleData

disable_created_metrics()  # type: ignore[no-untyped-call]


class Reading(NamedTuple):
    gauge: "Gauge"
    value: float
    labels: tuple[str, ...]


@dataclass(frozen=True)
class Gauge:
    """It keeps no value: a survey reads it for each scrape, and what is unknown is left out."""

    name: str
    meaning: str
    labels: tuple[str, ...]

    def reads(self, value: float, *labels: object) -> Reading:
        return Reading(self, value, tuple(map(str, labels)))


# Each metric, with the services that export it.
CATALOGUE: dict[Counter | Histogram | Gauge, Sequence[str]] = {}


def _counter(by: Sequence[str], name: str, meaning: str, *labels: str) -> Counter:
    CATALOGUE[metric := Counter(name, meaning, labels, registry=None)] = by
    return metric


def _histogram(
    by: Sequence[str], name: str, meaning: str, buckets: Sequence[float], *labels: str
) -> Histogram:
    CATALOGUE[metric := Histogram(name, meaning, labels, buckets=buckets, registry=None)] = by
    return metric


def _gauge(by: Sequence[str], name: str, meaning: str, *labels: str) -> Gauge:
    CATALOGUE[metric := Gauge(name, meaning, labels)] = by
    return metric


_FAST = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)
_WIDE = (*_FAST, 30, 60, 300, 1800, 7200, 86_400)

_CENTROIDS, _REFINER, _INDEX = ["centroids"], ["refiner"], ["index"]
_TRAINER, _GATEWAY = ["trainer"], ["gateway"]
_PIPELINE = ["centroids", "transitions", "refiner", "index"]
_ANSWERING = ["trainer", "recommender"]
# Each reads every group's lag from Kafka, so that a frozen service is seen by another.
LAG_OBSERVERS = ["refiner", "index"]

READY = _gauge(SERVICES, "segue_ready", "1 while /readyz answers 200, otherwise 0")
ACTIVE = _gauge(SERVICES, "segue_active", "1 while this copy holds a partition, 0 on standby")
SERVER_UP = _gauge(
    SERVICES, "segue_server_up", "1 if Kafka or Redis answered this copy within 2 s", "server"
)
OUTAGES = _counter(
    SERVICES, "segue_outage_retries", "Retries while something was unavailable", "cause"
)
RECORDS = _counter(SERVICES, "segue_records", "Kafka records finished, repeats included")
BATCH_SECONDS = _histogram(
    SERVICES, "segue_batch_duration_seconds", "Time for one batch, outages included", _WIDE
)
DEAD_LETTERS = _counter(
    ["centroids", "transitions", "refiner", *_ANSWERING],
    "segue_dead_letters",
    "Records or scrobbles set aside",
    "reason",
)
LAG = _gauge(
    LAG_OBSERVERS,
    "segue_consumer_lag_records",
    "Records that a service's group has yet to commit",
    *("group", "topic", "partition"),
)
OFFSET = _gauge(
    LAG_OBSERVERS,
    "segue_consumer_offset",
    "The offset from which a service's group would go on",
    *LAG.labels,
)
FRESHNESS = _histogram(
    _PIPELINE,
    "segue_freshness_seconds",
    "For each batch, the time from Kafka taking its oldest listen or edit to this stage's end",
    _WIDE,
)

LISTENS = _counter(_CENTROIDS, "segue_listens", "Valid scrobbles taken in, repeats included")
EDITS = _counter(_CENTROIDS, "segue_edits", "Edits taken in", "type")
CONFLICTS = _counter(
    _CENTROIDS, "segue_write_conflicts", "Histories merged again after another copy's write"
)
EXAMINED = _counter(
    ["transitions"], "segue_histories_examined", "Runs of Algorithm 1 on a listener"
)
TRANSITIONS = _gauge(
    _REFINER, "segue_transitions", "Transition vectors before and after Algorithm 2", "stage"
)
SNAPSHOTS = _counter(_INDEX, "segue_snapshots", "Index snapshots published")
INDEXED = _gauge(_INDEX, "segue_indexed_vectors", "Refined vectors in the serving snapshot")
COHERENCE = _gauge(
    _INDEX, "segue_region_coherence", "Mean coherence of the regions where transitions end"
)
COHERENT = _gauge(
    _INDEX,
    "segue_coherent_regions_ratio",
    "Share of transitions that end in a region coherent enough to follow",
)

STORED_LISTENS = _gauge(_TRAINER, "segue_stored_listens", "Distinct listens in the store")
LISTENERS = _gauge(_TRAINER, "segue_listeners", "Listeners who have a listen")
UNTRAINED = _gauge(
    _TRAINER, "segue_untrained_changes", "Listens and playlists' songs changed since a training"
)
TRAININGS = _counter(_TRAINER, "segue_trainings", "Attempts to build a model", "outcome")
MODEL_TIME = _gauge(
    _TRAINER, "segue_model_timestamp_seconds", "When the serving model took over, in Unix time"
)
MODEL_INTACT = _gauge(_TRAINER, "segue_model_intact", "1 if the serving model's files can be read")
MODEL_PENDING = _gauge(
    _TRAINER, "segue_model_pending", "1 while a new version is stored but does not serve"
)
AUDIT = _gauge(
    _TRAINER,
    "segue_model_ndcg",
    "NDCG@20 of the serving model and of the chart, on the latest cut of its training",
    "list",
)
MAPPED = _gauge(
    _TRAINER, "segue_mapped_plays_ratio", "Share of plays whose track is on the map", "plays"
)
SHOWN_ARTISTS = _gauge(
    _TRAINER,
    "segue_shown_artists",
    "New artists shown to a listener in the last 26 weeks, by how far they got",
    "stage",
)

REQUESTS = _counter(
    _ANSWERING, "segue_requests", "Requests, by ok, expired or error code", "outcome"
)
REQUEST_WAIT = _histogram(
    _ANSWERING, "segue_request_wait_seconds", "Time from a request's sending to its turn", _WIDE
)
REQUEST_SECONDS = _histogram(
    _ANSWERING, "segue_request_duration_seconds", "Time to work out an answer", _WIDE, "type"
)
HTTP_REQUESTS = _counter(
    _GATEWAY, "segue_http_requests", "Requests to the gateway", "route", "status"
)
HTTP_SECONDS = _histogram(
    _GATEWAY, "segue_http_duration_seconds", "Time to read and answer one", _FAST, "route"
)

OUTAGE_CAUSES = ("kafka", "redis", "redis_memory", "model", "other")
REASONS = (
    *("malformed_json", "missing_field", "too_large", "invalid"),
    *("bad_time", "milliseconds", "future", "too_old"),
    *("bad_reply_to", "undeliverable"),
)


def start_at_zero(service: str) -> None:
    """`increase` misses the event with which a series begins."""
    errors: list[type[SegueError]] = [SegueError, *SegueError.__subclasses__()]
    known: dict[Counter | Histogram, Sequence[str]] = {
        OUTAGES: OUTAGE_CAUSES,
        DEAD_LETTERS: REASONS,
        EDITS: _types(Edit),
        TRAININGS: ["ok", "failed", TooLittleData.code, HeldBack.code],
        REQUESTS: ["ok", "expired", *(error.code for error in errors)],
        REQUEST_SECONDS: _types(Order if service == "trainer" else Query),
    }
    for metric, values in known.items():
        for value in values:
            metric.labels(value)


def _types(messages: object) -> list[str]:
    return [kind.model_fields["type"].default for kind in get_args(messages)]
