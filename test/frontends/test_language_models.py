"""builtin:llm: its values, the work that it does, and the figures that it reports."""

import csv

import numpy as np
import pytest

WEIGHTS = ["int8", "int4", "fp8", "mxfp4", "bf16"]
SMALL = "builtin:llm,layers=2,width=64,heads=4,kv_heads=2,ffn=96,vocabulary=50"
LLAMA_8B = "builtin:llm,layers=32,width=4096,heads=32,kv_heads=8,ffn=14336,vocabulary=128256"
# Of SMALL: the queries and the projection, the keys and the values, and the gated feed-forward.
LAYER_WEIGHTS = 2 * 64 * 64 + 2 * 64 * 32 + 3 * 64 * 96


@pytest.mark.parametrize("weights", WEIGHTS)
@pytest.mark.parametrize("step", ["context=33,batch=2", "tokens=9,context=5"])
def test_a_small_model_equals_the_interpreter(tosim, weights, step):
    run = tosim("run", f"{SMALL},{step},weights={weights}", "--check", "--set", "sram.size=8KiB")
    assert "each equals the reference interpreter's" in run.stdout


@pytest.mark.parametrize("weights", WEIGHTS)
def test_decoding_token_by_token_gives_the_bits_of_one_prefill(tosim, weights):
    def outputs(embedding, caches):
        np.save(tosim.folder / "embedding.npy", embedding)
        words = ["-i", "embedding=embedding.npy", "--tokens", embedding.shape[1]]
        for name, cache in caches.items():
            np.save(tosim.folder / f"{name}.npy", cache)
            words += ["-i", f"{name}_cache={name}.npy"]
        context = max((cache.shape[1] for cache in caches.values()), default=0)
        tosim("run", SMALL, "--weights", weights, "--context", context, *words, "-o", "out")
        return {path.stem: np.load(path) for path in (tosim.folder / "out").iterdir()}

    # Small whole numbers and halves are exact in every type of activation.
    draw = np.random.default_rng(1).integers
    is_integer = weights.startswith("int")
    embeddings = draw(-60, 60, (1, 6, 64)) if is_integer else draw(-4, 5, (1, 6, 64)) / 2
    prefill = outputs(embeddings, {})
    caches = {}
    for token in range(6):
        step = outputs(embeddings[:, token : token + 1], caches)
        for name in ("layer1.key", "layer1.value", "layer2.key", "layer2.value"):
            entry = step[f"{name}_entry"]
            caches[name] = np.concatenate([caches.get(name, entry[:, :0]), entry], axis=1)
    assert len(np.unique(prefill["logits"])) > 10
    assert np.array_equal(step["logits"], prefill["logits"])
    assert np.array_equal(caches["layer2.key"], prefill["layer2.key_entry"])


def test_the_macs_are_those_of_the_weights_and_of_the_attention(tosim):
    batch, tokens, context = 2, 5, 7
    stats = tosim.stats(f"{SMALL},batch={batch},tokens={tokens},context={context}", "--timing-only")
    attention = 2 * 64 * (context + tokens)
    assert stats["macs"] == batch * (2 * tokens * (LAYER_WEIGHTS + attention) + 64 * 50)


def test_the_figures_for_tokens_follow_from_the_run(tosim):
    stats = tosim.stats(f"{SMALL},batch=3,tokens=4,context=6", "--set", "clock_mhz=500")
    seconds = stats["cycles"] / 500e6
    assert stats["tokens_per_second"] == pytest.approx(12 / seconds)
    assert stats["time_to_first_token_ms"] == pytest.approx(1000 * seconds)
    assert stats["joules_per_token"] == pytest.approx(stats["energy_pj"] * 1e-12 / 12)
    assert stats["kv_cache_bytes"] == 2 * 2 * 3 * (6 + 4) * 32
    assert not stats["extrapolated"]


