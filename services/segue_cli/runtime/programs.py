"""Finds or fetches Java, Redis and Kafka's jars. Downloads go to the cache folder, once."""

import asyncio
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from filelock import FileLock

from segue.errors import SegueError
from segue.settings import Settings
from segue_cli.terminal import notices, working


@dataclass(frozen=True)
class Program:
    title: str
    command: str
    version_option: str
    least_version: int
    conda_spec: str


JAVA = Program("Java", "java", "-version", 17, "openjdk 21.*")
REDIS = Program("Redis", "redis-server", "--version", 7, "redis-server >=7,<9")


def find_program(program: Program, settings: Settings) -> Path:
    """From the PATH, or from conda-forge where it is missing or too old there."""
    if (found := shutil.which(program.command)) and _is_recent(program, found):
        return Path(found).absolute()
    prefix = settings.cache / program.command
    with FileLock(f"{prefix}.lock"):
        if not (prefix / "installed").exists():
            try:
                asyncio.run(_install(program, prefix, settings))
            except Exception as error:  # rattler's errors have no common base
                raise SegueError(
                    f"{program.title} {program.least_version} or later is not on the PATH, and "
                    f"could not be fetched from {settings.conda_channel}: {_one_line(error)}. "
                    f"Install {program.title}, or name a mirror in SEGUE_CONDA_CHANNEL."
                ) from None
            (prefix / "installed").touch()
    return prefix / "bin" / program.command


def kafka_jars(settings: Settings) -> list[Path]:
    """Each is checked against its pinned hash."""
    import pooch
    from jgo.constants import MAVEN_CENTRAL_URL

    pins = files(__package__).joinpath("kafka.sha256").read_text()
    registry = dict(line.split() for line in pins.splitlines())
    repository = (settings.maven_repository or MAVEN_CENTRAL_URL).rstrip("/")
    jars = pooch.create(settings.cache / "kafka", f"{repository}/", registry=registry)
    pooch.get_logger().setLevel("WARNING")

    def fetch(name: str) -> Path:
        try:
            return Path(jars.fetch(name))
        except (OSError, ValueError) as error:  # ValueError: the hash differs
            raise SegueError(
                f"Could not download Kafka's {Path(name).name}: {_one_line(error)}. "
                "Check the network, or name a mirror in SEGUE_MAVEN_REPOSITORY."
            ) from None

    paths = []
    with working("Fetching Kafka") as progress, ThreadPoolExecutor(4) as pool:
        for path in pool.map(fetch, registry):
            paths.append(path)
            progress(len(paths) / len(registry))
    return paths


def _is_recent(program: Program, path: str) -> bool:
    told = subprocess.run(
        [path, program.version_option], capture_output=True, text=True, check=False
    )
    major = re.search(r'(?:version "|v=)(\d+)', told.stdout + told.stderr)
    return major is not None and int(major[1]) >= program.least_version


async def _install(program: Program, prefix: Path, settings: Settings) -> None:
    import rattler

    notices.print(f"Fetching {program.title} from {settings.conda_channel}.")
    records = await rattler.solve(
        [settings.conda_channel],
        [program.conda_spec],
        gateway=rattler.Gateway(settings.cache / "conda"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(
        records, prefix, cache_dir=settings.cache / "conda", show_progress=notices.is_terminal
    )


def _one_line(error: Exception) -> str:
    return " ".join(str(error).split()).rstrip(".")
