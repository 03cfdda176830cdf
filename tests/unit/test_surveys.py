import asyncio

import pytest

from segue.errors import Unavailable
from segue.streams import metrics, surveys
from segue.streams.surveys import Survey


class Source:
    def __init__(self):
        self.calls, self.seconds, self.error = 0, 0, None

    async def measure(self):
        self.calls += 1
        await asyncio.sleep(self.seconds)
        if self.error:
            raise self.error
        return [metrics.LISTENERS.reads(self.calls)]


async def values(survey):
    return [each.value for each in await survey.read()]


@pytest.mark.parametrize("error", [Unavailable("Redis"), KeyError()])
async def test_a_failure_leaves_no_old_value(error):
    survey = Survey((source := Source()).measure)
    assert await values(survey) == [1]
    source.error = error
    assert await values(survey) == []
    source.error = None
    assert await values(survey) == [3]


@pytest.mark.parametrize(("costly", "expected"), [(False, []), (True, [1])])
async def test_a_late_survey_holds_up_no_scrape(monkeypatch, costly, expected):
    monkeypatch.setattr(surveys, "_REST_FACTOR", 0)
    survey = Survey((source := Source()).measure, costly=costly)
    await survey.read()
    monkeypatch.setattr(surveys, "_WAIT_SECONDS", 0.01)
    source.seconds = 60
    assert await values(survey) == await values(survey) == expected
    assert source.calls == 2
    survey.forget()


async def test_a_costly_survey_rests_until_its_copy_is_assigned_anew():
    survey = Survey((source := Source()).measure, costly=True)
    source.seconds = 0.1
    assert await values(survey) == await values(survey) == [1]
    survey.forget()
    assert await values(survey) == [2]
