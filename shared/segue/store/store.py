"""All of one namespace's stored data."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Self

from segue.settings import Settings
from segue.store.accounts import Accounts
from segue.store.database import Database
from segue.store.diaries import Diaries
from segue.store.feedback import Feedbacks
from segue.store.format import open_format
from segue.store.histories import Histories
from segue.store.imports import Imports
from segue.store.models import Models
from segue.store.playing import Playing
from segue.store.playlists import Playlists
from segue.store.publications import RefinedSets, Snapshots
from segue.store.spellings import Spellings
from segue.store.summaries import Summaries
from segue.store.sweeper import Sweeper
from segue.store.tastes import Tastes

if TYPE_CHECKING:
    from segue.store.files import ModelFiles


class Store:
    def __init__(self, database: Database, models_url: str) -> None:
        self.database = database
        self._models_url = models_url
        self.spellings = Spellings(database)
        self.histories = Histories(database)
        self.feedback = Feedbacks(database)
        self.playlists = Playlists(database)
        self.imports = Imports(database)
        self.tastes = Tastes(database, self.histories)
        self.refined = RefinedSets(database)
        self.snapshots = Snapshots(database)
        self.models = Models(database)
        self.accounts = Accounts(database)
        self.playing = Playing(database)
        self.diaries = Diaries(database, self.spellings)
        self.summaries = Summaries(database, self.histories, self.spellings)
        self.sweeper = Sweeper(database, self.histories, self.spellings)

    @classmethod
    @asynccontextmanager
    async def open(cls, settings: Settings) -> AsyncIterator[Self]:
        """Raises Unavailable while Redis is down, and SegueError where it is unfit."""
        async with Database.open(settings) as database:
            await open_format(database)
            yield cls(database, settings.models)

    @cached_property
    def files(self) -> "ModelFiles":
        # Most commands read no model, and would spend a quarter of their time on this import.
        from segue.store.files import ModelFiles

        return ModelFiles(self._models_url)

    async def next_number(self) -> int:
        """For a model or a version. Files can outlive a Redis, and must never be overwritten."""
        return await self.models.next_number(await asyncio.to_thread(self.files.highest_number))
