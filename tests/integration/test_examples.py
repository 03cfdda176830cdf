"""The programs in docs/examples, run as a reader would run them."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.instance import ROOT
from tests.manual.reader import tool_folders

EXAMPLES = ROOT / "docs" / "examples"


@pytest.fixture(params=[(sys.executable, "ask.py"), ("sh", "ask.sh")], ids=["confluent", "kcat"])
def ask(request, segue):
    env = segue.env | {"PATH": os.pathsep.join([segue.env["PATH"], *tool_folders()])}
    interpreter, example = request.param

    def run(message):
        command = [interpreter, EXAMPLES / example, segue.settings.kafka, message]
        done = subprocess.run(command, env=env, capture_output=True, timeout=90, check=False)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_the_reply_is_what_the_command_prints(segue, ask):
    segue.settle()
    request = json.dumps({"type": "recommend", "user": "simulated_002"}, indent=2)
    assert ask(request) == segue.json("recommend", "simulated_002")


def test_callers_at_the_same_time_each_get_their_own_reply(ask):
    users = [f"Nóbody {number} %s $HOME" for number in range(6)]
    with ThreadPoolExecutor(len(users)) as pool:
        replies = pool.map(ask, [json.dumps({"type": "history", "user": it}) for it in users])
    assert [reply["error"]["message"].split('"')[1] for reply in replies] == users
