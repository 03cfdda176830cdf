"""Runs a Kafka client in a process of its own, so that it does not delay the one that measures."""

import asyncio
import multiprocessing
from contextlib import contextmanager
from types import SimpleNamespace

import uvloop


@contextmanager
def apart(work, *arguments):
    """`work` is an async context manager that runs while the block does.

    What it yields is the `outcome` afterwards.
    """
    context = multiprocessing.get_context("spawn")
    near, far = context.Pipe()
    process = context.Process(target=_attend, args=(far, work, arguments))
    process.start()
    far.close()
    try:
        near.recv()
        yield (ended := SimpleNamespace(outcome=None))
        near.send("stop")
        ended.outcome = near.recv()
    finally:
        process.kill()
        process.join()


def _attend(pipe, work, arguments):
    async def until_told():
        async with work(*arguments) as outcome:
            pipe.send("ready")
            await asyncio.to_thread(pipe.recv)
        pipe.send(outcome)

    uvloop.run(until_told())
