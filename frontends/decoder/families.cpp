#include "frontends/decoder/families.h"

#include <algorithm>
#include <array>
#include <utility>

namespace tosim::workloads {
namespace {

constexpr DecoderBiases kAllButHead{.projections = true, .attention_output = true, .ffn = true};

// A null stands for a size that follows from the others, or for a feature that is off.
constexpr auto kFamilies = std::to_array<DecoderFamily>({
    {.model_type = "llama",
     .defaults = R"({"hidden_size": 4096, "intermediate_size": 11008, "num_hidden_layers": 32,
       "num_attention_heads": 32, "num_key_value_heads": null, "vocab_size": 32000,
       "attention_bias": false, "mlp_bias": false})"},
    {.model_type = "mistral",
     .defaults = R"({"hidden_size": 4096, "intermediate_size": 14336, "num_hidden_layers": 32,
       "num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 32000,
       "sliding_window": 4096})"},
    {.model_type = "mixtral",
     .defaults = R"({"hidden_size": 4096, "intermediate_size": 14336, "num_hidden_layers": 32,
       "num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 32000,
       "sliding_window": null, "num_experts": 8, "num_experts_per_tok": 2})"},
    {.model_type = "qwen2",
     .defaults = R"({"hidden_size": 4096, "intermediate_size": 22016, "num_hidden_layers": 32,
       "num_attention_heads": 32, "num_key_value_heads": 32, "vocab_size": 151936,
       "use_sliding_window": false, "sliding_window": 4096, "max_window_layers": 28})",
     .biases = {.projections = true}},
    {.model_type = "qwen2_moe",
     .defaults = R"({"hidden_size": 2048, "intermediate_size": 5632, "num_hidden_layers": 24,
       "num_attention_heads": 16, "num_key_value_heads": 16, "vocab_size": 151936,
       "use_sliding_window": false, "sliding_window": 4096, "max_window_layers": 28,
       "qkv_bias": true, "num_experts": 60, "num_experts_per_tok": 4, "moe_intermediate_size": 1408,
       "shared_expert_intermediate_size": 5632, "decoder_sparse_step": 1, "mlp_only_layers": []})"},
    {.model_type = "qwen3",
     .defaults = R"({"hidden_size": 4096, "intermediate_size": 22016, "num_hidden_layers": 32,
       "num_attention_heads": 32, "num_key_value_heads": 32, "head_dim": 128, "vocab_size": 151936,
       "use_sliding_window": false, "sliding_window": 4096, "max_window_layers": 28,
       "attention_bias": false})",
     .norms_heads = true},
    {.model_type = "qwen3_moe",
     .defaults = R"({"hidden_size": 2048, "intermediate_size": 6144, "num_hidden_layers": 24,
       "num_attention_heads": 32, "num_key_value_heads": 4, "vocab_size": 151936,
       "use_sliding_window": false, "sliding_window": 4096, "attention_bias": false,
       "num_experts": 128, "num_experts_per_tok": 8, "moe_intermediate_size": 768,
       "decoder_sparse_step": 1, "mlp_only_layers": []})",
     .norms_heads = true},
    {.model_type = "gemma",
     .defaults = R"({"hidden_size": 3072, "intermediate_size": 24576, "num_hidden_layers": 28,
       "num_attention_heads": 16, "num_key_value_heads": 16, "head_dim": 256, "vocab_size": 256000,
       "hidden_act": "gelu", "tie_word_embeddings": true, "attention_bias": false})"},
    {.model_type = "gemma2",
     .defaults = R"({"hidden_size": 2304, "intermediate_size": 9216, "num_hidden_layers": 26,
       "num_attention_heads": 8, "num_key_value_heads": 4, "head_dim": 256, "vocab_size": 256000,
       "hidden_act": "gelu", "tie_word_embeddings": true, "attention_bias": false,
       "sliding_window": 4096, "sliding_window_pattern": 2,
       "attn_logit_softcapping": 50, "final_logit_softcapping": 30})",
     .norm_places = NormPlaces::around_each},
    {.model_type = "gemma3_text",
     .defaults = R"({"hidden_size": 2304, "intermediate_size": 9216, "num_hidden_layers": 26,
       "num_attention_heads": 8, "num_key_value_heads": 4, "head_dim": 256, "vocab_size": 262208,
       "hidden_act": "gelu", "tie_word_embeddings": true, "attention_bias": false,
       "sliding_window": 4096, "sliding_window_pattern": 6,
       "attn_logit_softcapping": null, "final_logit_softcapping": null})",
     .norm_places = NormPlaces::around_each,
     .norms_heads = true},
    {.model_type = "phi",
     .defaults = R"({"hidden_size": 2048, "intermediate_size": 8192, "num_hidden_layers": 24,
       "num_attention_heads": 32, "num_key_value_heads": null, "vocab_size": 51200,
       "hidden_act": "gelu", "partial_rotary_factor": 0.5, "qk_layernorm": false})",
     .norm = NormKind::layer,
     .norm_places = NormPlaces::before_both,
     .is_gated = false,
     .biases = {.projections = true, .attention_output = true, .ffn = true, .head = true}},
    {.model_type = "phi3",
     .defaults = R"({"hidden_size": 3072, "intermediate_size": 8192, "num_hidden_layers": 32,
       "num_attention_heads": 32, "num_key_value_heads": null, "vocab_size": 32064,
       "sliding_window": null})"},
    {.model_type = "phimoe",
     .defaults = R"({"hidden_size": 4096, "intermediate_size": 6400, "num_hidden_layers": 32,
       "num_attention_heads": 32, "num_key_value_heads": 8, "vocab_size": 32064,
       "sliding_window": null, "attention_bias": false, "lm_head_bias": false,
       "num_experts": 16, "num_experts_per_tok": 2})",
     .norm = NormKind::layer},
    {.model_type = "gpt2",
     .defaults = R"({"hidden_size": 768, "intermediate_size": null, "num_hidden_layers": 12,
       "num_attention_heads": 12, "vocab_size": 50257, "n_positions": 1024,
       "hidden_act": "gelu", "tie_word_embeddings": true, "partial_rotary_factor": 0})",
     .norm = NormKind::layer,
     .is_gated = false,
     .biases = kAllButHead},
});

