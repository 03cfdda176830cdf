"""python -m tests.chaos [--seed N] [--rounds N] [--only PART_OF_A_NAME]"""

import asyncio
import logging
import random
import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import mkdtemp

from threadpoolctl import threadpool_limits

from tests.chaos.faults import FAULTS
from tests.chaos.run import endure, staged
from tests.instance import Instance

RECOVERY_SECONDS = 15


def schedule(seed, rounds, only):
    """Each round has every fault, in an order of its own. The slow backlog comes once, last."""
    rng, names = random.Random(seed), [name for name in FAULTS if only in name]
    usual = [name for name in names if name != "backlog"]
    planned = [name for _ in range(rounds) for name in rng.sample(usual, len(usual))]
    return planned + [name for name in names if name == "backlog"]


async def main(home, seed, names):
    recoveries = []
    async with staged(Instance(home), seed) as scene:
        for number, name in enumerate(names, 1):
            print(f"{number:3} {name:38}", end="", flush=True)
            notes = await endure(scene, name)
            told = (f"{k}: {f'{v:.1f} s' if isinstance(v, float) else v}" for k, v in notes.items())
            print(*told, sep=", ", flush=True)
            recoveries += [notes["working again"]] if "working again" in notes else []
    print(f"After each of {len(names)} faults the state was that of the batch computation.")
    print(f"Listens: {len(scene.traffic.ledger):,}. Requests: {dict(scene.traffic.outcomes)}.")
    if recoveries:
        print(f"A killed service worked again within {max(recoveries):.1f} s.")
    return all(each <= RECOVERY_SECONDS for each in recoveries)


if __name__ == "__main__":
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="")
    options = parser.parse_args()
    logging.getLogger("aiokafka").addHandler(logging.NullHandler())
    threadpool_limits(1, "blas")
    folder = Path(mkdtemp(prefix="segue-chaos-"))
    print(f"Seed {options.seed}. After a failure, the instance and its logs stay in {folder}.")
    names = schedule(options.seed, options.rounds, options.only)
    if not asyncio.run(main(folder / "home", options.seed, names)):
        sys.exit(f"That is more than {RECOVERY_SECONDS} s.")
    shutil.rmtree(folder)
