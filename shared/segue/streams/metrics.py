"""Every Prometheus metric. No label names a listener or a track."""

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

disable_created_metrics()  # type: ignore[no-untyped-call]

_FAST = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10)

RECORDS = Counter("segue_records", "Kafka records finished")
BATCH_SECONDS = Histogram("segue_batch_duration_seconds", "Time for one batch", buckets=_FAST)
DEAD_LETTERS = Counter("segue_dead_letters", "Records or scrobbles set aside", ["reason"])
OUTAGES = Counter("segue_outage_retries", "Retries while Kafka, Redis or a model was unavailable")

LISTENS = Counter("segue_listens", "Valid scrobbles taken in, repeats included")
EDITS = Counter("segue_edits", "Edits taken in", ["type"])
CONFLICTS = Counter("segue_write_conflicts", "Histories merged again after another copy's write")

EXAMINED = Counter("segue_histories_examined", "Runs of Algorithm 1 on a listener")
TRANSITIONS = Gauge("segue_transitions", "Transitions before and after Algorithm 2", ["stage"])
SNAPSHOTS = Counter("segue_snapshots", "Index snapshots published")
TRAININGS = Counter("segue_trainings", "Attempts to build a model", ["outcome"])
AUDIT = Gauge("segue_model_ndcg", "The last new model and the chart, on its latest cut", ["list"])

REQUESTS = Counter("segue_requests", "Requests, by `ok`, `expired` or error code", ["outcome"])
REQUEST_SECONDS = Histogram(
    "segue_request_duration_seconds", "Time to work out an answer", ["type"], buckets=_FAST
)

HTTP_REQUESTS = Counter("segue_http_requests", "Requests to the gateway", ["route", "status"])
HTTP_SECONDS = Histogram(
    "segue_http_duration_seconds", "Time to read and answer one", ["route"], buckets=_FAST
)
