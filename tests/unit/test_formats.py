import json
from datetime import UTC, datetime

import polars as pl
import pytest

from segue.errors import SegueError
from tests.unit.reading import read_path

T = 1_700_000_000  # 2023-11-14T22:13:20Z
HEADER = "user,listened_at,artist,track\n"
TIDE = ("ana", T, "Björk", "Tide")


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "export[1].dat"
        if isinstance(content, pl.DataFrame):
            content.write_parquet(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        result = read_path(path, **{"user": None} | options)
        return result.listens, result.skipped

    return read


@pytest.mark.parametrize(
    "content",
    [
        f"{HEADER}ana,{T},Björk,Tide",
        f"\ufeffUser;Listened At;Artist;Track\r\nana;{T};Björk;Tide\r\n;;;\r\n\r\n",
        f"Mine\n\nsep=,\ntitle, artist_name, uts, username, track\nTide, Björk, {T}, ana, 3\n",
        f'"user"\t"time"\t"artist"\t"track"\t\r"ana"\t"{T}"\t"Björk"\t"Tide"\t\r',
        f"{HEADER}{HEADER}ana,{T},Björk,Tide,,\n",
        "ana\t2023-11-14T22:13:20Z\t\tBjörk\t\tTide\n",
        '"ana";"2023-11-14 22:13:20";"";"Björk";"";"Tide";\n',
        "\n" + json.dumps({"User": "ana", "listened_at": T, "artist": "Björk", "track": "Tide"}),
        *(
            pl.DataFrame({"track": "Tide", "artist": "Björk", "user": "ana", "listened_at": time})
            for time in (T, float(T), str(T), datetime.fromtimestamp(T, UTC))
        ),
    ],
)
def test_every_layout_gives_the_same_listen(read, content):
    assert read(content) == ([TIDE], {})


@pytest.mark.parametrize(
    "time",
    [
        "1,700,000,000",
        "1700000000.0",
        "2023-11-14 22:13:20",
        "2023-11-14T23:13:20.5+01:00",
        "2023-11-14 22:13:20 UTC",
        "14 Nov 2023, 22:13:20",
        "November 14, 2023 10:13:20 PM",
        "14.11.2023 22:13:20",
        "14/11/2023 22:13:20",
        "11/14/23 22:13:20",
    ],
)
def test_times_as_spreadsheets_write_them(read, time):
    assert read(f'{HEADER}ana,"{time}",Björk,Tide\n') == ([TIDE], {})


def test_a_zone_applies_only_to_times_that_name_none(read):
    rows = "ana,2023-11-15 02:13:20,Björk,Tide\nana,2023-11-14T22:13:20Z,Björk,Tide\n"
    assert read(HEADER + rows, timezone="Asia/Dubai")[0] == [TIDE, TIDE]


def test_day_and_month_are_never_guessed(read):
    content = f"{HEADER}ana,01/02/2023 00:00,Low,Words\n"
    with pytest.raises(SegueError, match=r"01/02/2023 00:00.*row 2.*--date-format"):
        read(content)
    february = int(datetime(2023, 2, 1, tzinfo=UTC).timestamp())
    assert read(content, date_format="%d/%m/%Y %H:%M")[0][0][1] == february
    assert read(content + "ana,13/02/2023 00:00,Low,Words\n")[0][0][1] == february


def test_names_stay_text(read):
    rows = f'007,{T},NA,null\n007,{T},"Earth, Wind & Fire",12" mix\n'
    names = [listen[2:] for listen in read(HEADER + rows)[0]]
    assert names == [("NA", "null"), ("Earth, Wind & Fire", '12" mix')]
    assert read(f'{HEADER}007,{T},Low,"Heroes" (live)\n')[0] == [
        ("007", T, "Low", '"Heroes" (live)')
    ]
    assert read('ana\t2023-11-14T22:13:20Z\t\tLow\t\t"Heroes"\n')[0][0][3] == '"Heroes"'


def test_bad_rows_are_counted_and_the_rest_kept(read):
    rows = [
        f"ana,{T}000,Low,a",
        "ana,noon,Low,b",
        f"ana,{T},,c",
        f"ana,{T},Me, Myself,d",
        "ana,,Low,e",
    ]
    listens, skipped = read(HEADER + "\n".join([*rows, f"ana,{T},Björk,Tide"]))
    assert listens == [TIDE]
    assert skipped == {"milliseconds": 1, "bad_time": 1, "missing_field": 2, "malformed_row": 1}


def test_a_broken_json_line_costs_only_itself(read):
    line = json.dumps(dict(zip(HEADER.strip().split(","), TIDE, strict=True)))
    assert read(f"{line}\n{line[:-9]}\n[1]\n{line}\n") == ([TIDE, TIDE], {"malformed_json": 2})


def test_user_names_the_owner_but_merges_nobody(read):
    content = f"listened_at,artist,track\n{T},Björk,Tide\n"
    assert read(content, user="ana")[0] == [TIDE]
    with pytest.raises(SegueError, match="--user NAME"):
        read(content)
    with pytest.raises(SegueError, match="several users"):
        read(f"{HEADER}ana,{T},Low,a\nbo,{T},Low,a\n", user="ana")


@pytest.mark.parametrize(
    ("content", "says"),
    [
        ("", "empty"),
        ('[\n{"user": "ana"}]', "no column named listened_at"),
        ("user,when,artist,track\n", "no column named listened_at"),
        ("user,time,artist,artist,track\n", "two columns"),
        (f"{HEADER}ana,{T},Björk,Tide".encode("cp1252"), "UTF-8"),
        (f"{HEADER}ana,1.7E+09,Low,Words", "rounded"),
        (f'{HEADER}ana,{T},Low,"Words\nana,{T},Low,Tide\n', "line 2"),
        (f'{HEADER}ana,{T},Low,"Words\nana,{T},Low,Tide 12"\n', "line 2"),
        (b"PAR1 and then nothing", "export"),
    ],
)
def test_an_unreadable_file_names_the_cause(read, content, says):
    with pytest.raises(SegueError, match=says):
        read(content)
