#include "sim/effects/command_parts.h"

#include <algorithm>
#include <variant>

#include "model/base/overloaded.h"
#include "sim/effects/window_position.h"

namespace tosim {
namespace {

/// About how many products the kernels do in the time of one element-wise step.
constexpr int64_t kTermsPerStep = 16;
/// Each part packs the weights anew, which takes as long as a few positions do.
constexpr int64_t kLeastPartPositions = 30;
constexpr int64_t kLeastPartTerms = 500'000;

int64_t tap_count(const Window& window) {
  return position_count(window) * window.channels * kernel_size(window);
}

}  // namespace

int64_t term_count(const Command& command) {
  return std::visit(
      Overloaded{
          [](const MacCommand& mac) {
            const int64_t terms = mac.depth_multiplier > 0 ? kTermsPerStep : mac.input_channels;
            return tap_count(mac.window) * terms * mac.batch.value_or(MacBatch{}).count;
          },
          [](const FourierCommand& fourier) {
            const int64_t inputs = fourier.input_extent.y * fourier.input_extent.x;
            return kTermsPerStep * inputs * fourier.output_extent.y * fourier.output_extent.x;
          },
          [](const ChainCommand& chain) {
            return kTermsPerStep * chain.shape.product() * std::ssize(chain.steps);
          },
          [](const ReduceCommand& reduce) {
            return kTermsPerStep * reduce.shape.product() * reduce.length;
          },
          [](const PoolCommand& pool) { return kTermsPerStep * tap_count(pool.window); },
          [](const ResizeCommand& resize) {
            return kTermsPerStep * resize.y.outputs * resize.x.outputs * resize.channels;
          },
          [](const auto& /*other*/) { return int64_t{0}; }},
      command.operation);
}

std::vector<Command> cut_into_parts(const Command& command, int64_t most_parts) {
  const auto* mac = std::get_if<MacCommand>(&command.operation);
  if (mac == nullptr || !mac->carry.first || !mac->carry.last) return {};
  const auto& axes = mac->window.axes;
  const auto longest = std::ranges::max_element(axes, {}, &WindowAxis::outputs) - axes.begin();
  const int64_t outputs = axes[longest].outputs;
  const int64_t count =
      std::min({most_parts, outputs, position_count(mac->window) / kLeastPartPositions,
                term_count(command) / kLeastPartTerms});
  if (count < 2) return {};

  std::vector<Command> parts(count, command);
  for (int64_t number = 0; number < count; ++number) {
    Window& window = std::get<MacCommand>(parts[number].operation).window;
    WindowAxis& axis = window.axes[longest];
    const int64_t first = outputs * number / count;
    axis.outputs = outputs * (number + 1) / count - first;
    axis.origin += first * axis.stride;
    window.output_address += first * axis.output_stride;
  }
  return parts;
}

}  // namespace tosim
