"""The way to every playlist: an audience, a draft, and the method that fills it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from segue.contracts.music import Music
from segue.contracts.playlists import MakePlaylist, Playlist, Programme
from segue.errors import BadRequest, OffTheMap, UnknownSong, UnknownUser
from segue.playlists import radio
from segue.playlists.audience import Audience
from segue.playlists.draft import Draft
from segue.playlists.journey import course_of, discoveries, journey
from segue.playlists.path import path
from segue.playlists.sequencing import grow
from segue.playlists.similar import similar
from segue.playlists.smart import smart
from segue.playlists.spaces import Space
from segue.playlists.stage import Stage
from segue.playlists.variety import SPACING
from segue.ranking.listener import Listener
from segue.ranking.profile import build_profile
from segue.ranking.seeds import find_music
from segue.ranking.snapshot import Snapshot


def make_playlist(
    request: MakePlaylist,
    snapshot: Snapshot | None,
    stage: Stage,
    listeners: Mapping[str, Listener],
    now: float,
    withdrawn: Collection[int] = (),
) -> Playlist:
    """The snapshot is None where there are playlists but no map. Otherwise the stage's case base
    was built from its map.

    `listeners` has each of `request.users`, and `now` is the wall clock. `withdrawn` has the
    `edition_of` each playlist that was changed or deleted since the case base was built.
    """
    for user in request.users:
        if listeners[user].id is None:
            raise UnknownUser.named(user)
    audience = Audience.of(stage, [listeners[user] for user in request.users], request, now)
    job = _Job(request, snapshot, Draft(audience, request.popularity_penalty), now, withdrawn)
    if request.seed:
        job.draft.add(job.named(request.seed), 0, "The seed")
    summary = getattr(job, request.chosen_method)()

    if len(job.draft) < request.count and not job.explained:
        job.notes.append(f"Segue knows only {len(job.draft)} songs that this list could hold.")
    if job.draft.crowded:
        job.notes.append(f"Too few artists or albums are left to keep all {SPACING} songs apart.")
    return Playlist(
        model=stage.version,
        method=request.chosen_method,
        summary=summary,
        items=job.draft.items,
        note=" ".join(job.notes) or None,
        programme=job.programme,
    )


@dataclass
class _Job:
    """Each method fills the draft, and returns a sentence on what the list is."""

    request: MakePlaylist
    snapshot: Snapshot | None
    draft: Draft
    now: float
    withdrawn: Collection[int]
    notes: list[str] = field(default_factory=list)
    explained: bool = False  # whether the notes say why the list is short
    programme: Programme | None = None

    def cases(self) -> str:
        draft, audience = self.draft, self.draft.audience
        if not draft.songs:
            songs = audience.favourites()
            if not len(songs := songs[draft.free(songs)]):
                songs = draft.roomiest(np.arange(len(draft.stage)))
            if not len(songs):
                return "There is no song to begin with."
            draft.add(int(songs[audience.appeal(songs).argmax()]), 0, "The best common ground")
        seed = self._name(0)
        grow(draft, self.request.count)
        return f"Grown from {seed}, in the order that others play these songs in."

    def similar(self) -> str:
        similar(self.draft, self._space(self.draft.songs), self.request.count)
        return f"The songs closest to {self._name(0)}."

    def path(self) -> str:
        assert self.request.to is not None
        first, last = self.draft.songs[0], self.named(self.request.to)
        if self.draft.stage.work[first] == self.draft.stage.work[last]:
            raise BadRequest("A path needs two different songs, but `seed` and `to` are one.")
        path(self.draft, self._space([first, last]).coarse(), last, self.request.count)
        return f"From {self._name(0)} to {self._name(-1)}, in even steps."

    def journey(self) -> str:
        if self.snapshot is None:
            raise OffTheMap(
                "A journey needs a map, and there are too few histories to learn one. "
                "Name a `seed`, or ask for the method radio."
            )
        members = self.draft.audience.members
        profiles = [build_profile(self.snapshot, each.listener, self.request) for each in members]
        course, summary = course_of(self.snapshot, profiles)
        new_artists = discoveries(self.snapshot, profiles, course)
        journey(self.draft, self._space([]), course, new_artists, self.request.count)
        return summary

    def smart(self) -> str:
        matches = smart(self.draft, self.request)
        if len(self.draft) < self.request.count:
            self._explain("No other song matches the rules and passes the filters.")
        return f"Chosen from the {matches:,} songs that match the rules."

    def radio(self) -> str:
        request, audience = self.request, self.draft.audience
        expertise = self.snapshot.expertise if self.snapshot else None
        shown = radio.shown_lately(audience, request.repeat_days, self.now)
        played = [radio.played_lately(each, request.repeat_days) for each in audience.members]
        recent = np.concatenate([shown, *played])
        if found := radio.choose_programme(audience, expertise, request, recent, self.withdrawn):
            self.programme, songs = found
            radio.play(self.draft, songs, request.count)
            if len(self.draft) < len(songs):
                self._explain(f"These are {len(self.draft)} of the programme's {len(songs)} songs.")
            elif len(songs) < request.count:
                self._explain(f"The programme has only {len(songs)} songs.")
            return f'The programme "{self.programme.title}".'

        self.draft = Draft(audience := audience.without(shown), request.popularity_penalty)
        if opening := radio.opening_song(audience, expertise, request):
            self.draft.add(opening[0], 0, "The heart of the programme")
            self.programme = Programme(title=f"Around {self._name(0)}", score=opening[1])
            grow(self.draft, request.count)
        return "No saved programme suits just now, so Segue has made one."

    def named(self, music: Music) -> int:
        """A song that the caller names is played, whatever the filter says. So is an artist's."""
        repertoire, allowed = self.draft.stage.repertoire, self.draft.audience.filter
        song, artist = find_music(repertoire, music)
        if song < 0:
            if not len(songs := repertoire.tracks_by(np.array([artist]))):
                raise UnknownSong(f"No song by {repertoire.artist_names[artist]} is known.")
            song = int(songs[allowed.allows(songs).argmax()])
        if not allowed.allows(np.array([song]))[0]:
            self.notes.append(f"{repertoire.name(song)} was asked for, but fails the filters.")
        return song

    def _space(self, songs: list[int]) -> Space:
        atlas = self.snapshot.atlas if self.snapshot else None
        return Space.holding(self.draft.stage, atlas, songs)

    def _name(self, place: int) -> str:
        return self.draft.stage.repertoire.name(self.draft.songs[place])

    def _explain(self, note: str) -> None:
        self.notes.append(note)
        self.explained = True
