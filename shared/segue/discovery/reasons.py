"""Why an artist is offered: the source that speaks most for them, in words that the data back."""

import numpy as np

from segue.arrays import Floats, Ints
from segue.discovery.candidates import Outlook
from segue.discovery.evidence import TRENDING_WEEKS, Evidence
from segue.discovery.factors import unit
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
    artists = candidates[:count]
    claims = _claims(evidence, outlook, artists, names)
    strength = np.array([outlook.nomination(source)[candidates] for source in claims])
    strength -= strength.mean(axis=1, keepdims=True)
    strength /= strength.std(axis=1, keepdims=True).clip(min=1e-9)
    strength[list(claims).index(Source.TRENDS)] -= _IMPERSONAL
    texts = list(claims.values())
    ahead = (outlook.signals["along_heading"][artists] >= _ON_THE_WAY) & (adventure > 0)
    return [
        next(filter(None, (texts[source][place] for source in order)), _NO_REASON)
        + (". It lies the way that similar listeners went" if ahead[place] else "")
        for place, order in enumerate(np.argsort(-strength[:, :count], axis=0).T.tolist())
    ]


def _claims(
    evidence: Evidence, outlook: Outlook, artists: Ints, names: list[str]
) -> dict[Source, list[str | None]]:
    """What each source can truthfully say of each artist."""
    weights, sequences = outlook.interests.weights, evidence.sequences
    last = outlook.interests.last_turns[:_JUST_PLAYED]
    rows = np.union1d(np.argsort(-weights[SEASONAL])[:_FAVOURITES], last)
    own, liking = outlook.interests.artists[rows], weights[SEASONAL, rows, None].clip(min=0)
    lately = np.isin(rows, last)[:, None] * (liking > 0)
    scale = sequences.degree[own, None] ** -0.5
    beside, onward = (m[own][:, artists].toarray() for m in (sequences.beside, sequences.onward))
    alike = unit(evidence.factors.season[own]) @ unit(evidence.factors.season[artists]).T
    # Factors can be close by chance, above all where there are few of them.
    alike *= beside > 0

    def naming(template: str, support: Floats, joint: str = " and ") -> list[str | None]:
        top = np.argsort(-support, axis=0)[:2]
        return [
            template.format(joint.join(names[own[row]] for row in pair if column[row] > 0))
            if column[pair[0]] > 0
            else None
            for pair, column in zip(top.T.tolist(), support.T, strict=True)
        ]

    return {
        Source.HISTORY: naming(
            "Listeners who played {} moved on to this", onward * scale * liking, " or "
        ),
        Source.SEQUENCES: naming("Listeners play this beside {}", beside * scale * liking),
        Source.LIVE: naming("Listeners play this beside {}, from your last plays", beside * lately),
        Source.COLLABORATIVE: naming(
            "Shares its audience with {}", (alike - _SHARED_AUDIENCE).clip(min=0) * liking
        ),
        Source.TRENDS: [
            f"{n:,} listeners first played this artist within {TRENDING_WEEKS} weeks"
            if n > 1
            else None
            for n in evidence.newcomers[artists].tolist()
        ],
    }
