#include "frontends/decoder/hugging_face.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

#include "frontends/decoder/decoder_model.h"
#include "frontends/decoder/families.h"
#include "model/base/error.h"
#include "model/base/json_object.h"
#include "model/base/spelling.h"

namespace tosim {
namespace workloads {
namespace {

using Json = nlohmann::json;

/// GPT-2's feed-forward is so many times its width, unless the config says otherwise.
constexpr int64_t kUsualFfnRatio = 4;
constexpr std::string_view kCommonDefaults =
    R"({"head_dim": null, "hidden_act": "silu", "layer_types": null,
    "tie_word_embeddings": false, "partial_rotary_factor": 1})";

bool is_set(const Json& value) { return !value.empty() && value != false && value != 0; }

const DecoderFamily& family_named(const Json& config) {
  std::vector<std::string_view> names;
  const Json name = config.value("model_type", Json());
  for (const DecoderFamily& family : decoder_families()) {
    if (name.is_string() && fold_name(name.get<std::string>()) == family.model_type) return family;
    names.push_back(family.model_type);
  }
  fail(Failure::bad_input, "its model_type is {}, and tosim knows the decoders {}",
       name.is_string() ? quote(name.get<std::string>()) : "missing", fmt::join(names, ", "));
}

/// The fields that a family reads. One that it lacks reads as null.
class ConfigFields {
 public:
  ConfigFields(const DecoderFamily& family, const Json& config)
      : fields_(Json::parse(kCommonDefaults)) {
    fields_.update(Json::parse(family.defaults));
    for (const auto& [key, value] : config.items()) take(fold_name(key), value);
    const Json rope = config.value("rope_parameters", Json());
    if (rope.contains("partial_rotary_factor"))
      take("partial_rotary_factor", rope["partial_rotary_factor"]);
  }

  /// Those that are set, but neither read nor known to be harmless.
  std::vector<std::string> unknown;

  const Json& operator[](const char* name) const {
    static const Json kNull;
    return fields_.contains(name) ? fields_[name] : kNull;
  }

  /// `otherwise` stands for a null.
  int64_t size(const char* name, std::optional<int64_t> otherwise = std::nullopt,
               int64_t most = limits::kWorkloadExtent) const {
    const Json& value = (*this)[name];
    if (otherwise && !is_set(value)) return *otherwise;
    const double number = value.is_number() ? value.get<double>() : 0;  // 64.0 is whole too.
    if (number == std::trunc(number) && number >= 1 && value <= most) return value;
    refuse(name, fmt::format("a whole number from 1 to {}", most));
  }

  double number(const char* name) const {
    const Json& value = (*this)[name];
    if (!value.is_null() && !(value.is_number() && value >= 0))
      refuse(name, "a number that is not negative");
    return value.is_null() ? 0 : value.get<double>();
  }

  bool flag(const char* name) const {
    const Json& value = (*this)[name];
    if (!value.is_null() && !value.is_boolean()) refuse(name, "true or false");
    return value == true;
  }

  [[noreturn]] void refuse(const char* name, std::string_view wanted) const {
    fail(Failure::bad_input, "{} is {}, and must be {}", name, quote((*this)[name].dump()), wanted);
  }

 private:
  void take(const std::string& key, const Json& value) {
    const std::string name(usual_field_name(key));
    if (fields_.contains(name)) {
      if (!value.is_null() || name != "hidden_act") fields_[name] = value;
    } else if (is_set(value) && is_unmodelled(name)) {
      fail(Failure::bad_input, "{} is {}, which changes the work, and tosim does not model it",
           name, quote(value.dump()));
    } else if (is_set(value) && !leaves_work_alone(name)) {
      unknown.push_back(quote(key));
    }
  }

