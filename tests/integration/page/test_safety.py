"""Where the token goes, what names can do, and the page as a file."""

import json
import re
from urllib.parse import unquote

from playwright.sync_api import expect

from segue.history.calendar import WEEK
from segue.report.document import saved_page
from tests.builders import MONDAY, scrobble

MARKUP = "</script><img src=x id=planted>\"'$nonce &amp;"
NAMES = [MARKUP, "\N{RIGHT-TO-LEFT OVERRIDE}שלום <b id=planted>", "W" * 1000]


def test_the_token_travels_only_in_a_header_and_survives_a_reload(visit, mover):
    page = visit(mover.link)
    page.get_by_role("link", name="Map").click()
    page.reload()
    expect(page.locator("#next .song")).to_have_count(10)

    assert page.url == f"{mover.url}/"
    assert page.evaluate("[localStorage.length, sessionStorage.length, document.cookie]") == [
        0,
        0,
        "",
    ]
    for request in page.asked:
        assert request.url.startswith(f"{mover.url}/")
        assert mover.token not in request.url + (request.post_data or "")
        assert not request.headers.get("referer")
    page.get_by_role("button", name="Sign out").click()
    page.reload()
    expect(page.get_by_label("Your token")).to_be_visible()


def test_a_token_opens_its_own_listeners_page_only(visit, mover, listener):
    stranger, operator = listener(), listener(operator=True)
    page = visit(f"{mover.url}/#token=wröng")
    expect(page.get_by_role("alert")).to_contain_text("not valid")
    page.get_by_label("Your token").fill(stranger.token)
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("Nothing played yet")

    page.goto(f"{stranger.link}&user={mover.user}")
    expect(page.locator(".notice")).to_contain_text("reaches only the data of")
    assert stranger.post("/v1/playlist-files", json={"user": mover.user}).status_code == 403
    page.goto(f"{operator.link}&user={mover.user}")
    expect(page.locator("h1")).to_contain_text("Fiddlers")
    assert operator.token not in page.content()


def test_the_pages_files_are_compressed_and_kept_and_its_data_is_not(mover):
    page = mover.get("/")
    files = [mover.get(path) for path in set(re.findall(r'"\.(/assets/[^"]+)"', page.text))]

    assert all("immutable" in each.headers["Cache-Control"] for each in files)
    assert 100_000 < sum(each.num_bytes_downloaded for each in files) < 220_000
    assert page.headers["Content-Security-Policy"] == "frame-ancestors 'none'"
    assert {it.headers["Cache-Control"] for it in (page, mover.ask("portrait"))} == {"no-store"}
    assert mover.get("/assets/older/main.js").status_code == 404


def test_a_listeners_own_names_stay_text_live_and_in_their_report(visit, listener, segue, tmp_path):
    plays = [
        scrobble(MONDAY + week * WEEK + 300 * n, name, artist=name)
        for week in range(3)
        for n, name in enumerate([*NAMES, MARKUP])
    ]
    odd = listener(plays, user=MARKUP)
    segue.run("report", MARKUP, "--output", file := tmp_path / "odd.html")

    for url in (odd.link, file.as_uri()):
        page = visit(url, viewport={"width": 400, "height": 800})
        expect(page.locator("h1")).to_have_text(f"At home with {MARKUP}")
        expect(page).to_have_title(f"{MARKUP} · Segue")
        page.locator("#history .band path").first.hover(force=True)
        expect(page.locator("#history .tip b")).to_have_text(MARKUP)
        page.get_by_text("The artists as a table").click()
        expect(page.locator("#history tbody tr")).to_have_count(3)
        assert page.locator("#planted").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_the_maps_names_stay_text_in_charts_lists_and_links(visit, mover):
    def rename(route):
        text = route.fetch().text()
        for scene, name in zip(("Fiddlers", "Amplifiers", "Horns"), NAMES, strict=True):
            text = re.sub(f"[A-Z][a-z]+ {scene}", lambda _, name=name: json.dumps(name)[1:-1], text)
        route.fulfill(body=re.sub(r'"track":"[^"]*"', '"track":"a/b?c#d&e=%"', text))

    page = visit(mover.link, routes={"**/v1/*": rename})
    expect(page.locator("#map .names").first).to_contain_text(MARKUP[:20])
    row = page.locator("#journey li").first
    row.get_by_role("button", name="Find").click()

    query = f"{row.locator('bdi').last.text_content()} a/b?c#d&e=%"
    links = [link.get_attribute("href") for link in row.get_by_role("link").all()]
    assert {unquote(re.split("[/=]", link)[-1]) for link in links} == {query}
    assert len(links) == 9
    assert page.locator("#planted").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]


def test_the_report_is_the_page_without_a_token_or_a_network(visit, mover, segue, tmp_path):
    segue.run("report", mover.user, "--output", file := tmp_path / "page.html")
    page = visit(file.as_uri(), offline=True)
    page.get_by_label("Adventure").press("End")

    far = mover.ask("recommend", count=10, adventure=1).json()["items"]
    expect(page.locator("#next .song")).to_have_text(
        [f"{it['track']} {it['artist']}" for it in far]
    )
    expect(page.locator("#map .trail")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="as JSPF").click()
    assert download.value.suggested_filename == "segue-journey.jspf"
    expect(page.locator("[aria-pressed]")).to_have_count(0)
    assert mover.token not in file.read_text()
    assert not [each for each in page.asked if each.url.startswith("http")]
    assert "no listens" in segue.error("report", "nobody at all", "--output", tmp_path / "none")
    assert not (tmp_path / "none").exists()


def test_before_there_is_a_model_the_page_shows_the_history_and_what_to_do(visit, mover, tmp_path):
    bare = mover.ask("portrait").json() | {"model": None, "phases": [], "move": None, "sheet": None}
    (file := tmp_path / "page.html").write_text(
        saved_page({"portrait": bare, "saved": "2024-01-01"})
    )
    page = visit(file.as_uri())

    expect(page.locator("h2")).to_have_text(["What you played", "There is no map yet"])
    expect(page.locator("pre").first).to_have_text("segue train")
