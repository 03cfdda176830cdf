import json
import subprocess
import sys
from datetime import datetime

import pytest

from segue.streams.logs import readable

# The secrets are put together as it runs, since a traceback shows source code.
PROGRAM = """
import asyncio, logging, threading, warnings
from segue.contracts.scrobbles import Scrobble
from segue.errors import Unavailable, UnknownUser
from segue.streams import logs
from segue.streams.stopping import until_told_to_stop

NAME, URL = "Ana".upper(), "s3://key:" + "hunter".upper() + "@models/x"
logs.start_logging("index")
log = logging.getLogger("segue")

async def fail(name):
    {}[name]

async def main():
    log.info("Two\\nlines", extra={"count": 3})
    logging.getLogger("faust").error("Crashed: %r", KeyError(NAME), extra={"data": NAME})
    warnings.warn("Old")
    (thread := threading.Thread(target=Scrobble, kwargs={"user": NAME})).start()
    thread.join()
    asyncio.create_task(fail(NAME))
    asyncio.get_running_loop().call_soon(int, NAME)
    await asyncio.sleep(0.01)
    for attempt in range(5):
        logs._QUIET_SECONDS = 0 if attempt == 4 else 10
        log.warning("Waiting: %s", Unavailable(f"Cannot read {URL}"))
    try:
        raise OSError(f"No space left on {URL}")
    except OSError as error:
        raise UnknownUser.named(NAME) from error

asyncio.run(until_told_to_stop(main()))
"""


@pytest.fixture(scope="module")
def written():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


@pytest.fixture
def lines(written):
    return [json.loads(line) for line in written.splitlines()]


def test_every_line_has_the_same_fields(lines):
    for line in lines:
        assert list(line)[:5] == ["time", "level", "service", "logger", "message"]
        assert datetime.fromisoformat(line["time"]).tzinfo
    assert (lines[0]["service"], lines[0]["message"], lines[0]["count"]) == (
        "index",
        "Two\nlines",
        3,
    )


def test_warnings_and_what_nobody_catches_are_logged(lines):
    assert (
        "UserWarning: Old" in next(it for it in lines if it["logger"] == "py.warnings")["message"]
    )
    errors = {each["exception"].splitlines()[-1] for each in lines if "exception" in each}
    assert errors == {"ValidationError", "KeyError", "ValueError", "UnknownUser"}


def test_no_name_or_password_gets_out(written):
    assert "ANA" not in written
    assert "HUNTER" not in written
    assert "OSError: No space left on s3://models/x" in written


def test_repeats_are_held_back_and_counted(lines):
    assert [it.get("suppressed") for it in lines if "Waiting" in it["message"]] == [None, 3]


def test_a_crash_can_be_read_by_a_person(written):
    head, *rest = readable(written.splitlines()[-1]).splitlines()
    assert head.endswith("critical: Stopped by UnknownUser")
    assert rest[0] == "Traceback (most recent call last):"
    for foreign in ("[main] INFO kafka", "3", '{"port": 1}'):
        assert readable(foreign) == foreign
