"""Coverage-guided fuzzing with atheris, of one target after another."""

import argparse
import random
import subprocess
import sys
from pathlib import Path

import atheris

RESULTS = Path("fuzz-results")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", help="all by default")
    parser.add_argument("--seconds", type=int, default=60, help="for each target")
    parser.add_argument("--replay", type=Path, help="an input that a run has saved")
    asked = parser.parse_args()
    if len(asked.targets) == 1 and not asked.replay:
        fuzz(asked.targets[0], asked.seconds)

    from tests.fuzz.targets import TARGETS

    if asked.replay:
        return TARGETS[asked.replay.parent.name].check(asked.replay.read_bytes())
    # libFuzzer ends its process, so each target gets one.
    command = [sys.executable, "-m", "tests.fuzz", f"--seconds={asked.seconds}"]
    failed = [it for it in asked.targets or TARGETS if subprocess.call([*command, it])]
    return f"Faults in {', '.join(failed)}; their inputs are in {RESULTS}/." if failed else None


def fuzz(name, seconds):
    """Does not return. The corpus is kept, so that the next run goes on from it."""
    # Nothing of Segue's may be imported before this, or its branches would go unseen.
    with atheris.instrument_imports(include=["segue", "segue_gateway", "tarfile"]):
        from tests.fuzz.mutation import mutated
        from tests.fuzz.targets import TARGETS
    if name not in TARGETS:
        sys.exit(f"The targets are {', '.join(TARGETS)}.")
    (corpus := RESULTS / name / "corpus").mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(TARGETS[name].samples):
        (corpus / f"sample-{number}").write_bytes(sample)

    def mutate(data, limit, seed):
        rng = random.Random(seed)
        if rng.random() < 0.7:
            return mutated(data, rng)[:limit]
        return atheris.Mutate(data, min(limit, len(data) + 100))

    options = f"-max_total_time={seconds} -timeout=20 -max_len=400000 -print_final_stats=1"
    arguments = [name, str(corpus), f"-artifact_prefix={corpus.parent}/", *options.split()]
    atheris.Setup(arguments, TARGETS[name].check, custom_mutator=mutate)
    atheris.Fuzz()


sys.exit(main())
