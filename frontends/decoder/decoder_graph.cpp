#include "frontends/decoder/decoder_graph.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "frontends/decoder/attention_layers.h"
#include "model/base/rounding.h"

namespace tosim::workloads {
namespace {

class DecoderBuilder {
 public:
  DecoderBuilder(const Decoder& decoder, const DecoderStep& step)
      : decoder_(decoder),
        step_(step),
        network_(step.seed, {.type = activation_type(step.weights)}),
        math_(is_float(network_.format().type) ? float_arithmetic(network_, step.weights)
                                               : integer_arithmetic(network_, step.weights)),
        attention_(network_, *math_, decoder, step) {}

  Graph build(std::span<const size_t> layers) && {
    const Shape shape = {step_.batch, step_.tokens, decoder_.width};
    network_.begin_layer("flatten");
    Value x = reshape(network_, network_.input("embedding", shape, math_->input_quantization()),
                      {step_.batch * step_.tokens, decoder_.width});
    for (const size_t number : layers) x = block(layer_prefix(number), decoder_.layers[number], x);
    network_.begin_layer("last");
    x = reshape(network_, x, shape);
    if (decoder_.vocabulary == 0) {
      network_.output(x, "hidden");
    } else {
      network_.output(logits(x), "logits");
    }
    return network_.finish();
  }

 private:
  Value norm(const std::string& name, const Value& input) {
    return math_->normalize(name, input, decoder_.norm);
  }

  Value residual(const std::string& name, const Value& input, const Value& branch) {
    const bool is_normed = decoder_.norm_places == NormPlaces::around_each;
    const Value added = is_normed ? norm(name + ".norm", branch) : branch;
    network_.begin_layer(name);
    return math_->settle(math_->add(input, added));
  }

  Value block(const std::string& prefix, const DecoderLayer& layer, const Value& input) {
    Value normal = norm(prefix + "norm1", input);
    const Value middle = residual(prefix + "add1", input, attention_.apply(prefix, layer, normal));
    if (decoder_.norm_places != NormPlaces::before_both) normal = norm(prefix + "norm2", middle);
    const Value fed = layer.has_experts
                          ? mixture(prefix, normal)
                          : down(prefix + "ffn", up(prefix + "ffn", normal, decoder_.ffn));
    return residual(prefix + "add2", middle, fed);
  }

  /// The first half of a feed-forward.
  Value up(const std::string& name, const Value& input, int64_t outputs) {
    Projection projection{
        .outputs = outputs, .has_bias = decoder_.biases.ffn, .activation = decoder_.activation};
    if (!decoder_.is_gated) return math_->project(name + ".up", input, projection);
    const Value gate = math_->project(name + ".gate", input, projection);
    projection.activation = Activation::none;
    return math_->multiply(gate, math_->project(name + ".up", input, projection));
  }

  Value down(const std::string& name, const Value& hidden) {
    return math_->project(name + ".down", hidden,
                          {.outputs = decoder_.width, .has_bias = decoder_.biases.ffn});
  }

  /// Experts that take the same rows are one wide feed-forward, with a weight for each part.
  Value team(const std::string& prefix, const Value& rows, const Value& routes,
             int64_t first_expert) {
    const Experts& experts = decoder_.experts;
    const std::string name =
        fmt::format("{}experts{}-{}", prefix, first_expert + 1, first_expert + experts.active);
    const int64_t count = rows.shape[0];
    const Value own_routes = slice(network_, routes, {0, first_expert}, {count, experts.active});
    const Value shares =
        reshape(network_, math_->probabilities(name + ".shares", own_routes, std::nullopt),
                {count, experts.active, 1});
    const Value hidden = up(name, rows, experts.active * experts.ffn);
    const Value weighted =
        math_->multiply(reshape(network_, hidden, {count, experts.active, experts.ffn}), shares);
    return down(name, reshape(network_, weighted, hidden.shape));
  }

  /// The routing is fixed, and even: the rows are cut into equal runs, each for another team of
  /// experts, so as many experts are read as there can be.
  Value mixture(const std::string& prefix, const Value& input) {
    const Experts& experts = decoder_.experts;
    const Value routes = math_->project(prefix + "router", input, {.outputs = experts.count});
    const int64_t rows = input.shape[0];
    const int64_t teams = std::min(rows, ceil_div(experts.count, experts.active));
    std::vector<Value> results;
    for (int64_t number = 0; number < teams; ++number) {
      const int64_t first = rows * number / teams;
      const auto run_of = [&](const Value& whole) {
        return slice(network_, whole, {first, 0},
                     {rows * (number + 1) / teams - first, whole.shape[1]});
      };
      const int64_t first_expert =
          std::min(number * experts.active, experts.count - experts.active);
      const Value own_rows = run_of(input);
      results.push_back(team(prefix, own_rows, run_of(routes), first_expert));
    }
    Value routed = concatenate(network_, results, 0);
    if (experts.shared_ffn == 0) return routed;
    const Value shared = down(prefix + "shared", up(prefix + "shared", input, experts.shared_ffn));
    const Value gate = math_->project(prefix + "shared.share", input,
                                      {.outputs = 1, .activation = Activation::sigmoid});
    return math_->add(routed, math_->multiply(shared, gate));
  }

  Value logits(const Value& hidden) {
    const Value last =
        slice(network_, hidden, {0, step_.tokens - 1, 0}, {step_.batch, 1, decoder_.width});
    const Value normal = norm("head.norm", reshape(network_, last, {step_.batch, decoder_.width}));
    const Value result = math_->project(
        "head", normal, {.outputs = decoder_.vocabulary, .has_bias = decoder_.biases.head});
    return decoder_.logit_cap > 0 ? math_->soft_cap(result, decoder_.logit_cap) : result;
  }

  const Decoder& decoder_;
  const DecoderStep& step_;
  QuantizedGraph network_;
  std::unique_ptr<DecoderArithmetic> math_;
  SelfAttention attention_;
};

}  // namespace

std::string layer_prefix(size_t layer) { return fmt::format("layer{}.", layer + 1); }

Graph decoder_graph(const Decoder& decoder, const DecoderStep& step,
                    std::span<const size_t> layers) {
  return DecoderBuilder(decoder, step).build(layers);
}

}  // namespace tosim::workloads
