"""The catalogue, the alerts and their documentation say the same."""

import re

import pytest

from segue.contracts import fields
from segue.contracts.topics import SERVICES
from segue.errors import Unavailable
from segue.store.files import ModelFiles
from segue.streams import metrics
from segue.streams.health import cause_of
from tests.instance import ROOT

DOCS = (ROOT / "docs/monitoring.md").read_text()
ALERTS = (ROOT / "deploy/prometheus/alerts.yml").read_text()


def row(metric, services):
    if isinstance(metric, metrics.Gauge):
        name, kind, meaning, labels = metric.name, "gauge", metric.meaning, metric.labels
    else:
        (family,), labels = metric.describe(), metric._labelnames
        kind, meaning = family.type, family.documentation
        name = family.name + "_total" * (kind == "counter")
    name += f"{{{','.join(labels)}}}" if labels else ""
    by = "All" if services == SERVICES else ", ".join(services)
    return f"| `{name}` | {kind} | {by} | {meaning} |"


def test_the_docs_list_the_catalogue():
    assert re.findall(r"^\| `segue_.*", DOCS, re.M) == [
        row(*it) for it in metrics.CATALOGUE.items()
    ]


def test_every_reason_for_a_dead_letter_starts_at_zero():
    assert set(fields._REASONS.values()) <= set(metrics.REASONS)


def test_a_missing_model_is_told_from_other_outages(tmp_path):
    with pytest.raises(Unavailable) as caught:
        ModelFiles(str(tmp_path)).card("v000001")
    assert cause_of(caught.value) == "model"
    assert cause_of(Unavailable("Something else.")) == "other"


def test_every_alert_is_documented_with_its_failure_and_tested_both_ways():
    alerts = re.findall(r"alert: (\w+).*?severity: (\w+).*?docs/(failures.md#\S+)", ALERTS, re.S)
    documented = re.findall(r"^\| `(Segue\w+)` \| (\w+) \|.*\((.*)\) \|$", DOCS, re.M)
    assert len(alerts) == ALERTS.count("alert:")
    assert documented == alerts
    tests = (ROOT / "deploy/prometheus/alerts_test.yml").read_text()
    for name, _, _ in alerts:
        assert f"alertname: {name}}}" in tests
        assert f"alertname: {name}\n        exp_alerts:" in tests
