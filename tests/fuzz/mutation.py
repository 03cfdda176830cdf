"""Changes that keep most of an input's syntax.

Much of the parsing is in compiled libraries, whose branches the fuzzer cannot see, and which
would refuse nearly every change of single bytes before Segue's own code is reached.
"""

import json
import re

from segue.contracts.fields import EARLIEST_TIME, LATEST_TIME, MAX_NAME_LENGTH
from tests.unit.reading import T

_LONGEST = "x" * MAX_NAME_LENGTH
_TEXTS = [
    *("", " ", "\0", "\x1c", "\x85", "\xa0", "\ufeff", "\u2028", "\ud800", "\u0301", "\ufffe"),
    *("\n", "\r", "\t", '"', '"a" b', "a,b", "a;b", "#", "\\", "%0A", "&#0;", "<a>", "../a", "."),
    *(
        "A - B",
        " - ",
        "A - B - C - D - E - F",
        "a (live) [feat. b]",
        "İß",
        "🎵",
        "²",
        "\u0663" * 10,
    ),
    *(_LONGEST, f"{_LONGEST}y", f"{_LONGEST} y", f" {_LONGEST} ", "\1" * 999, "\ufdfa" * 999),
    *("x" * 11_000, "x" * 140_000, "http://a/b", "C:\\a", "//a/b", "nan", "yes", "artist"),
    *("2023-11-14T22:13:20Z", "2023-11-14 22:13", "01/02/2023 10:00", "13/02/23 1:00 PM"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:60-23:59", "+262142-12-31 23:59"),
    *("-9999-01-01 00:00", "2023-03-26 02:30", "2023-10-29 02:30", "1,700,000,000", "1.7E+09"),
]
_NUMBERS = [0, 1, -1, 5, 0.5, 1.0, 1e-320, 1e308, T + 0.5, T + 3600, T + 3601, T * 1000]
_EDGES = [EARLIEST_TIME, LATEST_TIME, 10**7, 2**31, 2**32, 2**53, 2**63, -(2**63), 2**64, 10**400]
_LITERALS = [
    *map(str, _NUMBERS),
    *(str(edge + step) for edge in _EDGES for step in (-1, 0, 1)),
    *("null", "true", "false", "NaN", "-Infinity", "1e999", "-0", "-0.0", "1.10", "9" * 5000),
    *("[]", "{}", "[null]", "[[]]", '["a", "b"]', '{"a": {}}', "[" * 210 + "]" * 210, "[" * 3000),
]
_BARE = [each.encode(errors="surrogatepass") for each in _TEXTS + _LITERALS] + [b"\xff"]
_JSON = [each.encode() for each in [*map(json.dumps, _TEXTS), *_LITERALS]] + [b'"\xff"']

_STRING = rb'"(?:[^"\\\n]|\\.)*"'
_VALUE = re.compile(rb"(?<=: )(?:%s|[\w.-]+|\[[^][]*\]|\{[^{}]*\})" % _STRING)
_MEMBER = re.compile(rb"%s: (?:%s|[\w.-]+), " % (_STRING, _STRING))
_CELL = re.compile(rb'[^,;\t\r\n"<>=&{}[\]]+')
_LINE = re.compile(rb"^.*\n", re.MULTILINE)
_BYTE = re.compile(rb".", re.DOTALL)
_MAX_BYTES = 400_000


def mutated(data, rng):
    """`rng` is a `random.Random`."""
    changes = [
        *[(_VALUE, lambda _: rng.choice(_JSON))] * 4,
        *[(_CELL, lambda _: rng.choice(_BARE))] * 2,
        (_CELL, lambda old: old + rng.choice(_BARE)),
        (_MEMBER, lambda old: b'"other": %s, %s' % (rng.choice(_JSON), old)),
        (_MEMBER, lambda old: b"%s: %s, %s" % (old.split(b": ")[0], rng.choice(_JSON), old)),
        (_MEMBER, lambda _: b""),
        (_LINE, lambda old: old * rng.choice([0, 2, 40])),
        (_BYTE, lambda _: rng.choice([b"", b"\0", b"\x7f", b"\xff", bytes([rng.randrange(256)])])),
    ]
    if not (possible := [each for each in changes if each[0].search(data)]):
        return rng.choice(_JSON)
    pattern, change = rng.choice(possible)
    found = rng.choice(list(pattern.finditer(data[:20_000])) or [pattern.search(data)])
    return (data[: found.start()] + change(found[0]) + data[found.end() :])[:_MAX_BYTES]
