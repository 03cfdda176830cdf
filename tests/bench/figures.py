"""What a part reports, and its Markdown."""

import os
import platform
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import psutil


@dataclass
class Figure:
    """`required` and `aim` bound the ratio to `other` or, without one, the value itself."""

    what: str
    value: float
    unit: str
    beside: str = ""
    other: float | None = None
    required: float | None = None
    aim: float | None = None
    more_is_better: bool = False

    def row(self):
        compared = bool(self.beside)
        ratio = self.value / self.other if self.other else None
        sign, unit = "≥" if self.more_is_better else "≤", "x" if compared else f" {self.unit}"
        required, aim = (
            "" if bound is None else f"{sign} {bound:,g}{unit}"
            for bound in (self.required, self.aim)
        )
        other = f"{shown(self.other)} {self.unit}" if self.other else "not measured"
        return {
            "What": self.what,
            "Segue": f"{shown(self.value)} {self.unit}",
            "Beside": f"{self.beside}: {other}" if compared else "",
            "Ratio": f"{shown(ratio)}x" if ratio else "",
            "Required": required,
            "Aim": aim,
            "Result": self._verdict(ratio if compared else self.value),
        }

    def _verdict(self, judged):
        if judged is None or self.required is None:
            return ""
        for bound, verdict in ((self.aim, "aim met"), (self.required, "met")):
            if bound is not None and (judged >= bound if self.more_is_better else judged <= bound):
                return verdict
        return "missed"


@dataclass
class Result:
    figures: list[Figure] = field(default_factory=list)
    tables: dict[str, list[dict]] = field(default_factory=dict)  # rows, by title

    def markdown(self):
        headline = [table([each.row() for each in self.figures])] if self.figures else []
        details = [f"{title}:\n\n{table(rows)}" for title, rows in self.tables.items()]
        return "\n\n".join(headline + details)


def spread(seconds):
    median, p99, worst = np.percentile(np.array(seconds) * 1000, [50, 99, 100]).tolist()
    return {"samples": len(seconds), "median ms": median, "p99 ms": p99, "worst ms": worst}


def table(rows):
    columns = list(dict.fromkeys(name for row in rows for name in row))
    cells = [[shown(row.get(name, "")) for name in columns] for row in rows]
    lines = [columns, ["---"] * len(columns), *cells]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def shown(value):
    if isinstance(value, str | bool):
        return str(value)
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def hardware():
    about = Path("/proc/cpuinfo").read_text().splitlines()
    names = (line.partition(":")[2].strip() for line in about if line.startswith("model name"))
    return (
        f"{len(os.sched_getaffinity(0))} cores ({next(names, platform.machine())}), "
        f"{psutil.virtual_memory().total / 2**30:.0f} GB, Python {platform.python_version()}"
    )
