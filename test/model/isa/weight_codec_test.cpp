#include "model/isa/weight_codec.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "test/support/expect_failure.h"
#include "test/support/random.h"

namespace tosim {
namespace {

using ByteList = std::vector<uint8_t>;

constexpr size_t kHeadBits = 16;  // The count of planes, and the one plane's centre.
constexpr size_t kFormBits = 4;

size_t bytes_for(size_t bits) { return (bits + 7) / 8; }

ByteList round_trip(const ByteList& bytes, int64_t element_bytes) {
  ByteList decoded(bytes.size());
  decode_weights(encode_weights(bytes, element_bytes), decoded);
  return decoded;
}

TEST(WeightCodec, AGroupOfOneValueTakesOnlyItsForm) {
  EXPECT_EQ(encode_weights(ByteList(64, 0x85), 1), (ByteList{1, 0x85, 0}));
}

TEST(WeightCodec, SmallDistancesTakeARiceCode) {
  // The distances 0, 1 and 2 take 1, 2 and 3 bits.
  ByteList bytes(32, 0);
  std::fill_n(bytes.begin(), 4, 0xff);
  std::fill_n(bytes.begin() + 4, 4, 1);
  const ByteList code = encode_weights(bytes, 1);
  EXPECT_EQ(code.size(), bytes_for(kHeadBits + kFormBits + 24 + 4UL * 2 + 4UL * 3));
  EXPECT_EQ(code[2], 0b1010'0001);  // The form, and then twice a zero and a one.
}

TEST(WeightCodec, AFewLargeValuesTakeAMapOfTheZeros) {
  ByteList bytes(32, 0);
  bytes[5] = 30;  // The distance 60 is coded as 59: 6 low bits and the one before them.
  EXPECT_EQ(encode_weights(bytes, 1).size(), bytes_for(kHeadBits + kFormBits + 32 + 7));
}

TEST(WeightCodec, ACodesSizeIsKnownWithoutMakingIt) {
  Random random(1);
  for (int trial = 0; trial < 200; ++trial) {
    const int64_t element_bytes = random.between(1, 4);
    const int64_t spread = random.pick<int64_t>({0, 1, 5, 40, 255});
    ByteList bytes(element_bytes * random.between(1, 100));
    for (uint8_t& byte : bytes) byte = random.coin() ? 0 : random.between(0, spread);
    EXPECT_EQ(coded_size_bytes(bytes, element_bytes), encode_weights(bytes, element_bytes).size());
  }
}

TEST(WeightCodec, EachByteOfAnElementHasACentreOfItsOwn) {
  ByteList bytes;
  for (int element = 0; element < 32; ++element) bytes.insert(bytes.end(), {0x10, 0x90});
  EXPECT_EQ(encode_weights(bytes, 2).size(), bytes_for(8 + 2 * (8 + kFormBits)));
}

TEST(WeightCodec, AnyBytesComeBackAndGrowByAtMostTheirForms) {
  for (int seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const int64_t element_bytes = random.pick<int64_t>({1, 1, 2, 5, 9});
    const int64_t spread = random.pick<int64_t>({0, 1, 7, 40, 255});
    const int64_t elements = random.between(1, 200);
    ByteList bytes(elements * element_bytes);
    for (uint8_t& byte : bytes)
      byte = random.between(0, seed % 8) > 1 ? 200 : 200 + random.between(-spread, spread);
    EXPECT_EQ(round_trip(bytes, element_bytes), bytes) << seed;
    const size_t plane_bits = 8 + kFormBits * ((elements + 31) / 32) + 8 * elements;
    EXPECT_LE(encode_weights(bytes, element_bytes).size(),
              bytes_for(8 + element_bytes * plane_bits));
  }
}

TEST(WeightCodec, ADamagedCodeIsAFault) {
  ByteList decoded(100);
  expect_failure(Failure::fault, {"end before"}, [&] {
    decode_weights(ByteList{1, 0, 1}, decoded);
  });
  expect_failure(Failure::fault, {"3 planes"}, [&] { decode_weights(ByteList{3, 0, 0}, decoded); });
}

}  // namespace
}  // namespace tosim
