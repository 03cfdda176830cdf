"""Stored data must stay readable: a change that breaks one of these needs a migration."""

import struct

from xxhash import xxh3_64_intdigest

from segue.catalogue.spellings import Spelling, spelling_id
from segue.history.calendar import WEEK
from segue.history.listens import listener_id
from segue.store.packing import pack_listens, unpack_listens
from tests.builders import MONDAY, arrivals, scrobble


def test_ids_follow_their_published_definition():
    spelled = b'["Low","Words",null,215.0,null,null,null,null]'
    expected = xxh3_64_intdigest(b"low\0words") >> 32 << 32 | xxh3_64_intdigest(spelled) >> 32
    assert spelling_id(Spelling("Low", "Words", duration=215.0)) == expected
    assert listener_id("ana") == 1336584522236235038


def test_a_listen_takes_sixteen_bytes_and_the_next_week_repeats_the_last_minutes():
    listens = arrivals([scrobble(MONDAY + WEEK - 10)], appended=5).listens
    spelling = int(listens.spelling[0])

    blocks = pack_listens(listens)

    assert blocks == {
        listener_id("ana"): {
            2811: struct.pack("<QQ", spelling, (WEEK + 890) << 44 | 5),
            2812: struct.pack("<QQ", spelling, 890 << 44 | 5),
        }
    }
    assert unpack_listens(blocks).time.tolist() == [MONDAY + WEEK - 10]
