#include "compiler/place/join_taps.h"

#include <gtest/gtest.h>

namespace tosim {
namespace {

/// Windows of 2 by 4 pixels of 3 channels, in an image of 6 rows of `columns` pixels.
MacCommand windows(int64_t columns, int64_t column_stride) {
  MacCommand mac{.input_channels = 3,
                 .weight_kernel_strides = {0, 4 * 3, 3},
                 .weight_input_stride = 1,
                 .weight_output_stride = 2 * 4 * 3};
  mac.window.input_channel_stride = 1;
  mac.window.axes[1] = {
      .outputs = 3, .kernel = 2, .stride = 2, .inputs = 6, .input_stride = 3 * columns};
  mac.window.axes[2] = {.outputs = (columns - 4) / column_stride + 1,
                        .kernel = 4,
                        .stride = column_stride,
                        .inputs = columns,
                        .input_stride = 3};
  return mac;
}

MacCommand joined(MacCommand mac, const Config& config = {}) {
  join_taps(mac, config);
  return mac;
}

TEST(JoinTaps, AKernelAsWideAsTheImageBecomesChannelsAlone) {
  const MacCommand mac = joined(windows(4, 1));
  EXPECT_EQ(mac.input_channels, 2 * 4 * 3);
  EXPECT_EQ(mac.window.axes[1].kernel, 1);
  EXPECT_EQ(mac.window.axes[2].kernel, 1);
}

TEST(JoinTaps, PatchesKeepTheirRows) {
  const MacCommand mac = joined(windows(8, 4));
  EXPECT_EQ(mac.input_channels, 4 * 3);
  EXPECT_EQ(mac.window.axes[1].kernel, 2);
}

TEST(JoinTaps, WindowsThatOverlapOrMeetPaddingStay) {
  EXPECT_EQ(joined(windows(8, 2)), windows(8, 2));
  for (const int64_t origin : {-1, 1}) {
    MacCommand padded = windows(8, 4);
    padded.window.axes[2].origin = origin;
    EXPECT_EQ(joined(padded), padded);
  }
}

TEST(JoinTaps, AnArrayThatTakesOneTapAtATimeStillDoes) {
  EXPECT_EQ(joined(windows(4, 1), {.mac_array = {.flatten_kernel = false}}), windows(4, 1));
}

}  // namespace
}  // namespace tosim
