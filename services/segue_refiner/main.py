"""`transitions-changed` in; Algorithm 2; `refined-vectors` out."""

import asyncio

from segue.contracts.events import TransitionsChanged, VectorsRefined
from segue.contracts.topics import Topic
from segue.streams import metrics
from segue.streams.agents import run_agent
from segue.streams.service import Service
from segue.streams.surveys import Survey
from segue.taste.refinement import refine
from segue.taste.transitions import Transitions


async def main(service: Service) -> None:
    store = service.store
    # What this process announced last. A successor knows of nothing, and so announces again.
    announced = None
    counts: dict[str, int] = {}

    async def publish_refined() -> None:
        nonlocal announced
        version = await store.models.serving()
        if not version.is_model:
            return

        async def compute() -> Transitions:
            found = await store.tastes.transitions(version)
            refined = await asyncio.to_thread(refine, found)
            counts.update(found=len(found), refined=len(refined))
            return refined

        digest = await store.refined.publish(version, compute)
        if (version, digest) != announced:
            await service.publish(Topic.REFINED_VECTORS, [VectorsRefined(model=version.name)])
            announced = version, digest

    async def take_over() -> None:
        counts.clear()  # another copy may have refined since
        await publish_refined()

    async def read_counts() -> list[metrics.Reading]:
        return [metrics.TRANSITIONS.reads(count, stage) for stage, count in counts.items()]

    service.health.surveys_when_active.append(Survey(read_counts))
    await run_agent(service, TransitionsChanged, lambda _: publish_refined(), on_gain=take_over)
