"""Model files, under an fsspec URL.

A model's folder has its shareable part. What an instance adds from its own listeners lies in the
folder of the version that serves it.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from shutil import copyfileobj
from typing import IO, TypeVar
from uuid import uuid4
from zipfile import BadZipFile

from fsspec import url_to_fs

from segue.catalogue.meanings import Meanings
from segue.contracts.models import ModelCard
from segue.errors import Unavailable
from segue.playlists.casebase import CaseBase
from segue.store.archives import read_archive, write_archive
from segue.store.models import NO_MODEL, Version
from segue.taste.experts import Expertise
from segue.taste.map import MusicMap
from segue.taste.neighbours import NeighbourGraph, SavedGraph
from segue.training.model import Model, SharedModel

T = TypeVar("T")

DAMAGE = (OSError, BadZipFile, EOFError, KeyError, ValueError, RuntimeError, zlib.error)
# Besides the model that serves and the one that served before it.
_SPARE_MODELS = 3
_NAME = "v" + "[0-9]" * 6


class ModelFiles:
    """Every method blocks, and raises Unavailable for a file that is missing or damaged."""

    def __init__(self, url: str) -> None:
        self._files, self._root = url_to_fs(url, auto_mkdir=True)
        self._checked: object = None

    def save_shared(self, name: str, model: SharedModel) -> None:
        self._write(name, "shareable", model=model)

    def save_private(self, version: Version, model: Model, cases: CaseBase) -> None:
        parts = {"expertise": model.expertise, "meanings": model.meanings, "cases": cases}
        self._write(version.name, "private", **parts)

    def save_playlists_alone(self, cases: CaseBase | None) -> None:
        """The case base of an instance without a model. None removes it."""
        if cases:
            self._write(NO_MODEL.name, "private", cases=cases)
        else:
            self._remove(NO_MODEL.name)

    def case_base(self, version: Version) -> CaseBase:
        return self._read(version.name, "private", "cases", CaseBase)

    def names(self) -> list[str]:
        """Of the models that are kept, oldest first."""
        paths = self._files.glob(f"{self._root}/{_NAME}/shareable.npz")
        return sorted(path.split("/")[-2] for path in paths)

    def highest_number(self) -> int:
        return max((int(name[1:]) for name in self._folders()), default=0)

    def shared(self, name: str) -> SharedModel:
        return self._read(name, "shareable", "model", SharedModel)

    def card(self, name: str) -> ModelCard:
        return self._read(name, "shareable", "model.card", ModelCard)

    def map(self, version: Version) -> MusicMap:
        if not version.is_model:
            return MusicMap.blank()
        return self._read(version.model, "shareable", "model.map", MusicMap)

    def model(self, version: Version) -> Model:
        return Model(
            **vars(self.shared(version.model)),
            expertise=self._read(version.name, "private", "expertise", Expertise),
            meanings=self._read(version.name, "private", "meanings", Meanings),
        )

    def save_track_graph(self, version: Version, graph: NeighbourGraph) -> None:
        self._write(version.model, "track-graph", graph=graph.save())

    def track_graph(self, version: Version, music_map: MusicMap) -> NeighbourGraph:
        saved = self._read(version.model, "track-graph", "graph", SavedGraph)
        return NeighbourGraph.load(music_map.coordinates, saved)

    def check(self, version: Version) -> None:
        """Reads the whole model, unless its files are as they were when last read."""
        with self._faults(version.model):
            folders = [f"{self._root}/{name}" for name in (version.model, version.name)]
            listing = [self._files.find(folder, detail=True) for folder in folders]
        if (version, listing) != self._checked:
            self.track_graph(version, self.model(version).map)
            self.case_base(version)
            self._checked = version, listing

    def forget_before(self, version: Version) -> None:
        """Deletes earlier versions' data about listeners, and all but a few other models."""
        with self._faults(version.model):
            others = [name for name in self.names() if name not in (version.model, version.before)]
            kept = {version.model, version.before, *others[-_SPARE_MODELS:]}
            # With the drafts that a killed trainer has left.
            for path in self._files.glob(f"{self._root}/{_NAME}/private.npz*"):
                if path.split("/")[-2] < version.name:
                    self._files.rm(path)
            for name in filter(version.name.__gt__, self._folders() - kept):
                self._remove(name)

    def needed_by(self, version: Version) -> list[str]:
        """The files with which it serves, or goes back to the model before."""
        folders = filter(None, {version.name, version.model, version.before})
        found = (
            path for each in folders for path in self._files.glob(f"{self._root}/{each}/*.npz")
        )
        return sorted("/".join(path.split("/")[-2:]) for path in found)

    def copy_out(self, path: str, target: IO[bytes]) -> None:
        with self._faults(path), self._files.open(f"{self._root}/{path}") as file:
            copyfileobj(file, target)

    def copy_in(self, path: str, source: IO[bytes]) -> None:
        with self._creating(path) as file:
            copyfileobj(source, file)

    def _folders(self) -> set[str]:
        return {path.rpartition("/")[2] for path in self._files.glob(f"{self._root}/{_NAME}")}

    def _remove(self, folder: str) -> None:
        with self._faults(folder), suppress(FileNotFoundError):
            self._files.rm(f"{self._root}/{folder}", recursive=True)

    def _write(self, folder: str, file_name: str, **parts: object) -> None:
        with self._creating(f"{folder}/{file_name}.npz") as file:
            write_archive(file, **parts)

    @contextmanager
    def _creating(self, path: str) -> Iterator[IO[bytes]]:
        draft = f"{self._root}/{path}.{uuid4().hex}"
        with self._faults(path.partition("/")[0]):
            with self._files.open(draft, "wb") as file:
                yield file
            self._files.mv(draft, f"{self._root}/{path}")

    def _read(self, folder: str, file_name: str, part: str, kind: type[T]) -> T:
        path = f"{self._root}/{folder}/{file_name}.npz"
        with self._faults(folder), self._files.open(path) as file:
            return read_archive(file, part, kind)

    @contextmanager
    def _faults(self, name: str) -> Iterator[None]:
        try:
            yield
        except DAMAGE as error:
            raise Unavailable(
                f"The files of model {name} cannot be used ({error}). Every service must "
                "reach the same SEGUE_MODELS_URL; `segue train` replaces a damaged model."
            ) from error
