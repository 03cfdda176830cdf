"""Asking for a playlist, the answer, and saving and deleting playlists."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import ConfigDict, Field, model_validator
from pydantic_core import to_json

from segue.contracts.fields import Message, Name, OrNone
from segue.contracts.music import Song
from segue.contracts.replies import Item, Success
from segue.contracts.requests import MAX_COUNT, Options, Request
from segue.contracts.scrobbles import MAX_RECORD_BYTES

MAX_ENTRIES = 5000
# One Kafka record, less room for the title and origin that an import may give it.
_MAX_BYTES = MAX_RECORD_BYTES - 1000
MAX_GROUP = 20

Method = Literal["cases", "similar", "path", "journey", "radio", "smart"]


class _Rule(Message):
    model_config = ConfigDict(extra="forbid")


class TagRule(_Rule):
    field: Literal["tag"] = "tag"
    op: Literal["is", "is_not", "contains"] = "is"
    value: Name


class CountRule(_Rule):
    field: Literal["play_count", "skip_count"]
    op: Literal["<", "<=", "=", "!=", ">=", ">"]
    value: int = Field(ge=0, le=10**9, strict=True)


class LastPlayedRule(_Rule):
    """Days are counted back from the listener's last listen. Never is longer ago than any."""

    field: Literal["last_played"] = "last_played"
    op: Literal["within_days", "not_within_days"]
    value: int = Field(ge=0, le=10**5, strict=True)


Rule = Annotated[TagRule | CountRule | LastPlayedRule, Field(discriminator="field")]

# Options that only one method obeys.
_OWNERS: dict[str, Method] = {
    "to": "path",
    "rules": "smart",
    "match": "smart",
    "select": "smart",
    "novelty": "radio",
    "context": "radio",
    "repeat_days": "radio",
}


class MakePlaylist(Options):
    type: Literal["playlist"] = "playlist"
    method: Method | None = None
    seed: Name | Song | None = None
    to: Name | Song | None = None
    user: Name | None = None
    group: list[Name] = Field([], max_length=MAX_GROUP)
    count: int = Field(20, ge=1, le=MAX_COUNT, strict=True)
    popularity_penalty: float = Field(0.5, ge=0, le=1)
    rules: list[Rule] = Field([], max_length=50)
    match: Literal["all", "any"] = "all"
    select: Literal["best", "most_played", "least_played", "latest", "longest_ago"] = "best"
    novelty: float = Field(0.5, ge=0, le=1)
    context: float = Field(0.5, ge=0, le=1)
    repeat_days: int = Field(7, ge=0, le=10**5, strict=True)

    @property
    def users(self) -> list[str]:
        """Everybody whom the list is for, each once, however they were named."""
        return sorted({*self.group, *filter(None, [self.user])})

    @property
    def chosen_method(self) -> Method:
        if self.method:
            return self.method
        if self.to or self.rules:
            return "path" if self.to else "smart"
        return "cases" if self.seed or len(self.users) > 1 else "journey"

    @model_validator(mode="after")
    def _suits_the_method(self) -> Self:
        method = self.chosen_method
        if self.like:
            raise ValueError("a playlist starts from a `seed`, not from `like`")
        for option, owner in _OWNERS.items():
            if owner != method and getattr(self, option) != type(self).model_fields[option].default:
                raise ValueError(f"`{option}` belongs to the method {owner}, not to {method}")
        if method in ("similar", "path") and not self.seed:
            raise ValueError(f"the method {method} needs a `seed`")
        if method == "path" and (not self.to or self.count < 2):
            raise ValueError("a path needs a song in `to`, and a `count` of at least 2")
        if method == "radio" and self.seed:
            raise ValueError("the method radio plays whole programmes, and takes no `seed`")
        if method in ("journey", "radio") and not self.users:
            raise ValueError("name a `user`" + ("" if self.method else ", or a `seed`"))
        if method == "smart" and not self.rules:
            raise ValueError("the method smart needs `rules`")
        personal = self.select != "best" or any(rule.field != "tag" for rule in self.rules)
        if personal and not self.users:
            raise ValueError("plays and skips are a listener's: name a `user`")
        if not (self.seed or self.users or self.rules):
            raise ValueError("name a `seed` or a `user`")
        return self


class PlaylistItem(Item):
    """With what the operator's library says of the track, so that a player can find it."""

    album: str | None = Field(None, exclude_if=lambda value: value is None)
    path: str | None = Field(None, exclude_if=lambda value: value is None)


class Programme(Message):
    title: str
    score: float


class Playlist(Success):
    model: str | None  # None where there are playlists, but too few listens for a model
    method: Method
    summary: str
    items: list[PlaylistItem]
    # Why the list is not quite what was asked for.
    note: str | None = None
    # Smart Radio's choice, which `items` plays.
    programme: Programme | None = None


class Entry(Song):
    """A line of a playlist."""

    album: Annotated[Name | None, OrNone] = None


class SavePlaylist(Message):
    """Replaces the same owner's playlist of that title."""

    # With a misspelt `user`, a private playlist would become the operator's.
    model_config = ConfigDict(extra="forbid")

    type: Literal["save_playlist"] = "save_playlist"
    # Without one it is the operator's, and shared.
    user: Name | None = None
    title: Name
    entries: list[Entry] = Field(min_length=1, max_length=MAX_ENTRIES)
    # Whether other listeners may hear it as a programme.
    shared: bool = False
    # Where it came from. `segue import` replaces only a playlist that came from the same file.
    origin: Name | None = None

    @model_validator(mode="after")
    def _fits_a_record(self) -> Self:
        if len(to_json(self, exclude_none=True)) > _MAX_BYTES:
            raise ValueError(f"the playlist takes more than {_MAX_BYTES:,} bytes. Split it")
        return self


class DeletePlaylist(Message):
    model_config = ConfigDict(extra="forbid")

    type: Literal["delete_playlist"] = "delete_playlist"
    user: Name | None = None
    title: Name


class ShowProgrammes(Request):
    type: Literal["programmes"] = "programmes"
    user: Name | None = None
    count: int = Field(1000, ge=1, le=1000, strict=True)
    offset: int = Field(0, ge=0, strict=True)


class SavedProgramme(Message):
    title: str
    songs: int
    shared: bool
    since: datetime
    # False until the next training, and for a list that is a set.
    in_case_base: bool


class SavedProgrammes(Success):
    user: str | None
    total: int
    items: list[SavedProgramme]  # by title
