#include "model/base/bytes.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>

namespace tosim {
namespace {

using testing::ElementsAre;

/// Record n has three bytes of the value n.
struct DeferredBytes : testing::Test {
  int64_t made_bytes = 0;
  Bytes bytes = deferred_records(100, 3, [this](int64_t first, std::span<uint8_t> records) {
    for (int64_t index = 0; index < std::ssize(records); ++index)
      records[index] = first + index / 3;
    made_bytes += std::ssize(records);
  });
};

TEST_F(DeferredBytes, AReadMakesOnlyTheRecordsThatItTouches) {
  EXPECT_EQ(bytes.size(), 300);
  std::array<uint8_t, 3> some{};
  bytes.read(14, some);
  EXPECT_THAT(some, ElementsAre(4, 5, 5));
  EXPECT_EQ(made_bytes, 6);
}

TEST_F(DeferredBytes, AllAreMadeOnceForEveryCopy) {
  const std::array copies = {bytes, bytes};
  EXPECT_EQ(copies[0].data()[299], 99);
  EXPECT_EQ(copies[1].data(), copies[0].data());
  EXPECT_EQ(made_bytes, 300);
}

}  // namespace
}  // namespace tosim
