"""Why an artist is offered: the source that speaks most for them, in words that the data back."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from segue.arrays import Floats, Ints, ranges, unit
from segue.discovery.candidates import Outlook
from segue.discovery.evidence import TRENDING_WEEKS, Evidence
from segue.discovery.interests import SEASONAL
from segue.discovery.signals import Source

# Of the listener's artists, those who can be named: their favourites, and the last three.
_FAVOURITES = 60
_JUST_PLAYED = 3
# The least cosine of two artists' factors, and of a candidate's direction with the heading.
_SHARED_AUDIENCE = 0.3
_ON_THE_WAY = 0.4
# A reason that names the listener's own music is worth more to them than the chart.
_IMPERSONAL = 1.0
_NO_REASON = "Next in the ranking, though little links it to your music"

# What a source can truthfully say of the artist at a place of the list.
_Claim = Callable[[int], str | None]


def reasons(
    evidence: Evidence,
    outlook: Outlook,
    candidates: Ints,
    count: int,
    adventure: float,
    names: list[str],
) -> list[str]:
    """For the first `count` candidates."""
    if not len(candidates):
        return []
    claims = _claims(evidence, outlook, outlook.artists[candidates[:count]], names)
    strength = np.array([outlook.nominations[source][candidates] for source in claims])
    strength -= strength.mean(axis=1, keepdims=True)
    strength /= strength.std(axis=1, keepdims=True).clip(min=1e-9)
    strength[list(claims).index(Source.TRENDS)] -= _IMPERSONAL
    texts = list(claims.values())
    ahead = (outlook.signals["along_heading"][candidates] >= _ON_THE_WAY) & (adventure > 0)
    return [
        next(filter(None, (texts[source](place) for source in order)), _NO_REASON)
        + (". It lies the way that similar listeners went" if ahead[place] else "")
        for place, order in enumerate(np.argsort(-strength[:, :count], axis=0).T.tolist())
    ]


def _claims(
    evidence: Evidence, outlook: Outlook, artists: Ints, names: list[str]
) -> dict[Source, _Claim]:
    weights, sequences = outlook.interests.weights, evidence.sequences
    last = outlook.interests.last_artists[:_JUST_PLAYED]
    is_last = (outlook.interests.artists == last[:, None]).any(axis=0)
    nameable = is_last.copy()
    nameable[np.argsort(-weights[SEASONAL])[:_FAVOURITES]] = True
    rows = np.flatnonzero(nameable)
    own, liking = outlook.interests.artists[rows], weights[SEASONAL, rows, None].clip(min=0)
    lately = is_last[rows, None] * (liking > 0)
    scale = sequences.degree[own, None] ** -0.5
    beside, onward = (_between(m, own, artists) for m in (sequences.beside, sequences.onward))
    alike = unit(evidence.factors.season[own]) @ unit(evidence.factors.season[artists]).T
    # Factors can be close by chance, above all where there are few of them.
    alike *= beside > 0

    def naming(template: str, support: Floats, joint: str = " and ") -> _Claim:
        def claim(place: int) -> str | None:
            column = support[:, place]
            best = [names[own[row]] for row in (-column).argsort()[:2].tolist() if column[row] > 0]
            return template.format(joint.join(best)) if best else None

        return claim

    def trending(place: int) -> str | None:
        count = evidence.newcomers[artists[place]]
        text = f"{count:,} listeners first played this artist within {TRENDING_WEEKS} weeks"
        return text if count > 1 else None

    return {
        Source.HISTORY: naming(
            "Listeners who played {} moved on to this", onward * scale * liking, " or "
        ),
        Source.SEQUENCES: naming("Listeners play this beside {}", beside * scale * liking),
        Source.LIVE: naming("Listeners play this beside {}, from your last plays", beside * lately),
        Source.COLLABORATIVE: naming(
            "Shares its audience with {}", (alike - _SHARED_AUDIENCE).clip(min=0) * liking
        ),
        Source.TRENDS: trending,
    }


def _between(links: csr_array, rows: Ints, columns: Ints) -> Floats:
    """`links[rows][:, columns]` as a dense array, in a quarter of the time."""
    slots = np.zeros(links.shape[1], np.int32)
    slots[columns] = np.arange(1, len(columns) + 1)
    sizes = links.indptr[rows + 1] - links.indptr[rows]
    entries = ranges(links.indptr[rows], sizes)
    slot = slots.take(links.indices.take(entries))
    wanted = np.flatnonzero(slot)
    dense = np.zeros((len(rows), len(columns)), np.float32)
    row = sizes.cumsum().searchsorted(wanted, "right")
    dense[row, slot[wanted] - 1] = links.data[entries[wanted]]
    return dense
