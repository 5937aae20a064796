"""Draws the timeline of docs/npu.md from the waveforms of two runs, and prints their cycles."""

import tempfile
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from matplotlib import pyplot
from matplotlib.axes import Axes
from measuring import ROOT, settings, statistics
from vcd.reader import TokenKind, tokenize

MODEL = "builtin:gemm,m=512,k=128,n=64"
# With a link as narrow as the DRAM, a channel is busy for as long as its bytes take to move.
KEYS = {"tiles": 1, "interconnect.link_bytes_per_cycle": 32}
FOUR_BLOCKS = "layers: {output: {block: [1, 1, 1, 128, 64, 1, 1, 1, 128], buffers: %d}}"
PICOSECONDS_PER_CYCLE = 1000
BUSY = 1
# Each unit's name in the waveforms, with its label and its colour.
ROWS = {
    "tile0_dma0": ("DMA channel 0 loads", "#93c5fd"),
    "tile0_mac": ("MAC array computes", "#86efac"),
    "tile0_dma1": ("DMA channel 1 stores", "#fdba74"),
}


@dataclass
class Bar:
    start_cycle: int
    cycles: int


def busy_bars(waveforms: Path, unit: str) -> list[Bar]:
    """A bar for each command of the unit."""
    names: dict[str, tuple[str, str]] = {}
    signals: dict[str, int | str] = {}
    signals_by_cycle: dict[int, dict[str, int | str]] = {}
    cycle = 0
    with waveforms.open("rb") as file:
        for token in tokenize(file):
            if token.kind is TokenKind.SCOPE:
                scope = token.scope.ident
            elif token.kind is TokenKind.VAR:
                names[token.var.id_code] = (scope, token.var.reference)
            elif token.kind is TokenKind.CHANGE_TIME:
                cycle = token.time_change // PICOSECONDS_PER_CYCLE
            elif token.kind is TokenKind.CHANGE_VECTOR:
                owner, signal = names[token.vector_change.id_code]
                if owner == unit and signal in ("state", "command"):
                    signals[signal] = token.vector_change.value
                    signals_by_cycle[cycle] = dict(signals)
    stretches = pairwise([*signals_by_cycle, cycle])
    return [
        Bar(start, end - start)
        for start, end in stretches
        if signals_by_cycle[start]["state"] == BUSY
    ]


def draw_row(panel: Axes, row: int, bars: list[Bar], colour: str) -> None:
    """The blocks are numbered. What is shorter than they are is a load of constants."""
    block_cycles = max(bar.cycles for bar in bars)
    blocks = 0
    for bar in bars:
        is_block = bar.cycles > 0.75 * block_cycles
        face = colour if is_block else "#d1d5db"
        panel.barh(row, bar.cycles, left=bar.start_cycle, color=face, edgecolor="#57606a")
        if is_block:
            blocks += 1
            panel.text(bar.start_cycle + bar.cycles / 2, row, str(blocks), ha="center", va="center")


def draw_run(panel: Axes, buffers: int, title: str, folder: Path) -> None:
    mappings, waveforms = folder / "mappings.yaml", folder / "run.vcd"
    mappings.write_text(FOUR_BLOCKS % buffers)
    stats = statistics(MODEL, *settings(KEYS), "--mappings", mappings, "--vcd", waveforms)
    heading = f"{title}: {stats['cycles']:,} cycles"
    print(heading)
    for row, (unit, (_, colour)) in enumerate(ROWS.items()):
        draw_row(panel, row, busy_bars(waveforms, unit), colour)
    panel.set_yticks(range(len(ROWS)), [label for label, _ in ROWS.values()])
    panel.invert_yaxis()
    panel.set_title(heading, loc="left", fontsize=11)
    panel.spines[["top", "right"]].set_visible(False)


def main() -> None:
    figure, panels = pyplot.subplots(2, figsize=(9.6, 3.8), sharex=True, layout="constrained")
    with tempfile.TemporaryDirectory() as folder:
        draw_run(panels[0], 1, "One buffer for each operand", Path(folder))
        draw_run(panels[1], 2, "Two buffers", Path(folder))
    panels[1].set(xlabel="Cycle", xlim=(0, None))
    figure.savefig(ROOT / "docs/double-buffering.png", dpi=100)


if __name__ == "__main__":
    main()
