import pytest

from segue.catalogue.imported import tag_key
from segue.catalogue.resolution import song_key


@pytest.mark.parametrize(
    ("artist", "title"),
    [
        ("LOW", "words!"),
        ("Low", "Words - 2011 Remaster"),
        ("Low", "Words (Remastered)"),
        ("Low", "Words [Live]"),
        ("Low", "Words - Live at the Roundhouse, 1999"),
        ("Low", "Words (Radio Edit)"),
        ("Low", "Words (feat. Dirty Three) - Single Version"),
        ("Low", "Words ft. Dirty Three"),
        ("Low", "Words (with Dirty Three)"),
        ("Low feat. Dirty Three", "Words"),
    ],
)
def test_versions_are_one_song(artist, title):
    assert song_key(artist, title) == song_key("Low", "Words")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Words", "Words (Part 2)"),
        ("Words", "Words (Reprise)"),
        ("Words", "Words - Live and Let Die"),
        ("Stuck", "Stuck (With You)"),
        ("Words (Part 1) - Live", "Words (Part 2) - Live"),
        ("Live", "(Demo)"),
        ("?", "!"),
        ("A Feat of Strength", "A Feat of Clay"),
        ("Six Ft Under", "Six Ft Tall"),
    ],
)
def test_other_songs_stay_apart(one, other):
    assert song_key("Low", one) != song_key("Low", other)


def test_tags_match_whatever_their_case_and_hyphens():
    assert len({tag_key(tag) for tag in ("Hip-Hop", "hip hop", "HIPHOP", "hip\N{EN DASH}hop")}) == 1
    assert tag_key("hip hop") != tag_key("trip hop")
