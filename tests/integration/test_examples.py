"""The programs in docs/examples, run as a reader would run them."""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from segue.settings import Settings
from segue_cli.runtime.programs import Program, find_program
from tests.instance import ROOT

# conda-forge has it under its former name.
KCAT = Program("kcat", "kcat", "-V", 1, "kafkacat >=1.7")
EXAMPLES = ROOT / "docs" / "examples"


@pytest.fixture(params=[(sys.executable, "ask.py"), ("sh", "ask.sh")], ids=["confluent", "kcat"])
def ask(request, segue):
    kcat = Path(shutil.which("kcat") or find_program(KCAT, Settings(home=segue.home)))
    env = segue.env | {"PATH": f"{segue.env['PATH']}{os.pathsep}{kcat.parent}"}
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
