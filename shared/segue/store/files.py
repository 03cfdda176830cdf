"""Model files, under an fsspec URL. They are NumPy archives, whose checksums reveal damage."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from typing import Any
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np
from fsspec import url_to_fs
from numpy.typing import NDArray
from pydantic_core import from_json, to_json

from segue.catalogue.meanings import Meanings
from segue.contracts.replies import ModelCard
from segue.errors import Unavailable
from segue.store.models import Version, version_name
from segue.taste.experts import Expertise
from segue.taste.map import MusicMap
from segue.taste.neighbours import NeighbourGraph, SavedGraph
from segue.training.model import Model

_TEXT = ("titles", "artist_names")


class ModelFiles:
    """Every method blocks, and raises Unavailable for a file that is missing or damaged."""

    def __init__(self, url: str) -> None:
        self._files, self._root = url_to_fs(url, auto_mkdir=True)
        self._checked: object = None

    def save(self, version: Version, model: Model) -> None:
        with self._faults(version):
            # A store that was made anew begins its numbers again.
            if self._files.exists(folder := f"{self._root}/{version.name}"):
                self._files.rm(folder, recursive=True)
        columns = _columns(model.map)
        text = {name: _bytes(to_json(columns[name])) for name in _TEXT}
        self._write(version, "shareable/map", columns | text)
        self._write(version, "shareable/card", {"card": _bytes(to_json(model.card))})
        self._write(version, "private/expertise", _columns(model.expertise))
        self._write(version, "private/meanings", _columns(model.meanings))

    def card(self, version: Version) -> ModelCard:
        return ModelCard.model_validate_json(
            self._read(version, "shareable/card")["card"].tobytes()
        )

    def map(self, version: Version) -> MusicMap:
        if not version.is_model:
            return MusicMap.blank()
        columns = self._read(version, "shareable/map")
        return MusicMap(**columns | {name: from_json(columns[name].tobytes()) for name in _TEXT})

    def model(self, version: Version) -> Model:
        return Model(
            self.card(version),
            self.map(version),
            Expertise(**self._read(version, "private/expertise")),
            Meanings(**self._read(version, "private/meanings")),
        )

    def save_track_graph(self, version: Version, graph: NeighbourGraph) -> None:
        saved = graph.save()
        arrays = {"graph": _bytes(saved.data), "effort": saved.effort}
        self._write(version, "shareable/track-graph", arrays)

    def track_graph(self, version: Version, music_map: MusicMap) -> NeighbourGraph:
        arrays = self._read(version, "shareable/track-graph")
        saved = SavedGraph(arrays["graph"].tobytes(), int(arrays["effort"]))
        return NeighbourGraph.load(music_map.coordinates, saved)

    def check(self, version: Version) -> None:
        """Reads the whole model, unless its files are as they were when last read."""
        with self._faults(version):
            listing = self._files.find(f"{self._root}/{version.name}", detail=True)
        if (version, listing) != self._checked:
            self.track_graph(version, self.model(version).map)
            self._checked = version, listing

    def forget_before(self, version: Version) -> None:
        """Deletes earlier versions, but for the one that this one replaced."""
        with self._faults(version):
            for folder in self._files.glob(f"{self._root}/v{'[0-9]' * 6}"):
                name = folder.rpartition("/")[2]
                if name < version.name and name != version_name(version.previous):
                    self._files.rm(folder, recursive=True)

    def _write(self, version: Version, name: str, arrays: Mapping[str, Any]) -> None:
        path = f"{self._root}/{version.name}/{name}.npz"
        draft = f"{path}.{uuid4().hex}"
        with self._faults(version):
            with self._files.open(draft, "wb") as file:
                np.savez(file, allow_pickle=False, **arrays)
            self._files.mv(draft, path)

    def _read(self, version: Version, name: str) -> dict[str, Any]:
        path = f"{self._root}/{version.name}/{name}.npz"
        with self._faults(version), self._files.open(path) as file:
            return dict(np.load(file, allow_pickle=False))

    @contextmanager
    def _faults(self, version: Version) -> Iterator[None]:
        try:
            yield
        except (OSError, BadZipFile, EOFError, ValueError) as error:
            raise Unavailable(
                f"The files of model {version.name} cannot be used ({error}). Every service must "
                "reach the same SEGUE_MODELS_URL; `segue train` replaces a damaged model."
            ) from error


def _columns(part: MusicMap | Expertise | Meanings) -> dict[str, Any]:
    return {field.name: getattr(part, field.name) for field in fields(part)}


def _bytes(data: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(data, np.uint8)