def test_a_sweep_has_them_as_columns_and_as_objectives(tosim):
    plan = f"models: ['{SMALL}']\nvary: {{clock_mhz: [500, 1000]}}\nobjectives: [tokens_per_second]"
    tosim("sweep", tosim.write("sweep.yaml", plan), "-o", "out")
    with (tosim.folder / "out/results.csv").open() as file:
        slow, fast = csv.DictReader(file)
    assert float(fast["tokens_per_second"]) == pytest.approx(2 * float(slow["tokens_per_second"]))
    assert (slow["pareto"], fast["pareto"]) == ("false", "true")


def test_the_summary_shows_a_repeated_layer_once(tosim):
    summary = tosim("run", SMALL, "--timing-only").stdout
    assert summary.count("layer*.ffn.down/1 x2") == 1
    assert "layer1.ffn.down" not in summary


def test_the_cache_is_read_once_and_only_its_new_rows_are_written(tosim):
    model = "builtin:llm,layers=1,width=256,heads=8,kv_heads=2,ffn=256,context=4096,batch=4"
    dram = tosim.stats(model, "--timing-only")["dram"]
    cache_bytes = 2 * 4 * 4096 * 64
    weight_bytes = 2 * 256 * 256 + 2 * 256 * 64 + 3 * 256 * 256
    assert cache_bytes < dram["read_bytes"] - weight_bytes < 1.1 * cache_bytes
    assert dram["write_bytes"] < cache_bytes / 500


@pytest.mark.parametrize("step", ["context=200", "tokens=48"])
def test_extrapolation_comes_close_to_the_whole_run(tosim, step):
    model = f"builtin:llm,layers=12,width=512,heads=8,kv_heads=2,ffn=1024,vocabulary=999,{step}"
    short = tosim.stats(f"{model},extrapolate=always", "--timing-only")
    whole = tosim.stats(f"{model},extrapolate=never", "--timing-only")
    assert (short["extrapolated"], whole["extrapolated"]) == (True, False)
    assert short["macs"] == whole["macs"]
    assert short["dram"]["read_bytes"] == pytest.approx(whole["dram"]["read_bytes"], rel=0.01)
    for figure in ("cycles", "energy_pj"):
        assert short[figure] == pytest.approx(whole[figure], rel=0.06)
    assert sum(layer["cycles"] for layer in short["layers"]) == short["cycles"]
    for unit in short["units"]:
        spent = unit["busy_cycles"] + unit["idle_cycles"] + sum(unit["stall_cycles"].values())
        assert spent == short["cycles"]


def test_an_8b_model_decodes_about_as_fast_as_its_bytes_can_be_read(tosim):
    stats = tosim.stats(LLAMA_8B, "--context", 4096, "-c", "datacenter", "--timing-only")
    weight_bytes = 32 * 4096 * (2 * 4096 + 2 * 1024 + 3 * 14336) + 4096 * 128256
    cache_bytes = 32 * 2 * 4096 * 1024
    assert 1 <= stats["cycles"] / ((weight_bytes + cache_bytes) / 512) <= 1.25


def test_a_model_that_is_too_large_names_what_it_does_not_fit(tosim):
    small_dram = ["-c", "datacenter", "--set", "dram.size=4GiB", "--timing-only"]
    tosim.refuses("run", LLAMA_8B, *small_dram, saying=["dram.size"])
    tosim.refuses("run", LLAMA_8B, saying=["bytes of weights", "--timing-only"])


@pytest.mark.parametrize(
    ("keys", "saying"),
    [
        ("weights=int3", "int8, int4, fp8, mxfp4"),
        ("ffn=100,weights=mxfp4", "100 inputs"),
        ("heads=3", "multiple"),
        ("tokens=0", "tokens"),
        ("width=8192,heads=4096,kv_heads=1,batch=120,tokens=1024", "tensor 'mask'"),
    ],
)
def test_an_impossible_model_is_refused_with_its_cause(tosim, keys, saying):
    tosim.refuses("run", f"builtin:llm,{keys}", saying=[saying])
