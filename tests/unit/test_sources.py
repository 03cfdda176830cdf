import httpx
import pytest

from segue.errors import SegueError, Unavailable
from segue.sources.accounts import LastFm, ListenBrainz
from segue.sources.bookmark import LATE_SECONDS, Bookmark
from segue.sources.crawl import crawl
from segue.sources.web import MAX_ANSWER_BYTES, TRIES, Web
from tests.services import serving
from tests.unit.reading import T, brainz

DAY = 86_400
# Three to a second, so that pages end within one.
HISTORY = [(T - n // 3 * DAY, f"Track {n}") for n in range(90)]
both = pytest.mark.parametrize("kind", [LastFm, ListenBrainz])


class Crawler:
    def __init__(self, service):
        self.service, self.bookmark = service, Bookmark()
        self.got, self.pauses, self.notes = [], [], []

    async def sleep(self, seconds):
        self.pauses.append(seconds)

    async def run(self, kind, name="ana", after_each=lambda: None):
        async with httpx.AsyncClient(trust_env=False) as client:
            account = kind(Web(client, self.service.url, self.sleep), name, "s3cret")
            async for entries, bookmark, notes in crawl(account, self.bookmark):
                self.bookmark = bookmark
                self.got += [(int(each["listened_at"]), each["track"]) for each in entries]
                self.notes += notes
                after_each()
        return sorted(self.got)


@pytest.fixture
def service():
    with serving(HISTORY) as service:
        service.page_size = 20
        yield service


@pytest.fixture
def crawler(service):
    return Crawler(service)


@both
@pytest.mark.parametrize("includes_to", [False, True])
async def test_every_listen_comes_once_and_slowly(service, crawler, kind, includes_to):
    service.includes_to = includes_to
    assert await crawler.run(kind) == sorted(HISTORY)
    assert min(crawler.pauses[1:]) >= 0.2


@both
async def test_an_empty_history_is_no_fault(service, crawler, kind):
    service.listens = []
    assert await crawler.run(kind) == []


@both
async def test_listens_that_go_meanwhile_shift_no_page(service, crawler, kind):
    assert await crawler.run(kind, after_each=lambda: service.listens.pop(0)) == sorted(HISTORY)


@both
async def test_a_second_sync_takes_what_is_new_or_late_and_no_more(service, crawler, kind):
    await crawler.run(kind)
    service.listens += [(T + DAY, "New"), (T - 13 * DAY - 5, "Sent late")]
    crawler.got.clear()
    recent = [each for each in service.listens if each[0] > T - LATE_SECONDS]
    assert await crawler.run(kind) == sorted(recent)


@both
async def test_an_interrupted_sync_goes_on_where_it_stopped(service, crawler, kind):
    service.replies = {3 + n: (503, "", {}) for n in range(TRIES)}
    with pytest.raises(Unavailable, match="HTTP 503"):
        await crawler.run(kind)
    assert crawler.pauses[3:] == [2, 4, 8, 16, 32]
    service.listens.append((T + DAY, "New"))
    assert set(await crawler.run(kind)) == set(service.listens)
    assert service.requests[2 + TRIES][1] == service.requests[2][1]


@pytest.mark.parametrize("includes_to", [False, True])
async def test_a_second_with_several_pages_of_listens(service, crawler, includes_to):
    service.includes_to = includes_to
    service.listens += [(T - 9 * DAY + 1, f"Burst {n}") for n in range(70)]
    assert await crawler.run(LastFm) == sorted(service.listens)


async def test_listenbrainz_cannot_page_within_a_second_and_that_is_said(service, crawler):
    service.page_size = None
    service.listens += [(T + 1, f"Burst {n}") for n in range(1001)]
    assert len(await crawler.run(ListenBrainz)) == len(HISTORY) + 1000
    assert "may be missing" in crawler.notes[0]


@pytest.mark.parametrize(
    ("kind", "reply", "pause"),
    [
        (LastFm, (200, {"error": 29, "message": "Rate limit exceeded"}, {}), 2),
        (LastFm, (500, {"error": 8, "message": "Operation failed"}, {}), 2),
        (LastFm, (429, "", {"Retry-After": "40"}), 40),
        (LastFm, (200, {"recenttracks": {"@attr": {"page": "1", "totalPages": "4"}}}, {}), 2),
        (ListenBrainz, (429, {"code": 429}, {"X-RateLimit-Reset-In": "7"}), 7),
        (ListenBrainz, (None, "", {}), 2),
    ],
)
async def test_a_passing_fault_is_waited_out(service, crawler, kind, reply, pause):
    service.replies = {2: reply}
    assert await crawler.run(kind) == sorted(HISTORY)
    assert crawler.pauses[2] == pause


async def test_a_spent_allowance_is_waited_for_before_any_refusal(service, crawler):
    service.headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset-In": "9"}
    await crawler.run(ListenBrainz)
    assert set(crawler.pauses[1:]) == {9}


@pytest.mark.parametrize(
    ("kind", "reply", "says"),
    [
        (LastFm, (403, {"error": 17, "message": "Login"}, {}), "private"),
        (LastFm, (404, {"error": 6, "message": "User not found"}, {}), 'no user "ana"'),
        (LastFm, (403, {"error": 10, "message": "Bad: s3cret"}, {}), "SEGUE_LASTFM_API_KEY"),
        (LastFm, (301, "", {"Location": "/elsewhere"}), "redirects"),
        (LastFm, (200, "<html>", {}), "no page of listens"),
        (LastFm, (429, "", {"Retry-After": "86400"}), "pause of 86,400 s"),
        (ListenBrainz, (401, {"code": 401}, {}), "SEGUE_LISTENBRAINZ_TOKEN"),
        (ListenBrainz, (404, {"code": 404, "error": "Cannot find user"}, {}), 'no user "ana"'),
        (ListenBrainz, (200, " " * (MAX_ANSWER_BYTES + 1), {}), "over the limit"),
        (ListenBrainz, (200, {"payload": {"listens": [1]}}, {}), "without times"),
        (ListenBrainz, (200, {"payload": {"listens": [brainz()]}}, {}), "ignores the time range"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
async def test_a_refusal_is_final_and_shows_no_secret(service, crawler, kind, reply, says):
    service.replies = {2: reply}
    with pytest.raises(SegueError, match=says) as refusal:
        await crawler.run(kind)
    assert len(service.requests) == 2
    assert "s3cret" not in str(refusal.value)
    assert crawler.bookmark.before is not None


async def test_a_name_stays_one_step_of_the_path(service, crawler):
    await crawler.run(ListenBrainz, "../a b?")
    path, _, headers = service.requests[0]
    assert path == "/1/user/%2E%2E%2Fa%20b%3F/listens"
    assert headers["Authorization"] == "Token s3cret"


@pytest.mark.parametrize("form", ["{}?a=1", "x{}", ""])
async def test_an_address_must_be_plain_http(service, crawler, form):
    service.url = form.format(service.url)
    with pytest.raises(SegueError, match="--url must be"):
        await crawler.run(LastFm)
    assert not service.requests
