"""Prints the tables of docs/language-models.md."""

import json
import tempfile
from pathlib import Path
from typing import Any

from measuring import TOSIM, measure, print_table, statistics

LAYERS, WIDTH, KV_WIDTH, FFN, VOCABULARY = 32, 4096, 1024, 14336, 128256
MODEL = (
    f"builtin:llm,layers={LAYERS},width={WIDTH},heads=32,kv_heads=8,ffn={FFN},"
    f"vocabulary={VOCABULARY}"
)
WEIGHTS = LAYERS * WIDTH * (2 * WIDTH + 2 * KV_WIDTH + 3 * FFN) + WIDTH * VOCABULARY
CONTEXT = 4096
# For each format, the bytes of a weight without any scale, and those of an element of the cache.
FORMAT_BYTES = {"int8": (1, 1), "int4": (0.5, 1), "fp8": (1, 1), "mxfp4": (0.5, 1), "bf16": (2, 2)}


def run_on_datacenter(keys: str) -> tuple[dict[str, Any], list[str]]:
    """The statistics, and what the run cost on the host."""
    with tempfile.NamedTemporaryFile() as file:
        options = ["-c", "datacenter", "--timing-only", "--stats", file.name]
        seconds, megabytes = measure([TOSIM, "run", f"{MODEL},{keys}", *options])
        return json.loads(Path(file.name).read_text()), [f"{seconds:.1f}", str(megabytes)]


def against_whole_run(keys: str, stats: dict[str, Any]) -> str:
    whole, _ = run_on_datacenter(f"{keys},extrapolate=never")
    return f"{stats['cycles'] / whole['cycles'] - 1:+.1%}"


def decoding(weights: str, batch: int) -> list[object]:
    keys = f"context={CONTEXT},batch={batch},weights={weights}"
    stats, cost = run_on_datacenter(keys)
    weight_bytes, cache_bytes = FORMAT_BYTES[weights]
    least_bytes = WEIGHTS * weight_bytes + LAYERS * 2 * batch * CONTEXT * KV_WIDTH * cache_bytes
    ratio = stats["cycles"] / (least_bytes / stats["dram"]["peak_bytes_per_cycle"])
    figures = [f"{stats['tokens_per_second']:.0f}", f"{ratio:.2f}", against_whole_run(keys, stats)]
    return [weights, batch, *figures, *cost]


def prefill(weights: str) -> list[object]:
    stats, cost = run_on_datacenter(f"tokens=1024,weights={weights}")
    milliseconds = f"{stats['time_to_first_token_ms']:.0f}"
    return [weights, milliseconds, f"{stats['mac_utilization']:.0%}", *cost]


def encoder(width: int, heads: int) -> list[object]:
    row: list[object] = [f"{width}, {heads}"]
    for tokens in (1300, 1500, 1800, 2100):
        sizes = f"tokens={tokens},width={width},heads={heads},ffn={4 * width}"
        model = f"builtin:transformer_encoder,{sizes}"
        roomy = statistics(model, "--set", "sram.size=8MiB")
        row.append(f"{statistics(model)['cycles'] / roomy['cycles']:.2f}")
    return row


def main() -> None:
    cost = ["Host s", "Host MB"]
    print_table(
        "Decoding after 4,096 tokens",
        ["Weights", "Batch", "Tokens/s", "÷ reading time", "Against the whole run", *cost],
        (decoding(weights, batch) for weights in FORMAT_BYTES for batch in (1, 32)),
    )
    print_table(
        "A prefill of 1,024 tokens",
        ["Weights", "First token, ms", "MAC use", *cost],
        map(prefill, FORMAT_BYTES),
    )
    print_table(
        "Encoders: cycles on default, over those with 8 MiB of SRAM",
        ["Width, heads", "1,300 tokens", "1,500", "1,800", "2,100"],
        (encoder(*sizes) for sizes in ((256, 4), (384, 6), (512, 4), (768, 12))),
    )


if __name__ == "__main__":
    main()
