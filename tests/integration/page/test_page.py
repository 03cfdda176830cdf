"""The page as a listener uses it."""

import math
import re

import pytest
from playwright.sync_api import expect

from segue.formats.playlists.files import read_playlists
from tests.builders import MONDAY, scrobble

PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}


def songs(page, section):
    expect(page.locator(f"#{section} .answer:not([aria-busy]) .song").first).to_be_visible()
    return page.locator(f"#{section} .song").evaluate_all(
        "songs => songs.map(song => [...song.querySelectorAll('bdi')].map(it => it.textContent))"
    )


def named(reply):
    return [[item["track"], item["artist"]] for item in reply.json()["items"]]


def test_the_charts_show_the_history_that_the_api_tells(visit, mover):
    page, history = visit(mover.link), mover.ask("history").json()

    expect(page.locator("h1")).to_have_text(re.compile(r"From \w+ Fiddlers to \w+ \w+"))
    expect(page.locator("#history .phases line")).to_have_count(len(history["phases"]))
    expect(page.locator("#history .transition rect")).to_have_count(1)
    expect(page.locator("#history .names")).to_contain_text("Oscillators")
    expect(page.locator("#map .weeks circle")).to_have_count(len(history["weeks"]))
    expect(page.locator("#map .move path")).to_have_count(1)
    heading = mover.ask("recommend", adventure=1).json()["heading"]
    expect(page.locator("#map .ahead path")).to_have_count(int(heading["followed"]))
    assert page.locator("#map .currents path").count() > 10
    assert page.locator("#map .names text").count() > 5


def test_the_keyboard_chooses_the_week_from_which_distances_are_measured(visit, mover):
    page, weeks = visit(mover.link), mover.ask("history").json()["weeks"]
    page.get_by_role("link", name="Journey").focus()
    for key in ("Tab", "Tab", "Tab", "End", "ArrowLeft"):  # past Sign out and Play
        page.keyboard.press(key)
    page.get_by_text("The weeks as a table").press("Enter")

    expect(cells := page.locator("#distance td:nth-child(3)")).to_have_count(len(weeks))
    expected = [math.dist(week["centroid"], weeks[-2]["centroid"]) for week in weeks]
    assert list(map(float, cells.all_inner_texts())) == pytest.approx(expected, abs=0.8)
    expect(page.locator(".week-bar")).to_contain_text(f"{weeks[-2]['plays']} plays")

    page.get_by_role("button", name="Play through the weeks").press("Enter")
    expect(page.get_by_role("slider", name="Chosen week")).to_have_value(str(len(weeks) - 1))


def test_adventure_and_feedback_reach_the_recommender(visit, mover):
    page = visit(mover.link)
    near = songs(page, "next")
    assert near == named(mover.ask("recommend", count=10))
    page.get_by_label("Adventure").press("End")
    far = songs(page, "next")
    assert near != far == named(mover.ask("recommend", count=10, adventure=1))

    (loved, liked), (disliked, other), (_, blocked) = far[:3]
    for name in (f"Love {loved} by {liked}", f"Dislike {disliked} by {other}", f"Block {blocked}"):
        page.get_by_role("button", name=name).press("Enter")
        expect(page.get_by_role("button", name=name)).to_have_attribute("aria-pressed", "true")
    said = mover.ask("preferences").json()["items"]
    assert [(it["artist"], it["track"], it["stars"]) for it in said] == [
        (blocked, None, None),
        (other, disliked, 1),
        (liked, loved, 5),
    ]
    assert blocked not in [artist for _, artist in songs(page, "journey")]

    page.get_by_role("button", name=f"Love {loved} by {liked}").click()
    expect(page.locator("[aria-pressed=true]")).to_have_count(2)
    page.get_by_text("Your loves, dislikes and blocks").click()
    page.get_by_role("button", name="Take back: Disliked").click()
    expect(page.locator("[aria-pressed=true]")).to_have_count(1)
    page.get_by_role("button", name="Suggest again").click()
    assert blocked not in [artist for _, artist in songs(page, "next")]
    assert mover.ask("preferences").json()["total"] == 1


def test_the_journeys_files_hold_the_songs_that_are_shown(visit, mover):
    page = visit(mover.link)
    assert len(shown := songs(page, "journey")) == 20
    for kind in ("M3U", "XSPF"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"as {kind}").click()
        (playlist,) = read_playlists(download.value.path()).playlists
        assert [[each.track, each.artist] for each in playlist.entries] == shown


def test_it_fits_a_small_phone_in_the_dark_and_a_tap_chooses_a_week(visit, mover):
    page = visit(mover.link, color_scheme="dark", **PHONE)
    songs(page, "journey")
    page.locator("#history .chart").tap(position={"x": 286, "y": 200})

    assert int(page.get_by_role("slider", name="Chosen week").input_value()) >= 73
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    paper = page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")
    assert max(map(int, re.findall(r"\d+", paper))) < 40
    page.set_viewport_size({"width": 740, "height": 320})
    expect(page.locator("#map .chart svg").first).to_have_attribute("width", re.compile(r"6\d\d"))


def test_a_newcomer_is_told_how_to_begin_and_sees_their_first_play(visit, listener):
    newcomer = listener()
    page = visit(newcomer.link)
    expect(page.locator("h1")).to_have_text("Nothing played yet")
    expect(page.get_by_role("textbox", name="Server address")).to_have_value(newcomer.url)
    expect(page.locator("pre")).to_have_text(f"segue import FILE --user {newcomer.user}")

    newcomer.post("/v1/scrobbles?wait=true", json=scrobble(MONDAY, user=newcomer.user))
    page.get_by_role("button", name="Look again").click()
    expect(page.locator("#history .names")).to_have_text("Low")
    expect(page.locator("#steps h2")).to_have_text("Your music is not on the map yet")


def test_an_outage_is_explained_and_nothing_is_taken_for_saved(visit, mover):
    page = visit(mover.link, routes={"**/v1/requests": lambda route: route.abort()})
    expect(page.get_by_role("alert")).to_contain_text("Segue is not answering")
    page.unroute("**/v1/requests")
    page.route("**/v1/edits*", lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    page.get_by_role("button", name="Try again").click()

    page.get_by_role("button", name="Love").first.click()
    expect(page.locator("#next .fault").first).to_contain_text("Not saved")
    expect(page.locator("[aria-pressed=true]")).to_have_count(0)
