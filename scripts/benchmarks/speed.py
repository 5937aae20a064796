"""Prints the tables of docs/speed.md: time and memory, beside the limit time and the peers."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

from convolutions import MACS, TYPES, write_convolution
from measuring import (
    ON_ONE_CORE,
    ROOT,
    SHARED,
    SHORT_JOB_REPEATS,
    TOSIM,
    measure,
    print_table,
    statistics,
)

RESNET = SHARED / "networks/resnet50"
GRID = {
    "tiles": [1, 2, 4, 8, 16],
    "sram.size": ["512 KiB", "2 MiB"],
    "dram.bytes_per_cycle": [8, 16, 32, 64, 128],
}


def limit_times() -> dict[str, float]:
    """ResNet-50's limit time in seconds, for the host's best instruction set and for AVX2."""
    lines = subprocess.check_output(
        [ROOT / "build/scripts/benchmarks/limit_rate"], text=True
    ).splitlines()
    rates = {name: float(rate) for name, rate in map(str.split, lines)}
    macs = statistics(RESNET)["macs"]
    shown = [name for name in rates if name in (max(rates, key=rates.__getitem__), "AVX2")]
    print(
        ", ".join(
            f"{name}: {rates[name]} GMAC/s, limit time {macs / rates[name] / 1e6:.1f} ms"
            for name in shown
        )
    )
    return {name: macs / rates[name] / 1e9 for name in shown}


def against_limit(folder: Path) -> None:
    limits = limit_times()
    sides = {"mac_array.rows": [32, 64], "mac_array.cols": [32, 64]}
    (folder / "sweep.yaml").write_text(
        json.dumps({"models": [str(RESNET)], "vary": GRID, "together": [sides]})
    )
    directly: list[str | Path] = [TOSIM, "run", RESNET, "-o", folder, "--wiring", "direct"]
    jobs: dict[str, list[str | Path]] = {
        "Values and cycles": [TOSIM, "run", RESNET, "-o", folder],
        "The same, wired directly": directly,
        "That on one core": [*ON_ONE_CORE, *directly],
        "Timing only, on one core": [*ON_ONE_CORE, TOSIM, "run", RESNET, "--timing-only"],
        "Compiling": [TOSIM, "compile", RESNET, "-o", "/dev/null"],
        "Start-up alone": [TOSIM, "--version"],
        "Sweep of 100 points": [TOSIM, "sweep", folder / "sweep.yaml", "-o", folder / "sweep"],
    }
    table = []
    for name, words in jobs.items():
        seconds, megabytes = measure(words, 1 if "sweep" in words else SHORT_JOB_REPEATS)
        table.append(
            [
                name,
                f"{1e3 * seconds:,.0f}",
                *(f"{seconds / limit:.1f}" for limit in limits.values()),
                megabytes,
            ]
        )
    print_table("ResNet-50", ["Job", "ms", *(f"÷ {name} limit" for name in limits), "MB"], table)


def every_type(folder: Path) -> None:
    table = []
    int8_seconds = None
    for name, types in TYPES.items():
        graph = folder / "convolution.json"
        write_convolution(types, graph)
        all_cores = measure([TOSIM, "run", graph], 5)[0]
        one_core = measure([*ON_ONE_CORE, TOSIM, "run", graph], 5)[0]
        int8_seconds = int8_seconds or (all_cores, one_core)
        table.append(
            [
                name,
                f"{1e3 * all_cores:,.0f}",
                f"{all_cores / int8_seconds[0]:.1f}",
                f"{1e3 * one_core:,.0f}",
                f"{one_core / int8_seconds[1]:.1f}",
            ]
        )
    heading = ["Type", "All cores, ms", "÷ int8", "One core, ms", "÷ int8"]
    print_table(f"A convolution of {MACS / 1e9:.1f} billion MACs", heading, table)


def sweep_of(points: int, folder: Path) -> str:
    """The words of a command that sweeps a small model over so many designs."""
    vary = {"tiles": [1, 2, 4, 8], "dram.bytes_per_cycle": list(range(1, points // 4 + 1))}
    file = folder / f"{points}.yaml"
    file.write_text(json.dumps({"models": ["builtin:kws"], "vary": vary}))
    return f"sweep {file} -o {folder / str(points)}"


def scaling(folder: Path) -> None:
    prefill = "run builtin:llm,context=0,layers=2 --timing-only --tokens"
    pairs = {
        "Batch": ("run builtin:resnet18", "run builtin:resnet18,batch=10"),
        "Image (10x the pixels)": ("run builtin:resnet18", "run builtin:resnet18,size=708"),
        "Layers (10 to 100)": (
            "run builtin:transformer_encoder,layers=10",
            "run builtin:transformer_encoder,layers=100",
        ),
        "Tokens of a prefill (200 to 2,000)": (f"{prefill} 200", f"{prefill} 2000"),
        "Tiles (25 to 256)": (
            "run builtin:resnet18 --set tiles=25",
            "run builtin:resnet18 --set tiles=256",
        ),
        "Sweep points (200 to 2,000)": (sweep_of(200, folder), sweep_of(2000, folder)),
    }
    table = []
    for name, pair in pairs.items():
        repeats = 1 if name.startswith("Sweep") else 5  # A second sweep would only resume.
        small, large = (measure([TOSIM, *words.split()], repeats) for words in pair)
        table.append([name, f"{small[0]:.2f} → {large[0]:.2f}", f"{small[1]} → {large[1]}"])
    print_table("Ten times the size", ["What grows", "Seconds", "MB"], table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", action="store_true", help="also install and time the peers")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        against_limit(Path(folder))
        every_type(Path(folder))
        scaling(Path(folder))
    if options.peers:
        environment = ROOT / "build/peers"
        python = environment / "bin/python"
        if not python.exists():
            subprocess.run([sys.executable, "-m", "venv", environment], check=True)
        subprocess.run(
            [
                python,
                "-m",
                "pip",
                "install",
                "--quiet",
                "-r",
                ROOT / "scripts/benchmarks/peers.txt",
            ],
            check=True,
        )
        subprocess.run([python, ROOT / "scripts/benchmarks/peers.py"], check=True)


if __name__ == "__main__":
    main()
