#include "frontends/decoder/decoder_model.h"

#include <algorithm>
#include <array>
#include <map>
#include <numeric>
#include <vector>

#include "frontends/decoder/decoder_graph.h"
#include "model/base/error.h"
#include "model/base/limits.h"
#include "model/base/rounding.h"
#include "tosa/graph/describe_graph.h"
#include "tosa/graph/structure.h"

namespace tosim::workloads {
namespace {

enum class Extrapolation : uint8_t { if_large, always, never };

constexpr auto kWeightWords =
    std::to_array<std::string_view>({"int8", "int4", "fp8", "mxfp4", "bf16"});
constexpr auto kExtrapolationWords = std::to_array<std::string_view>({"auto", "always", "never"});
constexpr auto kStepParameters = std::to_array<Parameter>({
    {.name = "tokens"},
    {.name = "context", .initial = 1024, .minimum = 0},
    {.name = "batch", .maximum = limits::kWorkloadBatch},
    {.name = "weights", .initial = 0, .words = kWeightWords},
    {.name = "extrapolate", .initial = 0, .words = kExtrapolationWords},
    {.name = "seed", .initial = 0, .maximum = INT64_MAX, .minimum = 0},
});

/// Beyond either, simulating every layer takes more than about a second.
constexpr int64_t kLargeBytes = int64_t{1} << 29;
constexpr int64_t kLargeMacs = int64_t{1} << 36;

DecoderStep step_of(const Decoder& decoder, const Arguments& given) {
  const Arguments arguments = with_defaults(given, kStepParameters);
  DecoderStep step{.batch = arguments.at("batch"),
                   .tokens = arguments.at("tokens"),
                   .context = arguments.at("context"),
                   .weights = static_cast<WeightType>(arguments.at("weights")),
                   .seed = static_cast<uint64_t>(arguments.at("seed"))};
  if (given.contains("context")) return step;
  if (step.tokens > 1) step.context = 0;
  if (decoder.learned_positions > 0)
    step.context = std::min(step.context, decoder.learned_positions - 1);
  return step;
}

void check_scale_blocks(const Decoder& decoder) {
  const Experts& experts = decoder.experts;
  const bool has_plain_ffn = !std::ranges::all_of(decoder.layers, &DecoderLayer::has_experts);
  for (const int64_t inputs :
       {decoder.width, decoder.heads * decoder.head_size, has_plain_ffn ? decoder.ffn : 0,
        experts.active * experts.ffn, experts.shared_ffn}) {
    if (inputs % kScaleBlock == 0) continue;
    fail(Failure::bad_input,
         "weights=mxfp4 scales in blocks of {}, but a product has {} inputs, which is not a "
         "multiple of that",
         kScaleBlock, inputs);
  }
}

/// Refuses at once what would take long to build before it proved too large.
void check_size(const Decoder& decoder, const DecoderStep& step) {
  // A chunk of queries, a team of experts, or the rest of a layer, has at most about so many.
  constexpr int64_t kOperatorsInPart = 100;
  check_tensor(
      {"queries", Type::fp32, {step.batch, step.tokens, decoder.heads, decoder.head_size}});
  const int64_t teams = decoder.experts.count > 0
                            ? std::min(step.batch * step.tokens,
                                       ceil_div(decoder.experts.count, decoder.experts.active))
                            : 0;
  const int64_t parts =
      std::ssize(decoder.layers) * (1 + ceil_div(step.tokens, kChunkTokens) + teams);
  if (parts * kOperatorsInPart > limits::kOperators)
    fail(Failure::bad_input,
         "the graph would be past the limit of {} operators; take fewer tokens at once",
         limits::kOperators);
}

void check(const Decoder& decoder, const DecoderStep& step) {
  if (decoder.rotary_size % 2 != 0)
    fail(Failure::bad_input, "a head turns {} channels, but rotary embeddings need an even number",
         decoder.rotary_size);
  if (decoder.learned_positions > 0 && step.context + step.tokens > decoder.learned_positions) {
    fail(Failure::bad_input, "context and tokens add up to {}, but the model has only {} positions",
         step.context + step.tokens, decoder.learned_positions);
  }
  if (step.weights == WeightType::mxfp4) check_scale_blocks(decoder);
  check_size(decoder, step);
}

bool is_large(const Graph& graph) {
  int64_t bytes = 0;
  for (const Tensor& tensor : graph.tensors) bytes += tensor.data.size();
  for (const TensorId id : graph.main().inputs) bytes += graph.tensors[id].byte_count();
  return bytes > kLargeBytes || count_macs(graph) > kLargeMacs;
}

/// None if no layer can be left out.
std::optional<ShortenedGraph> shorten(const Decoder& decoder, const DecoderStep& step) {
  // A stand-in must start as it ends. While decoding, the weights are fetched so far ahead that
  // this takes two layers.
  const size_t leading_layers = step.tokens == 1 ? 2 : 1;
  std::vector<size_t> kept(leading_layers);
  std::iota(kept.begin(), kept.end(), 0);
  std::map<DecoderLayer, size_t> stand_ins;
  ShortenedGraph shortened;
  for (size_t number = leading_layers; number + 1 < decoder.layers.size(); ++number) {
    const auto [entry, is_new] = stand_ins.try_emplace(decoder.layers[number], number);
    if (is_new) kept.push_back(number);
    ++shortened.repeats[layer_prefix(entry->second)];
  }
  kept.push_back(decoder.layers.size() - 1);
  if (kept.size() >= decoder.layers.size()) return std::nullopt;
  shortened.graph = decoder_graph(decoder, step, kept);
  return shortened;
}

}  // namespace

std::span<const Parameter> step_parameters() { return kStepParameters; }

SeededModel make_decoder_model(const Decoder& decoder, const Arguments& given) {
  const DecoderStep step = step_of(decoder, given);
  check(decoder, step);
  std::vector<size_t> all(decoder.layers.size());
  std::iota(all.begin(), all.end(), 0);
  SeededModel model{.graph = decoder_graph(decoder, step, all),
                    .decoder = DecoderFacts{.batch = step.batch,
                                            .tokens = step.tokens,
                                            .context = step.context,
                                            .layers = std::ssize(decoder.layers),
                                            .parameters = count_parameters(decoder),
                                            .cache_bytes = count_cache_bytes(decoder, step)}};
  const auto choice =
      static_cast<Extrapolation>(with_defaults(given, kStepParameters).at("extrapolate"));
  if (choice == Extrapolation::always ||
      (choice == Extrapolation::if_large && is_large(model.graph)))
    model.shortened = shorten(decoder, step);
  return model;
}

}  // namespace tosim::workloads
