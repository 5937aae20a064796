#include "frontends/workloads/workloads.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "frontends/decoder/decoder_model.h"
#include "frontends/workloads/recipes.h"
#include "model/base/error.h"
#include "model/base/spelling.h"

namespace tosim {
namespace workloads {
namespace {

constexpr std::string_view kPrefix = "builtin:";

constexpr auto kTypeWords =
    std::to_array<std::string_view>({"int8", "int16", "fp8", "bf16", "fp16", "fp32"});
constexpr std::array kTypes = {Type::int8, Type::int16, Type::fp8_e4m3,
                               Type::bf16, Type::fp16,  Type::fp32};
constexpr auto kSparsityWords = std::to_array<std::string_view>({"none", "2:4"});

struct Workload {
  std::string_view name;
  std::string_view purpose;
  void (*build)(QuantizedGraph&, const Arguments&);  ///< Null for the language model.
  std::vector<Parameter> parameters;
};

std::vector<Workload> catalogue() {
  constexpr Parameter kBatch{"batch", 1, limits::kWorkloadBatch};
  constexpr Parameter kType{.name = "type", .initial = 0, .words = kTypeWords};
  constexpr Parameter kSparsity{.name = "sparsity", .initial = 0, .words = kSparsityWords};
  const std::vector<Parameter> classifier{kBatch, {"size", 224, 8192}, {"classes", 1000}};
  std::vector<Workload> all{
      {"gemm",
       "An m x k input times k x n weights",
       build_gemm,
       {{"m", 256}, {"k", 256}, {"n", 256}, kType, kSparsity}},
      {"conv",
       "One convolution with a ReLU; pad=0 takes only whole windows",
       build_convolution,
       {kBatch,
        {"height", 56},
        {"width", 56},
        {"channels", 64},
        {"filters", 64},
        {"kernel", 3, 1024},
        {"stride", 1, 1024},
        {"dilation", 1, 1024},
        {"pad", 1, 1, 0},
        {"depthwise", 0, 1, 0},
        kType,
        kSparsity}},
      {"kws",
       "DS-CNN keyword spotting on 49 frames of 10 coefficients",
       build_keyword_spotter,
       {kBatch, {"channels", 64}, {"blocks", 4, 4096}, {"classes", 12}}},
      {"resnet18", "ResNet-18", build_resnet18, classifier},
      {"resnet50", "ResNet-50 (v1)", build_resnet50, classifier},
      {"mobilenet_v2", "MobileNetV2 1.0", build_mobilenet_v2, classifier},
      {"mobilenet_v3", "MobileNetV3-Large 1.0", build_mobilenet_v3, classifier},
      {"unet",
       "U-Net segmentation with padded convolutions",
       build_unet,
       {kBatch, {"size", 128, 8192}, {"channels", 32, 4096}, {"levels", 4, 8}, {"classes", 2}}},
      {"transformer_encoder",
       "Encoder layers with layer norm and GELU, as in BERT",
       build_transformer_encoder,
       {kBatch, {"tokens", 128}, {"width", 256}, {"heads", 4}, {"ffn", 1024}, {"layers", 1, 1024}}},
      {"llm_decode",
       "One token of a Llama-style decoder, with `context` tokens in its KV cache",
       build_llm_decode,
       {kBatch,
        {"context", 1024},
        {"width", 2048},
        {"heads", 32},
        {"kv_heads", 4},
        {"ffn", 5632},
        {"layers", 1, limits::kDecoderLayers},
        {"vocabulary", 0, limits::kWorkloadExtent, 0}}},
  };
  for (Workload& workload : all) workload.parameters.push_back({"seed", 0, INT64_MAX, 0});
  std::vector<Parameter> of_llm = all.back().parameters;
  std::erase_if(of_llm, [](const Parameter& each) {
    return std::ranges::count(step_parameters(), each.name, &Parameter::name) > 0;
  });
  of_llm.insert(of_llm.begin(), step_parameters().begin(), step_parameters().end());
  all.push_back({"llm",
                 "A Llama-style decoder: a step of decoding, or with more `tokens` a prefill",
                 nullptr, of_llm});
  return all;
}

Decoder llama_style(const Arguments& arguments) {
  require_multiple(arguments, "width", "heads");
  require_multiple(arguments, "heads", "kv_heads");
  const int64_t head_size = arguments.at("width") / arguments.at("heads");
  return {.width = arguments.at("width"),
          .heads = arguments.at("heads"),
          .kv_heads = arguments.at("kv_heads"),
          .head_size = head_size,
          .rotary_size = head_size,
          .ffn = arguments.at("ffn"),
          .vocabulary = arguments.at("vocabulary"),
          .layers = std::vector<DecoderLayer>(arguments.at("layers"))};
}

SeededModel build(std::string_view rest) {
  const std::vector<Workload> all = catalogue();
  std::vector<std::string_view> names;
  for (const Workload& workload : all) names.push_back(workload.name);
  const Workload& workload = all[find_named(names, take_item(rest), "workload")];
  const Arguments given = parse_arguments(workload.parameters, rest);
  const Arguments arguments = with_defaults(given, workload.parameters);
  if (workload.build == nullptr) return make_decoder_model(llama_style(arguments), given);
  NumberFormat format;
  if (arguments.contains("type"))
    format = {.type = kTypes[arguments.at("type")], .is_pruned = arguments.at("sparsity") != 0};
  QuantizedGraph network(arguments.at("seed"), format);
  workload.build(network, arguments);
  return {.graph = network.finish()};
}

}  // namespace

}  // namespace workloads

bool is_workload(std::string_view model) {
  return fold_name(model.substr(0, workloads::kPrefix.size())) == workloads::kPrefix;
}

SeededModel make_workload(std::string_view model) {
  ensure(is_workload(model), "a workload's name starts with 'builtin:'");
  try {
    return workloads::build(model.substr(workloads::kPrefix.size()));
  } catch (const Error& error) {
    fail(error.failure(), "{}: {}", quote(model), error.what());
  }
}

std::string describe_workloads() {
  std::string text;
  for (const workloads::Workload& workload : workloads::catalogue()) {
    text += fmt::format("{}\n  {}{}", workload.purpose, workloads::kPrefix, workload.name);
    for (const workloads::Parameter& parameter : workload.parameters) {
      const std::string value = parameter.words.empty()
                                    ? std::to_string(parameter.initial)
                                    : std::string(parameter.words[parameter.initial]);
      text += fmt::format(",{}={}", parameter.name, value);
    }
    text += '\n';
  }
  return text;
}

}  // namespace tosim
