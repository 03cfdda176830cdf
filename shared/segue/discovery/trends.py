"""What is true of an artist for everybody: audience, momentum, age and stickiness."""

import numpy as np

from segue.arrays import Floats, Ints
from segue.discovery.ledger import TAKEN_UP, Ledger, decay
from segue.taste.map import MusicMap

# An age only tells the new from the rest, and must not grow with the length of the record.
_OLD_WEEKS = 78


def learn_traits(ledger: Ledger, music_map: MusicMap) -> dict[str, Floats]:
    """Logarithms, for each artist. Counts are shares, so that they compare from cut to cut."""
    traits = _audience(ledger) | _catalogue(ledger, music_map)
    return {name: np.log(values, dtype=np.float32) for name, values in traits.items()}


def _audience(ledger: Ledger) -> dict[str, Floats]:
    audience = np.bincount(ledger.artist, minlength=ledger.shape[1]).astype(np.float32)
    stayed, known_for = ledger.count >= TAKEN_UP, ledger.known_for.clip(max=_OLD_WEEKS)
    recent = {weeks: ledger.recent(weeks) for weeks in (1, 3, 13)}
    playing = {weeks: _share(ledger.by_artist(-np.expm1(-n))) for weeks, n in recent.items()}

    # Only those who listen, and do not know an artist yet, can discover them.
    active = -np.expm1(-ledger.by_listener(recent[3]) / 30)
    unreached = 1 - ledger.by_artist(active[ledger.listener]) / (active.sum() + 1)
    news = {weeks: ledger.discovered * decay(ledger.known_for, weeks) for weeks in (4, 13, 52)}
    found = {weeks: _share(ledger.by_artist(n)) / unreached for weeks, n in news.items()}

    oldest = np.zeros_like(audience)
    np.maximum.at(oldest, ledger.artist, known_for)
    momentum = playing[13] / _share(audience)
    return {
        "audience": _share(audience),
        **{f"playing_{weeks}": share for weeks, share in playing.items()},
        **{f"found_{weeks}": share for weeks, share in found.items()},
        "taken_up": _share(ledger.by_artist(news[13] * stayed)) / unreached,
        "surge": playing[1] / playing[13],
        "rise": playing[3] / playing[13],
        "momentum": momentum,
        "found_rise": found[4] / found[52],
        "stickiness": (ledger.by_artist(news[52] * stayed) + 1) / (ledger.by_artist(news[52]) + 2),
        "depth": (ledger.by_artist(np.log1p(ledger.count)) + 2) / (audience + 1),
        "age": oldest + 4,
        "audience_age": ledger.by_artist(known_for) / audience.clip(min=1) + 4,
        "fans_momentum": _of_fans(ledger, recent[13], momentum.clip(max=4)),
        "fans_audience": _of_fans(ledger, recent[13], np.sqrt(_share(audience))),
    }


def _catalogue(ledger: Ledger, music_map: MusicMap) -> dict[str, Floats]:
    """A track that nobody played until lately is most likely a new release."""
    # The last place takes the tracks that the map lacks.
    totals = np.zeros((2, len(music_map.titles) + 1), np.float32)
    np.maximum.at(totals[0], ledger.plays.track, ledger.age)
    np.add.at(totals[1], ledger.plays.track, decay(ledger.age, 4))
    track_age, plays = totals[:, :-1]

    def by_artist(values: Floats | Ints) -> Floats:
        return np.bincount(music_map.track_artists, values, ledger.shape[1]).astype(np.float32)

    return {
        "tracks": by_artist(np.ones_like(plays)),
        "new_tracks": by_artist(decay(track_age, 8)) + 0.05,
        **{
            f"fresh_{weeks}": by_artist(plays * decay(track_age, weeks)) / (by_artist(plays) + 1)
            + 0.01
            for weeks in (6, 26)
        },
    }


def _of_fans(ledger: Ledger, plays: Floats, trait: Floats) -> Floats:
    """For each artist, the mean of a trait over all that their listeners play."""
    weight = np.log1p(plays)
    mean = ledger.by_listener(weight * trait[ledger.artist]) / (ledger.by_listener(weight) + 1e-6)
    return (ledger.by_artist(weight * mean[ledger.listener]) + 1) / (ledger.by_artist(weight) + 1)


def _share(counts: Floats) -> Floats:
    """About 1 for the average artist, and never 0."""
    return np.asarray(counts / (counts.mean() + 1e-9) + 0.2)