  Json fields_;
};

Activation activation_of(const ConfigFields& fields) {
  const Json& value = fields["hidden_act"];
  const std::string name = value.is_string() ? fold_name(value.get<std::string>()) : "";
  if (name == "silu" || name == "swish") return Activation::silu;
  if (name == "relu") return Activation::relu;
  if (name.find("gelu") != std::string::npos) return Activation::gelu;
  fields.refuse("hidden_act", "silu, relu or a kind of gelu, as tosim models no other");
}

bool has_window(const ConfigFields& fields, int64_t layer) {
  if (const Json& types = fields["layer_types"]; !types.is_null()) {
    const bool is_listed = types.is_array() && layer < std::ssize(types);
    if (!is_listed || (types[layer] != "full_attention" && types[layer] != "sliding_attention"))
      fields.refuse("layer_types",
                    "full_attention or sliding_attention for each layer, as tosim models no other");
    return types[layer] == "sliding_attention";
  }
  if (fields["use_sliding_window"] == false) return false;
  if (const int64_t period = fields.size("sliding_window_pattern", 0); period > 0)
    return (layer + 1) % period != 0;
  return layer >= fields.size("max_window_layers", 0);
}

std::vector<DecoderLayer> layers_of(const ConfigFields& fields) {
  std::vector<DecoderLayer> layers(
      fields.size("num_hidden_layers", std::nullopt, limits::kDecoderLayers));
  const Json& plain = fields["mlp_only_layers"];
  for (int64_t number = 0; number < std::ssize(layers); ++number) {
    if (has_window(fields, number))
      layers[number].window = fields.size("sliding_window", 0, INT32_MAX);
    layers[number].has_experts = is_set(fields["num_experts"]) &&
                                 (number + 1) % fields.size("decoder_sparse_step", 1) == 0 &&
                                 std::count(plain.begin(), plain.end(), Json(number)) == 0;
  }
  return layers;
}

Experts experts_of(const ConfigFields& fields, int64_t ffn) {
  const int64_t count = fields.size("num_experts", 0, limits::kDecoderExperts);
  if (count == 0) return {};
  return {.count = count,
          .active = fields.size("num_experts_per_tok", std::nullopt, count),
          .ffn = fields.size("moe_intermediate_size", ffn),
          .shared_ffn = fields.size("shared_expert_intermediate_size", 0)};
}

DecoderBiases biases_of(const DecoderFamily& family, const ConfigFields& fields) {
  const bool in_attention = fields.flag("attention_bias");
  return {.projections = family.biases.projections || in_attention || fields.flag("qkv_bias"),
          .attention_output = family.biases.attention_output || in_attention,
          .ffn = family.biases.ffn || fields.flag("mlp_bias"),
          .head = family.biases.head || fields.flag("lm_head_bias")};
}

Decoder decoder_of(const DecoderFamily& family, const ConfigFields& fields) {
  const int64_t width = fields.size("hidden_size");
  const int64_t heads = fields.size("num_attention_heads");
  const int64_t kv_heads = fields.size("num_key_value_heads", heads);
  if (heads % kv_heads != 0)
    fields.refuse("num_attention_heads",
                  fmt::format("a multiple of num_key_value_heads, {}", kv_heads));
  if (!is_set(fields["head_dim"]) && width % heads != 0)
    fields.refuse("hidden_size", fmt::format("a multiple of num_attention_heads, {}", heads));
  const int64_t head_size = fields.size("head_dim", width / heads);
  const double rotary_share = fields.number("partial_rotary_factor");
  if (rotary_share > 1) fields.refuse("partial_rotary_factor", "at most 1");
  const int64_t ffn = fields.size("intermediate_size", kUsualFfnRatio * width);
  return {.width = width,
          .heads = heads,
          .kv_heads = kv_heads,
          .head_size = head_size,
          .rotary_size = static_cast<int64_t>(rotary_share * static_cast<double>(head_size)),
          .ffn = ffn,
          .vocabulary = fields.size("vocab_size"),
          .layers = layers_of(fields),
          .learned_positions = fields.size("n_positions", 0),
          .ties_embeddings = fields.flag("tie_word_embeddings"),
          .is_gated = family.is_gated,
          .activation = activation_of(fields),
          .norm = family.norm,
          .norm_places = family.norm_places,
          .norms_heads = family.norms_heads || fields.flag("qk_layernorm"),
          .biases = biases_of(family, fields),
          .score_cap = fields.number("attn_logit_softcapping"),
          .logit_cap = fields.number("final_logit_softcapping"),
          .experts = experts_of(fields, ffn)};
}

SeededModel read(Json config, std::string_view arguments, const Notify& on_note) {
  if (config.value("text_config", Json()).is_object()) {
    on_note("only its text_config is run, which is the language model without its other parts");
    config = Json(config["text_config"]);
  }
  const DecoderFamily& family = family_named(config);
  if (config.erase("quantization_config") > 0)
    on_note("quantization_config is not read; --weights sets the type of the weights");
  const ConfigFields fields(family, config);
  if (!fields.unknown.empty()) {
    on_note(fmt::format(
        "these fields are not modelled for {}, and any work that they add is missing: {}",
        family.model_type, fmt::join(fields.unknown, ", ")));
  }
  return make_decoder_model(decoder_of(family, fields),
                            parse_arguments(step_parameters(), arguments));
}

}  // namespace
}  // namespace workloads

bool looks_like_hugging_face_config(const Bytes& content) {
  const std::string start = folded_start(content);
  return start.find("\"modeltype\"") != std::string::npos ||
         start.find("\"architectures\"") != std::string::npos;
}

SeededModel read_hugging_face_config(const Bytes& content, const std::string& path,
                                     std::string_view arguments, const Notify& on_note) {
  const nlohmann::json config = parse_json_object(content, path);
  try {
    return workloads::read(config, arguments, [&](const std::string& note) {
      on_note(fmt::format("{}: {}", path, note));
    });
  } catch (const Error& error) {
    fail(error.failure(), "{}: {}", path, error.what());
  }
}

}  // namespace tosim
