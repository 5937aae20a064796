#include "compiler/place/join_taps.h"

#include "model/isa/weight_format.h"

namespace tosim {
namespace {

bool has_whole_separate_windows(const WindowAxis& along) {
  const int64_t last = along.origin + (along.outputs - 1) * along.stride + along.kernel - 1;
  const bool are_separate = along.outputs == 1 || along.stride >= along.kernel;
  return along.dilation == 1 && along.origin >= 0 && last < along.inputs && are_separate;
}

/// Says whether the axis has just one tap afterwards.
bool join_axis(MacCommand& mac, int axis, const Config& config) {
  WindowAxis& along = mac.window.axes[axis];
  if (along.kernel <= 1) return along.kernel == 1;
  if (!has_whole_separate_windows(along)) return false;
  const int64_t tap_weights = mac.weight_kernel_strides[axis];
  if (mac.input_channels == 1) {
    const bool lie_apart = std::abs(along.input_stride) > size_bytes(mac.input_type);
    if (lie_apart && !config.mac_array.transposer) return false;
    mac.window.input_channel_stride = along.input_stride;
    mac.weight_input_stride = tap_weights;
  }
  if (along.input_stride != mac.input_channels * mac.window.input_channel_stride ||
      tap_weights != mac.input_channels * mac.weight_input_stride)
    return false;
  mac.input_channels *= along.kernel;
  along.inputs -= along.kernel - 1;  // Those at which a window can start.
  along.kernel = 1;
  return true;
}

}  // namespace

void join_taps(MacCommand& mac, const Config& config) {
  if (!config.mac_array.flatten_kernel || mac.depth_multiplier > 0 || mac.has_scales() ||
      !weight_format(mac).is_plain())
    return;
  for (int axis = std::ssize(mac.window.axes) - 1; axis >= 0; --axis) {
    if (!join_axis(mac, axis, config)) return;
  }
}

}  // namespace tosim
