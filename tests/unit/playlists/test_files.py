import polars as pl
import pytest

from segue.catalogue.imported import Holding
from segue.contracts.playlists import MAX_ENTRIES, PlaylistItem
from segue.errors import SegueError
from segue.formats.playlists.files import WRITERS, holds_playlists, read_playlists, write_playlist


@pytest.fixture
def saved(tmp_path):
    def save(content, encoding="utf-8"):
        (path := tmp_path / "Evening.txt").write_bytes(content.encode(encoding))
        return path

    return save


def songs(path, **options):
    assert holds_playlists(path)
    lists = read_playlists(path, **options).playlists
    return {each.title: [(e.artist, e.track) for e in each.entries] for each in lists}


def item(artist, track, **optional):
    return PlaylistItem(artist=artist, track=track, score=0, reason="", **optional)


@pytest.mark.parametrize("suffix", WRITERS)
def test_what_is_written_is_read_again(tmp_path, suffix):
    names = [("Björk", "Jóga"), ("A - B", "C - D"), ("#1", '<b>&"x", y'), ("311", "1979")]
    write_playlist(path := tmp_path / f"out{suffix}", "Rain & <Sun>", [item(*n) for n in names])
    assert songs(path) == {"Rain & <Sun>": names}


@pytest.mark.parametrize("suffix", WRITERS)
@pytest.mark.parametrize(
    "place", ["/music/Low/a #1 100%.flac", r"C:\Music\Low\a b.mp3", "Low/a b.ogg"]
)
def test_a_written_path_leads_back_to_the_librarys_track(tmp_path, suffix, place):
    write_playlist(path := tmp_path / f"out{suffix}", "T", [item("X", "Y", path=place)])
    assert songs(path, library=[Holding("1", "Low", "Tide", path=place)]) == {
        "T": [("Low", "Tide")]
    }


def test_names_stay_text_in_m3u(tmp_path):
    items = [item("a\n/etc/x", "b"), item("http://host/", "c"), item("d", "e", path="#f.mp3")]
    write_playlist(path := tmp_path / "out.m3u8", "one\r\ntwo", items)
    files = [line for line in path.read_text().splitlines() if not line.startswith("#")]
    assert files == ["a%0A%2Fetc%2Fx - b", "http%3A%2F%2Fhost%2F - c", "./#f.mp3"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_m3u_as_players_save_it(saved, encoding, newline):
    lines = ["#EXTM3U", '#EXTINF:305 logo="a,b",Björk - Jóga, Again', "# note", "", "1.mp3"]
    assert songs(saved(newline.join(lines), encoding)) == {"Evening": [("Björk", "Jóga, Again")]}


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_m3u_in_another_encoding_is_refused_with_advice(saved, encoding):
    with pytest.raises(SegueError, match=r"Evening\.txt: .*Save it as UTF-8"):
        read_playlists(saved("#EXTM3U\n#EXTINF:305,Björk - Jóga\n1.mp3", encoding))


def test_a_bare_path_is_named_by_the_library_or_by_itself(saved):
    library = [
        Holding("1", "Low", "Tide", path="/srv/music/Low/Sea/01.flac"),
        Holding("2", "High", "Peak", path="/srv/music/High/Hill/01.flac"),
    ]
    lines = [
        r"D:\Music\Low\Sea\01.flac",
        "file:///home/High/Hill/01.flac",
        "x/02 - 50 Cent - Amber.mp3",
        "01.flac",
        "x/03 - Title.mp3",
    ]
    path = saved("\n".join(lines))
    expected = [("Low", "Tide"), ("High", "Peak"), ("50 Cent", "Amber")]
    assert songs(path, library=library) == {"Evening": expected}
    assert [each.detail[:7] for each in read_playlists(path, None, library).rejected] == [
        "entry 4",
        "entry 5",
    ]


def test_exportify_gives_each_song_its_first_artist(saved):
    path = saved(
        '"Track URI","Track Name","Artist URI(s)","Artist Name(s)","Track Duration (ms)"\n'
        '"s:1","One","a:1","Earth, Wind & Fire","90000"\n'
        '"s:2","Two","a:2, a:3","Me\\, Myself, You","1000"\n'
    )
    assert songs(path) == {"Evening": [("Earth, Wind & Fire", "One"), ("Me, Myself", "Two")]}
    saved = read_playlists(path, "ana").playlists[0]
    assert (saved.user, saved.shared) == ("ana", False)


@pytest.mark.parametrize("write", ["write_parquet", "write_csv", "write_ndjson"])
def test_a_table_is_put_in_order_of_position(tmp_path, write):
    rows = [
        ("b", 10, "X", "Late"),
        ("a", 1, "Y", "Only"),
        ("b", 9, "Z", "Early"),
        ("b", 11, "Z", ""),
    ]
    table = pl.DataFrame(rows, ["playlist", "position", "artist", "track"], orient="row")
    getattr(table, write)(path := tmp_path / "lists")
    assert songs(path) == {"a": [("Y", "Only")], "b": [("Z", "Early"), ("X", "Late")]}
    assert [each.reason for each in read_playlists(path).rejected] == ["missing_field"]


@pytest.mark.parametrize(
    "content",
    [
        "user,listened_at,artist,track,playlist\nana,1700000000,Low,Tide,Mix\n",
        "user,time,artist,track,playlist\nana,1700000000,Low,Tide,Mix\n",
        '{"playlist": {"id": 1}, "listened_at": 1700000000, "artist": "Low", "track": "Tide"}\n'
        * 2,
        "id,artist,track,path\n1,Low,Tide,a.mp3\n",
        "",
    ],
)
def test_other_files_are_not_taken_for_playlists(saved, content):
    assert not holds_playlists(saved(content))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<playlist><trackList>", "not well-formed XSPF"),
        ('{"playlist": {"track": [', "not well-formed JSPF"),
        ('{"playlist": {"track": 5}}', "must be a list"),
        ("playlist,position,artist,track\na,first,Low,Tide\n", r'"first" \(row 2\)'),
        ("playlist,artist,track\na,Low,Tide\n,Low,Ebb\n", "row 3 names no playlist"),
        ("Low - Tide.mp3\n" * (MAX_ENTRIES + 1), "more than 5,000 songs"),
    ],
    ids=range(6),
)
def test_a_faulty_file_is_refused_by_name(saved, content, message):
    with pytest.raises(SegueError, match=rf"Evening\.txt: .*{message}"):
        read_playlists(saved(content))
