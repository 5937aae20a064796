"""A Hugging Face config.json as the model."""

import json

import pytest

# Of each family's default config, as the transformers package (5.27) counts them.
PARAMETERS = {
    "llama": 6_738_415_616,
    "mistral": 7_241_732_096,
    "mixtral": 46_702_792_704,
    "qwen2": 12_049_846_272,
    "qwen2_moe": 14_315_784_192,
    "qwen3": 12_049_461_248,
    "qwen3_moe": 15_350_731_776,
    "gemma": 8_537_680_896,
    "gemma2": 2_614_341_888,
    "gemma3_text": 2_628_658_432,
    "phi": 1_418_270_720,
    "phi3": 3_821_079_552,
    "phimoe": 41_872_793_600,
    "gpt2": 124_439_808,
}
SMALL = {
    "hidden_size": 64,
    "intermediate_size": 96,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "head_dim": 16,
    "vocab_size": 50,
}
EXPERTS = {"num_experts": 4, "num_experts_per_tok": 2, "moe_intermediate_size": 32}


def config(tosim, family, **fields):
    return tosim.write("config.json", json.dumps({"model_type": family, **fields}))


@pytest.mark.parametrize(("family", "count"), PARAMETERS.items())
def test_a_family_has_the_parameters_that_transformers_counts(tosim, family, count):
    stats = tosim.stats(config(tosim, family), "--context", 0, "-c", "datacenter", "--timing-only")
    assert stats["language_model"]["parameters"] == count


@pytest.mark.parametrize("family", PARAMETERS)
def test_a_small_model_of_each_family_equals_the_interpreter(tosim, family):
    path = config(tosim, family, **SMALL, **EXPERTS, shared_expert_intermediate_size=32)
    for weights in ("int8", "mxfp4"):
        run = tosim("run", path, "--tokens", 3, "--context", 4, "--weights", weights, "--check")
        assert "each equals the reference interpreter's" in run.stdout


def test_values_may_be_many_but_not_deep(tosim):
    path = config(tosim, "llama", **SMALL, id2label=[{}] * 500_000)
    assert tosim.stats(path, "--timing-only")["macs"] > 0
    deep = "[" * 500_000 + "]" * 500_000
    tosim.write(path, f'{{"model_type": "llama", "id2label": {deep}}}')
    tosim.refuses("run", path, saying=["limit of 32 nested values"])


def test_a_token_takes_only_its_own_experts(tosim):
    def macs(active):
        path = config(tosim, "mixtral", **SMALL, num_local_experts=8, num_experts_per_tok=active)
        return tosim.stats(path, "--tokens", 5, "--timing-only")["macs"]

    assert macs(3) - macs(2) == 2 * 5 * 3 * 64 * 96


def test_a_sliding_window_limits_the_cache(tosim):
    path = config(tosim, "mistral", **SMALL, sliding_window=16)
    short, long = (tosim.stats(path, "--context", n, "--timing-only") for n in (15, 900))
    assert short["macs"] == long["macs"]
    assert long["kv_cache_bytes"] < 2 * 2 * 17 * 32


def test_the_file_may_be_saved_and_named_in_any_usual_way(tosim):
    plain = tosim.stats(config(tosim, "llama", **SMALL), "--batch", 2)["cycles"]
    text = json.dumps({"model_type": "Llama", **SMALL}, indent=2).replace("\n", "\r\n")
    tosim.write("config.json", "\ufeff" + text)
    assert tosim.stats("config.json,batch=2")["cycles"] == plain
    assert tosim.stats(".", "--batch", 2)["cycles"] == plain


def test_an_unknown_field_is_named(tosim):
    run = tosim("run", config(tosim, "llama", **SMALL, extra_gates=2, rope_theta=5e5))
    assert "'extra_gates'" in run.stderr
    assert "rope_theta" not in run.stderr


@pytest.mark.parametrize(
    ("family", "fields", "saying"),
    [
        ("mamba", {}, ["'mamba'", "llama, mistral"]),
        ("gpt2", {"add_cross_attention": True}, ["add_cross_attention", "changes the work"]),
        ("llama", {"hidden_size": "large"}, ["hidden_size", "a whole number"]),
        ("llama", {"num_key_value_heads": 5}, ["a multiple of num_key_value_heads"]),
        ("qwen3", {"layer_types": ["linear_attention"]}, ["layer_types"]),
    ],
)
def test_what_is_not_modelled_is_refused_by_name(tosim, family, fields, saying):
    tosim.refuses("run", config(tosim, family, **fields), "--timing-only", saying=saying)


def test_another_model_does_not_take_the_options_of_a_language_model(tosim):
    tosim.refuses("run", tosim.graph(), "--tokens", 4, saying=["no Hugging Face config.json"])


def test_a_whole_number_may_have_a_point(tosim):
    plain, pointed = (
        tosim.stats(config(tosim, "llama", **SMALL | {"hidden_size": width}), "--timing-only")
        for width in (64, 64.0)
    )
    assert plain == pointed
