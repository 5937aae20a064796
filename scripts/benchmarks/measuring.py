"""What the benchmarks share: running tosim and printing tables."""

import csv
import json
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
TOSIM = os.environ.get("TOSIM", str(ROOT / "build/tosim"))
SHARED = ROOT.parent / "shared"
ON_ONE_CORE = ["taskset", "--cpu-list", str(min(os.sched_getaffinity(0)))]
# Enough runs of a short job that some meet a quiet moment on a shared host.
SHORT_JOB_REPEATS = 31


def statistics(model: str | Path, *words: str | Path) -> dict[str, Any]:
    with tempfile.NamedTemporaryFile() as file:
        subprocess.run(
            [TOSIM, "run", model, "--timing-only", "-q", "--stats", file.name, *words], check=True
        )
        result: dict[str, Any] = json.loads(Path(file.name).read_text())
    return result


def measure(command: Sequence[str | Path], repeats: int = 1) -> tuple[float, int]:
    """The whole process's shortest time in seconds, and its peak memory in MB."""
    times = []
    with tempfile.NamedTemporaryFile() as file:
        for _ in range(repeats):
            start = time.perf_counter()
            subprocess.run(
                ["/usr/bin/time", "-f", "%M", "-o", file.name, *command],
                check=True,
                capture_output=True,
            )
            times.append(time.perf_counter() - start)
        return min(times), round(int(Path(file.name).read_text()) * 1024 / 1e6)


def settings(keys: dict[str, Any]) -> list[str]:
    return [word for key, value in keys.items() for word in ("--set", f"{key}={value}")]


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def print_table(title: str, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n### {title}\n\n| {' | '.join(heading)} |\n|---|{'--:|' * (len(heading) - 1)}")
    for row in rows:
        cells = [f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in row]
        print(f"| {' | '.join(cells)} |", flush=True)
