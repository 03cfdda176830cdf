"""Removes what deletions, erasures and the horizon leave behind in Redis."""

import asyncio
import logging

from segue.errors import Unavailable
from segue.streams.offsets import Offsets
from segue.streams.service import Service
from segue_trainer.horizon import apply_horizon

log = logging.getLogger("segue")

_WAIT_SECONDS = 60


async def remove_traces(service: Service) -> None:
    """It is the trainer's job because a training must not lose a spelling while it reads."""

    async def writers_done() -> None:
        async with asyncio.timeout(_WAIT_SECONDS), Offsets.open(service.settings) as offsets:
            await offsets.wait_for("centroids")

    try:
        if weeks := service.settings.horizon_weeks:
            await apply_horizon(service, weeks)
        if deleted := await service.store.sweeper.sweep(writers_done):
            log.info("Deleted %d spellings that nobody uses", deleted)
        await service.store.database.rewrite_log()
    except (Unavailable, TimeoutError) as error:
        log.warning("Traces of deleted data stay until the next training: %r", error)
