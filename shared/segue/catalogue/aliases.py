"""Names that MusicBrainz ids show to be one track, or one artist."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Self

import numpy as np

from segue.arrays import Ints, Table, find

_NUMBERS = re.compile(r"\d+|\b(?:[ivx]+|one|two|three|four|five)\b")
_ALIKE = 0.7


@dataclass(frozen=True, eq=False)
class Aliases(Table):
    """Keys, in order, and the key that each stands for. No target is itself an alias."""

    key: Ints
    target: Ints

    @classmethod
    def of(cls, targets: Mapping[int, int] = {}) -> Self:
        return cls(*np.array(sorted(targets.items()), np.uint64).reshape(-1, 2).T.copy())

    def __call__(self, keys: Ints) -> Ints:
        if not len(self):
            return keys
        rows = find(self.key, keys)
        return np.where(rows >= 0, self.target[rows], keys)

    def within(self, keys: Ints) -> Self:
        return self[find(keys, self.target) >= 0]


def link(
    said: Iterable[tuple[int, int, str | None]],
    names: Mapping[int, str],
    may_join: Callable[[int, int], bool] = lambda *_: True,
) -> Aliases:
    """From who played which key under which id. The order of `said` does not matter.

    Taggers copy ids to the wrong tracks. So a name moves only if most of its listeners sent the
    id, and, where that is just one, only to a name that is much like it.
    """
    audience, senders = defaultdict[int, set[int]](set), defaultdict[int, Counter[str]](Counter)
    for listener, key, mbid in set(said):
        audience[key].add(listener)
        if mbid:
            senders[key][mbid] += 1
    claims = defaultdict[str, list[int]](list)
    for key, counts in senders.items():
        claims[max(sorted(counts), key=counts.__getitem__)].append(key)
    targets = {}
    for mbid, keys in claims.items():
        usual = max(keys, key=lambda key: (len(audience[key]), key))
        for key in keys:
            votes = senders[key][mbid]
            trusted = 2 * votes > len(audience[key]) and key != usual and may_join(key, usual)
            if trusted and (votes > 1 or _alike(names[key], names[usual])):
                targets[key] = usual
    return Aliases.of(targets)


def _alike(one: str, other: str) -> bool:
    same_numbers = _NUMBERS.findall(one) == _NUMBERS.findall(other)
    return same_numbers and SequenceMatcher(None, one, other).ratio() >= _ALIKE
