"""The gauges of the serving snapshot."""

import asyncio

import numpy as np

from segue.contracts.requests import DEFAULT_REGION
from segue.store.store import Store
from segue.streams import metrics
from segue.taste.field import Field
from segue.taste.transitions import Transitions

_SAMPLE = 200


class SnapshotGauges:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._source: object = None
        self._readings: list[metrics.Reading] = []

    async def read(self) -> list[metrics.Reading]:
        """Measures each snapshot once."""
        store, version = self._store, await self._store.models.serving()
        if (source := (version, await store.snapshots.digest(version))) != self._source:
            if (field := await store.snapshots.read(version)) is None:
                return []
            found = await store.tastes.transitions(version)
            self._readings = await asyncio.to_thread(field_readings, field, found)
            self._source = source
        return self._readings


def field_readings(field: Field, found: Transitions) -> list[metrics.Reading]:
    """Regions are taken where listeners have arrived, and as their answers would take them.

    The starts of the refined vectors would flatter: those were chosen for agreeing.
    """
    sample = found[np.argsort(found.listener)[:_SAMPLE]]  # ids are hashes
    places = zip(sample.end, sample.listener.tolist(), strict=True)
    regions = list(filter(None, (field.region(end, DEFAULT_REGION, but) for end, but in places)))
    readings = [metrics.INDEXED.reads(len(field.refined))]
    if len(sample):
        readings.append(metrics.COHERENT.reads(sum(it.coherent for it in regions) / len(sample)))
    if regions:
        readings.append(metrics.COHERENCE.reads(sum(it.coherence for it in regions) / len(regions)))
    return readings
