#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <set>
#include <vector>

#include "model/isa/access.h"
#include "model/isa/encoding.h"
#include "test/support/random.h"
#include "test/support/running.h"

namespace tosim {
namespace {

TEST(Encoding, CompiledStreamsDecodeAndEncodeToTheSameBytes) {
  for (int seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const Graph graph = random_graph(random, 5);
    const Bytes stream = compile(graph, random_config(random), {.inferences = 2}).stream;
    EXPECT_TRUE(encode_stream(decode_stream(stream.span())) ==
                std::vector(stream.span().begin(), stream.span().end()))
        << seed;
  }
}

TEST(Accesses, OverlapExactlyWhenTheyShareAByte) {
  Random random(0);
  const auto draw = [&](std::set<int64_t>& bytes) {
    const FillCommand fill{{random.between(1, 4), random.between(1, 4)},
                           random.between(1, 3),
                           {0, random.between(100, 140)},
                           {random.between(-30, 30), random.between(-9, 9)}};
    Dims index = {0, 0, 0};
    do {
      bytes.insert(fill.target.address +
                   dot(index, {fill.target_strides[0], fill.target_strides[1], 1}));
    } while (advance(index, {fill.shape[0], fill.shape[1], fill.run_bytes}));
    std::vector<Access> accesses;
    list_accesses({.operation = fill}, accesses);
    return accesses.at(0);
  };
  for (int trial = 0; trial < 3000; ++trial) {
    std::array<std::set<int64_t>, 2> bytes;
    const Access first = draw(bytes[0]);
    const Access second = draw(bytes[1]);
    ASSERT_EQ(overlap(first, second),
              std::any_of(bytes[0].begin(), bytes[0].end(),
                          [&](int64_t byte) { return bytes[1].contains(byte); }))
        << trial;
  }
}

}  // namespace

}  // namespace tosim
