"""A real Prometheus scrapes the services, and answers the dashboard's and the alerts' queries."""

import asyncio
import json
import re
import time
from types import SimpleNamespace

import polars as pl
import psutil
import pytest

from segue.contracts.topics import SERVICES
from segue.streams import metrics
from tests.builders import scrobble
from tests.copies import copies, stop
from tests.instance import ROOT, eventually, get
from tests.prometheus import CONFIGURATION, promtool, scraping

DASHBOARD = json.loads((ROOT / "deploy/grafana/dashboards/segue.json").read_text())
SELECTOR = re.compile(r"\b(?:segue_\w+|process_\w+|up\b)(?:\{[^}]*\})?")
WATCHED = [f"Watched {number}" for number in range(4)]


@pytest.fixture(scope="module")
def prometheus(segue, tmp_path_factory):
    with scraping(segue, tmp_path_factory.mktemp("prometheus")) as prometheus:
        yield prometheus


@pytest.fixture(scope="module")
def traffic(segue, prometheus, simulation):
    """Gives every metric something to tell."""
    before = eventually(lambda: shown_artists(prometheus))
    now, user = int(time.time()), WATCHED[0]
    movers = [name for name, planted in simulation.planted.items() if planted.moves_in]
    twins = dict(zip(movers, WATCHED, strict=False))
    listens = simulation.listens.filter(pl.col("user").is_in(list(twins)))
    rows = listens.with_columns(pl.col("user").replace(twins)).to_dicts()
    known = next(each["artist"] for each in rows if each["user"] == user)
    items = [{"artist": name, "track": "Tide"} for name in (known, "Taken", "Passed Over")]

    async def act():
        sent = await segue.produce("edits", [{"type": "shown", "user": user, "items": items}])
        sent += await segue.produce(
            "scrobbles", [rows[at : at + 500] for at in range(0, len(rows), 500)]
        )
        later = [scrobble(now + 600, "Other", user, name) for name in (known, "Taken")]
        sent += await segue.produce("scrobbles", [*later, scrobble(1, user=user)])
        assert (await segue.ask({"type": "recommend", "user": movers[0]}))["ok"]
        return {b"%d" % each.timestamp for each in sent}

    yield SimpleNamespace(shown_before=before, appended=asyncio.run(act()))
    asyncio.run(segue.produce("edits", [{"type": "erase_listener", "user": it} for it in WATCHED]))
    segue.settle()


def shown_artists(prometheus):
    return {labels["stage"]: value for labels, value in prometheus.query("segue_shown_artists")}


def test_the_configuration_is_valid_and_the_alerts_pass_their_tests():
    promtool("check", "config", CONFIGURATION / "prometheus.yml")
    promtool("test", "rules", CONFIGURATION / "alerts_test.yml")
    assert f"names: [{', '.join(SERVICES)}]" in (CONFIGURATION / "prometheus.yml").read_text()


def test_every_panel_has_data(segue, prometheus, traffic):
    def empty_panels():
        get(f"{segue.settings.http}/openapi.json")
        return [
            (panel["title"], target["expr"])
            for panel in DASHBOARD["panels"]
            for target in panel.get("targets", [])
            if not has_data(target)
        ]

    def has_data(target):
        found = prometheus.query(target["expr"].replace("$__rate_interval", "5m"))
        legend = set(re.findall(r"{{(\w+)}}", target["legendFormat"]))
        is_named = all(legend <= labels.keys() for labels, _ in found)
        # `or vector(0)` would hide a misspelt metric.
        return found and is_named and all(map(prometheus.query, SELECTOR.findall(target["expr"])))

    try:
        eventually(lambda: not empty_panels())
    finally:
        assert empty_panels() == []


