"""Prints a configuration with which Prometheus scrapes the instance in SEGUE_HOME."""

import json
import sys
from pathlib import Path

from segue.contracts.topics import SERVICES
from segue.errors import SegueError
from segue.settings import Settings
from segue_cli.runtime.ports import LOOPBACK, ports_from

try:
    ports = ports_from(Settings.load().instance().port)
except SegueError as error:
    sys.exit(f"Error: {error}")

targets = [
    {"targets": [f"{LOOPBACK}:{ports[name]}"], "labels": {"service": name}} for name in SERVICES
]
configuration = {
    "global": {"scrape_interval": "15s", "evaluation_interval": "15s"},
    "rule_files": [str(Path(__file__).resolve().with_name("alerts.yml"))],
    "scrape_configs": [{"job_name": "segue", "static_configs": targets}],
}
print(json.dumps(configuration, indent=2))  # which is YAML too
