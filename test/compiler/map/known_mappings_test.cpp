#include "compiler/map/known_mappings.h"

#include <gmock/gmock.h>

#include <vector>

#include "test/compiler/planned_network.h"
#include "test/support/random.h"
#include "test/support/running.h"

namespace tosim {
namespace {

struct KnownMappingsTest : testing::Test, PlannedNetwork {
  /// How many searches it takes to map a product, an equal product and a chain.
  int64_t searches_for(const Config& point) {
    const int64_t before = known.search_count();
    const Layer product =
        product_layer(input({8, 16}), constant({4, 16}), constant({4}), output({8, 4}));
    for (const Layer& layer : {product, product, vector_layer({input({8})}, output({8}))})
      known.find(network, layer, point, {}, {}, [](const Config&) { return MappingChoice{}; });
    return known.search_count() - before;
  }

  KnownMappings known;
};

TEST_F(KnownMappingsTest, OnlyTheLayersThatAKeyBearsOnAreSearchedAgain) {
  EXPECT_EQ(searches_for({}), 2);
  EXPECT_EQ(searches_for({.vector = {.lanes = 8}}), 1);
  EXPECT_EQ(searches_for({.mac_array = {.rows = 8}}), 1);
  EXPECT_EQ(searches_for({.mac_array = {.rows = 8}, .vector = {.lanes = 8}}), 0);
  EXPECT_EQ(searches_for({.tiles = 2}), 2);
}

TEST_F(KnownMappingsTest, NoProgramDependsOnWhatWasCompiledBefore) {
  for (const char* setting : {"vector.lanes=8", "mac_array.rows=8", "sram.size=1KiB"}) {
    const Config point = config_with({setting});
    for (int seed = 0; seed < 10; ++seed) {
      Random random(seed);
      const Graph graph = random_graph(random, 4);
      const Program reusing = compile(graph, point, {.known_mappings = &known});
      const Program alone = compile(graph, point);
      EXPECT_TRUE(std::ranges::equal(reusing.stream.span(), alone.stream.span()))
          << setting << ", seed " << seed;
    }
  }
}

}  // namespace
}  // namespace tosim