constexpr auto kOtherNames = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"n_embd", "hidden_size"},
    {"n_inner", "intermediate_size"},
    {"n_layer", "num_hidden_layers"},
    {"n_head", "num_attention_heads"},
    {"activation_function", "hidden_act"},
    {"hidden_activation", "hidden_act"},
    {"num_local_experts", "num_experts"},
    {"_sliding_window_pattern", "sliding_window_pattern"},
});

constexpr auto kHarmlessNames = std::to_array<std::string_view>({"architectures",
                                                                 "auto_map",
                                                                 "cache_implementation",
                                                                 "id2label",
                                                                 "is_decoder",
                                                                 "is_llama_config",
                                                                 "label2id",
                                                                 "max_window_layers",
                                                                 "model_type",
                                                                 "n_ctx",
                                                                 "n_special",
                                                                 "norm_topk_prob",
                                                                 "predict_special_tokens",
                                                                 "pretraining_tp",
                                                                 "query_pre_attn_scalar",
                                                                 "reorder_and_upcast_attn",
                                                                 "sliding_window_size",
                                                                 "task_specific_params",
                                                                 "transformers.js_config",
                                                                 "use_cache",
                                                                 "use_mrope"});
constexpr auto kHarmlessStarts = std::to_array<std::string_view>(
    {"_", "initializer_", "output_", "rope_", "router_", "scale_attn_", "summary_", "unsloth_"});
constexpr auto kHarmlessEnds =
    std::to_array<std::string_view>({"_token_id", "dropout", "_pdrop", "_eps", "_epsilon", "dtype",
                                     "_version", "max_position_embeddings", "_noise"});

constexpr auto kUnmodelledNames = std::to_array<std::string_view>(
    {"add_cross_attention", "alibi", "attention_chunk_size", "is_encoder_decoder", "kv_lora_rank",
     "pruned_heads", "q_lora_rank", "use_bidirectional_attention"});

}  // namespace

std::span<const DecoderFamily> decoder_families() { return kFamilies; }

std::string_view usual_field_name(std::string_view name) {
  for (const auto& [other, usual] : kOtherNames) {
    if (name == other) return usual;
  }
  return name;
}

bool leaves_work_alone(std::string_view name) {
  return std::ranges::count(kHarmlessNames, name) > 0 ||
         std::ranges::any_of(kHarmlessStarts,
                             [&](auto start) { return name.starts_with(start); }) ||
         std::ranges::any_of(kHarmlessEnds, [&](auto end) { return name.ends_with(end); });
}

bool is_unmodelled(std::string_view name) { return std::ranges::count(kUnmodelledNames, name) > 0; }

}  // namespace tosim::workloads
