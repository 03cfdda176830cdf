"""The CPU time and memory of an instance's processes, and of the commands run on it."""

import resource
import subprocess
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from tempfile import TemporaryFile

import psutil

MB = 1e6
_SAMPLE_SECONDS = 0.1


class Usage:
    """Of processes by name. What a process has started counts as its own, unless it is named."""

    def __init__(self, pids):
        self.processes = {name: psutil.Process(pid) for name, pid in pids.items()}

    @classmethod
    def of(cls, segue):
        pids = {each["name"]: each["pid"] for each in segue.json("status")["processes"]}
        return cls(pids | {"supervisor": psutil.Process(pids["kafka"]).ppid()})

    def family(self, name):
        named = self.processes.values()
        found = [self.processes[name]]
        for process in found:
            with suppress(psutil.NoSuchProcess):
                found += [child for child in process.children() if child not in named]
        return found

    def cpu_seconds(self):
        return self._total(lambda process: sum(process.cpu_times()[:4]))

    def cpu_since(self, before):
        return {name: seconds - before[name] for name, seconds in self.cpu_seconds().items()}

    def rss(self):
        return self._total(lambda process: process.memory_info().rss)

    def pss(self):
        """Unlike RSS it adds up: a shared page is divided among its users."""
        return self._total(lambda process: process.memory_full_info().pss)

    def _total(self, read):
        totals = Counter()
        for name in self.processes:
            for process in self.family(name):
                with suppress(psutil.NoSuchProcess):
                    totals[name] += read(process)
        return totals


@dataclass(frozen=True)
class Ran:
    output: bytes
    seconds: float
    cpu_seconds: dict[str, float]
    peak_bytes: dict[str, int]

    def rows(self, listens):
        return [
            row | {"peak RSS MB": self.peak_bytes[row["process"]] / MB}
            for row in cost_rows(self.cpu_seconds, listens)
        ]


def cost_rows(cpu_seconds, listens):
    return [
        {"process": name, "CPU s": seconds, "CPU µs a listen": seconds / listens * 1e6}
        for name, seconds in sorted(cpu_seconds.items(), key=lambda pair: -pair[1])
    ]


def watch(segue, usage, *arguments):
    """Runs a command for as long as it takes, and samples everybody's memory meanwhile."""
    before, own_before, peaks = usage.cpu_seconds(), _ended_commands_cpu(), Counter()
    with TemporaryFile() as output:
        began = time.perf_counter()
        command = subprocess.Popen([segue.command, *arguments], env=segue.env, stdout=output)
        own = Usage({"command": command.pid})
        while command.returncode is None:
            peaks |= usage.rss() | own.rss()
            with suppress(subprocess.TimeoutExpired):
                command.wait(_SAMPLE_SECONDS)
        seconds = time.perf_counter() - began
        assert command.returncode == 0, f"segue {arguments[0]} failed"
        output.seek(0)
        cpu = usage.cpu_since(before) | {"command": _ended_commands_cpu() - own_before}
        return Ran(output.read(), seconds, cpu, peaks)


def _ended_commands_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
