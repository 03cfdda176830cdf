import pytest

from segue_cli import tables
from segue_cli.reports import Status


@pytest.mark.parametrize(
    ("url", "shown"),
    [
        ("redis://localhost:6379/0", "redis://localhost:6379/0"),
        ("redis://:secret@localhost:6379", "redis://:***@localhost:6379"),
        ("rediss://segue:se:cr@et@localhost:6379/1", "rediss://segue:***@localhost:6379/1"),
        ("unix:///run/redis?password=secret&db=1", "unix:///run/redis?password=***&db=1"),
    ],
)
def test_the_status_shows_no_part_of_the_redis_password(url, shown):
    counts = {"listens": 0, "users": 0, "dead_letters": 0}
    report = Status(kafka="localhost:9092", redis=url, model=None, lag={}, processes=[], **counts)

    _, redis, *_ = tables.status(report)

    assert redis.split() == ["Redis", shown]
