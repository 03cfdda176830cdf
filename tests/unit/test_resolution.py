import pytest
from hypothesis import given
from hypothesis import strategies as st

from segue.catalogue.meanings import Meanings
from segue.catalogue.resolution import artist_key, song_key, track_key
from segue.catalogue.spellings import Spelling


@pytest.mark.parametrize(
    "title",
    [
        " TIDE ",
        "\N{FULLWIDTH LATIN CAPITAL LETTER T}i\N{COMBINING ACUTE ACCENT}de\N{ZERO WIDTH SPACE}",
        "Tide - 2015 Remaster",
        "Tide \N{EN DASH} Remastered 2015 Version",
        "Tide (Remastered)",
        "Tide - Digital Remaster",
        "Tide [Mono / 2009 Digital Remaster]",
        "Tide (Album Version) (Explicit)",
        "Tide (feat. Bo & Cy) - Radio Edit",
        "Tide ft. Bo",
        "Tide (with Bo)",
        "Tide!",
    ],
)
def test_one_track(title):
    assert track_key("Ana", title) == track_key("Ana", "Tide")


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Tide (Live)", "Tide - Live / Remastered"),
        ("Tide (Live)", "Tide (feat. Bo) [Live] - 2011 Remaster"),
        ("Tide (Part 2)", "Tide, Part 2 - Remastered"),
        ("Salt & Sea", "Salt and Sea"),
        ("Don't Go, Bo", "Don\N{RIGHT SINGLE QUOTATION MARK}t Go Bo"),
    ],
)
def test_other_pairs_that_are_one_track(one, other):
    assert track_key("Ana", one) == track_key("Ana", other)


def test_other_performances_and_songs_stay_apart():
    endings = ["", " (Live)", " (Live at Leeds)", " (Bo Remix)", " (Cy Remix)", " - Acoustic"]
    endings += [" (Demo)", " (2015 Version)", " (Part 2)", " (Reprise)", " (With Strings)", " II"]
    endings += [" (feat. Bo Remix)", " (With You)", " (2015)", " Remaster", " (Instrumental)"]
    titles = [f"Tide{ending}" for ending in endings]
    titles += ["?", "!", "...", "1.1", "11", "мой", "мои", "かき", "かぎ", "Six Ft. Up", "Six"]
    assert len({track_key("Ana", title) for title in titles}) == len(titles)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Björk", "BJORK"),
        ("Ana", "Ana feat. Bo"),
        ("Ana", "Ana (Featuring Bo & Cy)"),
        ("Studio 5", "Studio 5 ft. Bo"),
        ("Salt, Sea & Sailors", "Salt Sea and Sailors"),
    ],
)
def test_one_artist(one, other):
    assert artist_key(one) == artist_key(other)
    assert track_key(one, "Tide") == track_key(other, "Tide")


def test_other_artists_stay_apart():
    names = ["Ana", "A.N.A.", "The Ana", "Ana & Bo", "Ana, Daughter of Bo", "Ana with Bo", "!!!"]
    names += ["Tiny", "Tiny Feat", "Tiny Feat & Friends", "50", "50 Ft. Wave", "'", ","]
    assert len(set(map(artist_key, names))) == len(names)


_PIECES = ["Tide", " ", "(", ")", " - ", "Live", "Remaster", "feat. ", "é", "?", "\u200b"]
names = st.lists(st.sampled_from(_PIECES), min_size=1, max_size=6).map("".join) | st.text()


@given(st.lists(st.tuples(names, names), min_size=1, max_size=8))
def test_a_spelling_means_the_same_in_any_company(pairs):
    together = Meanings.resolve({n: Spelling(*pair) for n, pair in enumerate(pairs)})
    assert together.track.tolist() == [track_key(*pair) for pair in pairs]
    assert together.song.tolist() == [song_key(*pair) for pair in pairs]
    assert together.artist.tolist() == [artist_key(artist) for artist, _ in pairs]
