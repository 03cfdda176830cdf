"""Which artists' names to write on a sheet of the map."""

import numpy as np

from segue.arrays import Floats, Ints, starts_run
from segue.contracts.portrait import Landmark
from segue.ranking.places import Places
from segue.report.diary import label
from segue.report.plane import Plane, point

_OWN = 60
# So many of the first are named even where they lie beyond the sheet.
_SIGNPOSTS = 11
_BEST_KNOWN = 2000
_CELLS = 9, 8
# An artist who lies so much further off the plane needs e times the audience to be named.
_OFF_THE_PLANE = 15.0


def landmarks_of(
    places: Places, plane: Plane, reach: Floats, played: Ints, ahead: Ints
) -> list[Landmark]:
    """Those `ahead`, the listener's own, and then a well-known one for each part of the sheet."""
    centres = places.map.artist_centres
    named = np.concatenate([ahead, played[:_OWN], _locals(places, plane, reach)]).astype(int)
    signposts = min(_SIGNPOSTS, len(np.union1d(ahead, played)))
    own, coming = set(played.tolist()), set(ahead.tolist())
    return [
        Landmark(
            artist=label(places.map.artist_names[artist]),
            point=point(flat),
            kind="ahead" if artist in coming else "played" if artist in own else "other",
        )
        for rank, artist in enumerate(dict.fromkeys(named.tolist()))
        if (abs(flat := plane.project(centres[artist])) <= reach).all() or rank < signposts
    ]


def _locals(places: Places, plane: Plane, reach: Floats) -> Ints:
    audience = places.audience[: len(places.map.artist_keys)]
    known = np.argpartition(-audience, min(_BEST_KNOWN, len(audience)) - 1)[:_BEST_KNOWN]
    centres = places.map.artist_centres[known]
    flat = plane.project(centres)
    off = np.linalg.norm(centres - plane.lift(flat), axis=1)
    merit = np.log1p(audience[known]) - off / _OFF_THE_PLANE
    across, up = np.floor((flat / reach + 1) / 2 * _CELLS).T
    order = np.lexsort((-merit, across, up))
    best = order[starts_run(across[order], up[order])]
    return np.asarray(known[best[np.argsort(-merit[best], kind="stable")]])