def test_every_alert_runs_on_series_that_exist_and_only_the_true_one_fires(prometheus, traffic):
    eventually(lambda: prometheus.query('ALERTS{alertname="SegueDeadLetters", reason="too_old"}'))
    rules = prometheus.rules()
    assert [each["name"] for each in rules if each["state"] == "firing"] == ["SegueDeadLetters"]
    for rule in rules:
        assert rule["health"] == "ok", rule
        selectors = SELECTOR.findall(rule["query"].replace('status=~"5.."', 'status=~"2.."'))
        assert selectors
        for selector in selectors:
            assert prometheus.query(selector), (rule["name"], selector)
        grouping = re.findall(r"\bby \(([^)]*)\)", rule["query"])
        assert set(re.findall(r"\w+", " ".join(grouping))) <= set(prometheus.ask("labels"))


def test_a_shown_artist_counts_only_if_new_and_is_taken_up_by_a_later_play(prometheus, traffic):
    gain = {"shown": 2, "played": 1, "returned": 0}
    eventually(
        lambda: (
            shown_artists(prometheus) == {k: v + gain[k] for k, v in traffic.shown_before.items()}
        )
    )


async def test_a_listens_time_is_carried_to_the_last_stage(segue, prometheus, traffic):
    eventually(
        lambda: prometheus.value('increase(segue_freshness_seconds_sum{service="index"}[5m])')
    )
    causes = {dict(each.headers).get("caused_at") for each in await segue.read("refined-vectors")}
    assert causes & traffic.appended


def test_a_damaged_model_is_seen_and_the_model_is_dated(segue, prometheus):
    began = segue.settings.instance_file.stat().st_mtime
    assert began < prometheus.value("segue_model_timestamp_seconds") < time.time()
    file = segue.home / "models" / "segue" / segue.json("status")["model"] / "track-graph.npz"
    whole = file.read_bytes()
    try:
        file.write_bytes(whole[:100])
        eventually(lambda: prometheus.query('ALERTS{alertname="SegueModelDamaged"}'))
    finally:
        file.write_bytes(whole)
    eventually(lambda: prometheus.value("segue_model_intact") == 1)


def test_each_service_exports_its_part_of_the_catalogue_and_no_more(segue, traffic):
    for process in segue.json("status")["processes"]:
        if process["metrics"]:
            promtool("check", "metrics", text=(text := get(process["metrics"])))
            own = [metric for metric, by in metrics.CATALOGUE.items() if process["name"] in by]
            names = {
                it.name if isinstance(it, metrics.Gauge) else it.describe()[0].name for it in own
            }
            assert set(re.findall(r"# TYPE (segue_\w+?)(?:_total)? ", text)) == names
            assert "Watched" not in text


async def test_the_lag_of_a_frozen_service_is_seen(segue, prometheus):
    lag = (
        'sum(max by (partition) (segue_consumer_lag_records{group="centroids", topic="scrobbles"}))'
    )
    (centroids := psutil.Process(segue.process("centroids")["pid"])).suspend()
    try:
        await segue.produce("scrobbles", [scrobble(user=WATCHED[0])] * 25)
        eventually(lambda: prometheus.value(lag) == 25)
        eventually(
            lambda: prometheus.query('ALERTS{alertname="SegueServiceDown", service="centroids"}')
        )
    finally:
        centroids.resume()
    eventually(lambda: prometheus.value(lag) == 0)


def test_only_the_active_copy_reports_the_shared_state(segue, prometheus, tmp_path):
    gauges = {
        "refiner": ("segue_transitions", {"stage": "found"}),
        "index": ("segue_indexed_vectors", {}),
    }

    def reporting(service, copy):
        name, labels = gauges[service]
        return [bool(prometheus.query(name)), copy.metric(name, **labels) is not None]

    with copies(segue, tmp_path, *gauges) as second:
        for service, copy in zip(gauges, second, strict=True):
            is_active = copy.metric("segue_active") == 1
            eventually(lambda: reporting(service, copy) == [not is_active, is_active])  # noqa: B023
        stop(*second)
    eventually(lambda: all(prometheus.query(name) for name, _ in gauges.values()))


def test_logs_are_json_and_name_nobody(segue, traffic):
    for service in SERVICES:
        text = (segue.home / "logs" / f"{service}.log").read_text()
        assert {json.loads(line)["service"] for line in text.splitlines()} == {service}
        assert not re.search(f"Watched|Taken|{segue.settings.instance().redis_password}", text)
