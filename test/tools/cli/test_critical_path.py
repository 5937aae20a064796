import pytest

RESOURCES = ["mac_array", "vector", "dram", "interconnect", "sram", "command_processor", "latency"]
SHORT_LLM = "builtin:llm,layers=6,width=64,heads=2,kv_heads=2,ffn=64,extrapolate=always"


@pytest.mark.parametrize(
    "words",
    [
        ["builtin:kws"],
        ["builtin:kws", "--inferences", "5"],
        ["builtin:kws", "-c", "lpddr4", "--set", "command_processor.group_tiles=2"],
        [SHORT_LLM],
    ],
)
def test_the_shares_add_up_for_the_run_and_for_each_layer(tosim, words):
    run = tosim.stats(*words, "--timing-only")
    assert list(run["critical_path"]) == RESOURCES
    for part in [run, *run["layers"]]:
        path = part["critical_path"]
        assert sum(path.values()) == part["cycles"]
        assert path[part["bottleneck"]] == max(path.values())
    for resource, cycles in run["critical_path"].items():
        assert cycles == sum(layer["critical_path"][resource] for layer in run["layers"])


@pytest.mark.parametrize(
    ("model", "setting", "bottleneck", "key"),
    [
        ("gemm,m=512,k=512,n=512", "tiles=1", "mac_array", "mac_array.rows"),
        ("gemm,m=1,k=1024,n=1024", "tiles=4", "dram", "dram.bytes_per_cycle"),
        ("gemm,m=1,k=1024,n=1024", "flash.bytes_per_cycle=4", "flash", "flash.bytes_per_cycle"),
        ("transformer_encoder", "vector.lanes=4", "vector", "vector.lanes"),
        ("kws", "dram.latency_cycles=5000", "latency", "dram.latency_cycles"),
        (
            "kws",
            "command_processor.issue_cycles=512",
            "command_processor",
            "command_processor.issue_cycles",
        ),
    ],
)
def test_what_if_confirms_the_bottleneck(tosim, model, setting, bottleneck, key):
    words = [f"builtin:{model}", "--timing-only", "--set", setting]
    assert tosim.stats(*words)["bottleneck"] == bottleneck
    lines = tosim("run", *words, "--what-if", "-q").stdout.splitlines()
    speed = next(line.split()[3] for line in lines if line.startswith(f"{key} "))
    assert float(speed.rstrip("%")) > 50


def test_the_summary_leads_with_the_bottleneck(tosim):
    lines = tosim("run", "builtin:transformer_encoder", "--timing-only").stdout.splitlines()
    assert lines[2].startswith("The bottleneck is the MAC arrays, with ")
